//! Passes the game's input to the engine: content, new fighters, positions, commands and time.

use std::time::Duration;

use bevy::ecs::system::{StaticSystemParam, SystemParam};
use bevy::prelude::*;
use holdthreat::{Change, Import, Migrated, Refusal, Setup, Space, Spawn, UnitId, reload};

use crate::asset::ContentAsset;
use crate::combat::Combat;
use crate::components::{Cast, Fighter, Health, Imported, Role, ThreatTable, Unit, Walk};
use crate::level::{Level, LevelSpace, Plane};
use crate::messages::{Act, Alter, Refused, Reloaded};

/// The plugin's settings, from which the world is created once the content has loaded.
#[derive(Resource)]
pub(crate) struct WorldSettings {
    pub(crate) content: Handle<ContentAsset>,
    pub(crate) setup: Setup,
    pub(crate) plane: Plane,
    /// The title of the recording, if the fight is to be recorded.
    pub(crate) recording_title: Option<String>,
}

/// The units whose entities were despawned, or lost their `Fighter`, since the last step.
#[derive(Resource, Default)]
pub(crate) struct RemovedFighters(Vec<(UnitId, Entity)>);

/// The messages for the next step. Bevy would drop them after two updates, and content can take longer to load.
#[derive(Resource, Default)]
pub(crate) struct Requests {
    alters: Vec<Alter>,
    acts: Vec<Act>,
}

/// The most messages of each type that wait for content. Content that is never mended would otherwise fill the memory.
const MOST_WAITING: usize = 100_000;

pub(crate) fn collect_requests(
    (mut alters, mut acts): (MessageReader<Alter>, MessageReader<Act>),
    mut requests: ResMut<Requests>,
    combat: Option<Res<Combat>>,
) {
    requests.alters.extend(alters.read().cloned());
    requests.acts.extend(acts.read().cloned());
    if combat.is_none() && requests.alters.len().max(requests.acts.len()) > MOST_WAITING {
        requests.alters.truncate(MOST_WAITING);
        requests.acts.truncate(MOST_WAITING);
        bevy::utils::once!(log::warn!(
            "the content has not loaded, so further messages are dropped"
        ));
    }
}

pub(crate) fn on_fighter_removed(
    removal: On<Remove, Fighter>,
    units: Query<&Unit>,
    mut removed: ResMut<RemovedFighters>,
) {
    removed.0.extend(units.get(removal.entity).map(|unit| (unit.0, removal.entity)));
}

/// Creates the world once its content has loaded, and migrates it whenever the content is reloaded.
/// A file with errors does not load, so the fight continues with the last valid content.
pub(crate) fn create_or_reload_world(
    mut changes: MessageReader<AssetEvent<ContentAsset>>,
    (settings, assets): (Res<WorldSettings>, Res<Assets<ContentAsset>>),
    combat: Option<ResMut<Combat>>,
    mut reloaded: MessageWriter<Reloaded>,
    mut commands: Commands,
) {
    let edited = changes.read().filter(|change| change.is_modified(&settings.content)).count() > 0;
    match (assets.get(&settings.content), combat) {
        (Some(content), None) => {
            commands.insert_resource(Combat::new(
                holdthreat::World::with(content, settings.setup),
                settings.plane,
                settings.recording_title.as_deref(),
            ));
        }
        (Some(content), Some(mut combat)) if edited => match reload(&combat, content) {
            Ok(Migrated { world, dropped, .. }) => {
                dropped.iter().for_each(|dropped| log::warn!("{dropped}"));
                combat.replace(world);
                reloaded.write(Reloaded { dropped });
            }
            Err(cause) => log::error!("the fight cannot go on under the new content: {cause}"),
        },
        _ => {}
    }
}

type NewFighter<'a> = (&'a Fighter, &'a Transform, Option<&'a Imported>);
type Moved = (Changed<Transform>, With<Fighter>);

