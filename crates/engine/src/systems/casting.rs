//! Spell casting: the spell queue, cast times, channels, costs, cooldowns and the GCD, interrupts
//! and pushback.

use crate::command::{Intent, Refusal};
use crate::context::Context;
use crate::defs::{Ability, Definitions, Moment, ProcTrigger};
use crate::event::{EventKind, Origin, Stop};
use crate::id::{AbilityId, Millis, UnitId};
use crate::query::formula::ready_at;
use crate::query::{areas, cast_checks};
use crate::state::{Cast, Cooldown, Impact, State, Timer, Unit};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{alerts, delivery, movement, regen, snapshots, threat, zones};

/// Starts a cast, or queues it if the caster is casting or on the GCD. The queue has one slot, so
/// this replaces any queued cast. A refusal is both returned and emitted as an event.
pub(crate) fn request(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    intent: Intent,
) -> Result<(), Refusal> {
    let unit = &state.units[id];
    let ability = unit.ability(ctx, intent.ability);
    let (free_at, casting) = (cast_checks::free_at(unit, ability), unit.combat().cast.is_some());
    let result = if !unit.is_alive() {
        Err(Refusal::Dead)
    } else if !unit.loadout(ctx).abilities.contains(&intent.ability) {
        Err(Refusal::NotInLoadout)
    } else if ability.next_swing {
        await_swing(ctx, state, id, intent)
    } else if free_at <= state.now && !casting {
        start(ctx, state, id, intent)
    } else if casting
        && unit.played
        && ability.profile.interrupts
        && can_break_off(ctx, state, unit, intent)
    {
        end_early(ctx, state, id, Stop::Cancelled, None);
        start(ctx, state, id, intent)
    } else if unit.combat().queued.is_some()
        && ready_at(ctx, unit, intent.ability) > free_at.max(state.now)
    {
        // It would only be refused when its turn came, and the cast that it replaced would be lost.
        Err(Refusal::Cooldown)
    } else if ctx.rules.queue_window.is_some_and(|window| free_at - state.now > window) {
        Err(if casting { Refusal::Busy } else { Refusal::GlobalCooldown })
    } else {
        state.units.combat(id).queued = Some(intent);
        state.emit(EventKind::Queued { unit: id, ability: Some(intent.ability) });
        schedule_queued(ctx, state, id);
        Ok(())
    };
    result.inspect_err(|&refusal| {
        state.emit(EventKind::Refused { unit: id, ability: intent.ability, refusal })
    })
}

/// Whether an interrupt could start at once but for the unit's own cast. Queued behind that, it would come too late.
#[cold]
fn can_break_off(ctx: &Context, state: &State, unit: &Unit, intent: Intent) -> bool {
    let is_on_global =
        unit.ability(ctx, intent.ability).obeys_global() && unit.combat().gcd_ends > state.now;
    !is_on_global && cast_checks::check_start(ctx, state, unit, intent).is_ok()
}

/// Has a cast take the place of the unit's next auto-attack. It is checked now, and again then.
#[cold]
fn await_swing(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    intent: Intent,
) -> Result<(), Refusal> {
    let intent = cast_checks::check_start(ctx, state, &state.units[id], intent)?;
    state.units.combat(id).next_swing = Some(intent);
    Ok(())
}

/// Starts the cast that has waited for this swing at `target`. Returns false if it is refused.
#[cold]
pub(crate) fn start_with_swing(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    target: UnitId,
) -> bool {
    let Some(intent) = state.units.combat(id).next_swing.take() else { return false };
    let ability = intent.ability;
    let result = start(ctx, state, id, intent.on(target));
    result.map_err(|refusal| state.emit(EventKind::Refused { unit: id, ability, refusal })).is_ok()
}

