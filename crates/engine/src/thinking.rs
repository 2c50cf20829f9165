//! Gives each awake unit its turn to think, and puts to sleep those with nothing to think about.

use crate::brain::{self, Thought};
use crate::defs::Control;
use crate::id::UnitId;
use crate::query::{checks, senses};
use crate::realm::Realm;
use crate::state::{State, Timer};
use crate::systems::{calming, commands, motion, noticing, settling, stances, threat, waking};

/// Runs one shift. Each unit's commands take effect before the next looks, so two never answer
/// the same need.
#[inline]
pub(crate) fn run_shift(realm: &Realm, state: &mut State, thought: &mut Thought) {
    let (mut last, mut guess) = (None, 0);
    while let Some((place, lot)) = state.units.next_in_shift(state.shift, last, guess) {
        (last, guess) = (Some(lot), place + 1);
        take_turn(realm, state, lot.1, thought);
    }
}

fn take_turn(realm: &Realm, state: &mut State, id: UnitId, thought: &mut Thought) {
    state.thinking += 1;
    let behaviour =
        senses::behaviour(realm, &state.units[id]).filter(|_| state.units[id].is_alive());
    if let Some(behaviour) = behaviour {
        calming::reconsider(realm, state, id, behaviour);
        settling::settle(realm, state);
        stances::arrive(realm, state, id, behaviour);
        noticing::look(realm, state, id, behaviour);
        stances::update(realm, state, id);
        settling::settle(realm, state);
    }
    threat::choose(realm, state, id);
    let unit = &state.units[id];
    let astir = behaviour.is_some() && !unit.on_routine;

    let minds = unit.is_alive() && (unit.loyal || astir || unit.combat().engaged.is_some());
    if unit.status.controls.has(Control::Fear) {
        motion::panic(realm, state, id);
    } else if !minds && unit.strolls() {
        motion::stroll(realm, state, id);
    } else if !minds {
        if realm.rules.sleep && !(unit.is_alive() && waking::must_keep_watch(realm, state, unit)) {
            rest(state, id);
        }
    } else if !unit.played && checks::able(unit).is_ok() {
        let mind = brain::think(realm, state, unit, thought);
        // A thought costs more with more lines, foes and walls to weigh.
        let (lines, walls) =
            (realm.kinds[unit.kind].gambits.lines.len(), realm.arena.obstacles.len());
        state.thinking += ((lines * unit.combat().opponents.len() + walls * walls) / 32) as u64;
        if unit.combat().gambits.is_none() {
            state.census[unit.kind].fired |= thought.fired;
        }
        state.units[id].mind = mind;
        if !thought.commands.is_empty() {
            for command in thought.commands.drain(..) {
                // A refusal is an answer, and the next thought will see the world as it is.
                commands::obey(realm, state, id, command).ok();
            }
            settling::settle(realm, state);
        }
    }
}

/// Puts a unit to sleep. It gives back its combat state now, or is woken to when it can.
fn rest(state: &mut State, id: UnitId) {
    match state.units[id].combat.as_ref().and_then(|combat| combat.blank_from()) {
        Some(time) if time <= state.now => state.units.drop_combat(id),
        Some(time) => state.timers.set(time, id, Timer::Wake),
        None => {}
    }
    state.units.sleep(id);
}
