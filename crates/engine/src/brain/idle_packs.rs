//! Keeps a party from waking monsters that are not in its fight, by where it walks or what it hits.

use super::think_context::ThinkContext;
use crate::defs::{Relation, Start, Temperament};
use crate::query::relations;
use crate::space::Point;
use crate::state::Unit;

/// The aggro radius, in metres, that a companion assumes for an idle enemy with no behaviour.
const AVOID_RADIUS: f32 = 18.0;
/// The distance that a companion keeps from the edge of an aggro radius, in metres.
const MARGIN: f32 = 0.3;

/// Whether the unit minds idle packs, and the world can have any.
#[inline(always)]
pub(super) fn is_careful(ctx: &ThinkContext) -> bool {
    ctx.defs.encounter.start == Start::Idle && ctx.me.party_member && ctx.kind.ai.pulls
}

/// Whether `unit` is fighting neither this unit nor its team, so that a hit would bring it in.
pub(super) fn is_bystander(ctx: &ThinkContext, unit: &Unit) -> bool {
    ctx.combat.opponent(unit.id).is_none()
        && ctx.state.teams[ctx.me.team].foes.iter().all(|foe| foe.0 != unit.id)
}

/// Visits the position and the aggro radius of each idle enemy that could notice someone within
/// `range` of `point`, in no fixed order.
pub(super) fn near(
    ctx: &ThinkContext,
    point: Point,
    range: f32,
    mut visit: impl FnMut(Point, f32),
) {
    let ThinkContext { defs, state, me, .. } = *ctx;
    ctx.stay_alert();
    state.units.near(point, range + AVOID_RADIUS.max(state.max_aggro_range), state.now, |other| {
        let radius = match other.behaviour(defs) {
            Some(behaviour) if behaviour.temper != Temperament::Aggressive => return,
            Some(behaviour) => behaviour.social,
            None => AVOID_RADIUS,
        };
        if !other.in_combat && relations::relation(state, me, other) == Relation::Enemy {
            visit(ctx.position_of(other), radius + MARGIN);
        }
    });
}

/// Whether walking straight to `spot` would take the unit closer to an idle enemy, and into its
/// aggro radius.
#[inline(never)]
pub(super) fn would_wake(ctx: &ThinkContext, spot: Point) -> bool {
    let (here, mut wakes) = (ctx.here, false);
    near(ctx, spot, here.distance(spot), |enemy, radius| {
        let is_noticed = |point: Point| {
            point.within(radius, enemy)
                && point.distance_squared(enemy) < here.distance_squared(enemy)
                && ctx.terrain().sees(point, enemy)
        };
        let passing = enemy.nearest_on(here, spot);
        wakes =
            wakes || is_noticed(spot) || (is_noticed(passing) && ctx.terrain().sees(here, passing));
    });
    wakes
}
