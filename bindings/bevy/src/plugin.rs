//! Defines the plugin, its options and the order of its systems.

use std::marker::PhantomData;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use holdthreat::Setup;

use crate::asset::{ContentAsset, ContentLoader};
use crate::combat::Combat;
use crate::failed_loads::{self, FailedLoads};
use crate::level::{Level, Plane};
use crate::to_engine::{self, RemovedFighters, Requests, WorldSettings};
use crate::{from_engine, messages};

/// Runs the combat engine in `FixedUpdate`, with any timestep. Add it after `AssetPlugin`.
pub struct HoldthreatPlugin<L = ()> {
    path: String,
    setup: Setup,
    plane: Plane,
    record: bool,
    level: PhantomData<fn() -> L>,
}

/// The plugin's systems in `FixedUpdate`. Send [`Act`](crate::Act) and [`Alter`](crate::Alter)
/// messages before this set, and move fighters after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CombatSystems;

impl HoldthreatPlugin {
    /// Creates a plugin that loads the content at an asset path. By default the world starts with
    /// no units, and the level is open ground.
    pub fn new(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            setup: Setup::new(0).hosted().empty(),
            plane: Plane::Xz,
            record: false,
            level: PhantomData,
        }
    }
}

impl<L> HoldthreatPlugin<L> {
    /// Sets the world's random seed. The default is 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.setup.seed = seed;
        self
    }

    /// Starts the world with the members of the content's teams, and spawns an entity for each.
    #[must_use]
    pub fn with_members(mut self) -> Self {
        self.setup.empty = false;
        self
    }

    /// Records the fight in memory, until [`Combat::finish_recording`].
    #[must_use]
    pub fn with_recording(self) -> Self {
        Self { record: true, ..self }
    }

    /// Sets which of Bevy's planes is the ground.
    #[must_use]
    pub fn on_plane(self, plane: Plane) -> Self {
        Self { plane, ..self }
    }

    /// Makes the engine query the game's own [`Level`], which is the `SystemParam` type `New`.
    pub fn with_level<New>(self) -> HoldthreatPlugin<New> {
        HoldthreatPlugin {
            path: self.path,
            setup: self.setup,
            plane: self.plane,
            record: self.record,
            level: PhantomData,
        }
    }
}

impl<L: SystemParam + 'static> Plugin for HoldthreatPlugin<L>
where
    for<'w, 's> L::Item<'w, 's>: Level,
{
    fn build(&self, app: &mut App) {
        let failed = FailedLoads::default();
        app.init_asset::<ContentAsset>().register_asset_loader(ContentLoader(failed.clone()));
        app.insert_resource(failed).add_systems(PreUpdate, failed_loads::retry);
        let content = app.world().resource::<AssetServer>().load(self.path.clone());
        let recording_title = self.record.then(|| self.path.clone());
        let step = (
            from_engine::reconcile,
            to_engine::step::<L>,
            from_engine::send_messages,
            from_engine::mirror_units,
            from_engine::mirror_zones,
        );
        app.insert_resource(WorldSettings {
            content,
            setup: self.setup,
            plane: self.plane,
            recording_title,
        })
        .init_resource::<RemovedFighters>()
        .init_resource::<Requests>()
        .add_observer(to_engine::on_fighter_removed)
        .add_systems(PreUpdate, to_engine::create_or_reload_world)
        .add_systems(
            FixedUpdate,
            (to_engine::collect_requests, step.chain().run_if(resource_exists::<Combat>))
                .chain()
                .in_set(CombatSystems),
        );
        messages::register(app);
    }
}