/// Everything that the game has changed or requested since the last step.
#[derive(SystemParam)]
pub(crate) struct GameInput<'w, 's> {
    new_fighters: Query<'w, 's, (Entity, NewFighter<'static>), Without<Unit>>,
    moved: Query<'w, 's, (Entity, &'static Unit, &'static Transform), Moved>,
    units: Query<'w, 's, &'static Unit>,
    removed: ResMut<'w, RemovedFighters>,
    requests: ResMut<'w, Requests>,
}

pub(crate) fn step<L: SystemParam + 'static>(
    (mut combat, time): (ResMut<Combat>, Res<Time>),
    level: StaticSystemParam<L>,
    mut input: GameInput,
    mut refused: MessageWriter<Refused>,
    mut commands: Commands,
) where
    for<'w, 's> L::Item<'w, 's>: Level,
{
    let (plane, level) = (combat.plane, &LevelSpace(&*level, combat.plane));
    let mut report_refusal = |entity, result: Result<(), Refusal>| {
        result.map_err(|refusal| refused.write(Refused { entity, refusal })).is_ok()
    };
    for (unit, entity) in input.removed.0.drain(..) {
        // Skip an entity that the plugin itself despawned, because its unit id may now belong to a
        // different unit in a loaded world.
        if combat.entity(unit) == Some(entity) {
            combat.entities.remove(&unit);
            combat.access(Some(level)).change(unit, Change::Despawn).ok();
            if let Ok(mut entity) = commands.get_entity(entity) {
                entity.try_remove::<(Unit, Health, Role, ThreatTable, Cast, Walk)>();
            }
        }
    }
    for (entity, unit, transform) in &input.moved {
        let changes = [
            Change::Position(plane.point(transform.translation)),
            Change::Facing(plane.heading(transform)),
        ];
        report_refusal(
            entity,
            changes
                .into_iter()
                .try_for_each(|change| combat.access(Some(level)).change(unit.0, change)),
        );
    }
    let mut spawned = Vec::new();
    for (entity, new @ (fighter, ..)) in &input.new_fighters {
        let unit = spawn_unit(&mut combat, level, entity, new);
        match unit {
            Ok(unit) => spawned.push((entity, unit)),
            Err(refusal) => {
                log::warn!("{fighter:?} cannot join the world: {refusal}");
                report_refusal(entity, Err(refusal));
                commands.entity(entity).remove::<Fighter>();
            }
        }
    }
    let unit = |entity| {
        let new = || spawned.iter().find(|new| new.0 == entity).map(|new| new.1);
        input.units.get(entity).ok().map(|unit| unit.0).or_else(new).ok_or(Refusal::UnknownUnit)
    };
    for Alter(entity, change) in input.requests.alters.drain(..) {
        report_refusal(
            entity,
            unit(entity).and_then(|unit| combat.access(Some(level)).change(unit, change)),
        );
    }
    for Act(entity, command) in input.requests.acts.drain(..) {
        report_refusal(
            entity,
            unit(entity).and_then(|unit| combat.access(Some(level)).command(unit, command)),
        );
    }
    spawned.into_iter().for_each(|(entity, unit)| {
        _ = commands.entity(entity).insert(Unit(unit)).remove::<Imported>()
    });

    let due = combat.leftover_time + time.delta();
    combat.leftover_time = Duration::from_nanos((due.as_nanos() % 1_000_000) as u64);
    combat.access(Some(level)).advance(due.as_millis() as i64).ok();
}

fn spawn_unit(
    combat: &mut Combat,
    level: &dyn Space,
    entity: Entity,
    (fighter, transform, imported): NewFighter,
) -> Result<UnitId, Refusal> {
    let (content, plane) = (combat.content(), combat.plane);
    let kind = content.find(&fighter.kind);
    if kind.is_none() && imported.is_none() {
        return Err(Refusal::BadValue);
    }
    let team = match content.find(&fighter.team).or(combat.teams.get(&fighter.team).copied()) {
        Some(team) => team,
        None => {
            let faction =
                fighter.faction.as_ref().map(|name| content.find(name).ok_or(Refusal::BadValue));
            let team = combat.add_team(faction.transpose()?, &[])?;
            *combat.teams.entry(fighter.team.clone()).or_insert(team)
        }
    };
    let (at, facing) = (plane.point(transform.translation), plane.heading(transform));
    let world = combat.access(Some(level));
    let unit = match imported {
        Some(Imported(character)) => {
            world.import(Import::new(character.clone(), team, at).facing(facing))
        }
        None => {
            let mut spawn = Spawn::new(kind.ok_or(Refusal::BadValue)?, team, at).facing(facing);
            spawn.level = fighter.level;
            world.spawn(spawn)
        }
    };
    unit.inspect(|&unit| _ = combat.entities.insert(unit, entity))
}
