//! The names of the units that are not named by their place in the content or by their kind.

use std::collections::BTreeMap;

use crate::id::UnitId;

/// A two-way map between units and the names that the game has given them.
#[derive(Clone, Debug, Default)]
pub(crate) struct GivenNames {
    /// By slot. A despawned unit keeps its entry, as it stays readable for a while.
    names: BTreeMap<u32, String>,
    units: BTreeMap<String, UnitId>,
}

impl GivenNames {
    pub(crate) fn name(&self, id: UnitId) -> &str {
        self.names.get(&id.slot()).map_or("", String::as_str)
    }

    pub(crate) fn unit(&self, name: &str) -> Option<UnitId> {
        self.units.get(name).copied()
    }

    pub(crate) fn give(&mut self, id: UnitId, name: &str) {
        self.release(id);
        self.names.insert(id.slot(), name.into());
        self.units.insert(name.into(), id);
    }

    /// Records the name of a unit in a save. One that has despawned has let go of its name.
    pub(crate) fn restore(&mut self, id: UnitId, name: &str, has_despawned: bool) {
        self.names.insert(id.slot(), name.into());
        self.units.extend((!has_despawned).then(|| (name.into(), id)));
    }

    /// Lets another unit take the name of `id`.
    pub(crate) fn release(&mut self, id: UnitId) {
        if let Some(name) = self.names.get(&id.slot()).filter(|name| self.unit(name) == Some(id)) {
            self.units.remove(name);
        }
    }
}
