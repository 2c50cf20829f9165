//! Auras (buffs, debuffs, DoTs, HoTs, CC and absorb shields): applying, refreshing, ticking,
//! dispelling and expiring them, and diminishing returns.

use crate::defs::{Aura, AuraTypeId, Control, Controls, Definitions, Id, ProcTrigger, Refresh};
use crate::event::{Ending, EventKind, Stop};
use crate::id::{AuraId, Millis, NEVER, SchoolId, UnitId};
use crate::limits::{self, Limit};
use crate::query::formula::Scope;
use crate::query::{aura_snapshot, aura_strength, leftovers, relations};
use crate::rng::Purpose;
use crate::state::{ActiveAura, Impact, State, Status, Timer, Unit};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{alerts, casting, movement, regen, snapshots};

/// The most time that a pandemic refresh (`Refresh::Carry`) keeps, as a percentage of the duration.
const CARRY_PERCENT: Millis = 30;

/// Applies an aura to the living target of `impact`, with that impact's stacks. If the unit already
/// has the aura, this adds to its stacks and refreshes it.
pub(crate) fn apply(defs: &Definitions, state: &mut State, impact: &Impact, id: AuraId) {
    let Impact { source, target, stacks, partner, origin: by, .. } = *impact;
    let (aura, now) = (&defs.auras[id], state.now);
    let same =
        |applied: &ActiveAura| applied.aura == id && (!aura.per_caster || applied.source == source);
    let (caster, bearer) = (&state.units[source], &state.units[target]);
    let scope = Scope::of_impact(defs, state, impact, target);
    let duration = aura_strength::duration(&scope, bearer, aura, now);
    let snapshot = aura_snapshot::of(&scope, aura);
    let stronger = bearer.combat().auras.iter().copied().find(|applied| {
        same(applied) && aura_strength::is_weaker(defs, state, caster, bearer, applied)
    });
    // A weaker caster can still add to the stacks of a stronger one, and keep them up.
    if duration == 0 || (stronger.is_some() && aura.max_stacks == 1) {
        return state.emit(EventKind::Immune { source, target, by });
    }
    count_for_diminishing_returns(defs, state, target, aura, duration);
    let absorb = aura.absorb.as_ref().map_or(0, |amount| {
        let roll = state.units[source].rng.roll(Purpose::Amount);
        (aura_strength::shield(&Scope::of_impact(defs, state, impact, target), amount, roll) + 0.5)
            as i64
    });
    if aura.exclusive.is_some() {
        end_where(defs, state, target, u32::MAX, Ending::Removed, |other| {
            other.aura != id
                && other.source == source
                && defs.auras[other.aura].exclusive == aura.exclusive
        });
    }
    let next_tick = aura.every.map_or(NEVER, |every| now + every);
    let auras = &state.units[target].combat().auras;
    let index = match auras.iter().position(same) {
        Some(index) => index,
        None if auras.len() >= limits::AURAS_PER_UNIT => {
            return state.report_limit(target, Limit::Auras);
        }
        None => {
            let serial = state.units[target].next_serial();
            let auras = &mut state.units.combat(target).auras;
            let (since, ends, due) = (now, now, NEVER);
            auras.push(ActiveAura {
                aura: id,
                source,
                serial,
                stacks: 0,
                consumed: 0,
                since,
                ends,
                next_tick,
                due,
                absorb,
                partner,
                is_suppressed: false,
            });
            auras.len() - 1
        }
    };
    let applied = &mut state.units.combat(target).auras[index];
    let kept = match aura.refresh {
        Refresh::Reset => 0,
        Refresh::Extend => applied.ends - now,
        Refresh::Carry => (applied.ends - now)
            .min(duration / 100 * CARRY_PERCENT + duration % 100 * CARRY_PERCENT / 100),
    };
    // A refresh never shortens an aura, even if diminishing returns have cut the new duration. But a
    // finisher replaces the last one whole, or a weak one would get the length of a strong one.
    let is_finisher = aura.duration_formula.is_some()
        && stronger.is_none()
        && snapshot.as_ref().is_some_and(|it| it.spent > 0);
    applied.ends =
        (now + duration + kept).clamp(if is_finisher { now } else { applied.ends }, NEVER);
    applied.stacks = (applied.stacks - applied.consumed + stacks).min(aura.max_stacks);
    applied.source = stronger.map_or(source, |stronger| stronger.source);
    (applied.consumed, applied.absorb, applied.partner) = (0, absorb.max(applied.absorb), partner);
    if aura.restart_ticks {
        applied.next_tick = next_tick;
    }
    if stronger.is_none() {
        let (serial, kept) = (applied.serial, &mut state.units.combat(target).aura_snapshots);
        kept.retain(|kept| kept.0 != serial);
        kept.extend(snapshot.map(|snapshot| (serial, snapshot)));
    }
    emit_applied(state, target, index);
    schedule(state, target, index);
    refresh_stats(defs, state, target);
    if let Some(turn) = aura.march {
        let unit = &mut state.units[target];
        unit.facing = unit.facing.turned(turn);
    }
    if aura.profile.is_mechanic
        && !relations::are_friends(state, &state.units[source], &state.units[target])
    {
        alerts::alert_team(defs, state, target);
    } else if aura.profile.is_mechanic && !state.units[target].companion {
        alerts::alert_opponents(defs, state, target);
    }
}

