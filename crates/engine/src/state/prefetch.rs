//! Prefetching: loads the data of the units that are about to think or act, before they do.
//!
//! In a large world a unit mostly waits for memory, one cache miss after another: the unit, its
//! combat state, its list of opponents, and then those. Reading one link of that chain for a whole
//! group of units lets the processor overlap their misses. Nothing here changes any result.

use std::hint::black_box;

use smallvec::SmallVec;

use super::{State, Unit};
use crate::id::{Millis, UnitId};
use crate::limits::SCAN_MARGIN;

/// The number of units that are prefetched together. Their data must fit in the nearest caches.
const GROUP: usize = 32;
/// With fewer awake units than this, their data stays in the cache anyway.
const LARGE_WORLD: usize = 512;

pub(crate) fn is_worthwhile(state: &State) -> bool {
    state.units.awake().len() >= LARGE_WORLD
}

/// Prefetches for the next [`GROUP`] units to think, after the `taken` turns of this time slice. Returns
/// how many turns that covers, as some units are waiting.
#[inline(never)]
pub(crate) fn next_thinkers(state: &State, taken: usize) -> usize {
    let mut turns = 0;
    let upcoming = state.units.upcoming_turns(state.bucket, taken).inspect(|_| turns += 1);
    let acts = |unit: &Unit| unit.turns_to_wait == 0 || unit.turns_to_scan == 0;
    let mut group =
        group(state, upcoming.filter(|&id| state.units.in_slot_of(id).is_some_and(acts)));
    group.iter().for_each(|unit| _ = black_box((unit.health, unit.combat().opponents.len())));
    let scans = |unit: &&&Unit| unit.behaviour.is_some() && unit.combat().next_scan_at <= state.now;
    for unit in group.iter().filter(scans) {
        black_box(unit.combat().opponents.first().map(|it| it.found));
        state.units.grid().prefetch(unit.position, state.max_aggro_range + SCAN_MARGIN);
        for mate in state.teams[unit.team].members.iter().take(8) {
            state.units.grid().prefetch_node(mate.slot());
            black_box(state.units.in_slot_of(*mate).map(|mate| mate.health));
        }
        if let Some(target) = unit.target {
            state.units.grid().prefetch_node(target.slot());
            black_box(state.units.in_slot_of(target).map(|target| target.health));
        }
    }
    group.retain(|unit| unit.turns_to_wait == 0);
    fighters(state, &group);
    turns
}

/// Prefetches for the units whose timers are due by `time`.
#[inline(never)]
pub(crate) fn timer_owners(state: &State, time: Millis) {
    let mut ids = SmallVec::<[UnitId; 8 * GROUP]>::new();
    state.timers.owners_due(time, &mut ids);
    for ids in ids.chunks(GROUP) {
        fighters(state, &group(state, ids.iter().copied()));
    }
}

fn group(state: &State, ids: impl Iterator<Item = UnitId>) -> SmallVec<[&Unit; GROUP]> {
    ids.take(GROUP).filter_map(|id| state.units.in_slot_of(id)).collect()
}

/// Each loop reads a field from each cache line that the next loop, or the rules, will need.
fn fighters(state: &State, group: &[&Unit]) {
    let target = |unit: &Unit| state.units.in_slot_of(unit.target?);
    for unit in group {
        black_box((
            unit.health,
            unit.kind,
            unit.motion.is_some(),
            unit.brain.rolls,
            unit.routine.pace,
            unit.rng.key,
        ));
    }
    for unit in group {
        let (combat, team) = (unit.combat(), &state.teams[unit.team]);
        black_box((
            combat.opponents.len(),
            combat.search.is_some(),
            combat.next_scan_at,
            combat.stats.len(),
            combat.cooldowns.len(),
            combat.cast.is_some(),
            combat.untanked_since,
        ));
        black_box((
            combat.table.len(),
            combat.table.rules().decay.k,
            combat.table.target(),
            team.members.len(),
            team.ally.is_some(),
        ));
        black_box(target(unit).map(|target| (target.health, target.kind)));
    }
    for unit in group {
        let (combat, team) = (unit.combat(), &state.teams[unit.team]);
        black_box((
            combat.opponents.first().map(|it| it.found),
            combat.cooldowns.first().map(|it| it.1),
            team.members.first().copied(),
        ));
        black_box(target(unit).map(Unit::combat).map(|it| (it.opponents.len(), it.auras.len())));
    }
    for unit in group {
        for opponent in unit.combat().opponents.iter().skip(1).take(8) {
            black_box(state.units.in_slot_of(opponent.id).map(|other| (other.health, other.kind)));
        }
        black_box(target(unit).map(Unit::combat).map(|it| {
            (it.opponents.first().map(|it| it.found), it.auras.first().map(|it| it.stacks))
        }));
    }
}
