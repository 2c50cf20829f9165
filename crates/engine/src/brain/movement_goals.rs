//! Movement goals for open-world stances: searching, fleeing, kiting, following and returning home.

use super::reach;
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
            away_from(ctx, threats, |_| true)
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
    // Keeping its distance serves only a unit that can attack from there.
    let is_in_range =
        |foe: &Unit| ctx.reach > 2.0 * defs.rules.melee_range && reach::reaches(ctx, here, foe);
    if !ctx.focus.is_some_and(is_in_range) || reach::is_running_dry(ctx) {
        return None;
    }
    let comes_for_me = |foe: &&Unit| {
        foe.target == Some(me.id)
            && here.within(2.0 * defs.rules.melee_range + ctx.radii(foe), ctx.position_of(foe))
    };
    // Kiting stops at half the leash distance, so that the unit does not leash itself.
    let may_kite = behaviour.defends_by(Defence::Kite)
        && me.routine.distance_from(here) < behaviour.leash / 2.0;
    let is_chased = may_kite && ctx.foes().any(|foe| comes_for_me(&foe));
    let room = kind.ai.distance.min(ctx.reach * 0.7);
    let crowding = ctx.focus.filter(|foe| {
        behaviour.back_line
            && foe.target != Some(me.id)
            && here.within(room + ctx.radii(foe), ctx.position_of(foe))
    });
    let back_off = |foe: &Unit| {
        ctx.position_of(foe).ahead(
            ctx.position_of(foe).heading_to(here).unwrap_or_default(),
            room + ctx.radii(foe) + 1.0,
        )
    };
    // A retreat that took the unit out of range or sight would only be walked back.
    let can_attack_from =
        |point: Point| ctx.focus.is_some_and(|foe| reach::reaches(ctx, point, foe));
    if is_chased {
        return away_from(ctx, ctx.foes(), can_attack_from);
    }
    let spot = crowding.filter(|_| room > defs.rules.melee_range).map(back_off);
    spot.filter(|&point| can_attack_from(point) && ctx.terrain().is_clear(here, point))
}

/// The point to run to that is furthest from all `threats` and `suits`, or `None` for a unit that is
/// cornered. A unit that is running does not turn back, or it would dither between two pursuers.
fn away_from<'a>(
    ctx: &ThinkContext,
    threats: impl Iterator<Item = &'a Unit> + Clone,
    suits: impl Fn(Point) -> bool,
) -> Option<Point> {
    let ThinkContext { me, here, .. } = *ctx;
    let clearance = |point: Point| {
        threats.clone().map(|it| point.distance(ctx.position_of(it))).fold(f32::MAX, f32::min)
    };
    let nearest = ctx.position_of(nearest(ctx, threats.clone())?);
    let away = nearest.heading_to(here).unwrap_or(me.facing);
    let is_running = me.motion.is_some_and(|it| clearance(it.goal) > clearance(here));
    let ways = Heading::COMPASS.into_iter().map(|turn| away.turned(turn));
    let ways = ways.filter(|way| !is_running || way.dot(me.facing) > -0.1);
    let points = ways.map(|way| {
        clamp_to_territory(ctx, ctx.terrain().slide(here, here.ahead(way, FLEE_DISTANCE)))
    });
    let points = points.filter(|&point| clearance(point) > clearance(here) + 1.0 && suits(point));
    points.max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)))
}

fn nearest<'a>(ctx: &ThinkContext, units: impl Iterator<Item = &'a Unit>) -> Option<&'a Unit> {
    units.min_by_key(|unit| {
        (ctx.here.distance_squared(ctx.position_of(unit)).to_bits(), unit.tie_break())
    })
}

/// Clamps `point` to the unit's territory (its hard leash), unless the unit is returning home.
pub(super) fn clamp_to_territory(ctx: &ThinkContext, point: Point) -> Point {
    let territory = leash::territory(ctx.defs, ctx.state, ctx.me);
    territory.filter(|_| ctx.me.stance != Stance::Returning).map_or(point, |it| it.clamp(point))
}
