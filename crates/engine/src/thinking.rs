//! Gives each awake unit its turn to think, and puts to sleep those with nothing to think about.

use crate::brain::{self, Thought};
use crate::defs::{Behaviour, Control};
use crate::id::UnitId;
use crate::query::{checks, senses};
use crate::realm::Realm;
use crate::state::{State, Timer};
use crate::systems::{calming, commands, motion, noticing, settling, stances, threat, waking};

/// Runs one shift. Each unit's commands take effect before the next looks, so two never answer
/// the same need.
#[inline]
pub(crate) fn run_shift(realm: &Realm, state: &mut State, thought: &mut Thought) {
    let mut taken = 0;
    while let Some(id) = state.units.next_to_think(state.shift, &mut taken) {
        take_turn(realm, state, id, thought);
    }
}

fn take_turn(realm: &Realm, state: &mut State, id: UnitId, thought: &mut Thought) {
    state.thinking += 1;
    let unit = &state.units[id];
    let behaviour = senses::behaviour(realm, unit).filter(|_| unit.is_alive());
    if let Some(behaviour) = behaviour {
        keep_watch(realm, state, id, behaviour);
    }
    threat::choose(realm, state, id);
    let unit = &state.units[id];
    let astir = behaviour.is_some() && !unit.on_routine;

    let minds = unit.is_alive() && (unit.loyal || astir || unit.combat().engaged.is_some());
    if unit.status.controls.has(Control::Fear) {
        motion::panic(realm, state, id);
    } else if !minds {
        idle(realm, state, id);
    } else if !unit.played && checks::able(unit).is_ok() {
        brain::think(realm, state, unit, thought);
        state.units[id].mind = thought.mind;
        state.thinking += thought.cost;
        if thought.fired != 0 && state.units[id].combat().gambits.is_none() {
            state.census[state.units[id].kind].fired |= thought.fired;
        }
        if !thought.commands.is_empty() {
            for command in thought.commands.drain(..) {
                // A refusal is an answer, and the next thought will see the world as it is.
                commands::obey(realm, state, id, command).ok();
            }
            settling::settle(realm, state);
        }
    }
}

/// What a unit with a behaviour does before it thinks: it gives up, gets home, and looks around.
#[inline(never)]
fn keep_watch(realm: &Realm, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    calming::reconsider(realm, state, id, behaviour);
    settling::settle(realm, state);
    stances::arrive(realm, state, id, behaviour);
    noticing::look(realm, state, id, behaviour);
    stances::update(realm, state, id);
    settling::settle(realm, state);
}

#[inline(never)]
fn idle(realm: &Realm, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.strolls() {
        motion::stroll(realm, state, id);
    } else if realm.rules.sleep && !(unit.is_alive() && waking::must_keep_watch(realm, state, unit))
    {
        rest(state, id);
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
