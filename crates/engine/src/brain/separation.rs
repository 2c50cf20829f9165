//! Separation: finds a unit that keeps apart a place to stand that nobody else has.

use super::think_context::ThinkContext;
use super::{party_route, reach};
use crate::defs::Stance;
use crate::query::bodies;
use crate::space::{Heading, Point};
use crate::state::Unit;
use crate::tactics::DangerMap;

/// How far from a place, in metres, to look for the units that are walking to it.
const APPROACH: f32 = 8.0;

/// Changes `wanted`, the unit's destination if it has one, so that it ends up clear of other units.
/// If there is no room for that, the unit does as it wanted.
#[inline(never)]
pub(super) fn free_spot(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    wanted: Option<Point>,
) -> Option<Point> {
    ctx.stay_alert();
    let (here, place) = (ctx.here, wanted.unwrap_or(ctx.here));
    let can_attack_from = |point| ctx.focus.is_none_or(|foe| reach::reaches(ctx, point, foe));
    let is_free_to_choose =
        ctx.me.behaviour.is_none() || matches!(ctx.me.stance, Stance::Engaged | Stance::Following);
    // The leader of a march must get to its waypoint, whoever stands on it.
    let is_marching = ctx.focus.is_none() && party_route::leads(ctx);
    if !is_free_to_choose
        || is_marching
        || !here.within(APPROACH, place)
        || !can_attack_from(place)
        || !is_taken(ctx, place)
    {
        return wanted;
    }
    let suits = |&point: &Point| {
        can_attack_from(point)
            && !is_taken(ctx, point)
            && ctx.terrain().is_clear(place, point)
            && hazards.danger_on(ctx.terrain(), point) == 0.0
    };
    // A unit keeps to the spot that it has, or is walking to, for as long as that will do.
    let spacing = bodies::spacing(ctx.defs, ctx.me, ctx.me);
    let kept = ctx.me.motion.map_or(here, |motion| motion.goal);
    if kept.within(5.0 * spacing, place) && suits(&kept) {
        return Some(kept);
    }
    let outwards =
        place.heading_to(here).unwrap_or(Heading::COMPASS[ctx.me.rng.tie_break() as usize % 16]);
    let ring = |steps: f32| {
        Heading::COMPASS.map(|turn| place.ahead(outwards.turned(turn), steps * spacing))
    };
    [0.6, 1.1, 2.0, 3.0, 4.0].into_iter().flat_map(ring).find(suits).or(wanted)
}

/// Whether another unit stands at `point` or is walking there, and has the better claim to it. One that
/// does not keep apart always has. Of two that do, one that stands goes before one that walks.
fn is_taken(ctx: &ThinkContext, point: Point) -> bool {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let claim = |unit: &Unit| (unit.motion.is_some(), unit.tie_break());
    let is_mine = me.motion.map_or(ctx.here, |motion| motion.goal) == point;
    let mut is_taken = false;
    state.units.near(point, APPROACH + 2.0 * defs.largest_radius, state.now, |other| {
        let spot = other.motion.map_or(ctx.position_of(other), |motion| motion.goal);
        // Opponents must close in on each other, so those never count.
        is_taken |= other.id != me.id
            && spot.within(bodies::spacing(defs, me, other), point)
            && !(is_mine && defs.kinds[other.kind].keeps_apart && claim(me) < claim(other))
            && ctx.combat.opponent(other.id).is_none();
    });
    is_taken
}
