//! Procs: effects that trigger on a combat event such as a hit or a crit, with a chance and an
//! internal cooldown (ICD).

use crate::defs::{AbilityNumber, Aura, Definitions, EffectKind, Proc, ProcSource, ProcTrigger};
use crate::event::Origin;
use crate::id::{AbilityId, Millis, SchoolId, UnitId};
use crate::rng::Purpose;
use crate::state::{Cooldown, Impact, Part, State, Timer, Unit};

/// A combat event that may trigger a unit's procs.
#[derive(Clone, Copy)]
pub(crate) struct ProcEvent<'a> {
    pub(crate) occurrence: ProcTrigger,
    /// The other unit in the event, which becomes the target of the proc's effects.
    pub(crate) other: UnitId,
    /// What caused the event.
    pub(crate) impact: &'a Impact,
    pub(crate) amount: i64,
    /// The school of the damage, where it may differ from that of its ability or aura.
    pub(crate) school: Option<SchoolId>,
    /// For a cast, when it started.
    pub(crate) started: Option<Millis>,
}

impl<'a> ProcEvent<'a> {
    pub(crate) fn of(
        impact: &'a Impact,
        occurrence: ProcTrigger,
        other: UnitId,
        amount: i64,
    ) -> Self {
        Self { occurrence, other, impact, amount, school: None, started: None }
    }

    /// Whether the event passes a proc's filters.
    fn matches(&self, defs: &Definitions, proc: &Proc) -> bool {
        let Impact { origin, is_tick, .. } = *self.impact;
        let (own_school, is_melee) = match origin {
            Origin::Ability(id) => (defs.abilities[id].school, defs.abilities[id].profile.melee),
            Origin::Aura(id) => (defs.auras[id].school, false),
            _ => (SchoolId::PHYSICAL, false),
        };
        // The ticks of an aura count as its ability's only for a proc that asks for ticks.
        let is_by = |id: AbilityId| match origin {
            Origin::Aura(aura) if proc.from == Some(ProcSource::Tick) => {
                defs.abilities[id].profile.auras.contains(&aura)
            }
            _ => origin == Origin::Ability(id),
        };
        let is_tagged =
            |id: AbilityId| proc.tags.iter().any(|it| defs.abilities[id].tags.contains(it));
        let has_tag = || match origin {
            Origin::Ability(id) => is_tagged(id),
            _ => {
                proc.from == Some(ProcSource::Tick)
                    && defs.abilities.ids().any(|id| is_tagged(id) && is_by(id))
            }
        };
        proc.ability.is_none_or(is_by)
            && proc.schools >> self.school.unwrap_or(own_school).0 & 1 == 1
            && proc.melee.is_none_or(|melee| melee == is_melee)
            && proc.from.is_none_or(|from| match from {
                ProcSource::Direct => matches!(origin, Origin::Ability(_) | Origin::Host),
                ProcSource::Tick => is_tick,
            })
            && (proc.tags.is_empty() || has_tag())
    }

    /// Whether the event is a cast that was under way before an aura that would have changed its cast
    /// time came. Such a cast does not use the aura up.
    fn predates(&self, aura: &Aura, since: Millis) -> bool {
        self.started.is_some_and(|started| started < since)
            && aura.modify.iter().any(|modifier| modifier.changes(AbilityNumber::Cast))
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
        try_one(defs, state, id, proc, proc_event, (Origin::Proc, 1));
    }
    for index in 0..state.units[id].combat().auras.len() {
        for proc in &defs.auras[state.units[id].combat().auras[index].aura].procs {
            let applied = state.units[id].combat().auras[index];
            let stacks = applied.stacks - applied.consumed;
            let is_too_new =
                proc.consumes && proc_event.predates(&defs.auras[applied.aura], applied.since);
            if stacks > 0
                && !applied.is_suppressed
                && !is_too_new
                && try_one(defs, state, id, proc, proc_event, (Origin::Aura(applied.aura), stacks))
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
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    proc: &Proc,
    proc_event: &ProcEvent,
    (origin, stacks): (Origin, u32),
) -> bool {
    let (now, unit, lock) = (state.now, &mut state.units[id], Cooldown::Proc(proc.effects));
    let fires = proc.on == proc_event.occurrence
        && proc_event.matches(defs, proc)
        && unit.combat().locked_until(lock) <= now
        && unit.rng.passes(Purpose::Proc, proc.chance);
    if fires {
        if proc.cooldown > 0 {
            state.units.combat(id).cooldown_ends(lock, now + proc.cooldown);
        }
        let impact = Impact::new(id, proc_event.other, proc.effects, origin);
        // Damage from nobody has no attacker to hit back, and its victim must not stand in for one.
        let hits_back = || {
            let mut effects = defs.effects[proc.effects].iter();
            effects.any(|it| matches!(it.action, EffectKind::Damage(..)) && !it.names_recipient())
        };
        let has_no_other = proc.on == ProcTrigger::Hurt
            && has_no_source(&state.units[id], proc_event.impact)
            && hits_back();
        state.queue_impact(Impact {
            part: if has_no_other { Part::SideEffects } else { Part::All },
            stacks,
            amount: proc_event.amount,
            depth: proc_event.impact.depth + 1,
            ..impact
        });
    }
    fires
}

/// Whether an impact on `target` comes from nobody, so that the target only stands in as its source:
/// the host named none, or it is of an aura whose caster is in another world.
#[inline(always)]
pub(crate) fn has_no_source(target: &Unit, impact: &Impact) -> bool {
    impact.source == target.id
        && (impact.origin == Origin::Host
            || target.combat().snapshot(impact.snapshot).is_some_and(|it| it.is_imported))
}
