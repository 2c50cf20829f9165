//! Keeps the reasons of a running world's units in words, for a game's debug overlay.

use holdthreat_engine::{EventKind, UnitId, UnitView, World};

use crate::narration::Narrator;
use crate::scene::Mind;
use crate::unit_names::UnitNames;

/// What the viewer's "Why" panel would show of each unit now, with no recording.
#[derive(Debug)]
pub struct Minds {
    narrator: Narrator,
    unit_names: UnitNames,
}

impl Minds {
    /// Has `world` explain itself from now on.
    pub fn start(world: &mut World) -> Self {
        world.explain(true);
        Self { narrator: Narrator::default(), unit_names: UnitNames::of(world) }
    }

    /// Takes note of the results of a call that passed time. It must see every such call.
    pub fn observe(&mut self, world: &World) {
        self.unit_names.add_spawned(world, world.events());
        self.narrator.observe(world, &self.unit_names, world.events(), world.explanations());
        let gone = world.events().iter().filter_map(|event| match event.kind {
            EventKind::Despawned { unit, .. } => Some(unit),
            _ => None,
        });
        let changed: Vec<_> = world.changed_units().map(UnitView::id).chain(gone).collect();
        self.narrator.patches(world, &self.unit_names, &changed);
        self.unit_names.remove_despawned(world.events());
    }

    /// The reasons of a unit, once time has passed with it in the world.
    pub fn of(&self, unit: UnitId) -> Option<&Mind> {
        self.narrator.mind(unit)
    }
}
