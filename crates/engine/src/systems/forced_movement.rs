//! Movement that a unit does not choose: knockbacks, pulls, fear and forced marches, the falls that
//! they can cause, and a script's walks, leaps and turns.

use crate::context::Context;
use crate::defs::{Control, Controls, Facing};
use crate::event::{EventKind, Origin};
use crate::id::{EffectsId, Millis, UnitId};
use crate::query::formula::seconds;
use crate::query::{bodies, cast_checks, throws};
use crate::space::Point;
use crate::state::{Impact, State};
use crate::systems::{casting, health, leash_grace, movement};

/// A marching unit falls once the edge is this many metres ahead of it.
const BRINK: f32 = 0.5;

/// Carries out a knockback, a pull or a charge. Moves a living unit up to `metres` towards
/// `anchor`, or away from it if `metres` is negative. A wall stops the unit short.
pub(crate) fn throw(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    id: UnitId,
    anchor: Point,
    metres: f32,
) {
    let Some(unit) = state.units.living(id) else { return };
    if id != impact.source && unit.status.immune.knockback {
        return state.emit(EventKind::Immune {
            source: impact.source,
            target: id,
            by: impact.origin,
        });
    }
    if id == impact.source && unit.status.controls.any_of(Controls::CANNOT_MOVE) {
        return;
    }
    let from = unit.at(state.now);
    let other = state.units.get(if id == impact.source { impact.target } else { impact.source });
    let radii = other
        .filter(|it| it.at(state.now) == anchor)
        .map_or(0.0, |it| bodies::radii(ctx, unit, it));
    let metres =
        if radii > 0.0 { throws::short_of_body(ctx, from, anchor, metres, radii) } else { metres };
    let mut towards = throws::destination(ctx, from, unit.facing, anchor, metres);
    if state.units.hosted && metres > 0.0 {
        towards.z += (anchor.z - towards.z) * (metres / throws::gap(ctx, from, anchor)).min(1.0);
    }
    let falls = ctx.arena.falls
        && id != impact.source
        && !unit.status.is_flying()
        && ctx.terrain.drops(from, towards);
    casting::stop_for_motion(ctx, state, id);
    let landing = ctx.terrain.landing(from, towards);
    leash_grace::on_thrown(ctx, state, id, landing, id == impact.source);
    movement::throw_to(ctx, state, id, landing, impact.origin);
    if falls {
        fall(ctx, state, impact, id);
    }
}

fn fall(ctx: &Context, state: &mut State, impact: &Impact, id: UnitId) {
    state.emit(EventKind::Fell { unit: id, by: impact.origin });
    health::kill(ctx, state, impact, id);
}

/// Makes a feared unit run directly away from the caster of the fear, or straight on in a forced
/// march, unless it cannot move.
pub(crate) fn flee_in_fear(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let fear = unit
        .combat()
        .auras
        .iter()
        .find(|applied| ctx.auras[applied.aura].control == Some(Control::Fear));
    let Some(fear) = fear.filter(|_| !unit.status.controls.any_of(Controls::CANNOT_MOVE)) else {
        return;
    };
    let (here, source, marches) =
        (unit.at(state.now), state.units.get(fear.source), ctx.auras[fear.aura].march.is_some());
    let away = source
        .filter(|_| !marches)
        .and_then(|source| source.at(state.now).heading_to(here))
        .unwrap_or(unit.facing);
    if marches
        && ctx.arena.falls
        && !unit.status.is_flying()
        && ctx.terrain.drops(here, here.ahead(away, BRINK))
    {
        let impact = Impact::new(
            source.unwrap_or(unit).id,
            id,
            EffectsId::default(),
            Origin::Aura(fear.aura),
        );
        return fall(ctx, state, &impact, id);
    }
    let run = unit.speed * seconds(2 * state.think_interval) as f32;
    // A unit that is cornered stays where it is.
    movement::walk(ctx, state, id, ctx.terrain.slide(here, here.ahead(away, run))).ok();
}

/// Runs a `move_to` effect: the unit walks to `place`, and its AI keeps it there for `stay`.
pub(crate) fn move_to(ctx: &Context, state: &mut State, id: UnitId, place: Point, stay: Millis) {
    let (unit, place) = (&state.units[id], ctx.terrain.nearest_walkable(place));
    let Some(length) =
        ctx.terrain.path_length(unit.at(state.now), place).filter(|_| unit.speed > 0.0)
    else {
        return;
    };
    let can_walk =
        cast_checks::can_act(unit).is_ok() && !unit.status.controls.any_of(Controls::CANNOT_MOVE);
    let arrives =
        state.now + (length / unit.speed.max(0.1) * 1000.0) as Millis + state.think_interval;
    let combat = state.units.combat(id);
    (combat.held_at, combat.is_held) = (Some((place, arrives + stay)), true);
    if can_walk && movement::walk(ctx, state, id, place).is_ok() {
        casting::stop_for_motion(ctx, state, id);
    }
}

/// Runs a `jump` effect.
pub(crate) fn jump(ctx: &Context, state: &mut State, impact: &Impact, id: UnitId, place: Point) {
    let landing = prepare_to_land(ctx, state, impact, id, place);
    movement::throw_to(ctx, state, id, landing, impact.origin);
}

/// Runs a `teleport` effect.
pub(crate) fn teleport(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    id: UnitId,
    place: Point,
) {
    let landing = prepare_to_land(ctx, state, impact, id, place);
    movement::teleport(ctx, state, id, landing, impact.origin);
}

/// Stops the cast of a unit that an effect sends to `place`, and returns where it will land.
fn prepare_to_land(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    id: UnitId,
    place: Point,
) -> Point {
    let landing = ctx.terrain.nearest_walkable(place);
    casting::stop_for_motion(ctx, state, id);
    leash_grace::on_thrown(ctx, state, id, landing, id == impact.source);
    landing
}

/// Runs a `face` effect: turns the unit, and keeps it from turning again for `time`.
pub(crate) fn face(ctx: &Context, state: &mut State, id: UnitId, facing: Facing, time: Millis) {
    movement::leave_routine(ctx, state, id);
    let (now, unit) = (state.now, &mut state.units[id]);
    unit.facing = match facing {
        Facing::Heading(heading) => heading,
        Facing::Point(point) => unit.at(now).heading_to(point).unwrap_or(unit.facing),
    };
    let combat = state.units.combat(id);
    (combat.facing_held_until, combat.is_held) = (now + time, true);
}
