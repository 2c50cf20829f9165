//! Encounter (boss) scripts: phases, timelines, and triggers on health thresholds, timers, deaths
//! and conditions.

use crate::defs::{Definitions, Expr, Trigger, TriggerCondition, next_step};
use crate::event::{EventKind, Origin};
use crate::id::{Millis, NEVER, PhaseId, UnitId};
use crate::query::formula::Scope;
use crate::query::relations;
use crate::rng::Purpose;
use crate::state::{Cooldown, Impact, Script, State, Timer};
use crate::systems::alerts;

/// Starts a unit's script when it enters a fight: sets its timers, and enters its first phase.
pub(crate) fn begin(defs: &Definitions, state: &mut State, id: UnitId) {
    let serial = state.units[id].next_serial();
    state.units.combat(id).script = Some(Script {
        fight_serial: serial,
        phase_serial: serial,
        phase: None,
        crossed: 0,
        phase_since: None,
        next_steps: [None; 2],
    });
    set_timers(defs, state, id, None, serial);
    if let Some(&first) = defs.kinds[state.units[id].kind].phases.first() {
        enter(defs, state, id, first);
    }
    check_health(defs, state, id, 0);
}

/// Moves a unit's script to `phase`. The new serial number invalidates the previous phase's timers.
pub(crate) fn enter(defs: &Definitions, state: &mut State, id: UnitId, phase: PhaseId) {
    let (serial, now) = (state.units[id].next_serial(), state.now);
    let Some(script) = &mut state.units.combat(id).script else { return };
    (script.phase, script.phase_serial, script.phase_since) = (Some(phase), serial, Some(now));
    state.emit(EventKind::Phase { unit: id, phase });
    set_timers(defs, state, id, Some(phase), serial);
    if defs.kinds[state.units[id].kind].profile.needs_plan {
        alerts::alert_opponents(defs, state, id);
    }
}

fn set_timers(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    phase: Option<PhaseId>,
    serial: u32,
) {
    for (index, trigger) in (0..).zip(&defs.kinds[state.units[id].kind].triggers) {
        if let Some(first) = trigger.first_check().filter(|_| trigger.phase == phase) {
            state.timers.set(state.now + first, id, Timer::Trigger(index, serial));
        }
    }
    start_timeline(defs, state, id, phase);
}

/// Starts the timeline of `phase`, or that of the whole fight, from its first step.
pub(crate) fn start_timeline(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    phase: Option<PhaseId>,
) {
    let timeline = &defs.kinds[state.units[id].kind].timeline;
    let first = timeline.iter().position(|step| step.phase == phase);
    schedule_step(state, id, phase.is_some(), first.map(|index| (index, timeline[index].wait)));
}

/// Sets the next step of a timeline, as its index and the wait for it, or ends the timeline.
fn schedule_step(state: &mut State, id: UnitId, of_phase: bool, next: Option<(usize, Millis)>) {
    let now = state.now;
    let Some(script) = &mut state.units.combat(id).script else { return };
    script.next_steps[usize::from(of_phase)] = next.map(|(index, wait)| (index as u16, now + wait));
    let serial = if of_phase { script.phase_serial } else { script.fight_serial };
    if let Some((_, wait)) = next {
        state.timers.set(now + wait, id, Timer::Timeline(of_phase, serial));
    }
}

/// Handles `Timer::Timeline`: runs the step that is due, and schedules the next. Does nothing if the
/// fight or phase that set the timer is over.
pub(crate) fn run_timeline(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    of_phase: bool,
    serial: u32,
) {
    let timeline = &defs.kinds[state.units[id].kind].timeline;
    let script = state.units[id]
        .combat()
        .script
        .filter(|it| serial == if of_phase { it.phase_serial } else { it.fight_serial });
    let due = script
        .and_then(|script| script.next_steps[usize::from(of_phase)])
        .filter(|next| next.1 <= state.now);
    let Some((index, step)) =
        due.and_then(|(index, _)| Some((usize::from(index), timeline.get(usize::from(index))?)))
    else {
        return;
    };
    let holds = holds(defs, state, id, step.when.as_ref());
    if holds {
        state.queue_impact(Impact::new(id, id, step.effects, Origin::Script));
    }
    schedule_step(state, id, of_phase, next_step(timeline, index, holds));
    if step.when.is_some() {
        // What comes after a branch could not be foreseen until now.
        alerts::alert_opponents(defs, state, id);
    }
}

