//! What a unit takes for dangerous ground, and where it steps.

use super::think_context::ThinkContext;
use crate::defs::{Controls, Side};
use crate::explanation::Steering;
use crate::query::formula::seconds;
use crate::query::relations;
use crate::space::Point;
use crate::tactics::{DangerMap, Walker};

/// How far short of their goal a game's agents may stop.
pub(super) const STOPS_SHORT: f32 = 0.6;
/// How far around itself a unit looks for hazards: to its spot, as a rule.
const HAZARD_RANGE: f32 = 12.0;

/// Takes in every hostile zone nearby that lands soon or lingers, and that it has noticed.
pub(super) fn look(ctx: &ThinkContext, hazards: &mut DangerMap) {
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

/// Where to walk until the next thought, if anywhere, given the `danger` where the unit is,
/// and where it would like to be.
pub(super) fn steer(
    ctx: &ThinkContext,
    hazards: &DangerMap,
    danger: f32,
    spot: Option<Point>,
) -> Option<Point> {
    let is_pinned = ctx.me.speed == 0.0 || ctx.me.status.controls.any_of(Controls::PINNED);
    if (danger == 0.0 && spot.is_none()) || is_pinned {
        return None;
    } else if hazards.is_empty() {
        return spot;
    }
    hazards.steer_on(ctx.terrain(), walker(ctx), danger, spot)
}

/// All that steering goes by, for those who watch.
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

/// Its stride is how far it gets before its next thought has taken effect.
fn walker(ctx: &ThinkContext) -> Walker {
    let stride = ctx.me.speed * seconds(ctx.state.think_interval + ctx.defs.rules.step) as f32;
    let stride = if ctx.state.units.hosted { stride + STOPS_SHORT } else { stride };
    Walker { at: ctx.here, stride, facing: ctx.me.facing }
}
