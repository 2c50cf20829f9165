//! A state as lines of JSON. Equal states give equal lines, whatever their history.

use super::format::WorldRecord;
use crate::defs::Definitions;
use crate::save::codec::{Saved, write_plain};
use crate::state::{Relations, State, Unit};

/// Gives `take` each line: a list of a word and a value.
pub(super) fn lines(defs: &Definitions, state: &State, take: impl FnMut(&[u8])) {
    let mut out = Lines { line: Vec::with_capacity(4096), take };
    out.add("world", &record(defs, state));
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
    fn add(&mut self, word: &str, value: &impl Saved) {
        self.line.clear();
        self.line.push(b'[');
        write_plain(word, &mut self.line);
        self.line.push(b',');
        value.write(&mut self.line);
        self.line.extend_from_slice(b"]\n");
        (self.take)(&self.line);
    }
}

fn record(defs: &Definitions, state: &State) -> WorldRecord {
    let (usual, shared) = (Relations::new(&defs.factions), &state.variables.shared);
    let pairs = defs.factions.ids().flat_map(|a| defs.factions.ids().map(move |b| (a, b)));
    let changed = pairs.filter(|&(a, b)| a < b && state.relations.get(a, b) != usual.get(a, b));
    let set = shared.ids().filter(|&id| shared[id] != defs.variables[id]);
    let kind_counts = state
        .kind_counts
        .ids()
        .map(|id| (id, state.kind_counts[id].spawned, state.kind_counts[id].fired));
    let (free_units, leaving) = state.units.free_lists();
    WorldRecord {
        seed: state.seed,
        hosted: state.units.hosted,
        now: state.now,
        step_ends: state.step_ends,
        bucket: state.bucket as u32,
        outcome: state.outcome,
        relations: changed.map(|(a, b)| (a, b, state.relations.get(a, b))).collect(),
        variables: set.map(|id| (id, shared[id])).collect(),
        kind_counts: kind_counts.filter(|kind_counts| kind_counts.1 > 0).collect(),
        outcome_dirty: state.outcome_dirty,
        free_units: free_units.to_vec(),
        leaving: leaving.clone(),
        free_zones: state.zones.free().to_vec(),
        movers: state.movers.iter().copied().filter(|&id| state.units.get(id).is_some()).collect(),
        impacts: state.impacts.clone(),
        hostility_changed: state.hostility_changed.clone(),
        retarget: state.retarget.clone(),
        new_foes: state.new_foes.clone(),
        alliances_changed: state.alliances_changed.clone(),
        borrowed_hostility: state.borrowed_hostility.clone(),
        borrowed_hostility_dirty: state.borrowed_hostility_dirty,
        work_left: state.work_limit as i64 - state.work as i64,
        query_budget_left: state.query_budget.left(),
    }
}
