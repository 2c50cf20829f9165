//! Copies the engine's state and events into Bevy, as entities, components and messages.

use std::collections::BTreeSet;

use bevy::prelude::*;
use holdthreat::{EventKind, UnitId, UnitView, ZoneView};

use crate::combat::Combat;
use crate::components::{Cast, Fighter, Health, Role, Telegraph, Threat, ThreatTable, Unit, Walk};
use crate::messages::{Damaged, Died, Happened, Healed, HostEffect, Hostility, Taunted, Thrown};

/// After `Combat::replace`, moves, despawns and spawns entities to match the new world's units.
pub(crate) fn reconcile(
    mut combat: ResMut<Combat>,
    mut fighters: Query<(&Fighter, &mut Transform)>,
    mut commands: Commands,
) {
    if !combat.replaced {
        return;
    }
    let Combat { world, plane, entities, teams, mirror_all, replaced, .. } = &mut *combat;
    let known: BTreeSet<_> = world.teams().collect();
    teams.retain(|_, team| known.contains(team));
    entities.retain(|&id, &mut entity| {
        let Ok((fighter, mut transform)) = fighters.get_mut(entity) else { return false };
        let is_same_kind = |unit: &UnitView| world.content().name(unit.kind()) == fighter.kind;
        let Some(unit) = world.unit(id).filter(is_same_kind) else {
            commands.entity(entity).despawn();
            return false;
        };
        plane.set_position(&mut transform, unit.position());
        if plane.heading(&transform) != unit.facing() {
            transform.rotation = plane.transform(unit.position(), unit.facing()).rotation;
        }
        true
    });
    (*mirror_all, *replaced) = (true, false);
    let units: Vec<_> = world.units().map(UnitView::id).collect();
    units.into_iter().for_each(|unit| spawn_entity(&mut combat, unit, &mut commands));
}

/// Gives a unit an entity, unless it has one.
fn spawn_entity(combat: &mut Combat, id: UnitId, commands: &mut Commands) {
    if let Some(unit) = combat.unit(id).filter(|_| combat.entity(id).is_none()) {
        let content = combat.content();
        let own_team = combat.teams.iter().find(|(_, team)| **team == unit.team());
        let team = own_team.map_or(content.name(unit.team()), |(name, _)| name);
        let fighter = Fighter::new(content.name(unit.kind()), team);
        let entity = commands.spawn((
            fighter,
            Unit(id),
            combat.plane.transform(unit.position(), unit.facing()),
        ));
        combat.entities.insert(id, entity.id());
    }
}

/// Sends the step's events as messages, and spawns, teleports and despawns entities as they
/// require.
pub(crate) fn send_messages(mut combat: ResMut<Combat>, mut commands: Commands) {
    let (events, plane) = (combat.events().to_vec(), combat.plane);
    for &event in &events {
        match event.kind {
            EventKind::Spawned { unit, .. } => spawn_entity(&mut combat, unit, &mut commands),
            EventKind::Displaced { unit, point, .. } => {
                if let Some(mut entity) =
                    combat.entity(unit).and_then(|it| commands.get_entity(it).ok())
                {
                    entity
                        .entry::<Transform>()
                        .and_modify(move |mut it| plane.set_position(&mut it, point));
                }
            }
            _ => _ = send_typed_message(&combat, event.kind, &mut commands),
        }
        commands.write_message(Happened { event });
    }
    for event in events {
        if let EventKind::Despawned { unit, .. } = event.kind
            && let Some(mut entity) =
                combat.entities.remove(&unit).and_then(|it| commands.get_entity(it).ok())
        {
            entity.try_despawn();
        }
    }
}

fn send_typed_message(combat: &Combat, event: EventKind, commands: &mut Commands) -> Option<()> {
    let (entity_of, translation) =
        (|unit| combat.entity(unit), |point| combat.plane.translation(point));
    match event {
        EventKind::Damage { source, target, by, amount, critical, .. } => {
            commands.write_message(Damaged {
                source: entity_of(source)?,
                target: entity_of(target)?,
                by,
                amount,
                critical,
            })
        }
        EventKind::Healed { source, target, by, amount, critical, .. } => {
            commands.write_message(Healed {
                source: entity_of(source)?,
                target: entity_of(target)?,
                by,
                amount,
                critical,
            })
        }
        EventKind::Taunted { source, target, .. } => commands
            .write_message(Taunted { source: entity_of(source)?, target: entity_of(target)? }),
        EventKind::Hostile { unit, target, .. } | EventKind::Calmed { unit, target, .. } => {
            let hostile = matches!(event, EventKind::Hostile { .. });
            commands.write_message(Hostility {
                entity: entity_of(unit)?,
                target: entity_of(target)?,
                hostile,
            })
        }
        EventKind::Died { unit, source, .. } => {
            commands.write_message(Died { entity: entity_of(unit)?, source: entity_of(source)? })
        }
        EventKind::Thrown { unit, point, .. } => {
            commands.write_message(Thrown { entity: entity_of(unit)?, to: translation(point) })
        }
        EventKind::HostEffect { effect, source, target, amount, point, .. } => {
            let (source, target) = (entity_of(source)?, entity_of(target)?);
            commands.write_message(HostEffect {
                effect,
                source,
                target,
                amount,
                at: translation(point),
            })
        }
        _ => return None,
    };
    Some(())
}

