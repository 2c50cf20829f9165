//! The AI update loop: gives each awake unit its turn to think, and puts idle units to sleep.

use std::sync::Arc;

use crate::brain::{self, ThinkOutput};
use crate::context::Context;
use crate::defs::{Behaviour, Control, Controls, Loadout};
use crate::id::{Millis, UnitId};
use crate::query::cast_checks;
use crate::state::{State, Timer, Turn, prefetch};
use crate::systems::{
    commands, disengage, forced_movement, hostility, movement, perception, resolve, stances,
    threat, waking,
};

/// Runs the AI of the units in this time slice's bucket of the think schedule. Each unit's commands take
/// effect before the next unit thinks, so that two do not react to the same thing, as by both
/// interrupting one cast.
#[inline]
pub(crate) fn run_bucket(ctx: &Context, state: &mut State, thought: &mut ThinkOutput) {
    let mut taken = 0;
    let mut prefetched = if prefetch::is_worthwhile(state) { 0 } else { usize::MAX };
    while let Some(id) = state.units.next_to_think(state.bucket, &mut taken) {
        if taken > prefetched {
            prefetched = taken - 1 + prefetch::next_thinkers(state, taken - 1);
        }
        state.think_cost += 1;
        let turn = state.units.begin_turn(id);
        if turn == Turn::Think || (turn == Turn::Scan && has_company(ctx, state, id)) {
            take_turn(ctx, state, id, thought);
        } else if thought.explanations.is_some() {
            brain::explain(ctx, state, &state.units[id], thought);
        }
    }
}

/// Looks around for a waiting monster. A stranger in range ends its wait, and otherwise it puts off its next scan.
#[inline(never)]
fn has_company(ctx: &Context, state: &mut State, id: UnitId) -> bool {
    let unit = &state.units[id];
    let survey = unit.behaviour(ctx).map(|behaviour| perception::survey(state, unit, behaviour));
    let Some(survey) = survey.filter(|survey| !survey.has_stranger_in_range) else {
        state.units.notify(id);
        return true;
    };
    survey.put_off_scan(state, id);
    state.units[id].turns_to_scan = state.turns_before(survey.next_scan_at);
    false
}

#[inline(never)]
fn take_turn(ctx: &Context, state: &mut State, id: UnitId, thought: &mut ThinkOutput) {
    ctx.terrain.ask_for(Some(id));
    let events = state.events.len();
    thought.steady_until = state.now;
    let unit = &state.units[id];
    // Only a monster with a behaviour can have turned a party member away.
    if state.max_aggro_range > 0.0
        && unit.party_member
        && unit.combat().opponents.len() < state.teams[unit.team].foes.len()
    {
        rejoin_fight(ctx, state, id);
    }
    let unit = &state.units[id];
    // Most turns are those of a party's members, for whom nothing comes before the thought.
    let is_simple = unit.party_member
        && unit.is_alive()
        && !unit.follows_threat
        && unit.status.controls == Controls::default()
        && !unit.combat().table.is_forced();
    if is_simple || prepare_to_think(ctx, state, id) {
        think(ctx, state, id, thought);
    }
    if thought.steady_until > state.now + state.think_interval && state.events.len() == events {
        begin_wait(ctx, state, id, thought.steady_until);
    }
}

/// Lets a unit whose turn has changed nothing skip those before `deadline`, if it is sure to be told of a change.
fn begin_wait(ctx: &Context, state: &mut State, id: UnitId, deadline: Millis) {
    let unit = &state.units[id];
    let next_scan = if unit.behaviour.is_some() { unit.combat().next_scan_at } else { deadline };
    let turns = (brain::turns_to_wait(ctx, state, unit, deadline), state.turns_before(next_scan));
    (state.units[id].turns_to_wait, state.units[id].turns_to_scan) = turns;
}

/// Brings a party member into the fights of its team that it missed, as by being outside a territory.
#[cold]
fn rejoin_fight(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.is_alive() && !unit.played && hostility::has_room(ctx, unit) {
        hostility::join_team_fights(ctx, state, id);
        resolve::run_queues(ctx, state);
    }
}