/// Counts an aura that will last for `duration` against later crowd control of the same kind.
fn count_for_diminishing_returns(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    aura: &Aura,
    duration: Millis,
) {
    let Some(control) = aura.diminishing_control() else { return };
    let (now, repeats) = (state.now, aura_strength::repeats(&state.units[id], aura, state.now));
    let record = &mut state.units.combat(id).diminished;
    let resets = now + duration + defs.rules.diminishing_reset;
    let known = record.iter().find(|entry| entry.0 == control).map_or(0, |entry| entry.2);
    record.retain(|entry| entry.0 != control && entry.2 > now);
    record.push((control, repeats + 1, resets.max(known)));
}

/// Restarts the wait for diminishing returns to reset, from when the last such control really ends.
fn restart_diminishing_window(defs: &Definitions, state: &mut State, id: UnitId, control: Control) {
    let (now, combat) = (state.now, state.units.combat(id));
    let others = combat.auras.iter();
    let others = others.filter(|it| defs.auras[it.aura].diminishing_control() == Some(control));
    let ends = others.fold(now, |latest, other| other.ends.max(latest));
    for entry in combat.diminished.iter_mut().filter(|entry| entry.0 == control) {
        entry.2 = (ends + defs.rules.diminishing_reset).min(NEVER);
    }
}

pub(crate) fn emit_applied(state: &mut State, target: UnitId, index: usize) {
    let ActiveAura { source, aura, stacks, ends, .. } = state.units[target].combat().auras[index];
    state.emit(EventKind::AuraApplied {
        source,
        target,
        aura,
        stacks,
        ends_ms: Some(ends).filter(|&t| t < NEVER),
    });
}

/// Ensures that a timer fires by an aura's next tick or its expiry. Timers are never cancelled: one
/// that fires too early, after a refresh, just schedules another.
pub(crate) fn schedule(state: &mut State, id: UnitId, index: usize) {
    let applied = &mut state.units.combat(id).auras[index];
    let due = applied.ends.min(applied.next_tick);
    if due < applied.due {
        applied.due = due;
        let timer = Timer::Aura(applied.serial);
        state.timers.set(due, id, timer);
    }
}

