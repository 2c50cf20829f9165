//! Ground effect avoidance: collects the hostile zones near a unit and steers around them.

use super::think_context::ThinkContext;
use crate::defs::{Controls, Side};
use crate::explanation::Steering;
use crate::query::formula::seconds;
use crate::query::relations;
use crate::space::Point;
use crate::tactics::{DangerMap, Walker};

/// How far short of its goal, in metres, the host's navigation may stop a unit.
pub(super) const STOPS_SHORT: f32 = 0.6;
/// The radius, in metres, in which a unit looks for hazards. It usually covers the destination.
const HAZARD_RANGE: f32 = 12.0;

/// Fills `hazards` with the nearby hostile zones that the unit has had time to notice, and that
/// linger or will land soon. Leaves it empty for a unit that does not dodge.
pub(super) fn find_hazards(ctx: &ThinkContext, hazards: &mut DangerMap) {
    let ThinkContext { state, me, kind, .. } = *ctx;
    hazards.clear();
    if !state.zones.is_empty() && kind.ai.dodge.unwrap_or(me.companion) {
        gather(ctx, hazards);
    }
}

#[inline(never)]
fn gather(ctx: &ThinkContext, hazards: &mut DangerMap) {
    let ThinkContext { defs, state, me, kind, .. } = *ctx;
    state.zones.near(ctx.here, HAZARD_RANGE, |zone| {
        let source = &state.units[zone.source];
        let ability = source.ability(defs, zone.ability);
        if ability.area_side() == Side::Foes
            && !ability.area.as_ref().is_some_and(|area| area.trap)
            && zone.lands - state.now <= kind.ai.dodge_within
            && !relations::are_friends(state, me, source)
            && !zone.is_tanked_by(me)
            && ctx.has_noticed(source, zone.since)
        {
            match ability.needs_sight {
                true => hazards.add(zone.footprint),
                false => hazards.add_piercing(zone.footprint),
            }
        }
    });
}

/// The point to walk to until the next thought, if any. `danger` is the danger at the unit's
/// position, and `spot` is where it wants to stand.
pub(super) fn steer(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    danger: f32,
    spot: Option<Point>,
) -> Option<Point> {
    let is_pinned = ctx.me.speed == 0.0 || ctx.me.status.controls.any_of(Controls::CANNOT_MOVE);
    if (danger == 0.0 && spot.is_none()) || is_pinned {
        return None;
    } else if hazards.is_empty() {
        return spot;
    }
    hazards.steer_on(ctx.terrain(), walker(ctx), danger, spot)
}

/// Collects the inputs and the result of steering, for the debug explanation.
#[cold]
pub(super) fn explain(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    spot: Option<Point>,
    way: Option<Point>,
) -> Steering {
    let (terrain, here) = (ctx.terrain(), ctx.here);
    let first_leg = spot.and_then(|spot| terrain.route(here, terrain.nearest_walkable(spot)));
    Steering {
        hazards: hazards.areas().collect(),
        endangered: hazards.danger_on(terrain, here) > 0.0,
        errand: None,
        danger: hazards.rate_on(terrain, walker(ctx)),
        spot,
        wish: first_leg.and_then(|next| here.heading_to(next)),
        way,
    }
}

/// Describes the unit for steering. The stride is the distance that it covers before its next
/// thought takes effect.
fn walker(ctx: &ThinkContext) -> Walker {
    let stride = ctx.me.speed * seconds(ctx.state.think_interval + ctx.defs.rules.step) as f32;
    let stride = if ctx.state.units.hosted { stride + STOPS_SHORT } else { stride };
    Walker { at: ctx.here, stride, facing: ctx.me.facing }
}
