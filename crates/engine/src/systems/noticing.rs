//! What a unit with a behaviour finds when it looks around: enemies, those it is searching for,
//! and kin to lend its hostility to.

use crate::defs::{Behaviour, Definitions, Relation, Stance, Temper};
use crate::event::{Cause, EventKind};
use crate::id::UnitId;
use crate::query::alliances::{self, Band};
use crate::query::{checks, senses, sides};
use crate::realm::Realm;
use crate::state::{Search, State, Unit};
use crate::systems::hostility;

/// The most units that one look acts on: the nearest.
const GLANCE: usize = 32;

pub(crate) fn look(realm: &Realm, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    let unit = &state.units[id];
    if checks::able(unit).is_err() || unit.stance == Stance::Returning {
        return;
    }
    find(realm, state, id, behaviour);
    let unit = &state.units[id];
    let hunts = behaviour.temper == Temper::Aggressive || unit.combat().search.is_some();
    let lends = unit.has_found_anyone();
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (unit, now) = (&state.units[id], state.now);
        let range = senses::range(behaviour, unit);
        state.units.near(unit.at(now), range, now, |other| {
            let matters = (hunts && is_prey(realm, state, behaviour, unit, other))
                || (lends && could_borrow(realm, state, unit, other));
            if matters && senses::sees(realm, state, behaviour, unit, other, range) {
                list.push(other.id);
            }
        });
        state.units.sort_by_distance(list, unit.at(now), now);
        list.truncate(GLANCE);
    };
    if hunts || lends {
        state.for_each(gather, |state, other| {
            if hunts && is_prey(realm, state, behaviour, &state.units[id], &state.units[other]) {
                hostility::join(realm, state, id, other, Cause::Noticed);
            } else {
                lend(realm, state, id, other);
            }
        });
    }
}

/// Finds those opponents that have come into view, and loses those that have hidden.
fn find(realm: &Realm, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    for index in 0..state.units[id].combat().opponents.len() {
        let (unit, opponent) = (&state.units[id], state.units[id].combat().opponents[index]);
        if opponent.found && state.units[opponent.id].status.hidden {
            lose(state, id, index);
        } else if !opponent.found
            && senses::can_find(realm, state, behaviour, unit, &state.units[opponent.id])
        {
            let combat = state.units.combat(id);
            (combat.opponents[index].found, combat.search) = (true, None);
            state.unsettled.extend([id, opponent.id]);
            state.emit(EventKind::Found { unit: id, target: opponent.id });
        }
    }
}

/// Loses track of an opponent. With nobody else to fight, the unit searches where that one was.
fn lose(state: &mut State, id: UnitId, index: usize) {
    let (now, other) = (state.now, state.units[id].combat().opponents[index].id);
    let search =
        Search { since: now, from: state.units[id].at(now), towards: state.units[other].at(now) };
    let combat = state.units.combat(id);
    (combat.opponents[index].found, combat.opponents[index].since) = (false, now);
    combat.search = combat.opponents.iter().all(|link| !link.found).then_some(search);
    state.unsettled.extend([id, other]);
}

fn is_prey(
    defs: &Definitions,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
) -> bool {
    sides::relation(state, unit, other) == Relation::Enemy
        && unit.combat().opponent(other.id).is_none()
        && defs.kinds[other.kind].level - defs.kinds[unit.kind].level < behaviour.level_gap
        && senses::would_chase(state, behaviour, unit, other)
}

/// Whether `other` is of a kindred team, not an allied one, that lacks some hostility of `unit`'s.
fn could_borrow(realm: &Realm, state: &State, unit: &Unit, other: &Unit) -> bool {
    let lacks = |foe: UnitId| match other.combat().opponent(foe) {
        // It may have come by this on its own, with its team none the wiser.
        Some(link) => !link.shared,
        None => !senses::ignores(realm, state, other, &state.units[foe]),
    };
    other.team != unit.team
        && alliances::are_kin(unit, other)
        && hostility::is_willing(realm, other)
        && sides::relation(state, unit, other) != Relation::Enemy
        && alliances::links_between(state, unit, other).is_none()
        && unit.combat().opponents.iter().any(|opponent| opponent.found && lacks(opponent.id))
}

/// Passes on to the whole of `other`'s team each hostility that most of `id`'s team has.
fn lend(realm: &Realm, state: &mut State, id: UnitId, other: UnitId) {
    let (lender, borrower) =
        (alliances::band(&state.units[id]), alliances::band(&state.units[other]));
    let from = state.units[id].team;
    if hostility::opposes_main_leader(state, from, &state.units[other]) {
        return;
    }
    let shared = |state: &State, list: &mut Vec<UnitId>| {
        let found = state.units[id]
            .combat()
            .opponents
            .iter()
            .filter(|opponent| opponent.found)
            .map(|opponent| opponent.id);
        let is_news = |&foe: &UnitId| {
            state.units[other].combat().opponent(foe).is_none_or(|link| !link.shared)
        };
        list.extend(found.filter(is_news).filter(|&foe| {
            alliances::most_of(state, lender, |unit| unit.combat().opponent(foe).is_some())
        }));
    };
    state.for_each(shared, |state, foe| {
        let members = |state: &State, list: &mut Vec<UnitId>| match borrower {
            Band::Team(team) => list.extend(&state.teams[team].members),
            Band::Summon(summon) => list.push(summon),
        };
        state.for_each(members, |state, member| {
            hostility::borrow(realm, state, member, foe, from);
            let links =
                state.units[member].combat.iter_mut().flat_map(|combat| &mut combat.opponents);
            links.filter(|link| link.id == foe).for_each(|link| link.shared = true);
        });
    });
}
