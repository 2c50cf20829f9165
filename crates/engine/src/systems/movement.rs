//! Walking, and being thrown. Where the host moves the units, each is only a request.

use crate::command::Refusal;
use crate::context::Context;
use crate::defs::{Control, Controls, Definitions};
use crate::event::{EventKind, Origin};
use crate::id::UnitId;
use crate::query::formula::seconds;
use crate::space::Point;
use crate::state::{Motion, State, Unit};
use crate::systems::waking;

/// How near to a waypoint the host must bring a unit.
const REACHED: f32 = 0.1;
/// How far the host may move an idle unit before its post goes along.
const POST_SLACK: f32 = 1.5;

/// Sets a unit walking to the walkable place nearest to `goal`.
pub(crate) fn walk(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    goal: Point,
) -> Result<(), Refusal> {
    let motion = way_to(ctx, state.units[id].at(state.now), goal).ok_or(Refusal::NoPath)?;
    leave_routine(ctx, state, id);
    set_off(state, id, motion);
    Ok(())
}

fn way_to(ctx: &Context, from: Point, goal: Point) -> Option<Motion> {
    let goal = ctx.terrain.nearest_walkable(goal);
    Some(Motion { goal, waypoint: ctx.terrain.route(from, goal)? })
}

fn set_off(state: &mut State, id: UnitId, motion: Motion) {
    let unit = &mut state.units[id];
    unit.motion = Some(motion);
    unit.facing = unit.position.heading_to(motion.waypoint).unwrap_or(unit.facing);
    if !std::mem::replace(&mut unit.listed_as_mover, true) {
        state.movers.push(id);
    }
}

/// Asks the host to walk a unit to where its routine will soon have it.
pub(crate) fn walk_routine(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let goal = unit.routine.at(state.now + 2 * state.think_interval).0;
    let goal = Some(goal).filter(|goal| goal.ground_distance(unit.position) > REACHED);
    match goal.and_then(|goal| way_to(ctx, unit.position, goal)) {
        Some(motion) => set_off(state, id, motion),
        None => state.units[id].motion = None,
    }
}

/// Takes the host's word for where a unit is.
pub(crate) fn follow(defs: &Definitions, state: &mut State, id: UnitId, point: Point) {
    if state.units[id].position_from_routine {
        leave_routine(defs, state, id);
    }
    state.units.track(id, point);
    let (now, unit) = (state.now, &mut state.units[id]);
    unit.combat.iter_mut().for_each(|combat| combat.moved_at = Some(now));
    if unit.on_routine && !unit.needs_host_walk() && !point.within(POST_SLACK, unit.routine.post) {
        unit.routine.post = point;
    }
    if unit.behaviour.is_some() && !unit.awake {
        state.units.wake(id);
    }
    if !point.within(waking::WAKE_CHECK_DISTANCE, state.units[id].wake_check_position) {
        waking::wake_nearby(defs, state, id);
    }
}

/// Stops a unit where its routine has brought it.
#[inline]
pub(crate) fn leave_routine(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    if unit.on_routine {
        let position = unit.at(state.now);
        (unit.facing, unit.motion) = (unit.heading(state.now), None);
        state.units.set_position(id, position);
        state.units.wake(id);
        waking::wake_nearby(defs, state, id);
    }
}

/// Moves everyone who is walking by one step, or sees how far the host has brought them.
#[inline]
pub(crate) fn advance(ctx: &Context, state: &mut State) {
    if !state.movers.is_empty() {
        move_all(ctx, state);
    }
}

