//! A unit's lifecycle: death, resurrection, respawn, despawn, and the reset after a fight.

use crate::command::Order;
use crate::context::Context;
use crate::defs::{Definitions, ProcTrigger};
use crate::event::{Calm, Cause, EventKind, Origin, Stop};
use crate::id::{EffectsId, Id, Millis, UnitId};
use crate::limits;
use crate::state::{Ally, Impact, State, Timer, Unit};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{
    auras, casting, charm, credit, hostility, membership, movement, regen, script, waking,
};

/// How long a dead summon's corpse stays. Its projectiles and ground areas vanish when it despawns.
const CORPSE_TIME: Millis = 10_000;

/// Brings a new or dead unit to life, with its innate auras and `share` of its maximum health.
pub(crate) fn set_alive(defs: &Definitions, state: &mut State, id: UnitId, share: f64) {
    // Auras need a living unit and can change its maximum health, so the real value is set after.
    state.units[id].health = 1;
    auras::refresh_stats(defs, state, id);
    apply_innate_auras(defs, state, id);
    script::start_peace_triggers(defs, state, id);
    let unit = &mut state.units[id];
    unit.health = ((unit.max_health as f64 * share + 0.5) as i64).max(1);
    state.kind_counts[unit.kind].alive += 1;
    state.teams[unit.team].alive += u32::from(unit.owner.is_none());
    state.outcome_dirty = true;
    if unit.party_member || unit.behaviour.is_some() {
        state.units.wake(id);
    }
    let unit = &state.units[id];
    let team = unit.team;
    // The first living member restores its team's alliances, and any unit its link to what it summoned while dead.
    let is_first = state.teams[team].alive == 1 && unit.owner.is_none();
    let has_summons = unit.combat().summons.iter().any(|&summon| !state.units[summon].orphan);
    if (is_first && state.teams[team].is_allied()) || has_summons {
        state.alliances_changed.push_back((team, true));
    }
    waking::review_leader(defs, state, id);
    waking::alert_nearby(defs, state, id);
}

fn apply_innate_auras(defs: &Definitions, state: &mut State, id: UnitId) {
    for &aura in &state.units[id].resolved_loadout(defs).auras {
        auras::apply(
            defs,
            state,
            &Impact::new(id, id, EffectsId::default(), Origin::Aura(aura)),
            aura,
        );
    }
}

/// Handles the death of a unit whose health is already 0. `blow` is the killing blow.
pub(crate) fn die(ctx: &Context, state: &mut State, id: UnitId, blow: &Impact) {
    let killer = (!procs::has_no_source(&state.units[id], blow)).then_some(blow.source);
    state.emit(EventKind::Died { unit: id, source: blow.source, by: blow.origin, killer });
    credit::announce(state, id);
    count_as_dead(state, id);
    charm::release(ctx, state, id);
    // Procs and death triggers come before `stop_activity`, which clears the auras and the
    // hostility that they read.
    procs::trigger(ctx, state, id, ProcEvent::of(blow, ProcTrigger::Death, blow.source, 0));
    procs::trigger(ctx, state, blow.source, ProcEvent::of(blow, ProcTrigger::Kill, id, 0));
    state.units.combat(id).script = None;
    script::fire_death_triggers(ctx, state, id, blow.depth);
    aggro_owner(ctx, state, id, blow.source);
    // A death changes who is left to play the mechanics.
    if state.plan_for(&state.units[id]).is_some_and(|plan| !plan.tasks.is_empty()) {
        state.review_plan(state.units[id].team);
    }
    lie_dead(ctx, state, id);
}

/// Makes a living unit dead with no death: no event, proc or trigger. It is for an imported corpse.
pub(crate) fn set_dead(defs: &Definitions, state: &mut State, id: UnitId) {
    count_as_dead(state, id);
    lie_dead(defs, state, id);
}

