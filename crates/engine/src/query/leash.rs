//! Leashing and evading: how far a monster will chase, and whom it refuses to fight.
//! `systems::disengage` ends the fights that break these limits.

use crate::context::Context;
use crate::defs::{Behaviour, Controls, Definitions, Stance};
use crate::id::{Id, NEVER};
use crate::query::bodies;
use crate::space::{Point, Region};
use crate::state::{ActiveAura, State, Unit};

/// A hard leash: the ground beyond which a unit never chases.
#[derive(Clone, Copy)]
pub(crate) enum Territory<'a> {
    /// The centre and the radius.
    Circle(Point, f32),
    Region(&'a Region),
}

impl Territory<'_> {
    /// How far `point` is outside, in metres. It is 0 inside.
    fn outside_by(self, point: Point) -> f32 {
        match self {
            Self::Circle(centre, radius) => f32::max(centre.ground_distance(point) - radius, 0.0),
            Self::Region(region) => region.nearest(point).distance(point),
        }
    }

    /// `point`, or if that is outside, the nearest point that is a little inside.
    pub(crate) fn clamp(self, point: Point) -> Point {
        const INSIDE: f32 = 0.1;
        match self {
            Self::Circle(centre, radius) => {
                let way = centre
                    .heading_to(point)
                    .filter(|_| centre.ground_distance(point) > radius - INSIDE);
                way.map_or(point, |way| centre.ahead(way, radius - INSIDE).raised(point.z))
            }
            Self::Region(region) => {
                let edge = region.nearest(point);
                point.heading_to(edge).map_or(point, |way| edge.ahead(way, INSIDE))
            }
        }
    }

    /// A circle that holds it, as (centre, radius).
    pub(crate) fn circle(self) -> (Point, f32) {
        match self {
            Self::Circle(centre, radius) => (centre, radius),
            Self::Region(region) => region.circle(),
        }
    }
}

/// The territory of a unit with a behaviour: its team's region, or else the behaviour's circle.
#[inline]
pub(crate) fn territory<'a>(
    defs: &'a Definitions,
    state: &State,
    unit: &Unit,
) -> Option<Territory<'a>> {
    let radius = unit.behaviour(defs)?.territory;
    let region = defs.teams.get(unit.team.index()).and_then(|team| team.territory.as_deref());
    region
        .map(Territory::Region)
        .or_else(|| radius.map(|it| Territory::Circle(home(state, unit), it)))
}

pub(crate) fn is_in_territory(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    point: Point,
) -> bool {
    outside_by(defs, state, unit, point) == 0.0
}

/// Whether `unit` accepts a fight with someone at `point`. It does in its territory, and also as far
/// out as a fight has taken the unit itself, so that those beside it can hit back.
pub(crate) fn accepts_fight_at(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    point: Point,
) -> bool {
    /// How much further out than the unit the other may be, in metres.
    const BESIDE: f32 = 3.0;
    let outside = |point| outside_by(defs, state, unit, point);
    outside(point) == 0.0
        || (!unit.combat().leash_graces.is_empty()
            && outside(unit.at(state.now)) > 0.0
            && outside(point) <= outside(unit.at(state.now)) + BESIDE)
}

/// How far `point` is outside the territory of `unit`, in metres. It is 0 inside.
pub(crate) fn outside_by(defs: &Definitions, state: &State, unit: &Unit, point: Point) -> f32 {
    territory(defs, state, unit).map_or(0.0, |territory| territory.outside_by(point))
}

/// Whether crowd control decides where `unit` is: it is feared, rooted, stunned or asleep. An endless
/// aura of its own, such as the root that makes a turret, does not count.
pub(crate) fn is_restrained(defs: &Definitions, unit: &Unit) -> bool {
    let restrains = |applied: &ActiveAura| {
        defs.auras[applied.aura].control.is_some_and(|control| Controls::RESTRAINS.has(control))
            && (applied.ends < NEVER || applied.source != unit.id)
    };
    unit.status.controls.any_of(Controls::RESTRAINS) && unit.combat().auras.iter().any(restrains)
}

/// The centre of a unit's territory. A summon uses its owner's, if the owner has a behaviour.
fn home(state: &State, unit: &Unit) -> Point {
    let owner = |summon: &&Unit| {
        summon
            .owner
            .and_then(|owner| state.units.get(owner))
            .filter(|owner| owner.behaviour.is_some())
    };
    let (centre, _radius) =
        std::iter::successors(Some(unit), owner).last().unwrap_or(unit).routine.bounds();
    centre
}

/// The soft leash: whether `other` is so far away that `unit` would give up the chase. The allowed
/// distance shrinks as `unit` gets further from its post or patrol route.
pub(crate) fn is_too_far(state: &State, behaviour: &Behaviour, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    let tolerance = || {
        behaviour.tolerance_at(if unit.on_routine { 0.0 } else { unit.routine.distance_from(from) })
    };
    !from.within(behaviour.least_tolerance, to) && !from.within(tolerance(), to)
}

/// Whether `other` is within both the territory and the soft leash of `unit`, if it has those.
pub(crate) fn is_within_leash(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    other: &Unit,
) -> bool {
    unit.behaviour(defs).is_none_or(|behaviour| {
        is_in_territory(defs, state, unit, other.at(state.now))
            && !is_too_far(state, behaviour, unit, other)
    })
}

/// Whether `unit` can hit `other` from where it stands, or has a path to it.
pub(crate) fn can_reach(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    (from.within(unit.loadout(ctx).reach + bodies::radii(ctx, unit, other), to)
        && ctx.terrain.sees(from, to))
        || ctx.terrain.has_path(from, to)
}

/// Whether `unit` ignores `other`, because `other` chose to be outside its territory, or was given up as
/// unreachable and still cannot be reached.
pub(crate) fn ignores(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    unit.behaviour.is_some()
        && ((!accepts_fight_at(ctx, state, unit, other.at(state.now))
            && unit.combat().leash_grace(other.id).is_none())
            || (unit.combat().unreachable.contains(&other.id)
                && !can_reach(ctx, state, unit, other)))
}

/// Whether `unit` evades `source`, and so is immune to its attacks.
pub(crate) fn evades(ctx: &Context, state: &State, unit: &Unit, source: &Unit) -> bool {
    unit.behaviour(ctx).is_some_and(|behaviour| behaviour.evade)
        && refuses_to_fight(ctx, state, unit, source)
}

/// Whether `unit` refuses to fight `other`, because it is evading on its way home or [`ignores`]
/// it.
pub(crate) fn refuses_to_fight(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    is_evading(ctx, unit) || ignores(ctx, state, unit, other)
}

/// Whether `unit` is on its way home, and cannot be hurt until it is there.
pub(crate) fn is_evading(defs: &Definitions, unit: &Unit) -> bool {
    unit.stance == Stance::Returning && unit.behaviour(defs).is_some_and(|it| it.evade)
}