/// Sets the timer that starts the queued cast. Does nothing during a cast, because the end of that
/// cast calls this again.
fn schedule_queued(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if let (Some(intent), None) = (unit.combat().queued, &unit.combat().cast) {
        let free_at = cast_checks::free_at(unit, unit.ability(defs, intent.ability)).max(state.now);
        if std::mem::replace(&mut state.units.combat(id).queue_due, free_at) != free_at {
            state.timers.set(free_at, id, Timer::Queue);
        }
    }
}

/// Handles `Timer::Queue`: starts the queued cast if the caster is now free.
pub(crate) fn start_queued(ctx: &Context, state: &mut State, id: UnitId) {
    if state.units[id].combat().queue_due > state.now {
        return;
    }
    let combat = state.units.combat(id);
    combat.queue_due = Cast::NOT_DUE;
    let (Some(intent), None) = (combat.queued, &combat.cast) else { return };
    let unit = &state.units[id];
    if cast_checks::free_at(unit, unit.ability(ctx, intent.ability)) > state.now {
        return schedule_queued(ctx, state, id);
    }
    state.units.combat(id).queued = None;
    if let Err(refusal) = start(ctx, state, id, intent) {
        state.emit(EventKind::Refused { unit: id, ability: intent.ability, refusal });
    }
}

pub(crate) fn drop_queued(state: &mut State, id: UnitId) {
    if state.units[id].combat().queued.is_some() {
        state.units.combat(id).queued = None;
        state.emit(EventKind::Queued { unit: id, ability: None });
    }
}

fn start(ctx: &Context, state: &mut State, id: UnitId, intent: Intent) -> Result<(), Refusal> {
    let intent = cast_checks::check_start(ctx, state, &state.units[id], intent)?;
    begin(ctx, state, id, intent, false);
    Ok(())
}

/// Starts a cast for a script, in place of any under way. Only being unable to act prevents it.
pub(crate) fn start_scripted(ctx: &Context, state: &mut State, id: UnitId, intent: Intent) {
    match cast_checks::can_act(&state.units[id]) {
        Ok(()) => {
            stop(ctx, state, id, Stop::Cancelled);
            begin(ctx, state, id, intent, true);
        }
        Err(refusal) => {
            state.emit(EventKind::Refused { unit: id, ability: intent.ability, refusal })
        }
    }
}

fn begin(ctx: &Context, state: &mut State, id: UnitId, intent: Intent, scripted: bool) {
    let (unit, now) = (&state.units[id], state.now);
    let ability = &*unit.resolved_ability(ctx, intent.ability);
    let finishes = now + cast_checks::cast_time(ctx, state, unit, ability, intent);
    let ends =
        finishes + ability.channel.as_ref().map_or(0, |channel| unit.hasted(ctx, channel.duration));
    if let Some(place) = areas::aim_point(state, intent) {
        movement::face(state, id, place);
    }
    if ends > now && !ability.while_moving {
        movement::leave_routine(ctx, state, id);
        state.units[id].motion = None;
    }
    start_cooldowns(ctx, state, id, intent, Moment::Start);
    if ability.starts_global(&ctx.rules, finishes - now) {
        state.units.combat(id).gcd_ends = now + ctx.rules.global_cooldown;
    }
    let (ready_ms, global_ms) = cooldowns(ctx, state, id, intent.ability);
    let Intent { ability: ability_id, target, .. } = intent;
    state.emit(EventKind::CastStarted {
        unit: id,
        ability: ability_id,
        target,
        ends_ms: finishes,
        ready_ms,
        global_ms,
    });

    let mut cast = Cast {
        intent,
        from: state.units[id].at(now),
        started: now,
        finishes,
        ends,
        due: finishes,
        ticks: None,
        pushbacks: 0,
        telegraph: None,
        scripted,
        snapshot: 0,
    };
    if ends > now {
        cast.telegraph = telegraph(ctx, state, id, ability, &cast);
        alerts::on_cast(ctx, state, id, ability, &cast);
    }
    if finishes == now { finish(ctx, state, id, cast) } else { schedule_cast(state, id, cast) }
}