/// Runs what comes before a unit's thought, and returns whether it then needs one.
#[inline(always)]
fn prepare_to_think(ctx: &Context, state: &mut State, id: UnitId) -> bool {
    let unit = &state.units[id];
    let behaviour = unit.behaviour(ctx).filter(|_| unit.is_alive());
    if let Some(behaviour) = behaviour {
        update_behaviour(ctx, state, id, behaviour);
    }
    threat::choose_target(ctx, state, id);
    let unit = &state.units[id];
    let is_active = behaviour.is_some() && !unit.on_routine;

    let needs_thought = unit.is_alive()
        && (unit.party_member || is_active || unit.combat().engaged_since.is_some());
    if unit.status.controls.has(Control::Fear) {
        forced_movement::flee_in_fear(ctx, state, id);
        resolve::run_queues(ctx, state);
        return false;
    } else if !needs_thought {
        idle(ctx, state, id);
    }
    needs_thought
}

/// Brings the plan of a unit's team up to date, and then runs the unit's AI and its commands.
#[inline(always)]
fn think(ctx: &Context, state: &mut State, id: UnitId, thought: &mut ThinkOutput) {
    if state.has_plans {
        review_plan_if_due(ctx, state, id, thought);
    }
    let unit = &state.units[id];
    if !unit.played && cast_checks::can_act(unit).is_ok() {
        ctx.terrain.ask_for(Some(id));
        brain::think(ctx, state, unit, thought);
        if state.has_plans || thought.is_placed {
            remember_movement(state, id, thought);
        }
        if state.units[id].combat().goal_time != thought.goal_time {
            state.units.combat(id).goal_time = thought.goal_time;
        }
        let unit = &mut state.units[id];
        unit.brain = thought.brain;
        state.think_cost += thought.cost;
        // The lines that have fired are kept by kind, so they count only for the kind's own list.
        let has_kinds_gambits = |own: &Arc<Loadout>| {
            let usual = &ctx.kinds[unit.kind].loadout.gambits;
            Arc::ptr_eq(&own.gambits.lines, &usual.lines) || own.gambits.lines().eq(usual.lines())
        };
        if thought.fired != 0 && unit.own_loadout.as_ref().is_none_or(has_kinds_gambits) {
            state.kind_counts[unit.kind].fired |= thought.fired;
        }
        if !thought.commands.is_empty() {
            thought.steady_until = state.now;
            for command in thought.commands.drain(..) {
                // A refused command needs no handling: the next thought decides afresh.
                commands::execute(ctx, state, id, command).ok();
            }
            resolve::run_queues(ctx, state);
        }
    }
}

#[cold]
fn review_plan_if_due(ctx: &Context, state: &mut State, id: UnitId, thought: &mut ThinkOutput) {
    let unit = &state.units[id];
    let due = state.plan_for(unit).and_then(|plan| Some(plan.review_at?.max(plan.rests_until)));
    if due.is_some_and(|due| due <= state.now) {
        thought.planner.review(ctx, state, unit.team);
    }
}

/// Stores what a thought decided about boss mechanics and `move` gambits.
#[inline(never)]
fn remember_movement(state: &mut State, id: UnitId, thought: &mut ThinkOutput) {
    if let Some(lands) = thought.set_off_for.take() {
        state.units.combat(id).set_off_for = lands;
    }
    if state.units[id].combat().is_placed != thought.is_placed {
        state.review_plan(state.units[id].team);
        state.units.combat(id).is_placed = thought.is_placed;
    }
}

/// Runs the open-world updates that come before a unit's thought: leashing, arriving home,
/// perception and stance.
#[inline(never)]
fn update_behaviour(ctx: &Context, state: &mut State, id: UnitId, behaviour: &Behaviour) {
    disengage::check_leash(ctx, state, id, behaviour);
    resolve::run_queues(ctx, state);
    stances::arrive(ctx, state, id, behaviour);
    perception::scan_for_enemies(ctx, state, id, behaviour);
    stances::update(ctx, state, id);
    resolve::run_queues(ctx, state);
}

/// Handles the turn of a unit with nothing to decide: asks the host to walk it along its routine if
/// necessary, and otherwise puts it to sleep if that is safe.
#[inline(never)]
fn idle(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.needs_host_walk() {
        movement::walk_routine(ctx, state, id);
    } else if ctx.rules.sleep && !(unit.is_alive() && waking::must_stay_awake(ctx, state, unit)) {
        put_to_sleep(state, id);
    }
}

/// Puts a unit to sleep, and returns its combat state to the pool if that holds nothing. If only
/// cooldowns and other deadlines remain in it, a timer wakes the unit to return it after the last.
fn put_to_sleep(state: &mut State, id: UnitId) {
    match state.units[id].combat.as_ref().and_then(|combat| combat.idle_from()) {
        Some(time) if time <= state.now => state.units.drop_combat(id),
        Some(time) => state.timers.set(time, id, Timer::Wake),
        None => {}
    }
    state.units.sleep(id);
}
