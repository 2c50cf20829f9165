//! Procs: effects that events set off.

use crate::defs::{Definitions, Occasion, Proc};
use crate::dice::Purpose;
use crate::event::Origin;
use crate::id::UnitId;
use crate::state::{Impact, Lock, State, Timer};

/// Something that happened to a unit, and may set off its procs.
#[derive(Clone, Copy)]
pub(crate) struct Happening {
    pub(crate) occasion: Occasion,
    /// The other unit involved, which the effects go to.
    pub(crate) other: UnitId,
    pub(crate) origin: Origin,
    pub(crate) amount: i64,
    pub(crate) depth: u8,
}

impl Happening {
    /// Something that `impact` brought about.
    pub(crate) fn of(impact: &Impact, occasion: Occasion, other: UnitId, amount: i64) -> Self {
        Self { occasion, other, origin: impact.origin, amount, depth: impact.depth }
    }
}

/// Queues the effects of each proc of `id` that the happening sets off.
#[inline]
pub(crate) fn offer(defs: &Definitions, state: &mut State, id: UnitId, happening: Happening) {
    let unit = &state.units[id];
    if unit.status.procs && (unit.is_alive() || happening.occasion == Occasion::Death) {
        offer_all(defs, state, id, &happening);
    }
}

#[cold]
fn offer_all(defs: &Definitions, state: &mut State, id: UnitId, happening: &Happening) {
    for proc in &defs.kinds[state.units[id].kind].procs {
        try_one(state, id, proc, happening, Origin::Proc, 1);
    }
    for index in 0..state.units[id].combat().auras.len() {
        for proc in &defs.auras[state.units[id].combat().auras[index].aura].procs {
            let applied = state.units[id].combat().auras[index];
            let stacks = applied.stacks - applied.consumed;
            if stacks > 0
                && try_one(state, id, proc, happening, Origin::Aura(applied.aura), stacks)
                && proc.consumes
            {
                // Ending an aura has rules of its own, so the aura is woken to see to it.
                let now = state.now;
                let applied = &mut state.units.combat(id).auras[index];
                (applied.consumed, applied.due) = (applied.consumed + 1, now);
                let timer = Timer::Aura(applied.serial);
                state.timers.set(now, id, timer);
            }
        }
    }
}

fn try_one(
    state: &mut State,
    id: UnitId,
    proc: &Proc,
    happening: &Happening,
    origin: Origin,
    stacks: u32,
) -> bool {
    let (now, unit, lock) = (state.now, &mut state.units[id], Lock::Proc(proc.effects));
    let fires = proc.on == happening.occasion
        && proc.ability.is_none_or(|ability| happening.origin == Origin::Ability(ability))
        && unit.combat().locked_until(lock) <= now
        && unit.dice.passes(Purpose::Proc, proc.chance);
    if fires {
        if proc.cooldown > 0 {
            state.units.combat(id).lock(lock, now + proc.cooldown);
        }
        let impact = Impact::new(id, happening.other, proc.effects, origin);
        state.push(Impact {
            stacks,
            amount: happening.amount,
            depth: happening.depth + 1,
            ..impact
        });
    }
    fires
}
