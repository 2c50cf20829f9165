//! Save migration: updates a loaded world to match content that was edited after it was saved.
//! The save format itself has had one version, so there is no older one to upgrade from.

use super::name_tables::NameTables;
use crate::context::Context;
use crate::id::Id;

use crate::event::Calm;
use crate::id::{NEVER, UnitId};
use crate::state::{IdleMovement, State, Timer};
use crate::systems::{
    auras, disengage, formation, hostility, movement, patrols, regen, script, waking,
};

/// Migrates `state`. `before` has the names of the saved content, and `now` those of the current
/// content. Every unit is woken, so that the next step re-evaluates it under the new rules.
pub(super) fn migrate(ctx: &Context, state: &mut State, before: &NameTables, now: &NameTables) {
    // Which gambits have fired is kept by line number, and the lines may have changed.
    state.kind_counts.iter_mut().for_each(|kind_counts| kind_counts.fired = 0);
    state.outcome_dirty = true;
    state.units.wake_all();
    state.units.notify_all();
    let everyone: Vec<_> = state.units.iter().map(|unit| unit.id).collect();
    for id in everyone {
        migrate_routine(ctx, state, id);
        regen::set_rates(ctx, state, id);
        regen::keep_regenerating(ctx, state, id);
        waking::wake_nearby(ctx, state, id);
        if state.units[id].is_alive() {
            script::start_peace_triggers(ctx, state, id);
        }
        if state.units[id].combat.is_some() {
            migrate_threat(ctx, state, id);
            migrate_aura_ticks(ctx, state, id);
            migrate_triggers(ctx, state, id, before, now);
            // A queued cast may have been waiting behind a cast whose ability has been removed.
            state.timers.set(state.now, id, Timer::Queue);
            state.hostility_changed.push_back(id);
            state.retarget.push_back(id);
        }
    }
    for team in state.teams.ids() {
        formation::arrange(ctx, state, team);
        if !state.teams[team].foes.is_empty()
            || ctx.teams.get(team.index()).is_some_and(|it| it.plan.is_given())
        {
            state.review_plan(team);
        }
    }
    movement::find_paths_again(ctx, state);
    disengage::end_fights_of_former_enemies(ctx, state, None);
}

/// Rebuilds a unit's standing or wandering routine from its current behaviour. Patrols are kept.
fn migrate_routine(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let Some(behaviour) = unit.behaviour(ctx) else {
        return movement::leave_routine(ctx, state, id);
    };
    if !matches!(unit.routine.movement, IdleMovement::Patrol { .. }) {
        let post = (unit.routine.post, unit.routine.facing);
        unit.routine =
            patrols::post_routine(ctx, unit.loadout(ctx), behaviour, post, unit.rng.tie_break());
        if unit.on_routine {
            state.units.resume_routine(id);
        }
    }
}

/// Applies the kind's current threat rules, and drops the opponents that no longer fit the table.
fn migrate_threat(ctx: &Context, state: &mut State, id: UnitId) {
    let rules = ctx.kinds[state.units[id].kind].threat;
    state.units.combat(id).table.set_rules(rules).ok();
    loop {
        let combat = state.units[id].combat();
        let spare = combat.opponents.iter().find(|link| !combat.table.contains(link.id));
        match spare.filter(|_| combat.opponents.len() > rules.capacity as usize) {
            Some(link) => hostility::end_hostility(state, id, link.id, Calm::Crowded),
            None => return,
        }
    }
}

/// Starts the ticks of any aura that has become periodic.
fn migrate_aura_ticks(ctx: &Context, state: &mut State, id: UnitId) {
    for place in 0..state.units[id].combat().auras.len() {
        let now = state.now;
        let applied = &mut state.units.combat(id).auras[place];
        if let Some(every) = ctx.auras[applied.aura].every.filter(|_| applied.next_tick == NEVER) {
            applied.next_tick = now + every;
            auras::schedule(state, id, place);
        }
    }
}

/// Starts a newly added script on a unit that is fighting. For a script that is already running,
/// schedules new timed triggers, and enters the first phase if phases were added.
fn migrate_triggers(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    before: &NameTables,
    now: &NameTables,
) {
    let unit = &state.units[id];
    let (kind, name) = (&ctx.kinds[unit.kind], &ctx.names.kinds[unit.kind]);
    let Some(running) = unit.combat().script else {
        if kind.is_scripted() && unit.is_alive() && unit.combat().engaged_since.is_some() {
            script::begin(ctx, state, id);
        }
        return;
    };
    for ((place, trigger), condition) in (0..).zip(&kind.triggers).zip(now.triggers(name)) {
        let runs = trigger.phase.is_none() || trigger.phase == running.phase;
        if let Some(first) = trigger.first_check()
            && runs
            && !before.triggers(name).contains(condition)
        {
            let serial =
                if trigger.phase.is_some() { running.phase_serial } else { running.fight_serial };
            state.timers.set(state.now + first, id, Timer::Trigger(place, serial));
        }
    }
    // A timeline goes on from the step of the same number, and starts afresh if that has moved to
    // another phase or is gone.
    for (next, phase) in running.next_steps.into_iter().zip([None, running.phase]) {
        if next.is_some_and(|(index, _)| {
            kind.timeline.get(usize::from(index)).is_none_or(|step| step.phase != phase)
        }) {
            script::start_timeline(ctx, state, id, phase);
        }
    }
    if let (None, Some(&first)) = (running.phase, kind.phases.first()) {
        script::enter(ctx, state, id, first);
    }
}
