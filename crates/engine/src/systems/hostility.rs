//! Aggro: which units are hostile to which, including social aggro (calls for help).
//!
//! "A is hostile to B" is one link, stored in four places: A's `opponents`, A's threat table, B's
//! `hostile_from`, and the `foes` of B's team. Only this module adds or removes a link, which keeps the
//! four consistent.

use crate::context::Context;
use crate::defs::{Behaviour, Definitions, Relation, Stance, Temperament};
use crate::event::{Calm, Cause, EventKind};
use crate::id::{TeamId, UnitId};
use crate::limits;
use crate::query::{aggro_range, alliances, cast_checks, leash, relations};
use crate::state::{BorrowedHostility, Opponent, Search, State, Unit};

/// Makes `id` hostile to `other`, and returns whether it now is. It fails if either is dead, they
/// are friends, `id` is timid, or either is evading or ignoring the other. If `id`'s threat table
/// is full, this evicts an entry.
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
        // The unit needs no sight check if the cause tells it where the opponent is, or if it is
        // already fighting.
        let shown = matches!(
            cause,
            Cause::Whistle | Cause::Noticed | Cause::Teammate | Cause::Ally | Cause::Summoned
        );
        (shown || unit.has_found_anyone()) && leash::is_within_leash(ctx, state, unit, foe)
            || aggro_range::can_find(ctx, state, behaviour, unit, foe)
    });
    let search = Search { since: state.now, from: unit.at(state.now), towards: foe.at(state.now) };
    let search = (!found && !unit.has_found_anyone()).then_some(search);
    let (rules, team, now) = (ctx.kinds[unit.kind].threat, foe.team, state.now);
    let combat = state.units.combat(id);
    if combat.opponents.is_empty() {
        combat.table.reset();
        (combat.table_time, combat.provoked_at, combat.stuck_since) = (now, now, None);
        combat.next_scan_at = 0;
        // The threat rules were validated when the content was loaded, so this cannot fail.
        combat.table.set_rules(rules).ok();
    }
    combat.search = search;
    combat.unreachable.retain(|&ignored| ignored != other);
    if let Some(evicted) = combat.table.track(other) {
        end_hostility(state, id, evicted, Calm::Crowded);
    }
    state.units.combat(id).opponents.push(Opponent {
        id: other,
        cause,
        since: now,
        found,
        shared: false,
        was_enemy: relation == Relation::Enemy,
    });
    state.units.combat(other).hostile_from.push(id);
    count_foe(state, team, id);
    if cause == Cause::Attacking && state.units[other].combat().opponent(id).is_none() {
        // A foe that does not fight back is on no team's list, so the attacker's party is told here.
        state.new_foes.push_back((state.units[id].team, other));
    }
    state.borrowed_hostility_dirty = !state.borrowed_hostility.is_empty();
    state.hostility_changed.extend([id, other]);
    state.emit(EventKind::Hostile { unit: id, target: other, cause });
    true
}

/// Handles a harmful act: makes `source` and `target` hostile to each other, and lets each call for
/// help.
pub(crate) fn provoke(ctx: &Context, state: &mut State, source: UnitId, target: UnitId) {
    engage(ctx, state, target, source, Cause::Attacked);
    engage(ctx, state, source, target, Cause::Attacking);
    if state.max_aggro_range > 0.0 {
        call_for_help(ctx, state, target, source);
        call_for_help(ctx, state, source, target);
    }
}

/// Restarts the pursuit timer of a monster that `source` has attacked on purpose. If it is searching,
/// the search starts again too, towards that attacker.
pub(crate) fn note_direct_attack(state: &mut State, source: UnitId, monster: UnitId) {
    let now = state.now;
    let (from, towards) = (state.units[monster].at(now), state.units[source].at(now));
    let combat = state.units.combat(monster);
    combat.provoked_at = now;
    if let Some(link) = combat.opponents.iter_mut().find(|link| link.id == source && !link.found) {
        link.since = now;
        combat.search = combat.search.map(|_| Search { since: now, from, towards });
    }
}

/// Brings `helper` into the fight of a friend that it has used an ability on, even if that made no threat.
pub(crate) fn join_by_helping(ctx: &Context, state: &mut State, helper: UnitId, friend: UnitId) {
    if helper == friend || !state.units[friend].in_combat {
        return;
    }
    for index in 0..limits::HEAL_THREAT_ENEMIES {
        let Some(&enemy) = state.units[friend].combat().hostile_from.get(index) else { break };
        let (enemy, helper) = (&state.units[enemy], &state.units[helper]);
        if enemy.combat().opponent(helper.id).is_none()
            && enemy.is_alert()
            && leash::is_within_leash(ctx, state, enemy, helper)
        {
            join_fight(ctx, state, enemy.id, helper.id, Cause::Threat);
        }
    }
    // A timid foe is hostile to nobody, so the helper takes up its friend's hostility instead.
    let combat = state.units[friend].combat();
    if let Some(link) = combat.opponents.first().filter(|_| combat.hostile_from.is_empty()) {
        join_fight(ctx, state, helper, link.id, Cause::Teammate);
    }
}