/// Ends all that a dead unit was doing, and sets the time for its corpse to go or to respawn.
fn lie_dead(defs: &Definitions, state: &mut State, id: UnitId) {
    stop_activity(defs, state, id);
    let unit = &mut state.units[id];
    if unit.owner.is_some() {
        state.timers.set(state.now + CORPSE_TIME, id, Timer::Despawn);
    } else if let Some(time) = defs
        .teams
        .get(unit.team.index())
        .and_then(|it| it.respawn)
        .or(defs.kinds[unit.kind].respawn)
    {
        unit.respawns = state.now + time;
        state.timers.set(unit.respawns, id, Timer::Respawn);
    }
}

/// Makes a dead summon's owner and its killer hostile to each other. Each aggroes only if it has a
/// behaviour.
fn aggro_owner(ctx: &Context, state: &mut State, summon: UnitId, killer: UnitId) {
    let Unit { owner, orphan, .. } = state.units[summon];
    let Some(owner) = owner.filter(|&owner| state.units.is_alive(owner) && !orphan) else {
        return;
    };
    for (one, other) in [(killer, owner), (owner, killer)] {
        if state.units[one].behaviour.is_some() {
            hostility::join_fight(ctx, state, one, other, Cause::Summoner);
        }
    }
}

/// Handles `Timer::Respawn`: revives a unit at full health, where its idle routine has it now.
pub(crate) fn respawn(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if !unit.is_alive() && unit.respawns <= state.now {
        let (post, has_routine) = (unit.routine.at(state.now).0, unit.behaviour.is_some());
        state.units.set_position(id, post);
        if state.units.hosted {
            state.emit(EventKind::Displaced { unit: id, by: Origin::Script, point: post });
        }
        if has_routine {
            state.units.resume_routine(id);
        }
        revive(ctx, state, id, 1.0);
        regen::refill(ctx, state, id);
    }
}

/// Takes a unit out of play as it dies or despawns: ends its movement, cast, auras, alliance links
/// and hostility, and removes it from the counts of living units.
fn stop_activity(defs: &Definitions, state: &mut State, id: UnitId) {
    movement::leave_routine(defs, state, id);
    let combat = state.units.combat(id);
    (combat.search, combat.stuck_since, combat.fled_at) = (None, None, None);
    combat.unreachable.clear();
    break_alliances(state, id);
    charm::review_servants(state, id);
    script::stop_peace_triggers(defs, state, id);
    credit::forget(state, id);

    let unit = &mut state.units[id];
    (unit.health, unit.motion, unit.target) = (0, None, None);
    unit.disengaged_at = state.now;
    if unit.brain.order.target().is_some() {
        unit.give(Order::Follow);
    }
    waking::review_leader(defs, state, id);

    casting::stop(defs, state, id, Stop::Died);
    auras::clear(defs, state, id);
    regen::set_rates(defs, state, id);
    hostility::release_all(state, id, Calm::Death);
}

/// Permanently breaks the alliance links of a unit's summons, and of the teams allied with this
/// unit in particular. Resurrecting the unit does not restore them.
fn break_alliances(state: &mut State, id: UnitId) {
    let team = state.units[id].team;
    let had_summons = !state.units[id].combat().summons.is_empty();
    state.for_each(
        |state, list| list.extend(&state.units[id].combat().summons),
        |state, summon| state.units[summon].orphan = true,
    );
    for index in 0..state.teams[team].allies.len() {
        let ally = state.teams[team].allies[index];
        let is_with_it = |link: &mut Ally| matches!(link, Ally::Member(member) if *member == id);
        if state.teams[ally].ally.take_if(is_with_it).is_some() {
            state.teams[ally].everyone().for_each(|unit| state.units.touch(unit));
        }
    }
    if had_summons || state.teams[team].is_allied() {
        state.alliances_changed.push_back((team, false));
    }
}

pub(crate) fn revive(ctx: &Context, state: &mut State, id: UnitId, share: f64) {
    set_alive(ctx, state, id, share);
    regen::set_rates(ctx, state, id);
    regen::keep_regenerating(ctx, state, id);
    state.emit(EventKind::Revived { unit: id, health: state.units[id].health });
    state.hostility_changed.push_back(id);
    hostility::join_team_fights(ctx, state, id);
}

