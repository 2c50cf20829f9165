//! Dropping aggro: leashing, abandoned searches, unreachable targets and changes of faction.
//!
//! Disengaging also clears the debuffs, casts and projectiles between the units, so that nothing is
//! left over to restart the fight.

use crate::command::{Intent, Order};
use crate::context::Context;
use crate::defs::{Behaviour, Relation, Temperament};
use crate::event::{Calm, Stop};
use crate::id::{Millis, TeamId, UnitId};
use crate::query::{aggro_range, leash, relations};
use crate::state::{Combat, Opponent, State, Timer, Unit};
use crate::systems::{auras, casting, hostility, leash_grace, lifecycle};

/// Drops the opponents that a unit's behaviour says to give up: its search has run out, it cannot
/// reach them, its pursuit time is over, or they are beyond its leash or territory.
pub(crate) fn check_leash(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    if behaviour.temper == Temperament::Timid {
        return escape(ctx, state, id, behaviour);
    }
    let combat = state.units[id].combat();
    if combat.opponents.is_empty() && combat.search.is_none() {
        return;
    }
    if !leash_grace::pause_timers(ctx, state, id, behaviour) {
        check_timers(ctx, state, id, behaviour);
    }
    if aggro_range::reviews_opponents(state, &state.units[id]) {
        leash_grace::update(ctx, state, id, behaviour);
        drop_each(ctx, state, id, |state, unit, opponent| {
            reason_to_drop(ctx, state, behaviour, unit, opponent)
        });
    }
}

/// Makes a unit give up its whole fight if its search, unreachable or pursuit timer has run out.
fn check_timers(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    let (unit, now) = (&state.units[id], state.now);
    let combat = unit.combat();
    let search_expired = combat.search.is_some_and(|search| {
        now - search.since >= behaviour.search_time
            || !search.from.within(behaviour.search_distance, unit.at(now))
    });
    let mut found = combat.opponents.iter().filter(|opponent| opponent.found).peekable();
    let is_engaged = found.peek().is_some();
    let is_stuck = is_engaged
        && !found.any(|opponent| leash::can_reach(ctx, state, unit, &state.units[opponent.id]));
    let stuck_since = combat.stuck_since.or(Some(now)).filter(|_| is_stuck);
    let pursuit_expired = !combat.opponents.is_empty()
        && behaviour.pursuit.is_some_and(|time| !was_provoked_after(state, unit, now - time));

    state.units.combat(id).stuck_since = stuck_since;
    if search_expired {
        give_up(ctx, state, id, Calm::SearchedOut);
    } else if stuck_since.is_some_and(|since| now - since >= behaviour.unreachable) {
        // Remember these opponents, so that the unit does not aggro again until it can reach them.
        let mut ignored = std::mem::take(&mut state.units.combat(id).unreachable);
        ignored.retain(|&other| state.units.is_alive(other));
        ignored.extend(state.units[id].combat().opponents.iter().map(|opponent| opponent.id));
        state.units.combat(id).unreachable = ignored;
        give_up(ctx, state, id, Calm::Unreachable);
    } else if pursuit_expired {
        give_up(ctx, state, id, Calm::Pursuit);
    }
}

/// Whether a unit, or a teammate with an opponent in common, was attacked directly after `time`.
/// Without the teammates, pack members that are not being hit would keep leashing and being called
/// back.
fn was_provoked_after(state: &State, unit: &Unit, time: Millis) -> bool {
    let counts = |mate: &Unit| {
        mate.combat().provoked_at > time
            && mate.combat().opponents.iter().any(|link| unit.combat().opponent(link.id).is_some())
    };
    counts(unit) || state.teams[unit.team].everyone().any(|mate| counts(&state.units[mate]))
}

