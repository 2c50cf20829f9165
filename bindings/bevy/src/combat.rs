//! Defines the `Combat` resource, which holds the engine's world and maps its units to entities.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use holdthreat::{
    Definition, DoorId, FactionId, Intent, Point, Politics, Refusal, Space, TeamId, UnitId,
    VariableId, World,
};
use holdthreat_replay::{OnRecord, Recorder};

use crate::level::{Level, LevelSpace, Plane};

/// The engine's [`World`], as a resource that exists once the content has loaded. Let the plugin
/// advance its time. Send [`Act`](crate::Act) and [`Alter`](crate::Alter) messages instead of
/// commanding units directly, so that the engine queries the game's level.
#[derive(Resource, Deref, DerefMut)]
pub struct Combat {
    #[deref]
    pub(crate) world: World,
    pub(crate) plane: Plane,
    pub(crate) entities: BTreeMap<UnitId, Entity>,
    /// The teams that were created for a `Fighter` whose team is not in the content, by name.
    pub(crate) teams: BTreeMap<String, TeamId>,
    /// Whether every unit's components must be refreshed, and not just those of the changed units.
    pub(crate) mirror_all: bool,
    /// Whether the world has been replaced since the entities were last matched to it.
    pub(crate) replaced: bool,
    /// The fraction of a millisecond left over from the last update, which is added to the next.
    pub(crate) leftover_time: Duration,
    recorder: Option<Recorder<Vec<u8>>>,
    /// A recording that ended because its world was replaced.
    ended_recording: Option<Vec<u8>>,
}

impl Combat {
    /// Wraps a new world. If a `title` is given, starts recording the fight.
    pub(crate) fn new(mut world: World, plane: Plane, title: Option<&str>) -> Self {
        Self {
            recorder: title.and_then(|title| Recorder::start_for_host(&mut world, title).ok()),
            ended_recording: None,
            world,
            plane,
            entities: BTreeMap::new(),
            teams: BTreeMap::new(),
            mirror_all: false,
            replaced: false,
            leftover_time: Duration::ZERO,
        }
    }

    /// Borrows the world for one call that changes it. The call is added to any active recording.
    pub(crate) fn access<'a>(&'a mut self, level: Option<&'a dyn Space>) -> OnRecord<'a, Vec<u8>> {
        OnRecord::new(self.recorder.as_mut(), &mut self.world, level)
    }

    /// Calls [`World::set_variable`], and adds the call to any active recording.
    pub fn set_variable(&mut self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        self.access(None).set_variable(variable, value)
    }

    /// Calls [`World::add_team`], and adds the call to any active recording.
    pub fn add_team(
        &mut self,
        faction: Option<FactionId>,
        route: &[Point],
    ) -> Result<TeamId, Refusal> {
        self.access(None).add_team(faction, route)
    }

    /// Calls [`World::realign`], and adds the call to any active recording.
    pub fn realign(&mut self, change: Politics) -> Result<(), Refusal> {
        self.access(None).realign(change)
    }

    /// Calls [`World::remove_team`], and adds the call to any active recording.
    pub fn remove_team(&mut self, team: TeamId) -> Result<(), Refusal> {
        self.access(None).remove_team(team).inspect(|()| self.teams.retain(|_, own| *own != team))
    }

    /// Calls [`World::set_route`], and adds the call to any active recording.
    pub fn set_route(&mut self, team: TeamId, route: &[Point]) -> Result<(), Refusal> {
        self.access(None).set_route(team, route)
    }

    /// Calls [`World::set_door`], and adds the call to any active recording.
    pub fn set_door(&mut self, door: DoorId, open: bool) -> Result<(), Refusal> {
        self.access(None).set_door(door, open)
    }

    /// Calls [`World::define`], and adds the call to any active recording.
    pub fn define(&mut self, definition: &Definition) -> Result<(), Refusal> {
        self.access(None).define(definition)
    }

    /// Calls [`World::can_cast`] on the game's own level, or on open ground for `&()`.
    pub fn can_cast_in(
        &self,
        level: &impl Level,
        unit: UnitId,
        intent: Intent,
    ) -> Result<(), Refusal> {
        self.world.can_cast_within(Some(&LevelSpace(level, self.plane)), unit, intent)
    }

    /// Ends the [recording](crate::HoldthreatPlugin::with_recording), and returns a file for
    /// `holdthreat watch`, `why` and `verify`. If the world was replaced or its content reloaded,
    /// the recording ends at that moment.
    pub fn finish_recording(&mut self) -> Option<Vec<u8>> {
        let finished = self.recorder.take().and_then(|recorder| recorder.finish().ok());
        finished.or(self.ended_recording.take())
    }

    /// Returns the entity that represents a unit, if it has one.
    pub fn entity(&self, unit: UnitId) -> Option<Entity> {
        self.entities.get(&unit).copied()
    }

    /// The teams that the plugin created because a [`Fighter`](crate::Fighter) named a team that
    /// the content does not have. A save does not hold their names, so store this map with it, and
    /// restore the map after [`replace`](Self::replace).
    pub fn own_teams(&mut self) -> &mut BTreeMap<String, TeamId> {
        &mut self.teams
    }

    /// The ground plane, which converts between Bevy's translations and the engine's points.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// Switches to another world, such as a loaded save or a clone to roll back to. Before the next
    /// step, entities are moved, spawned and despawned to match it. An entity is kept if the new
    /// world has a unit with the same id and kind, so despawn all fighters first if that world
    /// comes from a different playthrough.
    pub fn replace(&mut self, world: World) {
        self.ended_recording = self.finish_recording();
        (self.world, self.replaced) = (world, true);
    }
}
