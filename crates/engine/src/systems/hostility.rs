//! Who is hostile to whom. Opponents, table entries, haters and a team's foes are four views of
//! one set of links, and only this module makes or breaks one.

use crate::defs::{Behaviour, Definitions, Relation, Stance, Temper};
use crate::event::{Calm, Cause, EventKind};
use crate::id::{TeamId, UnitId};
use crate::limits;
use crate::query::{alliances, checks, senses, sides};
use crate::realm::Realm;
use crate::state::{Loan, Opponent, Search, State, Unit};

/// Makes `id` hostile to `other`, if both live and they are not friends. Returns whether it now is.
#[inline]
pub(crate) fn engage(
    realm: &Realm,
    state: &mut State,
    id: UnitId,
    other: UnitId,
    cause: Cause,
) -> bool {
    state.units[id].combat().opponent(other).is_some() || link(realm, state, id, other, cause)
}

#[cold]
#[inline(never)]
fn link(realm: &Realm, state: &mut State, id: UnitId, other: UnitId, cause: Cause) -> bool {
    let (Some(unit), Some(foe)) = (state.units.living(id), state.units.living(other)) else {
        return false;
    };
    let (relation, behaviour) = (sides::relation(state, unit, foe), senses::behaviour(realm, unit));
    let shuns = |unit, other| senses::shuns(realm, state, unit, other);
    let timid = behaviour.is_some_and(|behaviour| behaviour.temper == Temper::Timid);
    if relation == Relation::Friend || timid || shuns(unit, foe) || shuns(foe, unit) {
        return false;
    }
    let found = behaviour.is_none_or(|behaviour| {
        // Being shown an opponent, or already fighting, is as good as seeing it.
        let shown = matches!(
            cause,
            Cause::Whistle | Cause::Noticed | Cause::Teammate | Cause::Ally | Cause::Summoned
        );
        (shown || unit.has_found_anyone()) && senses::would_chase(state, behaviour, unit, foe)
            || senses::can_find(realm, state, behaviour, unit, foe)
    });
    let search = Search { since: state.now, from: unit.at(state.now), towards: foe.at(state.now) };
    let search = (!found && !unit.has_found_anyone()).then_some(search);
    let (rules, team, now) = (realm.kinds[unit.kind].threat, foe.team, state.now);
    let combat = state.units.combat(id);
    if combat.opponents.is_empty() {
        combat.table.reset();
        (combat.table_time, combat.provoked_at, combat.stuck_since) = (now, now, None);
        combat.looks_at = 0;
        // Content vouches for its rules.
        combat.table.set_rules(rules).ok();
    }
    combat.search = search;
    combat.ignored.retain(|&ignored| ignored != other);
    if let Some(evicted) = combat.table.track(other) {
        release(state, id, evicted, Calm::Crowded);
    }
    state.units.combat(id).opponents.push(Opponent {
        id: other,
        cause,
        since: now,
        found,
        shared: false,
        was_enemy: relation == Relation::Enemy,
    });
    state.units.combat(other).haters.push(id);
    let foes = &mut state.teams[team].foes;
    match foes.iter_mut().find(|foe| foe.0 == id) {
        Some(foe) => foe.1 += 1,
        None => {
            foes.push((id, 1));
            state.new_foes.push_back((team, id));
        }
    }
    state.loans_in_doubt = !state.loans.is_empty();
    state.unsettled.extend([id, other]);
    state.emit(EventKind::Hostile { unit: id, target: other, cause });
    true
}

/// A harmful act makes both hostile, and brings in their neighbours.
pub(crate) fn provoke(realm: &Realm, state: &mut State, source: UnitId, target: UnitId) {
    engage(realm, state, target, source, Cause::Attacked);
    engage(realm, state, source, target, Cause::Attacking);
    if state.widest_social > 0.0 {
        call_for_help(realm, state, target, source);
        call_for_help(realm, state, source, target);
    }
}

/// Whether a unit is in a state to take up another's fight.
pub(crate) fn is_willing(defs: &Definitions, unit: &Unit) -> bool {
    let fights =
        senses::behaviour(defs, unit).is_some_and(|behaviour| behaviour.temper != Temper::Timid);
    fights && unit.stance != Stance::Returning && checks::able(unit).is_ok()
}

/// Brings in the teammates, and the kindred allies, who are near a unit that exchanges blows.
#[inline(never)]
fn call_for_help(realm: &Realm, state: &mut State, id: UnitId, foe: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (unit, now) = (&state.units[id], state.now);
        if !senses::raises_its_voice(state, unit)
            || !unit.combat().opponent(foe).is_some_and(|opponent| opponent.found)
        {
            return;
        }
        let answers = |other: &&Unit| {
            let in_range = |behaviour: &Behaviour| {
                other.at(now).within(behaviour.assist, unit.at(now))
                    && senses::would_chase(state, behaviour, other, &state.units[foe])
            };
            let is_bound = || {
                alliances::links_between(state, unit, other)
                    .is_some_and(|links| links == 0 || alliances::are_kin(unit, other))
            };
            other.behaviour.is_some()
                && has_room(realm, other)
                && other.combat().opponent(foe).is_none()
                && senses::behaviour(realm, other).is_some_and(in_range)
                && is_willing(realm, other)
                && is_bound()
                && realm.ground.sees(other.at(now), unit.at(now))
        };
        let team = state.teams[unit.team].everyone().map(|mate| &state.units[mate]);
        list.extend(
            team.chain(alliances::allies(state, unit)).filter(answers).map(|other| other.id),
        );
    };
    state.for_each(gather, |state, helper| {
        let teammates = alliances::band(&state.units[helper]) == alliances::band(&state.units[id]);
        join(realm, state, helper, foe, if teammates { Cause::Teammate } else { Cause::Ally });
    });
}

