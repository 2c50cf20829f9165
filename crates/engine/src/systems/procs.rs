//! Procs: effects that trigger on a combat event such as a hit or a crit, with a chance and an
//! internal cooldown (ICD).

use crate::defs::{Definitions, Proc, ProcTrigger};
use crate::event::Origin;
use crate::id::UnitId;
use crate::rng::Purpose;
use crate::state::{Cooldown, Impact, State, Timer};

/// A combat event that may trigger a unit's procs.
#[derive(Clone, Copy)]
pub(crate) struct ProcEvent {
    pub(crate) occurrence: ProcTrigger,
    /// The other unit in the event, which becomes the target of the proc's effects.
    pub(crate) other: UnitId,
    pub(crate) origin: Origin,
    pub(crate) amount: i64,
    pub(crate) depth: u8,
}

impl ProcEvent {
    /// Makes an event that `impact` caused, with that impact's origin and chain depth.
    pub(crate) fn of(impact: &Impact, occurrence: ProcTrigger, other: UnitId, amount: i64) -> Self {
        Self { occurrence, other, origin: impact.origin, amount, depth: impact.depth }
    }
}

/// Queues the effects of each of a unit's procs that the event triggers. A dead unit triggers only
/// its on-death procs.
#[inline]
pub(crate) fn trigger(defs: &Definitions, state: &mut State, id: UnitId, proc_event: ProcEvent) {
    let unit = &state.units[id];
    if unit.status.procs && (unit.is_alive() || proc_event.occurrence == ProcTrigger::Death) {
        trigger_all(defs, state, id, &proc_event);
    }
}

#[cold]
fn trigger_all(defs: &Definitions, state: &mut State, id: UnitId, proc_event: &ProcEvent) {
    for proc in &state.units[id].resolved_loadout(defs).procs {
        try_one(state, id, proc, proc_event, Origin::Proc, 1);
    }
    for index in 0..state.units[id].combat().auras.len() {
        for proc in &defs.auras[state.units[id].combat().auras[index].aura].procs {
            let applied = state.units[id].combat().auras[index];
            let stacks = applied.stacks - applied.consumed;
            if stacks > 0
                && try_one(state, id, proc, proc_event, Origin::Aura(applied.aura), stacks)
                && proc.consumes
            {
                // This module cannot call `auras`, so it marks the stack as consumed and sets a
                // timer for now. `auras::on_timer` then removes the stack, or ends the aura.
                let now = state.now;
                let applied = &mut state.units.combat(id).auras[index];
                (applied.consumed, applied.due) = (applied.consumed + 1, now);
                let timer = Timer::Aura(applied.serial);
                state.timers.set(now, id, timer);
            }
        }
    }
}

/// Queues a proc's effects if it matches the event, is off cooldown and passes its chance roll.
/// Returns whether it fired.
fn try_one(
    state: &mut State,
    id: UnitId,
    proc: &Proc,
    proc_event: &ProcEvent,
    origin: Origin,
    stacks: u32,
) -> bool {
    let (now, unit, lock) = (state.now, &mut state.units[id], Cooldown::Proc(proc.effects));
    let fires = proc.on == proc_event.occurrence
        && proc.ability.is_none_or(|ability| proc_event.origin == Origin::Ability(ability))
        && unit.combat().locked_until(lock) <= now
        && unit.rng.passes(Purpose::Proc, proc.chance);
    if fires {
        if proc.cooldown > 0 {
            state.units.combat(id).cooldown_ends(lock, now + proc.cooldown);
        }
        let impact = Impact::new(id, proc_event.other, proc.effects, origin);
        state.queue_impact(Impact {
            stacks,
            amount: proc_event.amount,
            depth: proc_event.depth + 1,
            ..impact
        });
    }
    fires
}