/// Handles `Timer::Aura`: removes the stacks that procs have consumed, then ticks or expires the
/// aura. A tick that is due at the moment of expiry still happens.
pub(crate) fn on_timer(defs: &Definitions, state: &mut State, id: UnitId, serial: u32) {
    let now = state.now;
    let due = |applied: &ActiveAura| applied.serial == serial && applied.due <= now;
    let Some(index) = state.units[id].combat().auras.iter().position(due) else { return };
    let before = state.units[id].combat().auras[index];
    let (aura, stacks) = (&defs.auras[before.aura], before.stacks - before.consumed);
    let runs_effects =
        before.next_tick <= now || (before.ends <= now && aura.on_expiry.index() > 0);
    let is_left_over = |source: &Unit| {
        aura.profile.harmful
            && leftovers::is_from_earlier_fight(source, &state.units[id], before.since)
    };
    if stacks == 0 {
        return end(defs, state, id, index, Ending::Spent);
    } else if runs_effects && state.units.get(before.source).is_none_or(is_left_over) {
        // Effects need a source, and must not start a fight for one that has since been revived.
        return end(defs, state, id, index, Ending::Removed);
    }
    let queue = |state: &mut State, effects| {
        if !before.is_suppressed {
            let impact =
                Impact { is_tick: true, ..ActiveAura { stacks, ..before }.impact(id, effects) };
            let impact = snapshots::of_aura(state, &before, impact);
            state.queue_impact(impact);
        }
    };
    let applied = &mut state.units.combat(id).auras[index];
    (applied.stacks, applied.consumed, applied.due) = (stacks, 0, NEVER);
    if let Some(every) = aura.every.filter(|_| before.next_tick <= now) {
        applied.next_tick = now + every;
        queue(state, aura.effects);
    }
    if before.ends <= now {
        if aura.on_expiry.index() > 0 {
            queue(state, aura.on_expiry);
        }
        return end(defs, state, id, index, Ending::Expired);
    }
    if before.consumed > 0 {
        emit_applied(state, id, index);
        refresh_stats(defs, state, id);
    }
    schedule(state, id, index);
}

fn end(defs: &Definitions, state: &mut State, id: UnitId, index: usize, why: Ending) {
    let combat = state.units.combat(id);
    let ActiveAura { aura, serial, .. } = combat.auras.remove(index);
    combat.aura_snapshots.retain(|kept| kept.0 != serial);
    state.emit(EventKind::AuraEnded { target: id, aura, why });
    if let Some(control) = defs.auras[aura].diminishing_control() {
        restart_diminishing_window(defs, state, id, control);
    }
    if defs.auras[aura].profile.is_mechanic && state.plan_for(&state.units[id]).is_some() {
        alerts::alert_team(defs, state, id);
    }
    refresh_stats(defs, state, id);
}

/// Ends up to `most` of a unit's auras for which `matches` is true, oldest first.
pub(crate) fn end_where(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    most: u32,
    why: Ending,
    matches: impl Fn(&ActiveAura) -> bool,
) {
    for _ in 0..most {
        let Some(index) = state.units[id].combat().auras.iter().position(&matches) else { return };
        end(defs, state, id, index, why);
    }
}

pub(crate) fn remove(defs: &Definitions, state: &mut State, id: UnitId, aura: AuraId) {
    end_where(defs, state, id, u32::MAX, Ending::Removed, |applied| applied.aura == aura);
}

pub(crate) fn clear(defs: &Definitions, state: &mut State, id: UnitId) {
    end_where(defs, state, id, u32::MAX, Ending::Removed, |_| true);
}

/// Ends each debuff on a unit whose caster passes the `from` filter.
pub(crate) fn end_debuffs(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    from: impl Fn(UnitId) -> bool,
) {
    end_where(defs, state, id, u32::MAX, Ending::Removed, |applied| {
        from(applied.source) && defs.auras[applied.aura].profile.harmful
    });
}

/// Dispels up to `most` auras of the given `types` from the unit `id`: debuffs if it is a friend of
/// the source of `cause`, and otherwise buffs.
pub(crate) fn dispel(
    defs: &Definitions,
    state: &mut State,
    cause: &Impact,
    id: UnitId,
    types: &[AuraTypeId],
    most: u32,
) {
    let friend = relations::are_friends(state, &state.units[cause.source], &state.units[id]);
    let matches = |applied: &ActiveAura| defs.auras[applied.aura].is_dispelled_by(types, friend);
    for _ in 0..most {
        let Some(index) = state.units[id].combat().auras.iter().position(matches) else { return };
        let applied = state.units[id].combat().auras[index];
        // The procs of the aura itself count, so they are triggered while it is still there.
        procs::trigger(defs, state, cause.source, ProcEvent::of(cause, ProcTrigger::Dispel, id, 0));
        procs::trigger(
            defs,
            state,
            id,
            ProcEvent::of(cause, ProcTrigger::Dispelled, cause.source, 0),
        );
        let effects = defs.auras[applied.aura].on_dispel;
        let backlash = (effects.index() > 0 && state.units.get(applied.source).is_some())
            .then(|| snapshots::of_aura(state, &applied, applied.impact(id, effects)));
        end(defs, state, id, index, Ending::Dispelled);
        if let Some(impact) = backlash {
            state.queue_impact(Impact { depth: cause.depth + 1, ..impact });
        }
    }
}

