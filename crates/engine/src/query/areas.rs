//! Where an area effect goes, and who it can hit.

use super::{bodies, relations};
use crate::command::Intent;
use crate::context::Context;
use crate::defs::{Ability, Area, Definitions, Protections};
use crate::id::UnitId;
use crate::space::{Footprint, Heading, Point, Shape, Terrain};
use crate::state::Zone;
use crate::state::{State, Unit};

/// A circle of this radius is taken to cover the whole fight, whatever the ground.
const ROOM_WIDE: f32 = 60.0;
/// The room that a unit needs around an area to step out of it in any direction, in metres.
pub(crate) const ROOM: f32 = 2.0;

/// The position that an intent is aimed at: its point, or else its target's position.
pub(crate) fn aim_point(state: &State, intent: Intent) -> Option<Point> {
    intent.point.or_else(|| Some(state.units.get(intent.target?)?.at(state.now)))
}

/// The ground that `area` would cover if `unit` cast it now: one footprint for each place in `at`
/// and each angle in `turn`, with that angle.
pub(crate) fn footprints<'a>(
    state: &State,
    unit: &Unit,
    area: &'a Area,
    intent: Intent,
) -> impl Iterator<Item = (Footprint, Heading)> + use<'a> {
    let (here, facing) = (unit.at(state.now), unit.heading(state.now));
    let aim = aim_point(state, intent).unwrap_or(here);
    let usual = area.at.is_empty().then_some(if area.shape.is_frontal() { here } else { aim });
    usual.into_iter().chain(area.at.iter().copied()).flat_map(move |origin| {
        let from = if area.shape.is_frontal() && aim != here { origin } else { here };
        let heading = area.facing.or(from.heading_to(aim)).unwrap_or(facing);
        area.turns.iter().map(move |&turn| {
            let heading = if turn == Heading::EAST { heading } else { heading.turned(turn) };
            (Footprint::new(area.shape, origin, heading), turn)
        })
    })
}

/// Visits the units that `ability`'s area would hit if it landed now, in no fixed order.
pub(crate) fn for_each_hit<'a>(
    ctx: &Context,
    state: &'a State,
    caster: &Unit,
    ability: &Ability,
    intent: Intent,
    mut visit: impl FnMut(&'a Unit),
) {
    for (footprint, _) in ability.area.iter().flat_map(|it| footprints(state, caster, it, intent)) {
        state.units.near(
            footprint.origin,
            footprint.shape.reach() + ctx.largest_radius,
            state.now,
            |unit| {
                if relations::is_on_side(state, ability.area_side(), caster, unit)
                    && bodies::is_hit(ctx, &footprint, unit, unit.at(state.now))
                    && (!ability.needs_sight
                        || ctx.terrain.sees(footprint.origin, unit.at(state.now)))
                {
                    visit(unit);
                }
            },
        );
    }
}

/// `footprint`, moved on to a target at `target` or turned towards it and then by `turn`.
pub(crate) fn following(footprint: Footprint, target: Point, turn: Heading) -> Footprint {
    if footprint.shape.is_frontal() {
        let heading = footprint.origin.heading_to(target).map(|way| way.turned(turn));
        Footprint { heading: heading.unwrap_or(footprint.heading), ..footprint }
    } else {
        Footprint { origin: target, ..footprint }
    }
}

/// The point that a gaze comes from: its centre if that is placed or follows a unit, and otherwise
/// its caster.
pub(crate) fn gaze_source(
    state: &State,
    source: UnitId,
    area: &Area,
    footprint: &Footprint,
) -> Point {
    if area.follows || !area.at.is_empty() {
        footprint.origin
    } else {
        state.units[source].at(state.now)
    }
}

/// Whether `unit` faces `point`, within 90 degrees either way. Nobody faces their own position.
pub(crate) fn faces(state: &State, unit: &Unit, point: Point) -> bool {
    unit.at(state.now).heading_to(point).is_some_and(|way| way.dot(unit.heading(state.now)) >= 0.0)
}

/// Whether there is no ground outside `footprint` to run to, and no cover from it.
pub(crate) fn is_inescapable(terrain: &Terrain, footprint: &Footprint, needs_sight: bool) -> bool {
    let Footprint { shape: Shape::Circle { radius: radius @ 15.0.. }, origin, .. } = *footprint
    else {
        return false;
    };
    let is_off_the_ground =
        |&way: &Heading| !terrain.can_stand(origin, origin.ahead(way, radius + 1.0));
    (radius >= ROOM_WIDE || Heading::COMPASS.iter().all(is_off_the_ground))
        && !(needs_sight && terrain.may_have_cover(origin))
}

/// Whether a unit's own steering is enough for `zone`: it is small, lands once, and has neither a
/// wall nor another of its side's zones beside it.
pub(crate) fn is_sidestepped(ctx: &Context, state: &State, zone: &Zone) -> bool {
    let source = &state.units[zone.source];
    let (origin, reach) = (zone.footprint.origin, zone.footprint.shape.reach() + ROOM);
    if source.ability(ctx, zone.ability).profile.is_mechanic
        || zone.ends > zone.lands
        || ctx.terrain.clearance_at(origin, reach) < reach
    {
        return false;
    }
    let mut zones = 0;
    state.zones.near(origin, reach, |other| {
        let touches = other.footprint.origin.within(reach + other.footprint.shape.reach(), origin);
        zones +=
            u32::from(touches && relations::are_friends(state, source, &state.units[other.source]));
    });
    zones <= 1
}

/// Whether `target` has a shielded side that faces an attacker at `from`.
#[inline(always)]
pub(crate) fn is_shielded(defs: &Definitions, state: &State, target: &Unit, from: Point) -> bool {
    target.status.immune.protections.has(Protections::SHIELDED_SIDE)
        && is_behind_shield(defs, state, target, from)
}

#[cold]
fn is_behind_shield(defs: &Definitions, state: &State, target: &Unit, from: Point) -> bool {
    target.at(state.now).heading_to(from).is_some_and(|way| {
        let mut sides = target.combat().auras.iter().filter_map(|it| defs.auras[it.aura].shielded);
        sides.any(|side| target.heading(state.now).turned(side.turn).dot(way) >= side.edge.x)
    })
}

/// Whether attacks of this `range` cannot pass between two units, because only one of them flies.
#[inline]
pub(crate) fn is_out_of_melee(defs: &Definitions, range: f32, one: &Unit, other: &Unit) -> bool {
    one.status.is_flying() != other.status.is_flying() && range <= 2.0 * defs.rules.melee_range
}
