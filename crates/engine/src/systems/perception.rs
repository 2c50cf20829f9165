//! What a unit with a behaviour finds when it looks around: enemies, those it is searching for,
//! and kin to lend its hostility to.

use crate::context::Context;
use crate::defs::{Behaviour, Definitions, Relation, Stance, Temperament};
use crate::event::{Cause, EventKind};
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::query::alliances::{self, AllianceGroup};
use crate::query::{aggro_range, cast_checks, leash, relations};
use crate::state::{Search, State, Unit};
use crate::systems::hostility;

/// One that is fighting, with no stranger within this many metres of its range, need not look around
/// for this many thoughts.
const ALONE: (f32, usize) = (10.0, 4);
/// How many times as seldom one looks around that has its hands full.
const CROWDED_SCAN_FACTOR: usize = 4;

pub(crate) fn scan_for_enemies(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    behaviour: &Behaviour,
) {
    let unit = &state.units[id];
    if cast_checks::can_act(unit).is_err() || unit.stance == Stance::Returning {
        return;
    }
    if aggro_range::reviews_opponents(state, unit) {
        find(ctx, state, id, behaviour);
    }
    let unit = &state.units[id];
    let lends = unit.has_found_anyone();
    if lends && state.now < unit.combat().looks_at {
        return;
    }
    let hunts = behaviour.temper == Temperament::Aggressive || unit.combat().search.is_some();
    let hunts = hunts && hostility::has_room(ctx, unit);
    if !hunts && !lends {
        return;
    }
    let should_aggro = |state: &State, other: &Unit| {
        hunts && should_aggro(ctx, state, behaviour, &state.units[id], other)
    };
    let (here, range) = (unit.at(state.now), aggro_range::range(behaviour, unit));
    let (mut crowd, mut is_alone) = (0, true);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        state.units.near(here, range + if lends { ALONE.0 } else { 0.0 }, state.now, |other| {
            crowd += 1;
            is_alone =
                is_alone && (other.team == unit.team || unit.combat().opponent(other.id).is_some());
            let matters =
                should_aggro(state, other) || (lends && could_borrow(ctx, state, unit, other));
            if matters && aggro_range::sees(ctx, state, behaviour, unit, other, range) {
                list.push(other.id);
            }
        });
    };
    state.for_nearest((limits::NOTICED, here), gather, |state, other| {
        match should_aggro(state, &state.units[other]) {
            true => hostility::join(ctx, state, id, other, Cause::Noticed),
            false => lend(ctx, state, id, other),
        }
    });

    // Looking less often in a crowd makes a thought cost about the same in any.
    let thoughts = match aggro_range::has_many_opponents(&state.units[id]) {
        true => crowd / limits::CROWD * CROWDED_SCAN_FACTOR,
        false if lends => (crowd / limits::CROWD).max(usize::from(is_alone) * ALONE.1),
        false => return,
    };
    state.units.combat(id).looks_at = state.now + thoughts as Millis * state.think_interval;
}

/// Finds those opponents that have come into view, and loses those that have hidden.
fn find(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    for index in 0..state.units[id].combat().opponents.len() {
        let (unit, opponent) = (&state.units[id], state.units[id].combat().opponents[index]);
        if opponent.found && state.units[opponent.id].status.hidden {
            lose(state, id, index);
        } else if !opponent.found
            && aggro_range::can_find(ctx, state, behaviour, unit, &state.units[opponent.id])
        {
            let combat = state.units.combat(id);
            (combat.opponents[index].found, combat.search) = (true, None);
            state.hostility_changed.extend([id, opponent.id]);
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
    state.hostility_changed.extend([id, other]);
}

fn should_aggro(
    defs: &Definitions,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    other: &Unit,
) -> bool {
    relations::relation(state, unit, other) == Relation::Enemy
        && unit.combat().opponent(other.id).is_none()
        && other.loadout(defs).level - unit.loadout(defs).level < behaviour.level_gap
        && leash::would_chase(state, behaviour, unit, other)
}

/// Whether `other` is of a kindred team, not an allied one, that lacks some hostility of `unit`'s.
fn could_borrow(ctx: &Context, state: &State, unit: &Unit, other: &Unit) -> bool {
    let lacks = |foe: UnitId| match other.combat().opponent(foe) {
        // It may have come by this on its own, with its team none the wiser.
        Some(link) => !link.shared,
        None => !leash::ignores(ctx, state, other, &state.units[foe]),
    };
    other.team != unit.team
        && alliances::are_kin(unit, other)
        && !aggro_range::has_many_opponents(other)
        && hostility::can_assist(ctx, other)
        && relations::relation(state, unit, other) != Relation::Enemy
        && alliances::links_between(state, unit, other).is_none()
        && unit.combat().opponents.iter().any(|opponent| opponent.found && lacks(opponent.id))
}

/// Passes on to the whole of `other`'s team each hostility that most of `id`'s team has.
fn lend(ctx: &Context, state: &mut State, id: UnitId, other: UnitId) {
    let (lender, borrower) = (
        alliances::alliance_group(&state.units[id]),
        alliances::alliance_group(&state.units[other]),
    );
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
            AllianceGroup::Team(team) => list.extend(&state.teams[team].members),
            AllianceGroup::Summon(summon) => list.push(summon),
        };
        state.for_each(members, |state, member| {
            hostility::borrow(ctx, state, member, foe, from);
            let links =
                state.units[member].combat.iter_mut().flat_map(|combat| &mut combat.opponents);
            links.filter(|link| link.id == foe).for_each(|link| link.shared = true);
        });
    });
}
