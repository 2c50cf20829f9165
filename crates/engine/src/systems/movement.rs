//! Movement: walking along paths, turning, knockback and teleports. In a hosted world the
//! game moves the units, so a walk or a knockback is only a request to it.

use crate::command::Refusal;
use crate::context::Context;
use crate::defs::Definitions;
use crate::event::{EventKind, Origin};
use crate::id::UnitId;

use crate::space::Point;
use crate::state::{Dithering, Motion, State, Unit};
use crate::systems::waking;

/// The distance in metres within which a host-moved unit counts as having reached a waypoint.
const REACHED: f32 = 0.1;
/// How far from its post the host may move a standing idle unit, in metres, before the post is
/// moved to the unit.
const POST_SLACK: f32 = 1.5;

/// Starts a unit walking to the walkable point nearest to `goal`. Refuses if there is no path.
pub(crate) fn walk(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    goal: Point,
) -> Result<(), Refusal> {
    let unit = &state.units[id];
    // The AI repeats its command on every thought, and a long path is not worth finding again.
    let under_way =
        unit.motion.filter(|it| it.goal == goal && it.waypoint != goal && !state.units.hosted);
    let motion =
        under_way.or_else(|| find_path(ctx, unit.at(state.now), goal)).ok_or(Refusal::NoPath)?;
    leave_routine(ctx, state, id);
    start_motion(state, id, motion);
    let (now, unit) = (state.now, &mut state.units[id]);
    if let Some((combat, way)) = unit.combat.as_mut().zip(unit.position.heading_to(motion.waypoint))
        && unit.in_combat
    {
        combat.dithering = Some(Dithering::after(combat.dithering, way, now));
    }
    Ok(())
}

fn find_path(ctx: &Context, from: Point, goal: Point) -> Option<Motion> {
    let goal = ctx.terrain.nearest_walkable(goal);
    Some(Motion { goal, waypoint: ctx.terrain.route(from, goal)? })
}

/// Finds a new path for every walking unit, after the level has changed. One that has none stops.
pub(crate) fn find_paths_again(ctx: &Context, state: &mut State) {
    for &id in &state.movers {
        ctx.terrain.ask_for(Some(id));
        if let Some(unit) = state.units.get_mut(id) {
            unit.motion = unit.motion.and_then(|motion| find_path(ctx, unit.position, motion.goal));
        }
    }
}

fn start_motion(state: &mut State, id: UnitId, motion: Motion) {
    if state.units[id].motion.is_none() && !state.units.hosted {
        state.units.resume_scans(id);
        state.notify_around(id);
    }
    let (now, unit) = (state.now, &mut state.units[id]);
    unit.motion = Some(motion);
    unit.turn(now, unit.position.heading_to(motion.waypoint));
    if !std::mem::replace(&mut unit.listed_as_mover, true) {
        state.movers.push(id);
    }
}

/// Asks the host to walk an idle unit to where its patrol or wander will be two thoughts from now.
pub(crate) fn walk_routine(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let goal = unit.routine.at(state.now + 2 * state.think_interval).0;
    let goal = Some(goal).filter(|goal| goal.ground_distance(unit.position) > REACHED);
    match goal.and_then(|goal| find_path(ctx, unit.position, goal)) {
        Some(motion) => start_motion(state, id, motion),
        None => state.units[id].motion = None,
    }
}

/// Records a unit's position as reported by the host, and wakes the units that the move affects.
pub(crate) fn set_host_position(defs: &Definitions, state: &mut State, id: UnitId, point: Point) {
    if state.units[id].position_from_routine {
        leave_routine(defs, state, id);
    }
    state.units.resume_scans(id);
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

/// Takes a unit off its idle routine, if it is on it, and leaves it at its current position.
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

/// Moves every walking unit to where it is now. In a hosted world, it only checks their progress.
#[inline]
pub(crate) fn advance(ctx: &Context, state: &mut State) {
    if !state.movers.is_empty() {
        move_all(ctx, state);
    }
}

#[inline(never)]
fn move_all(ctx: &Context, state: &mut State) {
    let (mut kept, seconds) = (0, state.seconds_to_walk());
    for place in 0..state.movers.len() {
        let (id, hosted) = (state.movers[place], state.units.hosted);
        let Some(unit) = state.units.get_mut(id) else { continue };
        let Some(motion) = unit.motion else {
            unit.listed_as_mover = false;
            continue;
        };
        ctx.terrain.ask_for(Some(id));
        let (stride, distance) = (unit.speed * seconds, unit.position.distance(motion.waypoint));
        match () {
            () if hosted => check_progress(ctx, unit, motion),
            () if distance > stride => {
                unit.position = unit.position.towards(motion.waypoint, stride / distance)
            }
            () => turn_corners(ctx, unit, stride),
        }
        unit.listed_as_mover = unit.motion.is_some();
        // Compact the list in place, keeping only the units that are still walking.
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

/// If the host has brought a unit to its waypoint, finds the next one or ends the walk.
#[inline(never)]
fn check_progress(ctx: &Context, unit: &mut Unit, Motion { goal, waypoint }: Motion) {
    if unit.position.ground_distance(waypoint) <= REACHED {
        unit.motion = if waypoint == goal { None } else { find_path(ctx, unit.position, goal) };
    }
}

/// Moves a unit whose `stride` for this step reaches its waypoint, and spends the rest of that
/// distance on the following segments of the path.
#[inline(never)]
fn turn_corners(ctx: &Context, unit: &mut Unit, mut stride: f32) {
    // One step may pass several waypoints. The cap prevents an endless loop on a degenerate path.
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

/// Moves a unit by force to a point, as in a knockback. In a hosted world, it emits `Thrown` and
/// leaves the move to the game.
pub(crate) fn throw_to(ctx: &Context, state: &mut State, id: UnitId, point: Point, by: Origin) {
    if state.units.hosted {
        leave_routine(ctx, state, id);
        state.units[id].motion = None;
        state.emit(EventKind::Thrown { unit: id, by, point });
    } else {
        teleport(ctx, state, id, point, by);
    }
}

/// Teleports a unit to `point`, and cancels its walk.
pub(crate) fn teleport(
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
    let (now, unit) = (state.now, &mut state.units[id]);
    unit.turn(now, unit.at(now).heading_to(point));
}