pub(crate) fn despawn(ctx: &Context, state: &mut State, id: UnitId) {
    let Some(unit) = state.units.get(id) else { return };
    if unit.is_alive() {
        count_as_dead(state, id);
        state.units[id].health = 0;
        charm::release(ctx, state, id);
        stop_activity(ctx, state, id);
    }
    casting::remove_zones(ctx, state, id);
    membership::leave_rosters(state, id);
    state.names.release(id);
    state.variables.forget(id);
    // Keep the id readable for two steps, so that the caller can still look the unit up when it
    // receives the event.
    state.units.remove(id, state.now + 2 * ctx.rules.step);
    state.emit(EventKind::Despawned { unit: id });
}

/// Resets a living unit after a fight or an evade: restores its health, resources and innate auras,
/// clears its other auras, cooldowns and script, and despawns its adds.
pub(crate) fn reset(ctx: &Context, state: &mut State, id: UnitId) {
    state.emit(EventKind::Reset { unit: id, health: state.units[id].health });
    state.units[id].disengaged_at = state.now;
    casting::stop(ctx, state, id, Stop::Cancelled);
    dismiss_adds(ctx, state, id);
    casting::remove_zones(ctx, state, id);
    auras::clear(ctx, state, id);
    apply_innate_auras(ctx, state, id);
    regen::set_health(ctx, state, id, limits::AMOUNT);
    regen::refill(ctx, state, id);
    let combat = state.units.combat(id);
    (combat.script, combat.held_at, combat.facing_held_until) = (None, None, 0);
    combat.cooldowns.clear();
    combat.diminished.clear();
    combat.credit.clear();
    charm::review_servants(state, id);
    script::start_peace_triggers(ctx, state, id);
    let cause = Impact::new(id, id, EffectsId::default(), Origin::Script);
    procs::trigger(ctx, state, id, ProcEvent::of(&cause, ProcTrigger::Reset, id, 0));
}

/// Whether `unit` is an add whose summoner has died or gone, so that no reset of that summoner can
/// take it away.
pub(crate) fn is_stray_add(state: &State, unit: &Unit) -> bool {
    !unit.is_pet && unit.owner.is_some_and(|owner| unit.orphan || !state.units.is_alive(owner))
}

/// Despawns a unit's summons other than its pet, and everything that they have summoned in turn. If
/// no other member of its team is still fighting, the adds of dead summoners go too.
pub(crate) fn dismiss_adds(ctx: &Context, state: &mut State, id: UnitId) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        let (unit, combat) = (&state.units[id], state.units[id].combat());
        list.extend(combat.summons.iter().filter(|&&summon| Some(summon) != combat.pet));
        let team = &state.teams[unit.team];
        let fights = |&mate: &UnitId| mate != id && state.units[mate].has_found_anyone();
        if unit.owner.is_none() && !team.summons.is_empty() && !team.members.iter().any(fights) {
            list.extend(team.summons.iter().filter(|&&it| is_stray_add(state, &state.units[it])));
        }
    };
    dismiss(ctx, state, gather);
}

/// Despawns a unit with all its summons, pets included.
pub(crate) fn log_out(ctx: &Context, state: &mut State, id: UnitId) {
    dismiss(ctx, state, |state, list| list.extend(&state.units[id].combat().summons));
    despawn(ctx, state, id);
}

/// Despawns the summons that `gather` lists, and all that they have summoned in turn. Units that are
/// only charmed stay, with their own summons.
#[cold]
#[inline(never)]
fn dismiss(ctx: &Context, state: &mut State, gather: impl FnOnce(&State, &mut Vec<UnitId>)) {
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        gather(state, list);
        let is_summoned = |&id: &UnitId| state.units[id].combat().charm.is_none();
        list.retain(is_summoned);
        let mut next = 0;
        while let Some(&summon) = list.get(next) {
            list.extend(state.units[summon].combat().summons.iter().copied().filter(is_summoned));
            next += 1;
        }
    };
    state.for_each(gather, |state, summon| despawn(ctx, state, summon));
}

/// Takes a unit out of the counts of the living.
fn count_as_dead(state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    state.kind_counts[unit.kind].alive -= 1;
    state.teams[unit.team].alive -= u32::from(unit.owner.is_none());
    state.outcome_dirty = true;
}
