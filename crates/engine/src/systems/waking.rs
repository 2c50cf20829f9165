//! Sleep and wake-up of idle units: the optimisation that skips their AI (not the sleep CC).
//!
//! An idle unit's AI only scans for enemies, and checks whether most of its team is fighting or it has
//! a leader to follow. The unit can therefore sleep while no enemy is near any point of its idle routine.
//! In return, it is woken by an enemy that comes near, a teammate that enters combat, and a new leader.

use crate::defs::{Definitions, Relation, Temperament};
use crate::id::{TeamId, UnitId};
use crate::query::{aggro_range, alliances, relations};
use crate::state::{State, Unit};

/// How far a unit may move, in metres, before it checks again for sleeping units to wake.
pub(crate) const WAKE_CHECK_DISTANCE: f32 = 4.0;

/// Whether `unit` is aggressive and `other` is its enemy, so that it could aggro on sight.
fn watches_for(defs: &Definitions, state: &State, unit: &Unit, other: &Unit) -> bool {
    unit.behaviour(defs).is_some_and(|behaviour| behaviour.temper == Temperament::Aggressive)
        && relations::relation(state, unit, other) == Relation::Enemy
}

/// Wakes the sleeping units that could aggro on `id` before it has moved another
/// [`WAKE_CHECK_DISTANCE`], and has the fighters that have paused their scans resume them.
#[inline]
pub(crate) fn wake_nearby(defs: &Definitions, state: &mut State, id: UnitId) {
    if state.max_aggro_range > 0.0 {
        wake_watchers(defs, state, id);
    }
}

fn wake_watchers(defs: &Definitions, state: &mut State, id: UnitId) {
    let (centre, radius) = state.units[id].bounds();
    state.units[id].wake_check_position = centre;
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        state.units.watchers(
            centre,
            radius + state.max_aggro_range + WAKE_CHECK_DISTANCE,
            |other| {
                let cares = match other.awake {
                    true => aggro_range::is_stranger(other, &state.units[id]),
                    false => watches_for(defs, state, other, &state.units[id]),
                };
                list.extend(cares.then_some(other.id));
            },
        );
    };
    state.for_each(gather, |state, other| {
        state.units.resume_scans(other);
        state.units.wake(other);
    });
}

/// Like [`wake_nearby`], for a unit that has appeared suddenly, by a spawn, revival or teleport.
/// Nearby fighting units that had put off their next scan also scan at their next thought, unless
/// they already have many opponents.
pub(crate) fn alert_nearby(defs: &Definitions, state: &mut State, id: UnitId) {
    if state.max_aggro_range == 0.0 {
        return;
    }
    wake_watchers(defs, state, id);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        if !unit.combat().opponents.is_empty() {
            list.push(id);
        }
        state.units.near_bounds(unit.at(state.now), state.max_aggro_range, |other| {
            let has_deferred_scan =
                other.combat().next_scan_at > state.now && !aggro_range::has_many_opponents(other);
            list.extend(has_deferred_scan.then_some(other.id));
        });
    };
    state.for_each(gather, |state, other| {
        state.units.combat(other).next_scan_at = 0;
        state.units.notify(other);
    });
}

/// Whether an idle unit must not sleep: a unit is hostile to it, a teammate is in combat, or an
/// enemy is so near that it could enter the aggro radius before its next wake check.
pub(crate) fn must_stay_awake(defs: &Definitions, state: &State, unit: &Unit) -> bool {
    // A tether's other end can die, which changes how this unit is shown.
    if unit.combat().auras.iter().any(|applied| defs.auras[applied.aura].tether) {
        return true;
    }
    let Some(behaviour) = unit.behaviour(defs) else { return false };
    let mut mates = state.teams[unit.team].members.iter().map(|&mate| &state.units[mate]);
    let mut is_needed = !unit.combat().hostile_from.is_empty() || mates.any(|it| it.in_combat);
    if !is_needed && behaviour.temper == Temperament::Aggressive {
        let (centre, radius) = unit.bounds();
        let range = behaviour.social + 2.0 * WAKE_CHECK_DISTANCE;
        state.units.near_bounds(centre, radius + range, |other| {
            is_needed = is_needed
                || (watches_for(defs, state, unit, other)
                    && passes_within(unit, other, range)
                    && passes_within(other, unit, range));
        });
    }
    is_needed
}

/// Whether `unit` can come within `range` of the circle that `other` stays in. The circle around a long
/// patrol covers much ground that the patrol never comes near.
fn passes_within(unit: &Unit, other: &Unit, range: f32) -> bool {
    let (centre, radius) = other.bounds();
    !unit.position_from_routine || unit.routine.distance_from(centre) <= range + radius + 0.1
}

/// Wakes the followers in a unit's team, if it has gained or lost the lead by coming to life or dying.
pub(crate) fn review_leader(defs: &Definitions, state: &mut State, id: UnitId) {
    let team = state.units[id].team;
    let is_candidate = |&&mate: &&UnitId| mate == id || state.units[mate].is_alive();
    if state.teams[team].members.iter().find(is_candidate) == Some(&id) {
        wake_followers(defs, state, team);
    }
}

/// Wakes the sleeping members of a team whose leader they must follow.
pub(crate) fn wake_followers(defs: &Definitions, state: &mut State, team: TeamId) {
    if defs.has_behaviours && alliances::leader(state, team).is_some_and(|it| it.free_roaming) {
        wake_members(defs, state, team);
    }
}

/// Wakes the sleeping members of a team that have a behaviour, so that they review their stance.
pub(crate) fn wake_members(defs: &Definitions, state: &mut State, team: TeamId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let sleeps = |mate: &Unit| !mate.awake && mate.behaviour.is_some();
        list.extend(state.teams[team].members.iter().filter(|&&mate| sleeps(&state.units[mate])));
    };
    if defs.has_behaviours {
        state.for_each(gather, |state, mate| state.units.wake(mate));
    }
}
