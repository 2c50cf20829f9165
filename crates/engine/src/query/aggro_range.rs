//! Aggro range (the `social` key of a behaviour), field of vision and line of sight: whom a monster
//! can see. `systems::perception` acts on the answers.

use crate::context::Context;
use crate::defs::Behaviour;
use crate::id::Millis;
use crate::limits;
use crate::query::{alliances, leash};
use crate::rng::mix;
use crate::state::{State, Unit};

/// A unit's current aggro radius, which `search_range` multiplies while the unit is searching.
pub(crate) fn range(behaviour: &Behaviour, unit: &Unit) -> f32 {
    behaviour.social * if unit.combat().search.is_some() { behaviour.search_range } else { 1.0 }
}

/// Whether a unit checks sight and leash for each of its opponents in this thought. A unit with
/// many opponents does so less often, to bound the cost.
pub(crate) fn reviews_opponents(state: &State, unit: &Unit) -> bool {
    let every = (2 * unit.combat().opponents.len() / limits::CROWD) as Millis;
    every < 2 || (state.now / state.think_interval) % every == 0
}

/// Whether a hit at this moment makes a unit call for help. It always does, unless the unit has
/// many opponents: then the larger its team, the fewer hits do, to bound the cost.
pub(crate) fn calls_for_help_now(state: &State, unit: &Unit) -> bool {
    let every = || (state.teams[unit.team].members.len() / limits::HELP_CALL_DIVISOR).max(1) as u64;
    !has_many_opponents(unit) || mix(unit.rng.key, state.now as u64).is_multiple_of(every())
}

/// Whether `unit` sees `other` within `range`. A unit that is neither fighting nor searching sees
/// only inside its vision cone, or within melee range.
pub(crate) fn sees(
    ctx: &Context,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
    range: f32,
) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    let in_field = || {
        // `vision` is the cosine of half the field of view, so -1 sees all around.
        let alert = behaviour.vision <= -1.0
            || !unit.combat().opponents.is_empty()
            || unit.combat().search.is_some();
        alert
            || from.within(ctx.rules.melee_range, to)
            || from
                .heading_to(to)
                .is_none_or(|way| way.dot(unit.heading(state.now)) >= behaviour.vision)
    };
    is_in_view(ctx, state, unit, other, range) && in_field()
}

/// Whether `unit` would locate its opponent `other`, which must be in view and within its leash.
/// The vision cone does not apply, because a hostile unit looks in all directions.
pub(crate) fn can_find(
    ctx: &Context,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
) -> bool {
    is_in_view(ctx, state, unit, other, range(behaviour, unit))
        && leash::is_within_leash(ctx, state, unit, other)
}

fn is_in_view(ctx: &Context, state: &State, unit: &Unit, other: &Unit, range: f32) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    !other.status.hidden && from.within(range, to) && ctx.terrain.sees(from, to)
}

/// Whether a unit has so many opponents that its scans and its calls for help are throttled.
pub(crate) fn has_many_opponents(unit: &Unit) -> bool {
    unit.combat().opponents.len() >= limits::CROWD
}

/// Whether a scan by a fighting `unit` could do anything about `other`: take it on, or share aggro with it.
#[inline]
pub(crate) fn is_stranger(unit: &Unit, other: &Unit) -> bool {
    other.team != unit.team
        && (unit.combat().opponent(other.id).is_none()
            || alliances::share_faction_or_creature_type(unit, other))
}