/// Whether a unit can join another's fight: it has a behaviour that is not timid, is not returning
/// home, and is able to act.
pub(crate) fn can_assist(defs: &Definitions, unit: &Unit) -> bool {
    let fights =
        unit.behaviour(defs).is_some_and(|behaviour| behaviour.temper != Temperament::Timid);
    fights && unit.stance != Stance::Returning && cast_checks::can_act(unit).is_ok()
}

/// Social aggro: makes nearby units aggro on `foe` when `id` hits it or is hit by it. Teammates
/// answer, and so do allies of the same faction or creature type, if they have `id` in sight and
/// within their `assist` range.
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
                    && leash::is_within_leash(ctx, state, other, &state.units[foe])
            };
            let is_teammate_or_related_ally = || {
                alliances::links_between(state, unit, other).is_some_and(|links| {
                    links == 0 || alliances::share_faction_or_creature_type(unit, other)
                })
            };
            other.is_alive()
                && other.behaviour.is_some()
                && has_room(ctx, other)
                && other.combat().opponent(foe).is_none()
                && other.behaviour(ctx).is_some_and(in_range)
                && can_assist(ctx, other)
                && is_teammate_or_related_ally()
                && ctx.terrain.sees(other.at(now), unit.at(now))
        };
        // Most teammates are in the fight already. The foe's list tells so, and saves loading each of them.
        let hostile = &state.units[foe].combat().hostile_from;
        let is_unlisted = |mate: &UnitId| !hostile.iter().take(limits::CROWD).any(|it| it == mate);
        let team = state.teams[unit.team].everyone().filter(is_unlisted);
        let team = team.map(|mate| &state.units[mate]);
        list.extend(
            team.chain(alliances::allies(state, unit)).filter(answers).map(|other| other.id),
        );
    };
    state.for_each(gather, |state, helper| {
        let teammates = alliances::alliance_group(&state.units[helper])
            == alliances::alliance_group(&state.units[id]);
        join_fight(ctx, state, helper, foe, if teammates { Cause::Teammate } else { Cause::Ally });
    });
}

/// Makes `id` aggro on `foe` because the team `from` is fighting it. For a unit in an alliance this
/// is recorded, so that `disengage` can undo it if `from` comes to fight the unit's main leader.
pub(crate) fn borrow_hostility(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    foe: UnitId,
    from: TeamId,
) {
    let unit = &state.units[id];
    if unit.combat().opponent(foe).is_some() || !can_assist(ctx, unit) {
        return;
    }
    let borrowed = BorrowedHostility { unit: id, from, against: state.units[foe].team };
    if alliances::allied_unit(state, alliances::alliance_group(unit)).is_some()
        && !state.borrowed_hostility.contains(&borrowed)
    {
        state.borrowed_hostility.push(borrowed);
    }
    join_fight(ctx, state, id, foe, Cause::Borrowed);
}

/// Whether any unit of `team` is fighting the leader of the team that `unit` is allied with.
pub(crate) fn opposes_main_leader(state: &State, team: TeamId, unit: &Unit) -> bool {
    let leader = alliances::allied_unit(state, alliances::alliance_group(unit))
        .and_then(|ally| alliances::leader(state, ally.team));
    leader.is_some_and(|leader| {
        leader.combat().enemies().any(|enemy| state.units[enemy].team == team)
    })
}

/// Ends `id`'s hostility to `other`, and removes `other` from its threat table. Any hostility in
/// the other direction remains.
pub(crate) fn end_hostility(state: &mut State, id: UnitId, other: UnitId, why: Calm) {
    let combat = state.units.combat(id);
    let Some(index) = combat.opponents.iter().position(|opponent| opponent.id == other) else {
        return;
    };
    combat.opponents.remove(index);
    combat.table.remove(other);
    combat.leash_graces.retain(|grace| grace.opponent != other);
    let hostile_from = &mut state.units.combat(other).hostile_from;
    if let Some(place) = hostile_from.iter().position(|&hater| hater == id) {
        hostile_from.remove(place);
    }
    uncount_foe(state, state.units[other].team, id);
    state.units.resume_scans(id);
    if state.units[id].target == Some(other) {
        state.retarget.push_back(id);
    }
    state.hostility_changed.extend([id, other]);
    state.emit(EventKind::Calmed { unit: id, target: other, why });
}

