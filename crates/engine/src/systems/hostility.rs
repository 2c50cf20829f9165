//! Who is hostile to whom. Opponents, table entries, haters and a team's foes are four views of
//! one set of links, and only this module makes or breaks one.

use crate::context::Context;
use crate::defs::{Behaviour, Definitions, Relation, Stance, Temperament};
use crate::event::{Calm, Cause, EventKind};
use crate::id::{TeamId, UnitId};
use crate::limits;
use crate::query::{aggro_range, alliances, cast_checks, leash, relations};
use crate::state::{BorrowedHostility, Opponent, Search, State, Unit};

/// Makes `id` hostile to `other`, if both live and they are not friends. Returns whether it now is.
#[inline]
pub(crate) fn engage(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    other: UnitId,
    cause: Cause,
) -> bool {
    state.units[id].combat().opponent(other).is_some() || link(ctx, state, id, other, cause)
}

#[cold]
#[inline(never)]
fn link(ctx: &Context, state: &mut State, id: UnitId, other: UnitId, cause: Cause) -> bool {
    let (Some(unit), Some(foe)) = (state.units.living(id), state.units.living(other)) else {
        return false;
    };
    let (relation, behaviour) = (relations::relation(state, unit, foe), unit.behaviour(ctx));
    let refuses_to_fight = |unit, other| leash::refuses_to_fight(ctx, state, unit, other);
    let timid = behaviour.is_some_and(|behaviour| behaviour.temper == Temperament::Timid);
    if relation == Relation::Friend
        || timid
        || refuses_to_fight(unit, foe)
        || refuses_to_fight(foe, unit)
    {
        return false;
    }
    let found = behaviour.is_none_or(|behaviour| {
        // Being shown an opponent, or already fighting, is as good as seeing it.
        let shown = matches!(
            cause,
            Cause::Whistle | Cause::Noticed | Cause::Teammate | Cause::Ally | Cause::Summoned
        );
        (shown || unit.has_found_anyone()) && leash::would_chase(state, behaviour, unit, foe)
            || aggro_range::can_find(ctx, state, behaviour, unit, foe)
    });
    let search = Search { since: state.now, from: unit.at(state.now), towards: foe.at(state.now) };
    let search = (!found && !unit.has_found_anyone()).then_some(search);
    let (rules, team, now) = (ctx.kinds[unit.kind].threat, foe.team, state.now);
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
    state.borrowed_hostility_dirty = !state.borrowed_hostility.is_empty();
    state.hostility_changed.extend([id, other]);
    state.emit(EventKind::Hostile { unit: id, target: other, cause });
    true
}

/// A harmful act makes both hostile, and brings in their neighbours.
pub(crate) fn provoke(ctx: &Context, state: &mut State, source: UnitId, target: UnitId) {
    engage(ctx, state, target, source, Cause::Attacked);
    engage(ctx, state, source, target, Cause::Attacking);
    if state.max_aggro_range > 0.0 {
        call_for_help(ctx, state, target, source);
        call_for_help(ctx, state, source, target);
    }
}

/// Whether a unit is in a state to take up another's fight.
pub(crate) fn can_assist(defs: &Definitions, unit: &Unit) -> bool {
    let fights =
        unit.behaviour(defs).is_some_and(|behaviour| behaviour.temper != Temperament::Timid);
    fights && unit.stance != Stance::Returning && cast_checks::can_act(unit).is_ok()
}

