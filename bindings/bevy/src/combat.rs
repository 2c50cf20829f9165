//! The world, and which entity each of its units is.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::prelude::*;
use holdthreat::{FactionId, Point, Politics, Refusal, Space, TeamId, UnitId, VariableId, World};
use holdthreat_replay::{OnRecord, Recorder};

use crate::level::Plane;

/// The world, once the content has loaded. Leave the passing of time to the plugin, and act through
/// [`Act`](crate::Act) and [`Alter`](crate::Alter), which know the game's level.
#[derive(Resource, Deref, DerefMut)]
pub struct Combat {
    #[deref]
    pub(crate) world: World,
    pub(crate) plane: Plane,
    pub(crate) entities: BTreeMap<UnitId, Entity>,
    /// The teams that the game has named.
    pub(crate) teams: BTreeMap<String, TeamId>,
    /// Whether every unit's components must be refreshed, and not just those of the changed units.
    pub(crate) mirror_all: bool,
    /// Whether the world has been replaced since the entities were last matched to it.
    pub(crate) replaced: bool,
    /// The part of a millisecond that has yet to pass.
    pub(crate) spare_time: Duration,
    recorder: Option<Recorder<Vec<u8>>>,
    /// A recording that ended because its world was replaced.
    ended_recording: Option<Vec<u8>>,
}

impl Combat {
    /// With a `title`, the fight is recorded.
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
            spare_time: Duration::ZERO,
        }
    }

    /// Borrows the world for one call that changes it, which is recorded if the fight is.
    pub(crate) fn access<'a>(&'a mut self, level: Option<&'a dyn Space>) -> OnRecord<'a, Vec<u8>> {
        OnRecord::new(self.recorder.as_mut(), &mut self.world, level)
    }

    /// [`World::set_variable`], recorded if the fight is.
    pub fn set_variable(&mut self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        self.access(None).set_variable(variable, value)
    }

    /// [`World::add_team`], recorded if the fight is.
    pub fn add_team(
        &mut self,
        faction: Option<FactionId>,
        route: &[Point],
    ) -> Result<TeamId, Refusal> {
        self.access(None).add_team(faction, route)
    }

    /// [`World::realign`], recorded if the fight is.
    pub fn realign(&mut self, change: Politics) -> Result<(), Refusal> {
        self.access(None).realign(change)
    }

    /// Ends the [recording](crate::HoldthreatPlugin::with_recording), and returns a file for
    /// `holdthreat watch`, `why` and `verify`. If the world was replaced or its content reloaded,
    /// the recording ends at that moment.
    pub fn finish_recording(&mut self) -> Option<Vec<u8>> {
        let finished = self.recorder.take().and_then(|recorder| recorder.finish().ok());
        finished.or(self.ended_recording.take())
    }

    /// The entity of a unit.
    pub fn entity(&self, unit: UnitId) -> Option<Entity> {
        self.entities.get(&unit).copied()
    }

    /// The teams that fighters have named and the content does not have. Keep them beside a save,
    /// and put them back after [`replace`](Self::replace).
    pub fn own_teams(&mut self) -> &mut BTreeMap<String, TeamId> {
        &mut self.teams
    }

    /// The ground, for turning translations into the engine's places.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// Goes on with another world, such as a loaded save or a clone to roll back to. Before the next
    /// step, entities are moved, spawned and despawned to match it. One stays if that world has a
    /// unit of its id and kind, so despawn the fighters first if it is of another playthrough.
    pub fn replace(&mut self, world: World) {
        self.ended_recording = self.finish_recording();
        (self.world, self.replaced) = (world, true);
    }
}