/// Places the telegraph of a harmful AoE that has a cast time or a channel, which fixes where it
/// will land. Returns the slot of its first zone.
fn telegraph(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    ability: &Ability,
    cast: &Cast,
) -> Option<u32> {
    ability.area.as_ref().filter(|area| area.telegraph && ability.profile.harmful)?;
    let first =
        ability.channel.as_ref().map_or(cast.finishes, |channel| cast.tick_time(1, channel.ticks));
    zones::telegraph(ctx, state, id, cast, first)
}

/// Starts an ability's own and shared cooldowns, if `moment` is when they are set to start.
fn start_cooldowns(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    intent: Intent,
    moment: Moment,
) {
    let (ability, now) = (state.units[id].resolved_ability(defs, intent.ability), state.now);
    if ability.cooldown_from.unwrap_or(defs.rules.cooldown_from) != moment {
        return;
    }
    let cooldown = cast_checks::cooldown(defs, state, &state.units[id], &ability, intent);
    let combat = state.units.combat(id);
    if cooldown > 0 {
        let lock = Cooldown::Ability(intent.ability);
        // The lock lasts until every charge is back, so each use extends it by one cooldown.
        combat.cooldown_ends(lock, combat.locked_until(lock).max(now) + cooldown);
    }
    ability
        .shared
        .iter()
        .for_each(|&(group, time)| combat.cooldown_ends(Cooldown::Group(group), now + time));
}

/// Makes an ability ready, by ending its own cooldown and the shared ones that it waits for.
pub(crate) fn reset_cooldown(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    ability: AbilityId,
) {
    let shared = &state.units[id].resolved_ability(defs, ability).shared;
    let groups = shared.iter().map(|&(group, _)| Cooldown::Group(group));
    for cooldown in groups.chain([Cooldown::Ability(ability)]) {
        state.units.combat(id).cooldown_ends(cooldown, 0);
    }
}

/// The times at which an ability and the GCD are ready, for use in events. Neither is before now.
fn cooldowns(
    defs: &Definitions,
    state: &State,
    id: UnitId,
    ability: AbilityId,
) -> (Millis, Millis) {
    let unit = &state.units[id];
    (ready_at(defs, unit, ability).max(state.now), unit.combat().gcd_ends.max(state.now))
}

/// Stores a cast in progress, and sets the timer for its finish or its next channel tick.
fn schedule_cast(state: &mut State, id: UnitId, cast: Cast) {
    state.units.combat(id).cast = Some(cast);
    state.timers.set(cast.due, id, Timer::Cast);
}

/// Handles `Timer::Cast`: finishes the cast or ticks the channel. The cast fails instead if its
/// target is no longer valid, in range and in sight, or if its cost can no longer be paid.
pub(crate) fn on_timer(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let Some(cast) = unit.combat().cast.filter(|cast| cast.due <= state.now) else { return };
    let ability = unit.ability(ctx, cast.intent.ability);
    // A telegraphed AoE lands where it was placed, even if its target has since died or moved.
    let slack = 1.0 + ctx.rules.range_slack as f32;
    let reaches = if cast.telegraph.is_some() || cast.scripted {
        Ok(())
    } else {
        let has_waived_sight =
            || cast.ticks.is_some() && ability.channel.as_ref().is_some_and(|it| !it.needs_sight);
        match cast_checks::check_reach(ctx, state, unit, cast.intent, slack) {
            Err(Refusal::NoLineOfSight) if has_waived_sight() => Ok(()),
            result => result,
        }
    };
    let payable = || {
        if cast.ticks.is_none() && !cast.scripted {
            cast_checks::can_pay(ctx, state, unit, ability)
        } else {
            Ok(())
        }
    };
    match (reaches.and_then(|()| payable()), cast.ticks) {
        (Err(refusal), _) => end_early(ctx, state, id, Stop::Failed, Some(refusal)),
        (Ok(()), None) => finish(ctx, state, id, cast),
        (Ok(()), Some(done)) => {
            state.emit(EventKind::Channelled {
                unit: id,
                ability: cast.intent.ability,
                tick: done + 1,
            });
            delivery::complete(ctx, state, id, &cast);
            continue_or_end(ctx, state, id, Cast { ticks: Some(done + 1), ..cast });
        }
    }
}

