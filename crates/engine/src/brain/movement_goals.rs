//! Movement goals for open-world stances: searching, fleeing, kiting, following and returning home.

use super::think_context::ThinkContext;
use crate::defs::{Behaviour, Defence, Stance};
use crate::query::{alliances, leash};
use crate::space::{Heading, Point};
use crate::state::Unit;

/// How far ahead, in metres, a fleeing unit sets its goal.
const FLEE_DISTANCE: f32 = 8.0;
/// How far behind its guide a follower walks.
const TRAIL_DISTANCE: f32 = 3.0;
/// A follower that falls this many aggro radii behind stops following until its guide comes back.
const MAX_FOLLOW_RADII: f32 = 2.0;

/// The movement goal that the unit's stance dictates. `Some(None)` means stand still, and `None`
/// leaves the choice to normal combat positioning.
#[inline(never)]
pub(super) fn stance_goal(ctx: &ThinkContext, behaviour: &Behaviour) -> Option<Option<Point>> {
    let (ThinkContext { state, me, .. }, here) = (*ctx, ctx.here);
    Some(match me.stance {
        Stance::Engaged => return keep_distance(ctx, behaviour).map(Some),
        Stance::Searching => {
            ctx.combat.search.map(|search| search.towards).filter(|&place| !here.within(1.0, place))
        }
        Stance::Fleeing => {
            let threats =
                ctx.combat.hostile_from.iter().map(|&id| &state.units[id]).chain(ctx.foes());
            nearest(ctx, threats).map(|threat| away_from(ctx, threat))
        }
        Stance::MovingUp => {
            let front = nearest(ctx, ctx.team().filter(|mate| mate.has_found_anyone()));
            front
                .map(|mate| ctx.position_of(mate))
                .filter(|&place| !here.within(behaviour.assist / 2.0, place))
        }
        Stance::Following => alliances::unit_to_follow(state, me).and_then(|guide| {
            // Each follower trails at its own angle, so that a group does not walk in single file.
            let aside = Heading::COMPASS[(14 + me.rng.tie_break() as usize % 5) % 16];
            let place = ctx
                .position_of(guide)
                .ahead(guide.heading(state.now).reversed().turned(aside), TRAIL_DISTANCE);
            (here.within(MAX_FOLLOW_RADII * behaviour.social, place) && !here.within(1.0, place))
                .then_some(place)
        }),
        Stance::Returning => Some(me.routine.at(state.now + state.think_interval).0),
        _ => None,
    })
}

/// The point to retreat to, for a unit that kites or stays in the back line and has a foe too near.
fn keep_distance(ctx: &ThinkContext, behaviour: &Behaviour) -> Option<Point> {
    let ThinkContext { defs, me, kind, here, .. } = *ctx;
    let comes_for_me = |foe: &&Unit| {
        foe.target == Some(me.id) && here.within(2.0 * defs.rules.melee_range, ctx.position_of(foe))
    };
    // Kiting stops at half the leash distance, so that the unit does not leash itself.
    let may_kite = behaviour.defends_by(Defence::Kite)
        && me.routine.distance_from(here) < behaviour.leash / 2.0;
    let chaser = if may_kite { nearest(ctx, ctx.foes().filter(comes_for_me)) } else { None };
    let room = kind.ai.distance.min(ctx.reach * 0.7);
    let crowding = ctx.focus.filter(|foe| {
        behaviour.back_line && foe.target != Some(me.id) && here.within(room, ctx.position_of(foe))
    });
    let back_off = |foe: &Unit| {
        ctx.position_of(foe)
            .ahead(ctx.position_of(foe).heading_to(here).unwrap_or_default(), room + 1.0)
    };
    chaser
        .map(|foe| away_from(ctx, foe))
        .or(crowding.filter(|_| room > defs.rules.melee_range).map(back_off))
}

fn away_from(ctx: &ThinkContext, threat: &Unit) -> Point {
    let away = ctx.position_of(threat).heading_to(ctx.here).unwrap_or(ctx.me.facing);
    ctx.terrain().slide(ctx.here, ctx.here.ahead(away, FLEE_DISTANCE))
}

fn nearest<'a>(ctx: &ThinkContext, units: impl Iterator<Item = &'a Unit>) -> Option<&'a Unit> {
    units.min_by_key(|unit| {
        (ctx.here.distance_squared(ctx.position_of(unit)).to_bits(), unit.tie_break())
    })
}

/// Clamps `point` to the unit's territory (its hard leash), unless the unit is returning home.
pub(super) fn clamp_to_territory(ctx: &ThinkContext, point: Point) -> Point {
    let radius = ctx.me.behaviour(ctx.defs).and_then(|behaviour| behaviour.territory);
    let Some(radius) = radius.filter(|_| ctx.me.stance != Stance::Returning) else { return point };
    let centre = leash::home(ctx.state, ctx.me);
    let outside = centre.heading_to(point).filter(|_| centre.ground_distance(point) > radius - 0.1);
    outside.map_or(point, |way| Point { z: point.z, ..centre.ahead(way, radius - 0.1) })
}