/// Whether a condition of a unit's script is true, or is absent.
fn holds(defs: &Definitions, state: &mut State, id: UnitId, condition: Option<&Expr>) -> bool {
    condition.is_none_or(|condition| {
        let random_bits =
            if condition.has_chance() { state.units[id].rng.bits(Purpose::Effect) } else { 0 };
        let unit = &state.units[id];
        Scope { random_bits, ..Scope::of(defs, state, unit, relations::living_target(state, unit)) }
            .holds(condition)
    })
}

/// Handles `Timer::Trigger`: fires a timed trigger or checks a `when`, and sets the next timer. Does
/// nothing if the fight or phase that set the timer is over.
pub(crate) fn on_timer(defs: &Definitions, state: &mut State, id: UnitId, index: u8, serial: u32) {
    let trigger = &defs.kinds[state.units[id].kind].triggers[usize::from(index)];
    let Some(script) = state.units[id].combat().script else { return };
    if serial == if trigger.phase.is_some() { script.phase_serial } else { script.fight_serial } {
        let holds = holds(defs, state, id, trigger.when.as_ref());
        let (held_before, again) = match trigger.condition {
            TriggerCondition::Time(_, every) => (false, every),
            _ => {
                let crossed = script.crossed & !(1 << index) | u64::from(holds) << index;
                state.units.combat(id).script = Some(Script { crossed, ..script });
                (script.crossed >> index & 1 == 1, Some(state.think_interval))
            }
        };
        if holds && !held_before {
            fire(state, id, trigger, 0);
        }
        if let Some(wait) = again {
            state.timers.set(state.now + wait, id, Timer::Trigger(index, serial));
        }
    }
}

/// Starts those of a living unit's triggers that run at peace too, unless they are running. Each
/// keeps its next time as a cooldown, so a unit whose cooldowns were cleared starts them afresh.
#[inline]
pub(crate) fn start_peace_triggers(defs: &Definitions, state: &mut State, id: UnitId) {
    for (index, trigger) in (0..).zip(&defs.kinds[state.units[id].kind].triggers) {
        if let (true, TriggerCondition::Time(first, _)) = (trigger.at_peace, trigger.condition) {
            let lock = Cooldown::Proc(trigger.effects);
            let running = Some(state.units[id].combat().locked_until(lock)).filter(|&due| due > 0);
            let due = running.unwrap_or(state.now + first.max(1));
            state.units.combat(id).cooldown_ends(lock, due);
            if due < NEVER {
                state.timers.set(due.max(state.now), id, Timer::PeaceTrigger(index));
            }
        }
    }
}

/// Stops a unit's triggers that run at peace too, as it dies.
#[cold]
#[inline(never)]
pub(crate) fn stop_peace_triggers(defs: &Definitions, state: &mut State, id: UnitId) {
    for trigger in defs.kinds[state.units[id].kind].triggers.iter().filter(|it| it.at_peace) {
        state.units.combat(id).cooldowns.retain(|lock| lock.0 != Cooldown::Proc(trigger.effects));
    }
}

/// Handles `Timer::PeaceTrigger`: fires the trigger if it is still due, and sets its next time.
#[cold]
#[inline(never)]
pub(crate) fn on_peace_timer(defs: &Definitions, state: &mut State, id: UnitId, index: u8) {
    let (unit, now) = (&state.units[id], state.now);
    let trigger = &defs.kinds[unit.kind].triggers[usize::from(index)];
    let lock = Cooldown::Proc(trigger.effects);
    let is_due = trigger.at_peace && (1..=now).contains(&unit.combat().locked_until(lock));
    if let (true, TriggerCondition::Time(_, every)) = (is_due, trigger.condition) {
        state.units.combat(id).cooldown_ends(lock, every.map_or(NEVER, |every| now + every));
        every.into_iter().for_each(|it| state.timers.set(now + it, id, Timer::PeaceTrigger(index)));
        if holds(defs, state, id, trigger.when.as_ref()) {
            fire(state, id, trigger, 0);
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
            && trigger.when.as_ref().is_none_or(|when| {
                Scope::of(defs, state, unit, relations::living_target(state, unit)).holds(when)
            })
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
            if state.units[id].combat().script.is_some_and(|script| is_active(trigger, &script))
                && holds(defs, state, id, trigger.when.as_ref())
            {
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
