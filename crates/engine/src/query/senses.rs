//! What a unit with a behaviour can see and get to, and what it will put up with.

use crate::defs::{Behaviour, Definitions, Stance};
use crate::dice::mix;
use crate::id::Millis;
use crate::limits;
use crate::realm::Realm;
use crate::space::Point;
use crate::state::{State, Unit};

pub(crate) fn behaviour<'a>(defs: &'a Definitions, unit: &Unit) -> Option<&'a Behaviour> {
    unit.behaviour.map(|id| &defs.behaviours[id])
}

/// How far it notices others now.
pub(crate) fn range(behaviour: &Behaviour, unit: &Unit) -> f32 {
    behaviour.social * if unit.combat().search.is_some() { behaviour.search_range } else { 1.0 }
}

/// Whether this thought goes over all the unit's opponents. The more it has, the less often.
pub(crate) fn reviews_opponents(state: &State, unit: &Unit) -> bool {
    let every = (2 * unit.combat().opponents.len() / limits::CROWD) as Millis;
    every < 2 || (state.now / state.thought) % every == 0
}

/// Whether a blow makes a unit call for help. In the thick of a fight, the more teammates there are
/// to hear it, the less often.
pub(crate) fn raises_its_voice(state: &State, unit: &Unit) -> bool {
    let every = || (state.teams[unit.team].members.len() / limits::EARSHOT).max(1) as u64;
    !has_its_hands_full(unit) || mix(unit.dice.key, state.now as u64).is_multiple_of(every())
}

/// Whether `other` is in view within `range`. One at peace sees only before it, or at arm's length.
pub(crate) fn sees(
    realm: &Realm,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
    range: f32,
) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    let in_field = || {
        let alert = behaviour.vision <= -1.0
            || !unit.combat().opponents.is_empty()
            || unit.combat().search.is_some();
        alert
            || from.within(realm.rules.melee_range, to)
            || from
                .heading_to(to)
                .is_none_or(|way| way.agreement(unit.heading(state.now)) >= behaviour.vision)
    };
    is_in_view(realm, state, unit, other, range) && in_field()
}

/// Whether a unit that is looking for `other`, and so looks all round, would find it.
pub(crate) fn can_find(
    realm: &Realm,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
) -> bool {
    is_in_view(realm, state, unit, other, range(behaviour, unit))
        && would_chase(state, behaviour, unit, other)
}

fn is_in_view(realm: &Realm, state: &State, unit: &Unit, other: &Unit, range: f32) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    !other.status.hidden && from.within(range, to) && realm.ground.sees(from, to)
}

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
    std::iter::successors(Some(unit), owner).last().unwrap_or(unit).routine.haunt().0
}

/// Whether the gap to `other` is one that it would give up over.
pub(crate) fn is_too_far(state: &State, behaviour: &Behaviour, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    let tolerance =
        || behaviour.tolerance_at(if unit.on_routine { 0.0 } else { unit.routine.strayed(from) });
    !from.within(behaviour.least_tolerance, to) && !from.within(tolerance(), to)
}

/// Whether it would chase `other`, were they opponents.
pub(crate) fn would_chase(state: &State, behaviour: &Behaviour, unit: &Unit, other: &Unit) -> bool {
    is_in_territory(state, behaviour, unit, other.at(state.now))
        && !is_too_far(state, behaviour, unit, other)
}

/// Whether it can hit `other` from where it is, or walk there.
pub(crate) fn can_reach(realm: &Realm, state: &State, unit: &Unit, other: &Unit) -> bool {
    let (from, to) = (unit.at(state.now), other.at(state.now));
    (from.within(realm.kinds[unit.kind].reach, to) && realm.ground.sees(from, to))
        || realm.ground.route(from, to).is_some()
}

/// Whether `other` is outside its territory, or was given up as unreachable and still is.
pub(crate) fn ignores(realm: &Realm, state: &State, unit: &Unit, other: &Unit) -> bool {
    behaviour(realm, unit).is_some_and(|behaviour| {
        !is_in_territory(state, behaviour, unit, other.at(state.now))
            || (unit.combat().ignored.contains(&other.id) && !can_reach(realm, state, unit, other))
    })
}

/// Whether nothing that `source` does can touch it.
pub(crate) fn evades(realm: &Realm, state: &State, unit: &Unit, source: &Unit) -> bool {
    behaviour(realm, unit).is_some_and(|behaviour| behaviour.evade)
        && shuns(realm, state, unit, source)
}

/// Whether it will have no fight with `other`: it is evading on its way home, or ignores that one.
pub(crate) fn shuns(realm: &Realm, state: &State, unit: &Unit, other: &Unit) -> bool {
    let is_evading = unit.stance == Stance::Returning
        && behaviour(realm, unit).is_some_and(|behaviour| behaviour.evade);
    is_evading || ignores(realm, state, unit, other)
}

/// Whether a unit has too many opponents to look for more.
pub(crate) fn has_its_hands_full(unit: &Unit) -> bool {
    unit.combat().opponents.len() >= limits::CROWD
}
