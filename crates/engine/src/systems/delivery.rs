//! Delivers an ability to the units that it hits: direct hits, projectiles, chains, AoEs,
//! telegraphs and ground areas. Each hit is queued as an `Impact` for `effects` to resolve.

use crate::command::Intent;
use crate::context::Context;
use crate::defs::{Ability, Area, Chain, Side, TargetType};
use crate::event::{EventKind, Origin};
use crate::id::{AbilityId, Millis, UnitId};
use crate::limits::{self, Limit};
use crate::query::{cast_checks, relations};
use crate::space::Point;
use crate::state::{Impact, Part, State, Timer, Unit, Zone};

/// Delivers an ability now, or sets the timer for its projectile or delayed area. `shown` is the
/// telegraph, if the cast placed one when it started. `depth` counts the effects that led to this.
pub(crate) fn deliver(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    intent: Intent,
    shown: Option<Zone>,
    depth: u8,
) {
    let id = intent.ability;
    let ability = &*state.units[source].resolved_ability(ctx, id);
    let target = intent.target.filter(|&target| state.units.get(target).is_some());
    // Effects that name their own recipient, such as the caster, run once and not once per victim.
    if ability.profile.side_effects && (ability.area.is_some() || ability.chain.is_some()) {
        let impact = impact(ability, id, source, target.unwrap_or(source), depth);
        state.queue_impact(Impact { part: Part::SideEffects, point: intent.point, ..impact });
    }
    let flight = ability.projectile.zip(cast_checks::aim_point(state, intent)).map_or(
        0,
        |(speed, place)| {
            let flight =
                (state.units[source].at(state.now).distance(place) / speed * 1000.0) as Millis;
            state.emit(EventKind::Launched {
                source,
                target,
                ability: id,
                lands_ms: state.now + flight,
            });
            flight
        },
    );
    if let Some(area) = &ability.area {
        let lands = state.now + flight + area.delay;
        let zone = shown.unwrap_or_else(|| zone(state, source, area, intent));
        let zone = Zone { lands, ends: lands + area.lingers, depth, ..zone };
        if zone.ends == state.now {
            strike(ctx, state, &zone);
            return;
        }
        if let Some((slot, serial)) = add_zone(state, zone, shown.is_none()) {
            state.timers.set(lands, source, Timer::Zone(slot, serial));
        }
    } else if let Some(target) = target.filter(|_| flight > 0) {
        // Record heals in flight, so that the healer AI can count them as incoming.
        if ability.profile.heal.is_some() {
            let now = state.now;
            let heals_in_flight = &mut state.units.combat(source).heals_in_flight;
            heals_in_flight.retain(|flight| flight.1 > now);
            heals_in_flight.push((intent, now + flight));
        }
        state.timers.set(
            state.now + flight,
            source,
            Timer::Projectile(id, target, depth, flight as u32),
        );
    } else if ability.profile.aim == TargetType::Ground {
        let point = cast_checks::aim_point(state, intent);
        state.queue_impact(Impact { point, ..impact(ability, id, source, source, depth) });
    } else if let Some(target) = target {
        hit(ctx, state, source, id, target, depth);
    }
}

/// Handles `Timer::Projectile`: hits the target. A harmful projectile is discarded if its source or
/// target has disengaged or reset since the launch, so that it cannot restart a fight.
pub(crate) fn land_projectile(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    id: AbilityId,
    target: UnitId,
    depth: u8,
    flight: u32,
) {
    let has_disengaged = |unit: UnitId| {
        state
            .units
            .get(unit)
            .is_none_or(|unit| unit.disengaged_at >= state.now - Millis::from(flight))
    };
    if !state.units[source].ability(ctx, id).profile.harmful
        || !(has_disengaged(source) || has_disengaged(target))
    {
        hit(ctx, state, source, id, target, depth);
    }
}

/// Lands an ability on its target, and on those that its chain jumps to.
fn hit(ctx: &Context, state: &mut State, source: UnitId, id: AbilityId, target: UnitId, depth: u8) {
    let ability = &*state.units[source].resolved_ability(ctx, id);
    let first = impact(ability, id, source, target, depth);
    let Some(chain) = &ability.chain else { return state.queue_impact(first) };
    let mut scale = 1.0;
    state.for_each(
        |state, list| {
            collect_chain_targets(ctx, state, &state.units[source], ability, chain, target, list)
        },
        |state, target| {
            state.queue_impact(Impact { target, scale, part: Part::Hit, ..first });
            scale *= chain.falloff;
        },
    );
}

/// Fills `list` with a chain's targets in order, starting with `first`. A harmful chain jumps to
/// the nearest foe, and a helpful one to the friend with the lowest health percentage.
fn collect_chain_targets(
    ctx: &Context,
    state: &State,
    source: &Unit,
    ability: &Ability,
    chain: &Chain,
    first: UnitId,
    list: &mut Vec<UnitId>,
) {
    let mut next = state.units.get(first);
    while let Some(last) = next.take().filter(|_| list.len() < chain.targets as usize) {
        list.push(last.id);
        let key = |unit: &Unit| {
            let health = if ability.profile.harmful { 0.0 } else { unit.health_share() };
            (health, unit.at(state.now).distance_squared(last.at(state.now)), unit.tie_break())
        };
        state.units.near(last.at(state.now), chain.range, state.now, |other| {
            if !list.contains(&other.id)
                && cast_checks::is_valid_target(state, source, ability.profile.aim, other)
                && passes_line_of_sight(ctx, state, ability, last.at(state.now), other)
                && next.is_none_or(|best| key(other) < key(best))
            {
                next = Some(other);
            }
        });
    }
}