/// Gives a unit a hostility of the team `from`. An ally's is noted, as its loyalty can end it.
pub(crate) fn borrow(realm: &Realm, state: &mut State, id: UnitId, foe: UnitId, from: TeamId) {
    let unit = &state.units[id];
    if unit.combat().opponent(foe).is_some() || !is_willing(realm, unit) {
        return;
    }
    let loan = Loan { unit: id, from, against: state.units[foe].team };
    if alliances::patron(state, alliances::band(unit)).is_some() && !state.loans.contains(&loan) {
        state.loans.push(loan);
    }
    join(realm, state, id, foe, Cause::Borrowed);
}

/// Whether anyone of `team` is fighting the leader of the team that `unit` is allied with.
pub(crate) fn opposes_main_leader(state: &State, team: TeamId, unit: &Unit) -> bool {
    let leader = alliances::patron(state, alliances::band(unit))
        .and_then(|patron| alliances::leader(state, patron.team));
    leader.is_some_and(|leader| {
        leader.combat().enemies().any(|enemy| state.units[enemy].team == team)
    })
}

/// Ends the hostility of `id` to `other`, and its threat with it.
pub(crate) fn release(state: &mut State, id: UnitId, other: UnitId, why: Calm) {
    let combat = state.units.combat(id);
    let Some(index) = combat.opponents.iter().position(|opponent| opponent.id == other) else {
        return;
    };
    combat.opponents.remove(index);
    combat.table.remove(other);
    let haters = &mut state.units.combat(other).haters;
    if let Some(place) = haters.iter().position(|&hater| hater == id) {
        haters.remove(place);
    }
    let foes = &mut state.teams[state.units[other].team].foes;
    match foes.iter().position(|foe| foe.0 == id) {
        Some(place) if foes[place].1 > 1 => foes[place].1 -= 1,
        Some(place) => _ = foes.remove(place),
        None => {}
    }
    if state.units[id].target == Some(other) {
        state.undecided.push_back(id);
    }
    state.unsettled.extend([id, other]);
    state.emit(EventKind::Calmed { unit: id, target: other, why });
}

/// Breaks every link to and from a unit.
pub(crate) fn release_all(state: &mut State, id: UnitId, why: Calm) {
    while let Some(opponent) = state.units[id].combat().opponents.last() {
        release(state, id, opponent.id, why);
    }
    while let Some(&hater) = state.units[id].combat().haters.last() {
        release(state, hater, id, why);
    }
}

/// Makes a unit hostile to its enemies, nearest first, as far as its table has room.
pub(crate) fn whistle(realm: &Realm, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        let enemies = state.units.iter().filter(|other| {
            other.is_alive() && sides::relation(state, unit, other) == Relation::Enemy
        });
        list.extend(enemies.map(|other| other.id));
    };
    let unit = &state.units[id];
    let room = (realm.kinds[unit.kind].threat.capacity as usize, unit.at(state.now));
    state.for_nearest(room, gather, |state, enemy| join(realm, state, id, enemy, Cause::Whistle));
}

/// Turns a team's companions on a foe that has turned on one of the team.
pub(crate) fn rally(realm: &Realm, state: &mut State, team: TeamId, foe: UnitId) {
    if state.teams[team].foes.iter().any(|known| known.0 == foe) {
        state.for_each(
            |state, list| {
                list.extend(state.teams[team].everyone().filter(|&id| state.units[id].loyal))
            },
            |state, companion| join(realm, state, companion, foe, Cause::Teammate),
        );
    }
}

/// Turns a companion that was away on the foes that its team already has.
pub(crate) fn catch_up(realm: &Realm, state: &mut State, id: UnitId) {
    let (team, companion) = (state.units[id].team, state.units[id].loyal);
    state.for_each(
        |state, list| {
            list.extend(state.teams[team].foes.iter().map(|foe| foe.0).filter(|_| companion))
        },
        |state, foe| join(realm, state, id, foe, Cause::Teammate),
    );
}

/// Engages someone who has done nothing to the unit, and so pushes nobody off its table.
pub(crate) fn join(realm: &Realm, state: &mut State, id: UnitId, other: UnitId, cause: Cause) {
    if has_room(realm, &state.units[id]) {
        engage(realm, state, id, other, cause);
    }
}

/// Whether a unit would take on one more. One with a behaviour will notice the rest in good time.
pub(crate) fn has_room(defs: &Definitions, unit: &Unit) -> bool {
    let capacity = defs.kinds[unit.kind].threat.capacity as usize;
    let most = if unit.behaviour.is_some() { capacity.min(limits::NOTICED) } else { capacity };
    unit.combat().opponents.len() < most
}
