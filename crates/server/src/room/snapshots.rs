//! The snapshots of units that a room sends its clients, made once for all of them.
//!
//! Only units near a client have one, and it is remade only if the unit has changed. So a room's
//! cost does not grow with the idle units in its world.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::{Millis, UnitId, UnitView, World};
use holdthreat_replay::scene::{Name, Unit, UnitPatch};
use holdthreat_replay::snapshot;
use holdthreat_replay::unit_names::UnitNames;

use super::visibility::Visibility;

/// Every unit that some client might see, as of the last sync.
#[derive(Default)]
pub(super) struct Snapshots {
    pub(super) units: BTreeMap<UnitId, Snapshot>,
    /// The world time of the last sync.
    synced: Millis,
}

pub(super) struct Snapshot {
    pub(super) name: Name,
    pub(super) unit: Unit,
    /// The fields that changed between the last two syncs, if any.
    pub(super) patch: Option<Arc<UnitPatch>>,
    /// Whether the unit has changed since this snapshot was taken.
    is_stale: bool,
}

impl Snapshots {
    /// Marks the snapshots of changed units as stale. Call it after every step, because the engine
    /// only lists the changes of the latest step.
    pub(super) fn note_changes(&mut self, world: &World) {
        for id in world.touched_units() {
            self.units.entry(id).and_modify(|snapshot| snapshot.is_stale = true);
        }
    }

    /// Updates the snapshots for a sync, keeping only the units that the players of `heroes` might
    /// see.
    pub(super) fn refresh(
        &mut self,
        world: &World,
        unit_names: &UnitNames,
        heroes: impl Iterator<Item = UnitId>,
    ) {
        self.note_changes(world);
        let (mut before, since) =
            (std::mem::take(&mut self.units), std::mem::replace(&mut self.synced, world.now()));
        let mut update = |view: UnitView| match before.remove(&view.id()) {
            Some(same) if !same.is_stale && !view.drifts_after(since) => {
                Snapshot { patch: None, ..same }
            }
            before => {
                let unit = snapshot::unit(world.content(), unit_names, view);
                let patch = unit.since(before.as_ref().map(|before| &before.unit)).map(Arc::new);
                Snapshot { name: unit_names.name(view.id()).clone(), unit, patch, is_stale: false }
            }
        };
        for visibility in heroes.filter_map(|hero| Visibility::of(world, hero)) {
            visibility
                .candidates(|view| _ = self.units.entry(view.id()).or_insert_with(|| update(view)));
        }
    }
}
