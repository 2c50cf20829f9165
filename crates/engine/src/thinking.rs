//! Gives each awake unit its turn to think, and puts to sleep those with nothing to think about.

use crate::brain::{self, Thought};
use crate::defs::{Control, Definitions};
use crate::id::UnitId;
use crate::query::{checks, senses};
use crate::state::{State, Timer};
use crate::systems::{calming, commands, motion, noticing, settling, stances, threat, waking};

/// Runs one shift. Each unit's commands take effect before the next looks, so two never answer
/// the same need.
#[inline]
pub(crate) fn run_shift(
    defs: &Definitions,
    state: &mut State,
    shift: usize,
    thought: &mut Thought,
) {
    let (mut last, mut guess) = (None, 0);
    while let Some((place, lot)) = state.units.next_in_shift(shift, last, guess) {
        (last, guess) = (Some(lot), place + 1);
        take_turn(defs, state, lot.1, thought);
    }
}

fn take_turn(defs: &Definitions, state: &mut State, id: UnitId, thought: &mut Thought) {
    state.thinking += 1;
    let behaviour =
        senses::behaviour(defs, &state.units[id]).filter(|_| state.units[id].is_alive());
    if let Some(behaviour) = behaviour {
        calming::reconsider(defs, state, id, behaviour);
        settling::settle(defs, state);
        stances::arrive(defs, state, id, behaviour);
        noticing::look(defs, state, id, behaviour);
        stances::update(defs, state, id);
        settling::settle(defs, state);
    }
    threat::choose(defs, state, id);
    let unit = &state.units[id];
    let astir = behaviour.is_some() && !unit.on_routine;

    let minds = unit.is_alive() && (unit.loyal || astir || unit.combat().engaged.is_some());
    if unit.status.controls.has(Control::Fear) {
        motion::panic(defs, state, id);
    } else if !minds {
        if defs.rules.sleep && !(unit.is_alive() && waking::must_keep_watch(defs, state, unit)) {
            rest(state, id);
        }
    } else if !unit.played && checks::able(unit).is_ok() {
        let mind = brain::think(defs, state, unit, thought);
        // A thought costs more with more lines, foes and walls to weigh.
        let (lines, walls) =
            (defs.kinds[unit.kind].gambits.lines.len(), defs.arena.obstacles.len());
        state.thinking += ((lines * unit.combat().opponents.len() + walls * walls) / 32) as u64;
        if unit.combat().gambits.is_none() {
            state.census[unit.kind].fired |= thought.fired;
        }
        state.units[id].mind = mind;
        if !thought.commands.is_empty() {
            for command in thought.commands.drain(..) {
                // A refusal is an answer, and the next thought will see the world as it is.
                commands::obey(defs, state, id, command).ok();
            }
            settling::settle(defs, state);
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
