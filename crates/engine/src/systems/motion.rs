//! Walking, and being thrown.

use crate::command::Refusal;
use crate::defs::{Control, Controls, Definitions};
use crate::event::{EventKind, Origin};
use crate::id::UnitId;
use crate::query::formula::seconds;
use crate::space::Point;
use crate::state::{Motion, State};
use crate::systems::waking;

/// Sets a unit walking to the walkable place nearest to `goal`.
pub(crate) fn walk(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    goal: Point,
) -> Result<(), Refusal> {
    let goal = defs.arena.settle(goal);
    let waypoint = defs.arena.route(state.units[id].at(state.now), goal).ok_or(Refusal::NoPath)?;
    leave_routine(defs, state, id);
    let unit = &mut state.units[id];
    unit.motion = Some(Motion { goal, waypoint });
    unit.facing = unit.position.heading_to(waypoint).unwrap_or(unit.facing);
    if !std::mem::replace(&mut unit.listed_as_mover, true) {
        state.movers.push(id);
    }
    Ok(())
}

/// Stops a unit where its routine has brought it.
#[inline]
pub(crate) fn leave_routine(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    if unit.on_routine {
        let position;
        (position, unit.facing) = unit.routine.at(state.now);
        state.units.set_position(id, position);
        state.units.wake(id);
        waking::stir(defs, state, id);
    }
}

/// Moves everyone who is walking by one step.
pub(crate) fn advance(defs: &Definitions, state: &mut State) {
    if state.movers.is_empty() {
        return;
    }
    let (mut movers, step) = (std::mem::take(&mut state.movers), seconds(defs.rules.step) as f32);
    movers.retain(|&id| {
        let Some(unit) = state.units.get(id) else { return false };
        if unit.motion.is_none() {
            state.units[id].listed_as_mover = false;
            return false;
        }
        let (mut position, mut motion, mut facing) = (unit.position, unit.motion, unit.facing);
        let mut stride = unit.speed * step;
        // A step can pass a corner or two, but not go round for ever.
        for _ in 0..4 {
            let Some(Motion { goal, waypoint }) = motion else { break };
            let distance = position.distance(waypoint);
            if distance > stride {
                position = position.towards(waypoint, stride / distance);
                break;
            }
            (position, stride) = (waypoint, stride - distance);
            let next = if waypoint == goal { None } else { defs.arena.route(position, goal) };
            facing = next.and_then(|next| position.heading_to(next)).unwrap_or(facing);
            motion = next.map(|waypoint| Motion { goal, waypoint });
        }
        state.units.set_position(id, position);
        let unit = &mut state.units[id];
        (unit.motion, unit.facing, unit.listed_as_mover) = (motion, facing, motion.is_some());
        if !position.within(waking::STRIDE, unit.stirred_at) {
            waking::stir(defs, state, id);
        }
        motion.is_some()
    });
    state.movers = movers;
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
    waking::stir(defs, state, id);
    state.emit(EventKind::Displaced { unit: id, by, point });
}

pub(crate) fn face(state: &mut State, id: UnitId, point: Point) {
    let unit = &mut state.units[id];
    unit.facing = unit.at(state.now).heading_to(point).unwrap_or(unit.facing);
}

/// Makes a feared unit run from whoever frightened it.
pub(crate) fn panic(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    if unit.status.controls.any_of(Controls::PINNED) {
        return;
    }
    let fear = unit
        .combat()
        .auras
        .iter()
        .find(|applied| defs.auras[applied.aura].control == Some(Control::Fear));
    let source = fear.and_then(|applied| state.units.get(applied.source));
    let away = source
        .and_then(|source| source.at(state.now).heading_to(unit.at(state.now)))
        .unwrap_or(unit.facing);
    let run = unit.speed * seconds(2 * state.thought) as f32;
    let goal = defs.arena.slide(unit.at(state.now), unit.at(state.now).ahead(away, run));
    // A unit that is cornered stays where it is.
    walk(defs, state, id, goal).ok();
}