/// Why a unit should drop aggro on one opponent, or `None` if it should keep it.
fn reason_to_drop(
    ctx: &Context,
    state: &State,
    behaviour: &Behaviour,
    unit: &Unit,
    opponent: &Opponent,
) -> Option<Calm> {
    let other = &state.units[opponent.id];
    match opponent.found {
        _ if unit.combat().leash_grace(other.id).is_some() => None,
        _ if !leash::accepts_fight_at(ctx, state, unit, other.at(state.now)) => {
            Some(Calm::Territory)
        }
        true => leash::is_too_far(state, behaviour, unit, other).then_some(Calm::Gap),
        false => (unit.combat().search.is_none()
            && state.now - opponent.since >= behaviour.search_time)
            .then_some(Calm::SearchedOut),
    }
}

/// Disengages a unit from each opponent for which `reason` returns `Some`. If that is the last
/// opponent of a unit with a behaviour, the unit gives up the whole fight.
fn drop_each(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    reason: impl Fn(&State, &Unit, &Opponent) -> Option<Calm>,
) {
    loop {
        let unit = &state.units[id];
        let opponents = &unit.combat().opponents;
        let Some((other, why)) =
            opponents.iter().find_map(|one| Some((one.id, reason(state, unit, one)?)))
        else {
            return;
        };
        if opponents.len() == 1 && unit.behaviour.is_some() {
            return give_up(ctx, state, id, why);
        }
        disengage_pair(ctx, state, id, other, why);
    }
}

/// Disengages a timid unit from each attacker that is beyond its `tolerance`, or that has left it
/// alone for its `search_time`.
fn escape(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    if leash::is_restrained(ctx, &state.units[id]) {
        state.units.combat(id).provoked_at = state.now;
        return;
    }
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (unit, now) = (&state.units[id], state.now);
        let is_left_behind = |hater: &Unit| {
            let since = hater
                .combat()
                .opponent(id)
                .map_or(0, |link| link.since)
                .max(unit.combat().provoked_at);
            now - since >= behaviour.search_time
                || !hater.at(now).within(behaviour.tolerance, unit.at(now))
        };
        list.extend(
            unit.combat().hostile_from.iter().filter(|&&hater| is_left_behind(&state.units[hater])),
        );
    };
    state.for_each(gather, |state, hater| disengage_pair(ctx, state, id, hater, Calm::Gap));
}

/// Takes a unit and its pet out of the fight, and despawns its adds.
fn give_up(ctx: &Context, state: &mut State, id: UnitId, why: Calm) {
    let combat = state.units.combat(id);
    (combat.search, combat.stuck_since) = (None, None);
    let pet = combat.pet;
    lifecycle::dismiss_adds(ctx, state, id);
    for unit in [Some(id), pet].into_iter().flatten() {
        casting::remove_zones(ctx, state, unit);
        let gather = |state: &State, list: &mut Vec<UnitId>| {
            list.extend(state.units[unit].combat().enemies());
        };
        state.for_each(gather, |state, other| disengage_pair(ctx, state, unit, other, why));
        // Also remove debuffs, such as DoTs, from attackers that have already died or left.
        auras::end_debuffs(ctx, state, unit, |source| source != unit);
    }
    state.hostility_changed.push_back(id);
    if lifecycle::is_stray_add(state, &state.units[id]) {
        state.timers.set(state.now, id, Timer::Despawn);
    }
}

/// Ends the one-sided fights with a monster that has just turned for home. Party members joined them
/// only for a teammate's sake, and nobody can hurt a monster that evades.
pub(crate) fn release_attackers(ctx: &Context, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (monster, attackers) = (&state.units[id], &state.units[id].combat().hostile_from);
        let evades = leash::is_evading(ctx, monster);
        list.extend(attackers.iter().filter(|&&it| evades || state.units[it].party_member));
    };
    state.for_each(gather, |state, it| disengage_pair(ctx, state, id, it, Calm::Returning));
}

