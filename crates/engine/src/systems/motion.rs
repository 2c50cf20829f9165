//! Walking, and being thrown.

use crate::command::Refusal;
use crate::defs::{Control, Controls, Definitions};
use crate::event::{EventKind, Origin};
use crate::id::UnitId;
use crate::query::formula::seconds;
use crate::space::Point;
use crate::state::{Motion, State};

/// Sets a unit walking to the walkable place nearest to `goal`.
pub(crate) fn walk(
    defs: &Definitions,
    state: &mut State,
    id: UnitId,
    goal: Point,
) -> Result<(), Refusal> {
    let unit = &mut state.units[id];
    let goal = defs.arena.settle(goal);
    let waypoint = defs.arena.route(unit.position, goal).ok_or(Refusal::NoPath)?;
    unit.motion = Some(Motion { goal, waypoint });
    unit.facing = unit.position.heading_to(waypoint).unwrap_or(unit.facing);
    if !std::mem::replace(&mut unit.listed_as_mover, true) {
        state.movers.push(id);
    }
    Ok(())
}

/// Moves everyone who is walking by one step.
pub(crate) fn advance(defs: &Definitions, state: &mut State) {
    let (units, step) = (&mut state.units, seconds(defs.rules.step) as f32);
    state.movers.retain(|&id| {
        let Some(unit) = units.get(id) else { return false };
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
        units.set_position(id, position);
        let unit = &mut units[id];
        (unit.motion, unit.facing, unit.listed_as_mover) = (motion, facing, motion.is_some());
        motion.is_some()
    });
}

/// Puts a unit somewhere at once. Its walk ends.
pub(crate) fn displace(state: &mut State, id: UnitId, point: Point, by: Origin) {
    state.units.set_position(id, point);
    state.units[id].motion = None;
    state.emit(EventKind::Displaced { unit: id, by, point });
}

pub(crate) fn face(state: &mut State, id: UnitId, point: Point) {
    let unit = &mut state.units[id];
    unit.facing = unit.position.heading_to(point).unwrap_or(unit.facing);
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
    let away =
        source.and_then(|source| source.position.heading_to(unit.position)).unwrap_or(unit.facing);
    let run = unit.speed * seconds(2 * state.thought) as f32;
    let goal = defs.arena.slide(unit.position, unit.position.ahead(away, run));
    // A unit that is cornered stays where it is.
    walk(defs, state, id, goal).ok();
}