#[inline(never)]
fn move_all(ctx: &Context, state: &mut State) {
    let mut kept = 0;
    for place in 0..state.movers.len() {
        let (id, hosted) = (state.movers[place], state.units.hosted);
        let Some(unit) = state.units.get_mut(id) else { continue };
        let Some(motion) = unit.motion else {
            unit.listed_as_mover = false;
            continue;
        };
        let (stride, distance) =
            (unit.speed * state.step_seconds, unit.position.distance(motion.waypoint));
        match () {
            () if hosted => check_progress(ctx, unit, motion),
            () if distance > stride => {
                unit.position = unit.position.towards(motion.waypoint, stride / distance)
            }
            () => turn_corners(ctx, unit, stride),
        }
        unit.listed_as_mover = unit.motion.is_some();
        state.movers[kept] = id;
        kept += usize::from(unit.listed_as_mover);
        let has_moved_far = state.max_aggro_range > 0.0
            && !unit.position.within(waking::WAKE_CHECK_DISTANCE, unit.wake_check_position);
        state.units.has_moved(id);
        if has_moved_far {
            waking::wake_nearby(ctx, state, id);
        }
    }
    state.movers.truncate(kept);
}

/// Sees whether the host has brought a unit to the end of a stretch.
#[inline(never)]
fn check_progress(ctx: &Context, unit: &mut Unit, Motion { goal, waypoint }: Motion) {
    if unit.position.ground_distance(waypoint) <= REACHED {
        unit.motion = if waypoint == goal { None } else { way_to(ctx, unit.position, goal) };
    }
}

/// Takes a stride that reaches the end of a stretch.
#[inline(never)]
fn turn_corners(ctx: &Context, unit: &mut Unit, mut stride: f32) {
    // A step can pass a corner or two, but not go round for ever.
    for _ in 0..4 {
        let Some(Motion { goal, waypoint }) = unit.motion else { break };
        let distance = unit.position.distance(waypoint);
        if distance > stride {
            unit.position = unit.position.towards(waypoint, stride / distance);
            break;
        }
        (unit.position, stride) = (waypoint, stride - distance);
        let next = if waypoint == goal { None } else { ctx.terrain.route(waypoint, goal) };
        unit.facing = next.and_then(|next| waypoint.heading_to(next)).unwrap_or(unit.facing);
        unit.motion = next.map(|waypoint| Motion { goal, waypoint });
    }
}

/// Throws a unit towards a point, or asks the host to.
pub(crate) fn throw(ctx: &Context, state: &mut State, id: UnitId, towards: Point, by: Origin) {
    let point = ctx.terrain.landing(state.units[id].at(state.now), towards);
    if state.units.hosted {
        leave_routine(ctx, state, id);
        state.units[id].motion = None;
        state.emit(EventKind::Thrown { unit: id, by, point });
    } else {
        displace(ctx, state, id, point, by);
    }
}

/// Puts a unit somewhere at once. Its walk ends.
pub(crate) fn displace(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    point: Point,
    by: Origin,
) {
    state.units.set_position(id, point);
    state.units[id].motion = None;
    state.units.wake(id);
    waking::alert_nearby(defs, state, id);
    state.emit(EventKind::Displaced { unit: id, by, point });
}

pub(crate) fn face(state: &mut State, id: UnitId, point: Point) {
    let unit = &mut state.units[id];
    unit.facing = unit.at(state.now).heading_to(point).unwrap_or(unit.facing);
}

/// Makes a feared unit run from whoever frightened it.
pub(crate) fn flee_in_fear(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.status.controls.any_of(Controls::PINNED) {
        return;
    }
    let fear = unit
        .combat()
        .auras
        .iter()
        .find(|applied| ctx.auras[applied.aura].control == Some(Control::Fear));
    let source = fear.and_then(|applied| state.units.get(applied.source));
    let away = source
        .and_then(|source| source.at(state.now).heading_to(unit.at(state.now)))
        .unwrap_or(unit.facing);
    let run = unit.speed * seconds(2 * state.think_interval) as f32;
    let goal = ctx.terrain.slide(unit.at(state.now), unit.at(state.now).ahead(away, run));
    // A unit that is cornered stays where it is.
    walk(ctx, state, id, goal).ok();
}
