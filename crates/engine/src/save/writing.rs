//! A state as lines of JSON. Equal states give equal lines, whatever their history.

use super::format::Overview;
use crate::defs::Definitions;
use crate::kept::{Kept, write_plain};
use crate::state::{Relations, State, Unit};

/// Gives `take` each line: a list of a word and a value.
pub(super) fn lines(defs: &Definitions, state: &State, take: impl FnMut(&[u8])) {
    let mut out = Lines { line: Vec::with_capacity(4096), take };
    out.add("world", &overview(defs, state));
    state.teams.iter().for_each(|team| out.add("team", team));
    for unit in state.units.slots() {
        match Unit::is_vacant(unit) {
            true => out.add("unit", &None::<Unit>),
            false => out.add("unit", unit),
        }
    }
    state.zones.slots().iter().for_each(|zone| out.add("zone", zone));
    for (&(unit, variable), &value) in &state.variables.own {
        out.add("variable", &(unit, variable, value));
    }
    // The timers of those who are gone would only lapse.
    let timers = state.timers.in_order().filter(|timer| state.units.get(timer.1).is_some());
    timers.for_each(|timer| out.add("timer", &timer));
    state.events[state.shown..].iter().for_each(|event| out.add("event", event));
}

struct Lines<F> {
    line: Vec<u8>,
    take: F,
}

impl<F: FnMut(&[u8])> Lines<F> {
    fn add(&mut self, word: &str, value: &impl Kept) {
        self.line.clear();
        self.line.push(b'[');
        write_plain(word, &mut self.line);
        self.line.push(b',');
        value.write(&mut self.line);
        self.line.extend_from_slice(b"]\n");
        (self.take)(&self.line);
    }
}

fn overview(defs: &Definitions, state: &State) -> Overview {
    let (usual, shared) = (Relations::new(&defs.factions), &state.variables.shared);
    let pairs = defs.factions.ids().flat_map(|a| defs.factions.ids().map(move |b| (a, b)));
    let changed = pairs.filter(|&(a, b)| a < b && state.relations.get(a, b) != usual.get(a, b));
    let set = shared.ids().filter(|&id| shared[id] != defs.variables[id]);
    let census =
        state.census.ids().map(|id| (id, state.census[id].spawned, state.census[id].fired));
    let (free_units, leaving) = state.units.turnover();
    Overview {
        seed: state.seed,
        hosted: state.units.hosted,
        now: state.now,
        step_ends: state.step_ends,
        shift: state.shift as u32,
        outcome: state.outcome,
        relations: changed.map(|(a, b)| (a, b, state.relations.get(a, b))).collect(),
        variables: set.map(|id| (id, shared[id])).collect(),
        census: census.filter(|census| census.1 > 0).collect(),
        census_changed: state.census_changed,
        free_units: free_units.to_vec(),
        leaving: leaving.clone(),
        free_zones: state.zones.free().to_vec(),
        movers: state.movers.iter().copied().filter(|&id| state.units.get(id).is_some()).collect(),
        impacts: state.impacts.clone(),
        unsettled: state.unsettled.clone(),
        undecided: state.undecided.clone(),
        new_foes: state.new_foes.clone(),
        regrouped: state.regrouped.clone(),
        loans: state.loans.clone(),
        loans_in_doubt: state.loans_in_doubt,
        work_left: state.work_limit as i64 - state.work as i64,
        glances_left: state.glances.left(),
    }
}
