//! What a unit takes for dangerous ground, and where it steps.

use super::eyes::Eyes;
use crate::defs::{Controls, Side};
use crate::explanation::Steering;
use crate::query::formula::seconds;
use crate::query::sides;
use crate::space::Point;
use crate::tactics::{DangerMap, Walker};

/// How far short of their goal a game's agents may stop.
pub(super) const STOPS_SHORT: f32 = 0.6;
/// How far around itself a unit looks for hazards: to its spot, as a rule.
const LOOKOUT: f32 = 12.0;

/// Takes in every hostile zone nearby that lands soon or lingers, and that it has noticed.
pub(super) fn look(eyes: &Eyes, hazards: &mut DangerMap) {
    let Eyes { state, me, kind, .. } = *eyes;
    hazards.clear();
    if !state.zones.is_empty() && kind.ai.dodge.unwrap_or(me.companion) {
        gather(eyes, hazards);
    }
}

#[inline(never)]
fn gather(eyes: &Eyes, hazards: &mut DangerMap) {
    let Eyes { defs, state, me, kind, .. } = *eyes;
    state.zones.near(eyes.here, LOOKOUT, |zone| {
        let source = &state.units[zone.source];
        let ability = &defs.abilities[zone.ability];
        if ability.area_side() == Side::Foes
            && !ability.area.as_ref().is_some_and(|area| area.trap)
            && zone.lands - state.now <= kind.ai.dodge_within
            && !sides::are_friends(state, me, source)
            && !zone.is_soaked_by(me)
            && eyes.has_noticed(source, zone.since)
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
    eyes: &Eyes,
    hazards: &DangerMap,
    danger: f32,
    spot: Option<Point>,
) -> Option<Point> {
    let is_pinned = eyes.me.speed == 0.0 || eyes.me.status.controls.any_of(Controls::PINNED);
    if (danger == 0.0 && spot.is_none()) || is_pinned {
        return None;
    } else if hazards.is_empty() {
        return spot;
    }
    hazards.steer_on(eyes.ground(), walker(eyes), danger, spot)
}

/// All that steering goes by, for those who watch.
#[cold]
pub(super) fn chart(
    eyes: &Eyes,
    hazards: &DangerMap,
    spot: Option<Point>,
    way: Option<Point>,
) -> Steering {
    let (ground, here) = (eyes.ground(), eyes.here);
    let first_leg = spot.and_then(|spot| ground.route(here, ground.settle(spot)));
    Steering {
        hazards: hazards.areas().collect(),
        endangered: hazards.danger_on(ground, here) > 0.0,
        errand: None,
        danger: hazards.rate_on(ground, walker(eyes)),
        spot,
        wish: first_leg.and_then(|next| here.heading_to(next)),
        way,
    }
}

/// Its stride is how far it gets before its next thought has taken effect.
fn walker(eyes: &Eyes) -> Walker {
    let stride = eyes.me.speed * seconds(eyes.state.thought + eyes.defs.rules.step) as f32;
    let stride = if eyes.state.units.hosted { stride + STOPS_SHORT } else { stride };
    Walker { at: eyes.here, stride, facing: eyes.me.facing }
}