/// Builds the zone that `area` covers if it is aimed now. It lands and ends immediately, unless the
/// caller overrides those times.
pub(crate) fn zone(state: &State, source: UnitId, area: &Area, intent: Intent) -> Zone {
    let (footprint, now) =
        (cast_checks::footprint(state, &state.units[source], area, intent), state.now);
    let (ability, aimed_at) = (intent.ability, intent.target);
    Zone {
        source,
        ability,
        aimed_at,
        footprint,
        since: now,
        lands: now,
        ends: now,
        serial: 0,
        depth: 0,
    }
}

/// Adds a zone to the world, where the AI can see and dodge it, and emits `Telegraph` if
/// `announce`. Returns its slot and serial number, or `None` if its source has too many zones.
pub(crate) fn add_zone(state: &mut State, zone: Zone, announce: bool) -> Option<(u32, u32)> {
    let Zone { source, ability, aimed_at: target, footprint: area, lands, ends, .. } = zone;
    if state.units[source].combat().zones.len() >= limits::ZONES_PER_UNIT {
        state.report_limit(source, Limit::Zones);
        return None;
    }
    let serial = state.units[source].next_serial();
    let slot = state.zones.add(Zone { serial, ..zone });
    state.units.combat(source).zones.push(slot);
    if announce {
        state.emit(EventKind::Telegraph {
            source,
            target,
            ability,
            area,
            lands_ms: lands,
            ends_ms: ends,
        });
    }
    Some((slot, serial))
}

pub(crate) fn remove_zone(state: &mut State, slot: u32) {
    if let Some(zone) = state.zones.remove(slot) {
        state.units.combat(zone.source).zones.retain(|&other| other != slot);
    }
}

/// Handles `Timer::Zone`: hits the units in a zone, then schedules its next tick. The zone is
/// removed instead if it has expired, or is a trap that has been triggered.
pub(crate) fn tick_zone(ctx: &Context, state: &mut State, source: UnitId, slot: u32, serial: u32) {
    let Some(&zone) =
        state.zones.get(slot).filter(|zone| (zone.source, zone.serial) == (source, serial))
    else {
        return;
    };
    let struck = strike(ctx, state, &zone);
    let next = state.units[source]
        .ability(ctx, zone.ability)
        .area
        .as_ref()
        .filter(|area| !(area.trap && struck))
        .map(|area| state.now + area.every);
    match next.filter(|&next| next <= zone.ends) {
        Some(next) => state.timers.set(next, source, Timer::Zone(slot, serial)),
        None => remove_zone(state, slot),
    }
}

/// Queues an impact for each unit that a zone hits, up to its target cap. Returns whether it hit
/// any.
fn strike(ctx: &Context, state: &mut State, zone: &Zone) -> bool {
    let ability = &*state.units[zone.source].resolved_ability(ctx, zone.ability);
    let Some(area) = &ability.area else { return false };
    let side = ability.area_side();
    let (origin, now) = (zone.footprint.origin, state.now);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let source = &state.units[zone.source];
        state.units.near(origin, area.shape.reach(), now, |unit| {
            if relations::is_on_side(state, side, source, unit)
                && (side == Side::Allies || unit.disengaged_at < zone.since)
                && zone.footprint.covers(unit.at(state.now))
                && passes_line_of_sight(ctx, state, ability, origin, unit)
            {
                list.push(unit.id);
            }
        });
    };
    // `Caught` reports a failure to dodge, so it needs a warning: only the first hit of a harmful
    // area that was visible beforehand counts.
    let was_telegraphed = !area.trap && side == Side::Foes && zone.since < now && zone.lands == now;
    let mut struck = false;
    state.for_nearest((area.max_targets as usize, origin), gather, |state, target| {
        struck = true;
        if was_telegraphed && !zone.is_tanked_by(&state.units[target]) {
            state.emit(EventKind::Caught { unit: target, ability: zone.ability });
        }
        let impact = impact(ability, zone.ability, zone.source, target, zone.depth);
        state.queue_impact(Impact { part: Part::Hit, point: Some(origin), ..impact });
    });
    struck
}

fn passes_line_of_sight(
    ctx: &Context,
    state: &State,
    ability: &Ability,
    from: Point,
    unit: &Unit,
) -> bool {
    !ability.needs_sight || ctx.terrain.sees(from, unit.at(state.now))
}

fn impact(ability: &Ability, id: AbilityId, source: UnitId, target: UnitId, depth: u8) -> Impact {
    Impact { depth, ..Impact::new(source, target, ability.effects, Origin::Ability(id)) }
}
