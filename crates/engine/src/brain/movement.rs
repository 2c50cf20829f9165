//! Decides how a unit wants to move in one thought: for a boss mechanic, out of danger, or to its place.

use super::mechanics::Duty;
use super::think_context::ThinkContext;
use super::{gambits, positioning, steering};
use crate::command::Order;
use crate::explanation::Errand;
use crate::id::Millis;
use crate::space::Point;
use crate::state::{BrainState, Cast, Goal};
use crate::tactics::DangerMap;

/// The movement that a unit wants, before it is weighed against standing still to cast.
pub(super) struct MovementPlan {
    /// The position where the unit wants to end up.
    pub(super) destination: Option<Point>,
    /// The point to walk to next, which avoids ground effects.
    pub(super) next_waypoint: Option<Point>,
    /// Whether the unit stands in a ground effect, and so must move even if that cancels a cast.
    pub(super) dodging: bool,
    /// Whether the unit is in a cast that moving would cancel.
    pub(super) rooted_by_cast: bool,
}

/// The movement of a unit that no plan or gambit has placed. `hazards` must be filled in.
#[inline(always)]
pub(super) fn plan(ctx: &ThinkContext, brain: &BrainState, hazards: &DangerMap) -> MovementPlan {
    let danger = hazards.danger_on(ctx.terrain(), ctx.here);
    let (dodging, cast) = (danger > 0.0, rooting_cast(ctx));
    // A unit that will still be casting at its next thought need not look for a better spot.
    let stays = !dodging && cast.is_some_and(|cast| cast.ends > ctx.queue_horizon);
    let pauses = ctx.combat.dithering.is_some_and(|it| it.pauses(ctx.state.now));
    if pauses {
        ctx.stay_alert();
    }
    let stays = stays || (!dodging && pauses);
    let destination = if stays { None } else { positioning::destination(ctx, brain, hazards) };
    let next_waypoint = steering::steer(ctx, hazards, danger, destination);
    MovementPlan { destination, next_waypoint, dodging, rooted_by_cast: cast.is_some() }
}

/// Fills `hazards`, and returns the movement that a `move` gambit or the unit's `duty` dictates, if
/// either does. The flag says whether it was a gambit.
#[inline(never)]
pub(super) fn dictated(
    ctx: &ThinkContext,
    duty: &Duty,
    brain: &mut BrainState,
    hazards: &mut DangerMap,
    fired: &mut u64,
) -> (Option<MovementPlan>, bool) {
    let has_moves = ctx.loadout.gambits.moves || !ctx.raid_plan_gambits().is_empty();
    let placed = has_moves.then(|| gambits::choose_spot(ctx, brain, fired)).flatten();
    let planned =
        duty.stand.map(|stand| stand.1).filter(|_| placed.is_none() && brain.order != Order::Hold);
    steering::find_hazards(ctx, hazards, duty.is_planned || placed.is_some(), planned);
    let spot = placed.or(planned);
    let movement = (spot.is_some() || duty.pose.is_some()).then(|| {
        ctx.trace.errand(if placed.is_some() { Errand::Gambit } else { Errand::Mechanic });
        play_mechanic(ctx, duty, hazards, spot)
    });
    (movement, placed.is_some())
}

/// The unit's cast, if moving would cancel it.
#[inline(always)]
fn rooting_cast<'a>(ctx: &ThinkContext<'a>) -> Option<&'a Cast> {
    ctx.combat.cast.as_ref().filter(|cast| ctx.ability(cast.intent.ability).needs_stillness())
}

/// The movement of a unit that has a spot to be at, or a pose to take. It goes before any cast.
fn play_mechanic(
    ctx: &ThinkContext,
    duty: &Duty,
    hazards: &DangerMap,
    spot: Option<Point>,
) -> MovementPlan {
    let deadline = duty.stand.map(|stand| stand.0.lands).filter(|&lands| lands > ctx.state.now);
    let walk = spot.and_then(|spot| steering::walk_to(ctx, hazards, spot, deadline));
    let next_waypoint = match () {
        () if duty.has_pose(Goal::KeepMoving) => walk
            .filter(|it| !it.within(2.0, ctx.here))
            .or_else(|| keep_moving(ctx, duty, hazards, spot)),
        () if duty.pose.is_some() => None,
        () => walk,
    };
    // A cast that will be over in time is finished first.
    let cast = rooting_cast(ctx);
    let has_time = |ends: Millis| {
        let spare = deadline.map_or(0, |lands| lands - ends - 3 * ctx.state.think_interval);
        duty.pose.is_none()
            && spot.is_some_and(|spot| {
                ctx.here.distance(spot) * 1.3 < ctx.me.speed * spare as f32 / 1000.0
            })
    };
    let finishes_cast = cast.is_some_and(|cast| has_time(cast.ends) && ctx.combat.queued.is_none());
    MovementPlan {
        destination: spot,
        next_waypoint,
        dodging: next_waypoint.is_some() && !finishes_cast,
        rooted_by_cast: cast.is_some(),
    }
}

/// Where a unit that must be moving walks to. With a `spot`, it first steps off it by as far as it
/// will then walk back before the hit.
fn keep_moving(
    ctx: &ThinkContext,
    duty: &Duty,
    hazards: &DangerMap,
    spot: Option<Point>,
) -> Option<Point> {
    let anywhere = steering::pace(ctx, hazards, spot);
    let left = duty.pose.map_or(0, |task| task.lands - ctx.state.now);
    let Some(spot) = spot.filter(|_| left > 0 && !ctx.state.units.hosted) else { return anywhere };
    let metres = |time: Millis| ctx.me.speed * time as f32 / 1000.0;
    match ctx.here.heading_to(spot) {
        _ if left > ctx.state.think_interval => {
            Some(spot.stepped(anywhere?, metres(left - ctx.state.think_interval)))
        }
        Some(way) => Some(ctx.here.ahead(way, metres(left) + 0.5))
            .filter(|&to| ctx.terrain().is_clear(ctx.here, to))
            .or(anywhere),
        None => anywhere,
    }
}
