//! Runs deadlines, and lets their consequences play out until the world is still.

use crate::event::EventKind;
use crate::id::{Millis, UnitId};
use crate::realm::Realm;
use crate::state::{State, Timer};
use crate::systems::{
    auras, calming, casting, delivery, effects, formation, hostility, life, politics, script,
    stances, swings, threat, upkeep,
};

/// Runs every deadline up to `time`, each at its own millisecond.
///
/// Those of one millisecond all run before any of their effects, so that two casts which finish
/// together both land, whoever is listed first.
#[inline]
pub(crate) fn run_until(realm: &Realm, state: &mut State, time: Millis) {
    if state.timers.next_due(time).is_some() {
        ring_until(realm, state, time);
    }
    state.now = time;
}

#[inline(never)]
fn ring_until(realm: &Realm, state: &mut State, time: Millis) {
    while let Some((due, set_before)) = state.timers.next_due(time) {
        state.now = state.now.max(due);
        while let Some((id, timer)) = state.timers.pop(due, set_before) {
            if state.units.get(id).is_none() {
                continue;
            } else if !state.spend(id) {
                // The rest wait for the next step, and its fresh allowance.
                state.timers.set(due, id, timer);
                return settle(realm, state);
            }
            ring(realm, state, id, timer);
        }
        settle(realm, state);
    }
}

fn ring(realm: &Realm, state: &mut State, id: UnitId, timer: Timer) {
    match timer {
        Timer::Cast => casting::proceed(realm, state, id),
        Timer::Queue => casting::start_queued(realm, state, id),
        Timer::Swing => swings::swing(realm, state, id),
        Timer::Aura(serial) => auras::proceed(realm, state, id, serial),
        Timer::Zone(slot, serial) => delivery::pulse(realm, state, id, slot, serial),
        Timer::Projectile(ability, target, depth, flight) => {
            delivery::arrive(realm, state, id, ability, target, depth, flight)
        }
        Timer::Trigger(index, serial) => script::proceed(realm, state, id, index, serial),
        Timer::Regen => upkeep::regenerate(realm, state, id),
        Timer::Despawn => life::despawn(realm, state, id),
        Timer::Respawn => life::respawn(realm, state, id),
        Timer::Wake => state.units.wake(id),
    }
}

/// Empties the queues: effects first, then hostility, then choices of target.
#[inline]
pub(crate) fn settle(realm: &Realm, state: &mut State) {
    let State { impacts, regrouped, new_foes, unsettled, undecided, .. } = &*state;
    let waiting =
        impacts.len() | regrouped.len() | new_foes.len() | unsettled.len() | undecided.len();
    if waiting > 0 || state.loans_in_doubt {
        drain(realm, state);
    }
}

#[inline(never)]
fn drain(realm: &Realm, state: &mut State) {
    loop {
        if let Some(impact) = state.impacts.pop_front() {
            effects::resolve(realm, state, &impact);
        } else if std::mem::take(&mut state.loans_in_doubt) {
            calming::review_loans(realm, state);
        } else if let Some((team, restored)) = state.regrouped.pop_front() {
            politics::regroup(realm, state, team, restored);
        } else if let Some((team, foe)) = state.new_foes.pop_front() {
            hostility::rally(realm, state, team, foe);
        } else if let Some(id) = state.unsettled.pop_front() {
            if state.units.get(id).is_some() {
                take_stock(realm, state, id);
            }
        } else if let Some(id) = state.undecided.pop_front() {
            if state.units.get(id).is_some() {
                threat::choose(realm, state, id);
            }
        } else {
            return;
        }
    }
}

/// Draws the consequences of a change in whom a unit is hostile to, or who is hostile to it.
#[inline(never)]
fn take_stock(realm: &Realm, state: &mut State, id: UnitId) {
    let (unit, now) = (&state.units[id], state.now);
    let (combat, scripted) =
        (unit.combat(), realm.kinds[unit.kind].is_scripted() && unit.is_alive());
    let (hostile, was_hostile) = (!combat.opponents.is_empty(), combat.engaged.is_some());
    let has_found_it =
        |&hater: &UnitId| state.units[hater].combat().opponent(id).is_some_and(|link| link.found);
    let in_combat = unit.has_found_anyone() || combat.haters.iter().any(has_found_it);
    if in_combat != unit.in_combat {
        state.units[id].in_combat = in_combat;
        upkeep::set_rates(realm, state, id);
        state.emit(if in_combat {
            EventKind::CombatEntered { unit: id }
        } else {
            EventKind::CombatLeft { unit: id }
        });
    }
    if hostile && !was_hostile {
        formation::take_side(state, id);
        state.units.combat(id).engaged = Some(now);
        threat::choose(realm, state, id);
        if scripted {
            script::begin(realm, state, id);
        }
    } else if was_hostile && !hostile {
        state.units.combat(id).engaged = None;
        if scripted {
            life::reset(realm, state, id);
        }
    }
    if state.units[id].behaviour.is_some() {
        stances::update(realm, state, id);
        state.undecided.push_back(id);
    }
}
