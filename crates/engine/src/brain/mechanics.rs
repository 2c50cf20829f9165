//! Plays the tasks that the team's plan gives a unit: when to set off for a spot, and which pose to take.

use super::think_context::ThinkContext;
use crate::id::Millis;
use crate::query::relations;
use crate::query::{reaction_time, tasks};
use crate::space::{Heading, Point};
use crate::state::{Goal, Task};

/// How long before a hit a unit means to be at its spot, at the least.
const EARLY: Millis = 1200;

/// What the plan asks of a unit in this thought.
#[derive(Clone, Copy, Default)]
pub(super) struct Duty<'a> {
    /// The task whose spot the unit should be at or heading for, with that spot.
    pub(super) stand: Option<(&'a Task, Point)>,
    /// The task that says how the unit must face or move.
    pub(super) pose: Option<&'a Task>,
    /// Whether the plan has a spot for the unit, now or later, and so answers for every telegraph.
    pub(super) is_planned: bool,
}

impl<'a> Duty<'a> {
    /// The task that decides what the unit does now.
    pub(super) fn task(&self) -> Option<&'a Task> {
        self.pose.or(self.stand.map(|stand| stand.0))
    }

    /// The way that a unit at `here` must face, if it must.
    pub(super) fn facing(&self, here: Point) -> Option<Heading> {
        match self.pose?.goal {
            Goal::LookAway(point) => point.heading_to(here),
            Goal::Face(heading) => Some(heading),
            _ => None,
        }
    }

    pub(super) fn has_pose(&self, goal: Goal) -> bool {
        self.pose.is_some_and(|task| task.goal == goal)
    }
}

/// The unit's duty, from the tasks that it has noticed.
#[inline(never)]
pub(super) fn duty<'a>(ctx: &ThinkContext<'a>) -> Duty<'a> {
    let ThinkContext { defs, state, me, kind, .. } = *ctx;
    let (mut duty, mut has_timed_spot) = (Duty::default(), false);
    for task in tasks::pending(state, me)
        .filter(|task| me.dodges(defs) && tasks::has_noticed(defs, state, me, task))
    {
        let left = task.lands - state.now;
        match task.goal {
            // Only the next spot counts. Until it is time to go there, an ongoing one holds.
            Goal::Stand { spot, is_ongoing, wrong_spot, .. } if !has_timed_spot => {
                let spot = wrong_spot
                    .filter(|_| reaction_time::muddles(&kind.ai, me, task.since))
                    .unwrap_or(spot);
                let walk = || {
                    let length = ctx.terrain().path_length(ctx.here, spot).unwrap_or(0.0);
                    (length / me.speed.max(0.1) * 1000.0) as Millis
                };
                let is_time = task.lands == ctx.combat.set_off_for
                    || left <= kind.ai.dodge_within
                    || left <= walk() + EARLY + state.think_interval;
                if is_time
                    || (left <= 2 * kind.ai.dodge_within + walk() && is_among_pools(ctx, spot))
                {
                    duty.stand = Some((task, spot));
                }
                (duty.is_planned, has_timed_spot) = (duty.is_planned || !is_ongoing, !is_ongoing);
            }
            Goal::Stand { .. } | Goal::Take(_) => {}
            // A unit that must be moving takes a run-up, so that it passes its spot at the right moment.
            Goal::KeepMoving
                if left <= 2 * state.think_interval + defs.rules.time_slice() + lag(ctx) =>
            {
                duty.pose = duty.pose.or(Some(task))
            }
            // A pose is taken in the last thought before the hit, so that it costs no more uptime than it must.
            _ if left <= state.think_interval + defs.rules.time_slice() + lag(ctx) => {
                duty.pose = duty.pose.or(Some(task))
            }
            _ => {}
        }
    }
    duty
}

/// Whether there are pools around the unit's way to `spot`. The way round them can be much longer
/// than the straight one, so the unit sets off early.
fn is_among_pools(ctx: &ThinkContext, spot: Point) -> bool {
    const NEAR: f32 = 8.0;
    let (state, mut found) = (ctx.state, false);
    state.zones.near(ctx.here, NEAR + ctx.here.distance(spot), |zone| {
        let is_near =
            zone.footprint.depth(zone.footprint.origin.nearest_on(ctx.here, spot)) > -NEAR;
        found |= zone.lands <= state.now
            && is_near
            && !relations::are_friends(state, ctx.me, &state.units[zone.source]);
    });
    found
}

/// The further time that a game which moves its own units is allowed for turning or stopping one.
fn lag(ctx: &ThinkContext) -> Millis {
    if ctx.state.units.hosted { 2 * ctx.state.think_interval } else { 0 }
}
