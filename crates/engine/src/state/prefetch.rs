//! Prefetching: loads the data of the units that are about to think or act, before they do.
//!
//! In a large world a unit mostly waits for memory, one cache miss after another: the unit, its
//! combat state, its list of opponents, and then those. Reading one link of that chain for a whole
//! group of units lets the processor overlap their misses. So each loop here reads a field from each
//! cache line that the next loop, or the rules, will need. Nothing here changes any result.

use std::hint::black_box;

use smallvec::SmallVec;

use super::{Combat, State, Timer, Unit};
use crate::id::{Millis, UnitId};
use crate::limits::SCAN_MARGIN;

/// The number of units that are prefetched together. Their data must fit in the nearest caches.
const GROUP: usize = 32;
/// How many of a unit's opponents, or of its teammates, are prefetched.
const MOST_OTHERS: usize = 8;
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
        for mate in state.teams[unit.team].members.iter().take(MOST_OTHERS) {
            state.units.grid().prefetch_node(mate.slot());
            black_box(state.units.in_slot_of(*mate).map(|mate| mate.health));
        }
        if let Some(target) = unit.target {
            state.units.grid().prefetch_node(target.slot());
            black_box(state.units.in_slot_of(target).map(|target| target.health));
        }
    }
    group.retain(|unit| unit.turns_to_wait == 0);
    thinkers(state, &group);
    turns
}

/// Prefetches for the units whose timers are due by `time`.
#[inline(never)]
pub(crate) fn timer_owners(state: &State, time: Millis) {
    let mut due = SmallVec::<[(UnitId, Timer); GROUP]>::new();
    state.timers.visit_due(time, |id, timer| {
        due.push((id, timer));
        if due.len() == GROUP {
            attackers(state, &due);
            due.clear();
        }
    });
    attackers(state, &due);
}

fn group(state: &State, ids: impl Iterator<Item = UnitId>) -> SmallVec<[&Unit; GROUP]> {
    ids.take(GROUP).filter_map(|id| state.units.in_slot_of(id)).collect()
}

/// Prefetches the parts of a unit and of its combat state that any action reads.
fn fighters(group: &[&Unit]) {
    for unit in group {
        black_box((unit.health, unit.kind, unit.is_still(), unit.brain.rolls));
        black_box((unit.routine.pace, unit.rng.key));
    }
    for combat in group.iter().map(|unit| unit.combat()) {
        black_box((combat.opponents.len(), combat.search.is_some(), combat.next_scan_at));
        black_box((combat.stats.len(), combat.cooldowns.len(), combat.cast.is_some()));
    }
}

/// Prefetches what a thought reads.
fn thinkers(state: &State, group: &[&Unit]) {
    fighters(group);
    for unit in group {
        let (combat, team) = (unit.combat(), &state.teams[unit.team]);
        black_box((combat.table.len(), combat.table.target(), combat.untanked_since));
        black_box((combat.leash_graces.len(), team.members.len(), team.route.is_some()));
        black_box(combat.opponents.first().map(|it| it.found));
        black_box(combat.cooldowns.first().map(|it| it.1));
    }
    let mut foes = SmallVec::<[&Unit; MOST_OTHERS * GROUP]>::new();
    for unit in group {
        let team = &state.teams[unit.team];
        black_box((team.members.first().copied(), unit.combat().table.rules().decay.k));
        black_box(team.route.as_ref().map(|route| route.waypoint(unit.brain.waypoint.into()).x));
        foes.extend(opponents(state, unit));
    }
    foes.iter().for_each(|foe| _ = black_box((foe.health, foe.kind, foe.is_still())));
    for combat in foes.iter().map(|foe| foe.combat()) {
        black_box((combat.hostile_from.len(), combat.auras.len(), combat.leash_graces.len()));
    }
}

/// Prefetches for timers: their owners, and those whom they are likely to hit.
fn attackers(state: &State, due: &[(UnitId, Timer)]) {
    let owners = group(state, due.iter().map(|timer| timer.0));
    fighters(&owners);
    for combat in owners.iter().map(|unit| unit.combat()) {
        black_box((combat.cooldowns.first().map(|it| it.1), combat.redirect.is_some()));
    }
    hostility(state, &owners);
    let mut hit = SmallVec::<[&Unit; MOST_OTHERS * GROUP]>::new();
    for (&unit, (_, timer)) in owners.iter().zip(due) {
        match timer {
            Timer::Swing => hit.extend(unit.target.and_then(|id| state.units.in_slot_of(id))),
            Timer::Cast | Timer::Queue => hit.extend(opponents(state, unit)),
            Timer::Aura(_) => hit.push(unit),
            _ => {}
        }
    }
    victims(state, &hit);
}

/// Prefetches what a hit reads of the unit that takes it.
fn victims(state: &State, group: &[&Unit]) {
    fighters(group);
    for combat in group.iter().map(|unit| unit.combat()) {
        black_box((combat.credit.len(), combat.table.len(), combat.table.target()));
    }
    for combat in group.iter().map(|unit| unit.combat()) {
        black_box((
            combat.credit.first().map(|it| it.damage),
            combat.credit.last().map(|it| it.damage),
        ));
        black_box((combat.auras.first().map(|it| it.stacks), combat.table.rules().decay.k));
    }
    hostility(state, group);
}

/// Prefetches each unit's lists of opponents and of teammates, which a call for help reads.
fn hostility(state: &State, group: &[&Unit]) {
    for unit in group {
        let Combat { opponents, hostile_from, .. } = unit.combat();
        black_box((opponents.first().map(|it| it.found), opponents.last().map(|it| it.found)));
        let team = &state.teams[unit.team];
        black_box((hostile_from.first().copied(), team.members.len(), team.ally.is_some()));
    }
    group.iter().for_each(|unit| _ = black_box(state.teams[unit.team].members.first().copied()));
}

fn opponents<'s>(state: &'s State, unit: &'s Unit) -> impl Iterator<Item = &'s Unit> {
    let links = unit.combat().opponents.iter().take(MOST_OTHERS);
    links.filter_map(|link| state.units.in_slot_of(link.id))
}
