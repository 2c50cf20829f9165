//! The numbers that the host sets for content to read.

use std::collections::BTreeMap;

use crate::id::{List, UnitId, VariableId};

/// Each variable's value in the world, and for the units that have one of their own.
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

    /// Gives a unit a value of its own, or takes that away.
    pub(crate) fn set(&mut self, unit: UnitId, variable: VariableId, value: Option<f64>) {
        match value {
            Some(value) => self.own.insert((unit, variable), value),
            None => self.own.remove(&(unit, variable)),
        };
    }

    pub(crate) fn forget(&mut self, unit: UnitId) {
        self.shared.ids().for_each(|variable| self.set(unit, variable, None));
    }
}
