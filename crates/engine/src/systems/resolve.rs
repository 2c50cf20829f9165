//! Runs due timers, and drains the state's queues (effects, aggro changes, retargeting) until
//! nothing is left to resolve.

use crate::context::Context;
use crate::defs::{Rank, Stance};
use crate::event::EventKind;
use crate::id::{Millis, UnitId};
use crate::query::relations;
use crate::state::{State, Timer, prefetch};
use crate::systems::{
    alerts, auras, auto_attack, casting, charm, credit, delivery, disengage, effects, factions,
    formation, hostility, lifecycle, regen, script, stances, threat, waking, zones,
};

/// Advances the clock to `time`, running each timer on the way at its exact millisecond.
///
/// All the timers of one millisecond run before any of their effects are resolved. Two casts that
/// finish together therefore both land, even if the first kills the other's caster.
#[inline]
pub(crate) fn run_until(ctx: &Context, state: &mut State, time: Millis) {
    if state.timers.next_due(time).is_some() {
        run_timers_until(ctx, state, time);
    }
    state.now = time;
}

#[inline(never)]
fn run_timers_until(ctx: &Context, state: &mut State, time: Millis) {
    if prefetch::is_worthwhile(state) {
        prefetch::timer_owners(state, time);
    }
    while let Some((due, set_before)) = state.timers.next_due(time) {
        state.now = state.now.max(due);
        while let Some((id, timer)) = state.timers.pop(due, set_before) {
            if state.units.get(id).is_none() {
                continue;
            } else if !state.spend_work(id) {
                // This step's work budget is spent, so the remaining timers wait for the next step.
                state.timers.set(due, id, timer);
                return run_queues(ctx, state);
            }
            run_timer(ctx, state, id, timer);
        }
        run_queues(ctx, state);
    }
}

fn run_timer(ctx: &Context, state: &mut State, id: UnitId, timer: Timer) {
    ctx.terrain.ask_for(Some(id));
    match timer {
        Timer::Cast => casting::on_timer(ctx, state, id),
        Timer::Queue => casting::start_queued(ctx, state, id),
        Timer::Swing => auto_attack::swing(ctx, state, id),
        Timer::Aura(serial) => auras::on_timer(ctx, state, id, serial),
        Timer::Zone(slot, serial) => zones::tick(ctx, state, id, slot, serial),
        Timer::ShowZone(slot, serial) => zones::show(ctx, state, id, slot, serial),
        Timer::Timeline(of_phase, serial) => script::run_timeline(ctx, state, id, of_phase, serial),
        Timer::Projectile(ability, target, depth, flight, snapshot) => {
            delivery::land_projectile(ctx, state, id, ability, target, (depth, snapshot), flight)
        }
        Timer::Trigger(index, serial) => script::on_timer(ctx, state, id, index, serial),
        Timer::PeaceTrigger(index) => script::on_peace_timer(ctx, state, id, index),
        Timer::Regen => regen::regenerate(ctx, state, id),
        Timer::Despawn => lifecycle::despawn(ctx, state, id),
        Timer::Respawn => lifecycle::respawn(ctx, state, id),
        Timer::Wake => state.units.wake(id),
    }
}

/// Drains the state's queues in priority order: effects, then changes of alliance and hostility,
/// then target selection.
#[inline]
pub(crate) fn run_queues(ctx: &Context, state: &mut State) {
    let State { impacts, alliances_changed, new_foes, hostility_changed, retarget, .. } = &*state;
    let waiting = impacts.len()
        | alliances_changed.len()
        | new_foes.len()
        | hostility_changed.len()
        | retarget.len();
    if waiting > 0 || state.borrowed_hostility_dirty {
        drain(ctx, state);
    }
}

#[inline(never)]
fn drain(ctx: &Context, state: &mut State) {
    loop {
        // Handling one item can add to any queue, so each pass starts again from the first.
        if let Some(impact) = state.impacts.pop_front() {
            effects::resolve(ctx, state, &impact);
        } else if std::mem::take(&mut state.borrowed_hostility_dirty) {
            ctx.terrain.ask_for(None);
            disengage::review_borrowed_hostility(ctx, state);
        } else if let Some((team, restored)) = state.alliances_changed.pop_front() {
            ctx.terrain.ask_for(None);
            factions::refresh_alliances(ctx, state, team, restored);
        } else if let Some((team, foe)) = state.new_foes.pop_front() {
            ctx.terrain.ask_for(None);
            hostility::alert_party(ctx, state, team, foe);
        } else if let Some(id) = state.hostility_changed.pop_front() {
            if state.units.get(id).is_some() {
                ctx.terrain.ask_for(Some(id));
                update_combat_state(ctx, state, id);
            }
        } else if let Some(id) = state.retarget.pop_front() {
            if state.units.get(id).is_some() {
                ctx.terrain.ask_for(Some(id));
                threat::choose_target(ctx, state, id);
            }
        } else {
            return;
        }
    }
}

/// Updates a unit after its opponents, or the units hostile to it, have changed. It enters or
/// leaves combat, starts or resets its encounter script, and updates its stance.
#[inline(never)]
fn update_combat_state(ctx: &Context, state: &mut State, id: UnitId) {
    charm::update(ctx, state, id);
    let (unit, now) = (&state.units[id], state.now);
    let (combat, scripted) = (unit.combat(), ctx.kinds[unit.kind].is_scripted() && unit.is_alive());
    let (hostile, was_hostile) = (!combat.opponents.is_empty(), combat.engaged_since.is_some());
    let has_found_it =
        |&hater: &UnitId| state.units[hater].combat().opponent(id).is_some_and(|link| link.found);
    let in_combat = unit.has_found_anyone() || combat.hostile_from.iter().any(has_found_it);
    let (was_in_combat, is_charmed) = (unit.in_combat, combat.charm.is_some());
    if combat.enemies().next().is_none() {
        credit::forget(state, id);
    }
    if in_combat != was_in_combat {
        state.units[id].in_combat = in_combat;
        regen::set_rates(ctx, state, id);
        state.emit(if in_combat {
            EventKind::CombatEntered { unit: id }
        } else {
            EventKind::CombatLeft { unit: id }
        });
        if in_combat {
            waking::wake_members(ctx, state, state.units[id].team);
        }
    }
    if hostile && !was_hostile {
        formation::choose_back_line(state, id);
        state.units.combat(id).engaged_since = Some(now);
        threat::choose_target(ctx, state, id);
        if scripted {
            script::begin(ctx, state, id);
        }
        let unit = &state.units[id];
        if ctx.kinds[unit.kind].profile.needs_plan
            || (unit.rank == Rank::Boss
                && relations::opponents(state, unit).any(|it| state.plan_for(it).is_some()))
        {
            alerts::alert_opponents(ctx, state, id);
        }
    } else if was_hostile && !hostile {
        state.units.combat(id).engaged_since = None;
        if scripted && !is_charmed {
            lifecycle::reset(ctx, state, id);
        }
        // An add that would reset, but has no summoner left to dismiss it, leaves by itself.
        let unit = &state.units[id];
        if unit.is_alive()
            && lifecycle::is_stray_add(state, unit)
            && unit.behaviour(ctx).is_none_or(|behaviour| behaviour.evade)
        {
            state.timers.set(now, id, Timer::Despawn);
        }
    }
    if state.units[id].behaviour.is_some() {
        stances::update(ctx, state, id);
        if was_hostile && !hostile && state.units[id].stance == Stance::Returning {
            disengage::release_attackers(ctx, state, id);
        }
        state.retarget.push_back(id);
    }
}
