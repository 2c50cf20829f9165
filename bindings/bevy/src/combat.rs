//! The world, and which entity each of its units is.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bevy::prelude::*;
use holdthreat::{TeamId, UnitId, World};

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
    /// Those whose components may be out of date. The idle are not, and so cost nothing.
    pub(crate) active: BTreeSet<UnitId>,
    /// Whether the world is another than the entities show.
    pub(crate) replaced: bool,
    /// The part of a millisecond that has yet to pass.
    pub(crate) spare_time: Duration,
}

impl Combat {
    pub(crate) fn new(world: World, plane: Plane) -> Self {
        let (entities, teams, active, spare_time) = Default::default();
        Self { world, plane, entities, teams, active, replaced: false, spare_time }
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
        (self.world, self.replaced) = (world, true);
    }
}