/// Completes the cast time: pays the cost, then delivers the ability or begins its channel.
fn finish(ctx: &Context, state: &mut State, id: UnitId, mut cast: Cast) {
    let Intent { ability: ability_id, target, .. } = cast.intent;
    let ability = &*state.units[id].resolved_ability(ctx, ability_id);
    let spending = cast_checks::spending(ctx, state, &state.units[id], ability);
    cast.snapshot = snapshots::of_cast(state, id, ability, spending.map_or(0, |it| it.1));
    for part in 0..ability.cost.len() {
        let least = cast_checks::cost(ctx, state, &state.units[id], ability, part);
        let (resource, cost) = spending.filter(|it| it.0 == least.0).unwrap_or(least);
        regen::gain(state, id, resource, -cost as f64);
        threat::spending(ctx, state, id, Origin::Ability(cast.intent.ability), cost);
    }
    start_cooldowns(ctx, state, id, cast.intent, Moment::Finish);
    let (ready_ms, _) = cooldowns(ctx, state, id, ability_id);
    state.emit(EventKind::CastFinished { unit: id, ability: ability_id, target, ready_ms });
    if ability.channel.is_none() {
        delivery::complete(ctx, state, id, &cast);
    }
    if state.units[id].status.procs {
        let impact =
            Impact::new(id, target.unwrap_or(id), ability.effects, Origin::Ability(ability_id));
        let event = ProcEvent::of(&impact, ProcTrigger::Cast, impact.target, 0);
        procs::trigger(ctx, state, id, ProcEvent { started: Some(cast.started), ..event });
    }
    continue_or_end(ctx, state, id, Cast { ticks: Some(0), ..cast });
}

fn continue_or_end(defs: &Definitions, state: &mut State, id: UnitId, cast: Cast) {
    let channel = &state.units[id].ability(defs, cast.intent.ability).channel;
    match (channel.as_ref().map(|channel| channel.ticks), cast.ticks) {
        (Some(ticks), Some(done)) if done < ticks => {
            schedule_cast(state, id, Cast { due: cast.tick_time(done + 1, ticks), ..cast });
        }
        _ => clear_cast(defs, state, id, &cast),
    }
}

/// Clears a cast that has ended, with its telegraph, and lets the queued cast start.
fn clear_cast(defs: &Definitions, state: &mut State, id: UnitId, cast: &Cast) {
    state.units.combat(id).cast = None;
    if cast.telegraph.is_some() {
        zones::remove_telegraphs(state, id);
    }
    schedule_queued(defs, state, id);
}

/// Stops a unit's cast, if it has one. Also drops its queued cast, unless `why` is an interrupt.
pub(crate) fn stop(defs: &Definitions, state: &mut State, id: UnitId, why: Stop) {
    if why != Stop::Interrupted {
        drop_queued(state, id);
        state.units[id].combat.iter_mut().for_each(|combat| combat.next_swing = None);
    }
    end_early(defs, state, id, why, None);
}

/// Removes all of a unit's telegraphs and ground areas, and cancels a cast that has a telegraph.
pub(crate) fn remove_zones(defs: &Definitions, state: &mut State, id: UnitId) {
    if state.units[id].combat().cast.is_some_and(|cast| cast.telegraph.is_some()) {
        stop(defs, state, id, Stop::Cancelled);
    }
    while let Some(&slot) = state.units[id].combat().zones.last() {
        zones::remove(state, slot);
    }
}

