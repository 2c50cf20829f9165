//! Leashing and evading: how far a monster will chase, and whom it refuses to fight.
//! `systems::disengage` ends the fights that break these limits.

use crate::context::Context;
use crate::defs::{Behaviour, Stance};
use crate::space::Point;
use crate::state::{State, Unit};

pub(crate) fn is_in_territory(
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    point: Point,
) -> bool {
    behaviour.territory.is_none_or(|radius| home(state, unit).ground_distance(point) <= radius)
}

/// The middle of a unit's territory. A summon shares its owner's.
pub(crate) fn home(state: &State, unit: &Unit) -> Point {
    let owner = |summon: &&Unit| {
        summon
            .owner
            .and_then(|owner| state.units.get(owner))
            .filter(|owner| owner.behaviour.is_some())
    };
    std::iter::successors(Some(unit), owner).last().unwrap_or(unit).routine.bounds().0
}

/// Whether the gap to `other` is one that it would give up over.
pub(crate) fn is_too_far(state: &State, behaviour: &Behaviour, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    let tolerance = || {
        behaviour.tolerance_at(if unit.on_routine { 0.0 } else { unit.routine.distance_from(from) })
    };
    !from.within(behaviour.least_tolerance, to) && !from.within(tolerance(), to)
}

/// Whether it would chase `other`, were they opponents.
pub(crate) fn would_chase(state: &State, behaviour: &Behaviour, unit: &Unit, other: &Unit) -> bool {
    is_in_territory(state, behaviour, unit, other.at(state.now))
        && !is_too_far(state, behaviour, unit, other)
}

/// Whether it can hit `other` from where it is, or walk there.
pub(crate) fn can_reach(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    (from.within(unit.loadout(ctx).reach, to) && ctx.terrain.sees(from, to))
        || ctx.terrain.route(from, to).is_some()
}

/// Whether `other` is outside its territory, or was given up as unreachable and still is.
pub(crate) fn ignores(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    unit.behaviour(ctx).is_some_and(|behaviour| {
        !is_in_territory(state, behaviour, unit, other.at(state.now))
            || (unit.combat().ignored.contains(&other.id) && !can_reach(ctx, state, unit, other))
    })
}

/// Whether nothing that `source` does can touch it.
pub(crate) fn evades(ctx: &Context, state: &State, unit: &Unit, source: &Unit) -> bool {
    unit.behaviour(ctx).is_some_and(|behaviour| behaviour.evade)
        && refuses_to_fight(ctx, state, unit, source)
}

/// Whether it will have no fight with `other`: it is evading on its way home, or ignores that one.
pub(crate) fn refuses_to_fight(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    let is_evading = unit.stance == Stance::Returning
        && unit.behaviour(ctx).is_some_and(|behaviour| behaviour.evade);
    is_evading || ignores(ctx, state, unit, other)
}