/// Brings in the teammates, and the kindred allies, who are near a unit that exchanges blows.
#[inline(never)]
fn call_for_help(ctx: &Context, state: &mut State, id: UnitId, foe: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (unit, now) = (&state.units[id], state.now);
        if !aggro_range::calls_for_help_now(state, unit)
            || !unit.combat().opponent(foe).is_some_and(|opponent| opponent.found)
        {
            return;
        }
        let answers = |other: &&Unit| {
            let in_range = |behaviour: &Behaviour| {
                other.at(now).within(behaviour.assist, unit.at(now))
                    && leash::would_chase(state, behaviour, other, &state.units[foe])
            };
            let is_bound = || {
                alliances::links_between(state, unit, other)
                    .is_some_and(|links| links == 0 || alliances::are_kin(unit, other))
            };
            other.behaviour.is_some()
                && has_room(ctx, other)
                && other.combat().opponent(foe).is_none()
                && other.behaviour(ctx).is_some_and(in_range)
                && can_assist(ctx, other)
                && is_bound()
                && ctx.terrain.sees(other.at(now), unit.at(now))
        };
        let team = state.teams[unit.team].everyone().map(|mate| &state.units[mate]);
        list.extend(
            team.chain(alliances::allies(state, unit)).filter(answers).map(|other| other.id),
        );
    };
    state.for_each(gather, |state, helper| {
        let teammates = alliances::alliance_group(&state.units[helper])
            == alliances::alliance_group(&state.units[id]);
        join(ctx, state, helper, foe, if teammates { Cause::Teammate } else { Cause::Ally });
    });
}

/// Gives a unit a hostility of the team `from`. An ally's is noted, as its loyalty can end it.
pub(crate) fn borrow(ctx: &Context, state: &mut State, id: UnitId, foe: UnitId, from: TeamId) {
    let unit = &state.units[id];
    if unit.combat().opponent(foe).is_some() || !can_assist(ctx, unit) {
        return;
    }
    let borrowed = BorrowedHostility { unit: id, from, against: state.units[foe].team };
    if alliances::patron(state, alliances::alliance_group(unit)).is_some()
        && !state.borrowed_hostility.contains(&borrowed)
    {
        state.borrowed_hostility.push(borrowed);
    }
    join(ctx, state, id, foe, Cause::Borrowed);
}

/// Whether anyone of `team` is fighting the leader of the team that `unit` is allied with.
pub(crate) fn opposes_main_leader(state: &State, team: TeamId, unit: &Unit) -> bool {
    let leader = alliances::patron(state, alliances::alliance_group(unit))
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
        state.retarget.push_back(id);
    }
    state.hostility_changed.extend([id, other]);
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
pub(crate) fn engage_all_enemies(ctx: &Context, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        let enemies = state.units.iter().filter(|other| {
            other.is_alive() && relations::relation(state, unit, other) == Relation::Enemy
        });
        list.extend(enemies.map(|other| other.id));
    };
    let unit = &state.units[id];
    let room = (ctx.kinds[unit.kind].threat.capacity as usize, unit.at(state.now));
    state.for_nearest(room, gather, |state, enemy| join(ctx, state, id, enemy, Cause::Whistle));
}

/// Turns a team's companions on a foe that has turned on one of the team.
pub(crate) fn alert_party(ctx: &Context, state: &mut State, team: TeamId, foe: UnitId) {
    if state.teams[team].foes.iter().any(|known| known.0 == foe) {
        state.for_each(
            |state, list| {
                list.extend(state.teams[team].everyone().filter(|&id| state.units[id].party_member))
            },
            |state, companion| join(ctx, state, companion, foe, Cause::Teammate),
        );
    }
}

/// Turns a companion that was away on the foes that its team already has.
pub(crate) fn join_team_fights(ctx: &Context, state: &mut State, id: UnitId) {
    let (team, companion) = (state.units[id].team, state.units[id].party_member);
    state.for_each(
        |state, list| {
            list.extend(state.teams[team].foes.iter().map(|foe| foe.0).filter(|_| companion))
        },
        |state, foe| join(ctx, state, id, foe, Cause::Teammate),
    );
}

/// Engages someone who has done nothing to the unit, and so pushes nobody off its table.
pub(crate) fn join(ctx: &Context, state: &mut State, id: UnitId, other: UnitId, cause: Cause) {
    if has_room(ctx, &state.units[id]) {
        engage(ctx, state, id, other, cause);
    }
}

/// Whether a unit would take on one more. One with a behaviour will notice the rest in good time.
pub(crate) fn has_room(defs: &Definitions, unit: &Unit) -> bool {
    let capacity = defs.kinds[unit.kind].threat.capacity as usize;
    let most = if unit.behaviour.is_some() { capacity.min(limits::NOTICED) } else { capacity };
    unit.combat().opponents.len() < most
}