/// Counts those who are hostile to a unit that has just changed teams as foes of its new team, and no
/// longer of the team that it came `from`.
pub(crate) fn follow_to_team(state: &mut State, id: UnitId, from: TeamId) {
    for index in 0..state.units[id].combat().hostile_from.len() {
        let foe = state.units[id].combat().hostile_from[index];
        uncount_foe(state, from, foe);
        count_foe(state, state.units[id].team, foe);
    }
}

fn count_foe(state: &mut State, team: TeamId, id: UnitId) {
    let foes = &mut state.teams[team].foes;
    match foes.iter_mut().find(|foe| foe.0 == id) {
        Some(foe) => foe.1 += 1,
        None => {
            foes.push((id, 1));
            state.new_foes.push_back((team, id));
        }
    }
}

fn uncount_foe(state: &mut State, team: TeamId, id: UnitId) {
    let foes = &mut state.teams[team].foes;
    match foes.iter().position(|foe| foe.0 == id) {
        Some(place) if foes[place].1 > 1 => foes[place].1 -= 1,
        Some(place) => _ = foes.remove(place),
        None => {}
    }
}

/// Ends a unit's hostility to all its opponents, and every other unit's hostility to it.
pub(crate) fn release_all(state: &mut State, id: UnitId, why: Calm) {
    while let Some(opponent) = state.units[id].combat().opponents.last() {
        end_hostility(state, id, opponent.id, why);
    }
    while let Some(&hater) = state.units[id].combat().hostile_from.last() {
        end_hostility(state, hater, id, why);
    }
}

/// Makes a unit hostile to all its enemies in the world, nearest first, until it has no more room.
pub(crate) fn engage_all_enemies(ctx: &Context, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let unit = &state.units[id];
        let enemies = state.units.iter().filter(|other| {
            other.is_alive() && relations::relation(state, unit, other) == Relation::Enemy
        });
        list.extend(enemies.map(|other| other.id));
    };
    let unit = &state.units[id];
    let room = (ctx.kinds[unit.kind].most_engaged, unit.at(state.now));
    state.for_nearest(room, gather, |state, enemy| {
        join_fight(ctx, state, id, enemy, Cause::Whistle)
    });
}

/// Whether a unit takes on its team's foes: it is an AI party member, or a hero's summon with no
/// behaviour of its own, such as a totem.
fn joins_party_fights(state: &State, id: UnitId) -> bool {
    let unit = &state.units[id];
    let owner = unit.owner.filter(|_| unit.behaviour.is_none() && !unit.played);
    unit.party_member
        || owner.and_then(|it| state.units.living(it)).is_some_and(|it| it.free_roaming)
}

/// Makes a team's AI party members hostile to a `foe` that has just aggroed on one of the team, or
/// that one of the team has just attacked.
pub(crate) fn alert_party(ctx: &Context, state: &mut State, team: TeamId, foe: UnitId) {
    let is_attacked = |foe: &Unit| {
        foe.combat().hostile_from.iter().any(|&attacker| state.units[attacker].team == team)
    };
    if state.teams[team].foes.iter().any(|known| known.0 == foe)
        || state.units.get(foe).is_some_and(is_attacked)
    {
        state.for_each(
            |state, list| {
                list.extend(
                    state.teams[team].everyone().filter(|&id| joins_party_fights(state, id)),
                )
            },
            |state, companion| join_fight(ctx, state, companion, foe, Cause::Teammate),
        );
    }
}

/// Makes an AI party member hostile to those of its team's foes that it is not yet fighting.
pub(crate) fn join_team_fights(ctx: &Context, state: &mut State, id: UnitId) {
    let (team, companion) = (state.units[id].team, joins_party_fights(state, id));
    state.for_each(
        |state, list| {
            list.extend(state.teams[team].foes.iter().map(|foe| foe.0).filter(|_| companion))
        },
        |state, foe| join_fight(ctx, state, id, foe, Cause::Teammate),
    );
}

/// Like [`engage`], but only if the unit has room, so that it never evicts a threat table entry.
/// Use it when `other` has not attacked the unit.
pub(crate) fn join_fight(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    other: UnitId,
    cause: Cause,
) {
    if has_room(ctx, &state.units[id]) {
        engage(ctx, state, id, other, cause);
    }
}

/// Whether a unit can take another opponent without being attacked. A unit with a behaviour stops
/// at `limits::PERCEIVED_PER_SCAN`, because its later scans will pick up the rest.
pub(crate) fn has_room(defs: &Definitions, unit: &Unit) -> bool {
    let capacity = defs.kinds[unit.kind].most_engaged;
    let most =
        if unit.behaviour.is_some() { capacity.min(limits::PERCEIVED_PER_SCAN) } else { capacity };
    unit.combat().opponents.len() < most
}
