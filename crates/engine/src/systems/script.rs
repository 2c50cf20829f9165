//! Encounter (boss) scripts: phases, and triggers on health thresholds, timers and deaths.

use crate::defs::{Definitions, Trigger, TriggerCondition};
use crate::event::{EventKind, Origin};
use crate::id::{PhaseId, UnitId};
use crate::state::{Impact, Script, State, Timer};

/// Starts a unit's script when it enters a fight: sets its timers, and enters its first phase.
pub(crate) fn begin(defs: &Definitions, state: &mut State, id: UnitId) {
    let serial = state.units[id].next_serial();
    state.units.combat(id).script =
        Some(Script { fight_serial: serial, phase_serial: serial, phase: None, crossed: 0 });
    set_timers(defs, state, id, None, serial);
    if let Some(&first) = defs.kinds[state.units[id].kind].phases.first() {
        enter(defs, state, id, first);
    }
    check_health(defs, state, id, 0);
}

/// Moves a unit's script to `phase`. The new serial number invalidates the previous phase's timers.
pub(crate) fn enter(defs: &Definitions, state: &mut State, id: UnitId, phase: PhaseId) {
    let serial = state.units[id].next_serial();
    let Some(script) = &mut state.units.combat(id).script else { return };
    (script.phase, script.phase_serial) = (Some(phase), serial);
    state.emit(EventKind::Phase { unit: id, phase });
    set_timers(defs, state, id, Some(phase), serial);
}

fn set_timers(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    phase: Option<PhaseId>,
    serial: u32,
) {
    for (index, trigger) in (0..).zip(&defs.kinds[state.units[id].kind].triggers) {
        if let TriggerCondition::Time(first, _) = trigger.condition
            && trigger.phase == phase
        {
            state.timers.set(state.now + first, id, Timer::Trigger(index, serial));
        }
    }
}

/// Handles `Timer::Trigger`: fires a timed trigger, and reschedules it if it repeats. Does nothing
/// if the fight or phase that set the timer is over.
pub(crate) fn on_timer(defs: &Definitions, state: &mut State, id: UnitId, index: u8, serial: u32) {
    let trigger = &defs.kinds[state.units[id].kind].triggers[usize::from(index)];
    let Some(script) = state.units[id].combat().script else { return };
    if serial == if trigger.phase.is_some() { script.phase_serial } else { script.fight_serial } {
        fire(state, id, trigger, 0);
        if let TriggerCondition::Time(_, Some(every)) = trigger.condition {
            state.timers.set(state.now + every, id, Timer::Trigger(index, serial));
        }
    }
}

/// Fires the highest health threshold that a unit has crossed and that has not yet fired.
///
/// `effects::resolve` calls this again after the trigger has run. A hit that crosses several
/// thresholds therefore fires them in order, each in the phase that the one before left.
pub(crate) fn check_health(defs: &Definitions, state: &mut State, id: UnitId, depth: u8) {
    let unit = &state.units[id];
    let Some(mut script) = unit.combat().script else { return };
    let crossed = |&(index, trigger): &(usize, &Trigger)| {
        matches!(trigger.condition, TriggerCondition::Health(share) if unit.health_share() <= share)
            && script.crossed >> index & 1 == 0
            && is_active(trigger, &script)
    };
    if let Some((index, trigger)) = defs.kinds[unit.kind].triggers.iter().enumerate().find(crossed)
    {
        script.crossed |= 1 << index;
        state.units.combat(id).script = Some(script);
        fire(state, id, trigger, depth);
    }
}

/// Fires the death triggers of a dead unit's teammates, and of the units hostile to it. Call this
/// before its hostility is cleared.
pub(crate) fn fire_death_triggers(defs: &Definitions, state: &mut State, dead: UnitId, depth: u8) {
    let (condition, team) =
        (TriggerCondition::Death(state.units[dead].kind), state.units[dead].team);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let all = state.teams[team]
            .everyone()
            .chain(state.units[dead].combat().hostile_from.iter().copied());
        list.extend(all.filter(|&id| state.units[id].combat().script.is_some()));
    };
    state.for_each(gather, |state, id| {
        for trigger in defs.kinds[state.units[id].kind]
            .triggers
            .iter()
            .filter(|trigger| trigger.condition == condition)
        {
            if state.units[id].combat().script.is_some_and(|script| is_active(trigger, &script)) {
                fire(state, id, trigger, depth + 1);
            }
        }
    });
}

/// Whether a trigger is active in the script's current phase.
fn is_active(trigger: &Trigger, script: &Script) -> bool {
    trigger.phase.is_none() || trigger.phase == script.phase
}

fn fire(state: &mut State, id: UnitId, trigger: &Trigger, depth: u8) {
    state.queue_impact(Impact { depth, ..Impact::new(id, id, trigger.effects, Origin::Script) });
}