/// Drains a unit's absorb shields against `damage` of a school, oldest first. Returns the amount absorbed.
pub(crate) fn absorb(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    damage: i64,
    school: SchoolId,
) -> i64 {
    let auras = state.units[id].combat.iter_mut().flat_map(|combat| &mut combat.auras);
    let shields = auras.filter(|it| {
        it.absorb > 0 && !it.is_suppressed && defs.auras[it.aura].absorbs_school(school)
    });
    shields.fold(0, |absorbed, shield| {
        let taken = shield.absorb.min(damage - absorbed);
        shield.absorb -= taken;
        absorbed + taken
    })
}

/// Ends the absorb shields that a hit has used up, and the auras that break on damage.
pub(crate) fn after_hit(defs: &Definitions, state: &mut State, id: UnitId) {
    let emptied =
        |applied: &ActiveAura| applied.absorb == 0 && defs.auras[applied.aura].absorb.is_some();
    end_where(defs, state, id, u32::MAX, Ending::Spent, emptied);
    end_where(defs, state, id, u32::MAX, Ending::Broken, |applied| {
        defs.auras[applied.aura].ends_on_damage()
    });
}

/// Recomputes a unit's stats and status after its auras have changed. Also clamps its health to the
/// new maximum, and stops whatever its CC now forbids.
pub(crate) fn refresh_stats(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let before = unit.status;
    let loadout = defs.has_groups_or_modify.then(|| unit.own_loadout.clone());
    unit.refresh_stats(defs);
    if let Some(loadout) = loadout {
        unit.fit_charges(defs, loadout.as_deref(), state.now);
    }
    let health = unit.health;
    if defs.has_changing_maxima {
        regen::fit_pools(defs, state, id, false);
    }
    if health > 0 {
        regen::set_health(defs, state, id, health);
        enforce_status(defs, state, id, before);
    }
}

/// Acts on a unit's new status, given the one `before`. CC stops its movement and its cast, and a
/// change of stealth or immunity makes its attackers choose their targets again.
pub(crate) fn enforce_status(defs: &Definitions, state: &mut State, id: UnitId, before: Status) {
    if state.units[id].status.controls != Controls::default() {
        movement::leave_routine(defs, state, id);
    }
    if before.controls.has(Control::Charm) || state.units[id].status.controls.has(Control::Charm) {
        // `charm::update` runs from this queue.
        state.hostility_changed.push_back(id);
    }
    let unit = &mut state.units[id];
    let controls = unit.status.controls;
    if controls.any_of(Controls::CANNOT_MOVE)
        || controls.has(Control::Fear) != before.controls.has(Control::Fear)
    {
        unit.motion = None;
    }
    let magical = unit
        .combat()
        .cast
        .is_some_and(|cast| unit.ability(defs, cast.intent.ability).school != SchoolId::PHYSICAL);
    if (unit.status.hidden, unit.status.is_off_limits()) != (before.hidden, before.is_off_limits())
    {
        state.retarget.extend(&unit.combat().hostile_from);
    }
    if state.units[id].status.breaks_on_damage && !before.breaks_on_damage {
        // Stop companions' auto-attacks now, or a swing could break the CC before their next
        // thought.
        let is_companion_attacker = |state: &State, foe: UnitId| {
            state.units[foe].companion && state.units[foe].target == Some(id)
        };
        state.for_each(
            |state, list| {
                list.extend(
                    state.units[id]
                        .combat()
                        .hostile_from
                        .iter()
                        .filter(|&&foe| is_companion_attacker(state, foe)),
                )
            },
            |state, foe| state.units.combat(foe).attacking = false,
        );
    }
    if controls.any_of(Controls::CANNOT_ACT) || (magical && controls.has(Control::Silence)) {
        casting::stop(defs, state, id, Stop::Controlled);
    }
}