/// Calls [`stop_for_motion`] if the host has moved a caster away from where its cast began. Small
/// moves are tolerated, so that physics jitter does not cancel casts.
pub(crate) fn stop_if_shifted(defs: &Definitions, state: &mut State, id: UnitId) {
    const MOVE_TOLERANCE: f32 = 0.5;
    let unit = &state.units[id];
    if unit
        .combat()
        .cast
        .is_some_and(|cast| cast.from.ground_distance(unit.position) > MOVE_TOLERANCE)
    {
        stop_for_motion(defs, state, id);
    }
}

/// Stops a unit's cast and drops its queued cast, where they cannot be used while moving.
pub(crate) fn stop_for_motion(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let needs_stillness = |intent: Intent| unit.ability(defs, intent.ability).needs_stillness();
    let ends_cast = unit.combat().cast.as_ref().is_some_and(|cast| needs_stillness(cast.intent));
    if unit.combat().queued.is_some_and(needs_stillness) {
        drop_queued(state, id);
    }
    if ends_cast {
        end_early(defs, state, id, Stop::Moved, None);
    }
}

fn end_early(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    why: Stop,
    refusal: Option<Refusal>,
) {
    let Some(cast) = state.units[id].combat().cast else { return };
    let (ability, now) = (cast.intent.ability, state.now);
    let started_global = state.units[id].ability(defs, ability).profile.starts_global;
    let combat = state.units.combat(id);
    // A cast that is stopped before it finishes refunds the GCD.
    if cast.ticks.is_none() && started_global {
        combat.gcd_ends = combat.gcd_ends.min(now);
    }
    let (ready_ms, global_ms) = cooldowns(defs, state, id, ability);
    state.emit(EventKind::CastStopped { unit: id, ability, why, refusal, ready_ms, global_ms });
    if !state.units[id].companion {
        alerts::on_cast_stopped(defs, state, id);
    }
    clear_cast(defs, state, id, &cast);
}

/// Interrupts `target`'s cast, if it is interruptible, and locks out its school for `lockout`.
pub(crate) fn interrupt(
    defs: &Definitions,
    state: &mut State,
    source: UnitId,
    target: UnitId,
    lockout: Millis,
) {
    let caster = &state.units[target];
    let casting = caster.combat().cast.map(|cast| cast.intent.ability);
    let Some(ability) = casting.filter(|&ability| caster.ability(defs, ability).interruptible)
    else {
        return;
    };
    let (school, until) = (caster.ability(defs, ability).school, state.now + lockout);
    let combat = state.units.combat(target);
    let ends_ms = combat.locked_until(Cooldown::School(school)).max(until);
    combat.cooldown_ends(Cooldown::School(school), ends_ms);
    state.emit(EventKind::Interrupted { source, target, ability, school, ends_ms });
    stop(defs, state, target, Stop::Interrupted);
}

/// Spell pushback: delays a unit's cast because it took damage. Channels and uninterruptible casts
/// are not delayed.
pub(crate) fn push_back(defs: &Definitions, state: &mut State, id: UnitId) {
    let rules = &defs.rules;
    let can_be_delayed = |cast: &&Cast| {
        let ability = state.units[id].ability(defs, cast.intent.ability);
        rules.pushback > 0
            && cast.ticks.is_none()
            && cast.pushbacks < rules.max_pushbacks
            && ability.interruptible
    };
    let Some(&(mut cast)) = state.units[id].combat().cast.as_ref().filter(can_be_delayed) else {
        return;
    };
    let delay = rules.pushback;
    (cast.finishes, cast.ends, cast.due) =
        (cast.finishes + delay, cast.ends + delay, cast.due + delay);
    cast.pushbacks += 1;
    zones::delay_telegraphs(state, id, delay);
    state.emit(EventKind::CastDelayed {
        unit: id,
        ability: cast.intent.ability,
        ends_ms: cast.finishes,
    });
    schedule_cast(state, id, cast);
}
