//! Host variables: numbers that the game sets, and that formulas in the content read.

use std::collections::BTreeMap;

use crate::id::{List, UnitId, VariableId};

/// The world-wide value of each variable (`shared`), and the per-unit overrides (`own`).
#[derive(Clone, Debug, Default)]
pub(crate) struct Variables {
    pub(crate) shared: List<VariableId, f64>,
    pub(crate) own: BTreeMap<(UnitId, VariableId), f64>,
}

impl Variables {
    pub(crate) fn get(&self, unit: Option<UnitId>, variable: VariableId) -> f64 {
        let own = unit.and_then(|unit| self.own.get(&(unit, variable)));
        own.copied().unwrap_or(self.shared[variable])
    }

    /// Sets a unit's override of a variable, or removes it if `value` is `None`.
    pub(crate) fn set(&mut self, unit: UnitId, variable: VariableId, value: Option<f64>) {
        match value {
            Some(value) => self.own.insert((unit, variable), value),
            None => self.own.remove(&(unit, variable)),
        };
    }

    /// Removes all of a unit's overrides.
    pub(crate) fn forget(&mut self, unit: UnitId) {
        self.shared.ids().for_each(|variable| self.set(unit, variable, None));
    }
}
