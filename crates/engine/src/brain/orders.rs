//! Ends the orders that have served their purpose, or that can no longer be carried out.

use super::reach;
use super::think_context::ThinkContext;
use crate::command::Order;
use crate::defs::Stance;
use crate::id::{Millis, UnitId};
use crate::query::{leash, relations};
use crate::state::{BrainState, Unit};

/// How close to its leader, in metres, a puller must return before it resumes fighting.
const PULL_RETURN_DISTANCE: f32 = 6.0;
/// How far inside the leash of the monster that it pulls a puller stays, in metres.
const LEASH_MARGIN: f32 = 5.0;
/// The longest that a unit spends on hitting the target of a pull, on running back, or on waiting
/// for a target that it cannot attack.
const LONGEST_TRY: Millis = 30_000;

/// The unit's order, and the time that it has spent on it without getting any further.
pub(super) struct CurrentOrder<'a> {
    pub(super) brain: &'a mut BrainState,
    pub(super) time: &'a mut Millis,
}

impl CurrentOrder<'_> {
    pub(super) fn set(&mut self, order: Order) {
        (self.brain.order, self.brain.returning, *self.time) = (order, false, 0);
    }
}

/// Sets the unit's order back to `follow` if it is over. Returns whether it ran out of time.
#[inline(always)]
pub(super) fn end_if_over(ctx: &ThinkContext, goal: &mut CurrentOrder) -> bool {
    goal.brain.order != Order::Follow && review(ctx, goal)
}

#[inline(never)]
fn review(ctx: &ThinkContext, goal: &mut CurrentOrder) -> bool {
    let ThinkContext { state, me, .. } = *ctx;
    let is_over = match goal.brain.order.target().map(|id| state.units.living(id)) {
        // Nobody is left to take back a `hold` or a `passive` once whoever gave it has left the world.
        None => goal.brain.leader.is_some_and(|leader| state.units.get(leader).is_none()),
        Some(None) => true,
        Some(Some(foe))
            if relations::are_friends(state, me, foe) || leash::is_evading(ctx.defs, foe) =>
        {
            true
        }
        Some(Some(foe)) if goal.brain.order == Order::Pull(foe.id) => is_pulled(ctx, goal, foe),
        Some(Some(foe)) => {
            match reach::can_attack(ctx, foe) {
                true => *goal.time = 0,
                false => *goal.time += state.think_interval,
            }
            false
        }
    };
    let is_late = *goal.time > LONGEST_TRY;
    if is_over || is_late {
        goal.set(Order::Follow);
    }
    is_late
}

/// Follows the progress of a pull, and returns whether it is done: the puller has aggro, and is back
/// with its leader or as near as it can go without making the monster give up. It is also done once
/// a monster attacks that leader.
fn is_pulled(ctx: &ThinkContext, goal: &mut CurrentOrder, foe: &Unit) -> bool {
    let ThinkContext { defs, state, me, here, .. } = *ctx;
    *goal.time += state.think_interval;
    if foe.combat().opponent(me.id).is_none() {
        // A timid target never turns on its puller, so the pull ends with the hit.
        return goal.brain.returning
            || (foe.stance == Stance::Fleeing && ctx.combat.opponent(foe.id).is_some());
    }
    if !std::mem::replace(&mut goal.brain.returning, true) {
        *goal.time = 0;
    }
    let Some(leader) = goal.brain.leader.and_then(|id| state.units.living(id)) else { return true };
    let (home, place) = (ctx.position_of(leader), ctx.position_of(foe));
    let Some(next) = ctx.terrain().route(here, home) else { return true };
    let ahead = here.ahead(here.heading_to(next).unwrap_or_default(), LEASH_MARGIN);
    let would_lose_it = foe.behaviour(defs).is_some_and(|behaviour| {
        !leash::is_in_territory(ctx.defs, state, foe, ahead)
            || !place.within(behaviour.tolerance_at(foe.routine.distance_from(place)), ahead)
    });
    let is_on_leader = |&id: &UnitId| state.units[id].target == Some(leader.id);
    let is_needed = leader.combat().hostile_from.iter().any(is_on_leader);
    would_lose_it || is_needed || home.within(PULL_RETURN_DISTANCE, here)
}