type Mirrored<'a> = (
    Option<&'a mut Health>,
    Option<&'a mut Role>,
    Option<&'a mut ThreatTable>,
    Option<&'a mut Cast>,
    Option<&'a mut Walk>,
);

/// Updates the components of the units that changed. Idle units are skipped, and so cost nothing.
pub(crate) fn mirror_units(
    mut combat: ResMut<Combat>,
    mut fighters: Query<Mirrored, With<Unit>>,
    mut commands: Commands,
) {
    let units: Vec<_> = match std::mem::take(&mut combat.mirror_all) {
        true => combat.units().collect(),
        false => combat.changed_units().collect(),
    };
    for unit in units {
        let Some(entity) = combat.entity(unit.id()) else { continue };
        let Ok((health, role, table, cast, walk)) = fighters.get_mut(entity) else { continue };
        let casting = unit.cast().map(|cast| Cast {
            ability: cast.ability,
            target: cast.target.and_then(|id| combat.entity(id)),
            progress: (combat.now() - cast.started) as f32
                / (cast.ends - cast.started).max(1) as f32,
        });
        let plane = combat.plane;
        let walking = unit
            .walk()
            .map(|walk| Walk { to: plane.translation(walk.to), speed: walk.speed * plane.metre() });
        let entity = &mut commands.entity(entity);
        sync_component(
            entity,
            health,
            Some(Health { current: unit.health(), max: unit.max_health() }),
        );
        sync_component(entity, role, unit.role().map(Role));
        sync_component(entity, table, Some(threat_table(&combat, unit)));
        sync_component(entity, cast, casting);
        sync_component(entity, walk, walking);
    }
}

/// Inserts, updates or removes a component. An equal value is not written, so that Bevy's `Changed`
/// filter matches only real changes.
fn sync_component<C>(entity: &mut EntityCommands, shown: Option<Mut<C>>, now: Option<C>)
where
    C: Component + PartialEq,
{
    match (shown, now) {
        (Some(mut shown), Some(now)) => _ = shown.set_if_neq(now),
        (None, Some(now)) => _ = entity.try_insert(now),
        (Some(_), None) => _ = entity.try_remove::<C>(),
        (None, None) => {}
    }
}

fn threat_table(combat: &Combat, unit: UnitView) -> ThreatTable {
    let entries = unit.opponents().filter_map(|foe| {
        Some(Threat { entity: combat.entity(foe.id)?, threat: foe.threat, meter: foe.meter })
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| b.threat.total_cmp(&a.threat));
    ThreatTable {
        target: unit.target().and_then(|id| combat.entity(id)),
        reason: unit.reason(),
        entries,
    }
}

/// Keeps an entity for each telegraph and lingering area.
pub(crate) fn mirror_zones(
    combat: Res<Combat>,
    mut shown: Query<(Entity, &mut Telegraph)>,
    mut commands: Commands,
) {
    let telegraph = |ZoneView { source, ability, footprint, since, lands, ends, .. }| {
        Some(Telegraph { source: combat.entity(source)?, ability, footprint, since, lands, ends })
    };
    let mut zones: Vec<_> = combat.zones().filter_map(telegraph).collect();
    for (entity, mut shown) in &mut shown {
        // Pushback delays a cast's telegraph, so ignore `lands` and `ends` when matching a zone to
        // its entity.
        let is_same_zone =
            |zone: &Telegraph| *zone == Telegraph { lands: zone.lands, ends: zone.ends, ..*shown };
        match zones.iter().position(is_same_zone) {
            Some(index) => _ = shown.set_if_neq(zones.swap_remove(index)),
            None => commands.entity(entity).despawn(),
        }
    }
    for zone in zones {
        commands
            .spawn((zone, combat.plane.transform(zone.footprint.origin, zone.footprint.heading)));
    }
}