/// Ends the fight between two units in both directions: their hostility, and the debuffs, casts,
/// auto-attacks, orders, projectiles and areas that each has aimed at the other.
fn disengage_pair(ctx: &Context, state: &mut State, id: UnitId, other: UnitId, why: Calm) {
    for (one, two) in [(id, other), (other, id)] {
        let is_at_it = |intent: Intent| intent.target == Some(two);
        hostility::end_hostility(state, one, two, why);
        note_parting(state, one, two);
        auras::end_debuffs(ctx, state, one, |source| source == two);
        if state.units[one].combat().cast.is_some_and(|cast| is_at_it(cast.intent)) {
            casting::stop(ctx, state, one, Stop::Cancelled);
        } else if state.units[one].combat().queued.is_some_and(is_at_it) {
            casting::drop_queued(state, one);
        }
        if state.units[one].target == Some(two) {
            state.units.combat(one).attacking = false;
        }
        if state.units[one].brain.order.target() == Some(two) {
            state.units[one].give(Order::Follow);
        }
    }
}

/// Records that the projectiles and areas which `id` has under way must spare `other`.
fn note_parting(state: &mut State, id: UnitId, other: UnitId) {
    let (now, zones) = (state.now, &state.units[id].combat().zones);
    let placed = zones.iter().filter_map(|&slot| Some(state.zones.get(slot)?.since));
    let oldest = placed.fold(now - Combat::PARTING_KEPT, Millis::min);
    let parted = &mut state.units.combat(id).parted;
    parted.retain(|&(known, at)| known != other && at >= oldest);
    parted.push((other, now));
}

/// Ends the fights between units that a change of faction, relation or alliance has made friends,
/// or has turned from enemies into neutrals. If the change was to one `team`, only the fights of that
/// team and of the teams allied with it are looked at.
pub(crate) fn end_fights_of_former_enemies(ctx: &Context, state: &mut State, team: Option<TeamId>) {
    let gather = |state: &State, list: &mut Vec<UnitId>| match team {
        Some(team) => {
            let teams = state.teams[team].allies.iter().copied().chain([team]);
            for id in teams.flat_map(|team| state.teams[team].everyone()) {
                list.push(id);
                list.extend(&state.units[id].combat().hostile_from);
            }
            list.sort_unstable_by_key(|id| id.slot());
            list.dedup();
        }
        None => {
            let fighting = state.units.iter().filter(|unit| !unit.combat().opponents.is_empty());
            list.extend(fighting.map(|unit| unit.id));
        }
    };
    state.for_each(gather, |state, id| {
        if state.units.get(id).is_some_and(|unit| !unit.combat().opponents.is_empty()) {
            drop_each(ctx, state, id, |state, unit, opponent| {
                match relations::relation(state, unit, &state.units[opponent.id]) {
                    Relation::Friend => Some(Calm::Peace),
                    Relation::Neutral if opponent.was_enemy => Some(Calm::Peace),
                    _ => None,
                }
            });
        }
    });
}

/// Ends the aggro that a unit took on to help another team, if that team now fights the unit's own
/// side: a pet that joined a guard's fight drops it when the guards turn on the pet's master. Also
/// forgets the records of fights that are over.
pub(crate) fn review_borrowed_hostility(ctx: &Context, state: &mut State) {
    let mut borrowed_hostility = std::mem::take(&mut state.borrowed_hostility);
    borrowed_hostility.retain(|borrowed| {
        let Some(unit) = state.units.living(borrowed.unit) else { return false };
        let is_running =
            unit.combat().enemies().any(|other| state.units[other].team == borrowed.against);
        if !is_running || !hostility::opposes_main_leader(state, borrowed.from, unit) {
            return is_running;
        }
        state.for_each(
            |state, list| list.extend(state.teams[borrowed.against].everyone()),
            |state, other| disengage_pair(ctx, state, borrowed.unit, other, Calm::Loyalty),
        );
        state.units.combat(borrowed.unit).search = None;
        false
    });
    state.borrowed_hostility = borrowed_hostility;
}
