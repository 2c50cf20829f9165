//! Who may sleep, and who wakes them.
//!
//! All that an idle unit does with a thought is to look for enemies, and to see whether most of
//! its team is fighting. So it may sleep while no enemy is near anywhere that its routine takes
//! it. An enemy that comes near must wake it, and so must a change in its team.

use crate::defs::{Definitions, Relation, Temperament};
use crate::id::UnitId;
use crate::query::{aggro_range, relations};
use crate::state::{State, Unit};

/// How far a unit may walk before it looks for sleepers again.
pub(crate) const WAKE_CHECK_DISTANCE: f32 = 4.0;

fn watches_for(defs: &Definitions, state: &State, unit: &Unit, other: &Unit) -> bool {
    unit.behaviour(defs).is_some_and(|behaviour| behaviour.temper == Temperament::Aggressive)
        && relations::relation(state, unit, other) == Relation::Enemy
}

/// Wakes the sleepers that might notice `id` before it has gone another stride.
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
        state.units.sleeping(
            centre,
            radius + state.max_aggro_range + WAKE_CHECK_DISTANCE,
            |other| {
                if watches_for(defs, state, other, &state.units[id]) {
                    list.push(other.id);
                }
            },
        );
    };
    state.for_each(gather, |state, sleeper| state.units.wake(sleeper));
}

/// The same for a unit that has not walked there. Those who are fighting nearby look up too, unless
/// they are in a crowd.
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
            let is_absorbed =
                other.combat().looks_at > state.now && !aggro_range::has_many_opponents(other);
            list.extend(is_absorbed.then_some(other.id));
        });
    };
    state.for_each(gather, |state, other| state.units.combat(other).looks_at = 0);
}

/// Whether an idle unit is hunted, has a teammate in a fight, or has an enemy so near that it
/// could come into view without stirring it.
pub(crate) fn must_stay_awake(defs: &Definitions, state: &State, unit: &Unit) -> bool {
    let Some(behaviour) = unit.behaviour(defs) else { return false };
    let mut mates = state.teams[unit.team].members.iter().map(|&mate| &state.units[mate]);
    let mut matters = !unit.combat().haters.is_empty() || mates.any(Unit::has_found_anyone);
    if !matters && behaviour.temper == Temperament::Aggressive {
        let (centre, radius) = unit.bounds();
        state.units.near_bounds(
            centre,
            radius + behaviour.social + 2.0 * WAKE_CHECK_DISTANCE,
            |other| {
                matters = matters || watches_for(defs, state, unit, other);
            },
        );
    }
    matters
}

/// Wakes a unit's teammates, as it has begun to fight.
pub(crate) fn alert_team(state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let members = state.teams[state.units[id].team].members.iter();
        list.extend(
            members
                .filter(|&&mate| !state.units[mate].awake && state.units[mate].behaviour.is_some()),
        );
    };
    state.for_each(gather, |state, mate| state.units.wake(mate));
}
