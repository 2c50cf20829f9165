//! Serialises a state as JSON lines. Equal states give identical lines, however they were reached.

use super::format::WorldRecord;
use crate::defs::{Definitions, Relation};
use crate::id::{FactionId, Id};
use crate::save::codec::{Saved, write_plain};
use crate::state::{KindCounts, Label, Relations, SavedUnits, State, Unit, Variables};

/// Calls `take` with each line of the state. A line is a JSON array: `[tag, value]`.
pub(super) fn lines(defs: &Definitions, state: &State, take: impl FnMut(&[u8])) {
    // This pattern has no `..`, so a new field does not compile until it is saved or ignored here.
    let State {
        now,
        step_ends,
        bucket,
        seed,
        units,
        teams,
        relations,
        doors: _,
        kind_counts,
        variables: Variables { shared, own },
        names,
        zones,
        timers,
        impacts,
        events,
        shown,
        movers,
        hostility_changed,
        new_foes,
        borrowed_hostility,
        borrowed_hostility_dirty,
        alliances_changed,
        retarget,
        outcome_dirty,
        outcome,
        work,
        work_limit,
        query_budget,
        // These are derived from the content or from the teams.
        loadouts_by_level: _,
        think_interval: _,
        queue_ahead: _,
        moved_at: _,
        slice_ends: _,
        max_aggro_range: _,
        has_had_alliances: _,
        has_plans: _,
        // These never affect how a fight goes.
        think_cost: _,
        spare_lists: _,
        ranking: _,
        keeps_results: _,
        threat_log: _,
    } = state;
    let SavedUnits { hosted, slots, free: free_units, leaving } = units.saved();
    let (zones, free_zones) = zones.saved();
    let changed_variables = shared.ids().filter(|&id| shared[id] != defs.variables[id]);
    let doors = defs.names.doors.ids().map(|id| (id, state.is_door_open(defs, id)));
    let counts = |id| {
        let KindCounts { spawned, fired, alive: _ } = kind_counts[id];
        (spawned > 0).then_some((id, spawned, fired))
    };
    let record = WorldRecord {
        seed: *seed,
        hosted,
        now: *now,
        step_ends: *step_ends,
        bucket: *bucket as u32,
        outcome: *outcome,
        relations: changed_relations(defs, relations),
        variables: changed_variables.map(|id| (id, shared[id])).collect(),
        doors: doors.filter(|&(id, open)| open != defs.arena.doors.open[id.index()]).collect(),
        kind_counts: kind_counts.ids().filter_map(counts).collect(),
        outcome_dirty: *outcome_dirty,
        free_units,
        leaving,
        free_zones: free_zones.to_vec(),
        movers: movers.iter().copied().filter(|&id| units.get(id).is_some()).collect(),
        impacts: impacts.clone(),
        hostility_changed: hostility_changed.clone(),
        retarget: retarget.clone(),
        new_foes: new_foes.clone(),
        alliances_changed: alliances_changed.clone(),
        borrowed_hostility: borrowed_hostility.clone(),
        borrowed_hostility_dirty: *borrowed_hostility_dirty,
        work_left: *work_limit as i64 - *work as i64,
        query_budget_left: query_budget.left(),
    };

    let mut out = Lines { line: Vec::with_capacity(4096), take };
    out.add("world", &record);
    teams.iter().for_each(|team| out.add("team", team));
    for unit in slots {
        match unit.is_vacant() {
            true => out.add("unit", &None::<Unit>),
            false => out.add("unit", unit),
        }
        if !unit.is_vacant() && matches!(unit.label, Label::Given) {
            out.add("name", &(unit.id, names.name(unit.id).to_string()));
        }
    }
    zones.iter().for_each(|zone| out.add("zone", zone));
    for (&(unit, variable), &value) in own {
        out.add("variable", &(unit, variable, value));
    }
    // The timers of despawned units would do nothing.
    let timers = timers.in_order().filter(|timer| units.get(timer.1).is_some());
    timers.for_each(|timer| out.add("timer", &timer));
    events[*shown..].iter().for_each(|event| out.add("event", event));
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

/// The relations between factions that differ from those in the content.
fn changed_relations(
    defs: &Definitions,
    relations: &Relations,
) -> Vec<(FactionId, FactionId, Relation)> {
    let usual = Relations::new(&defs.factions);
    let pairs = defs.factions.ids().flat_map(|a| defs.factions.ids().map(move |b| (a, b)));
    let changed = pairs.filter(|&(a, b)| a < b && relations.get(a, b) != usual.get(a, b));
    changed.map(|(a, b)| (a, b, relations.get(a, b))).collect()
}
