//! Idle routines: which one a unit has, and the way that each member of a patrol takes.
//!
//! Most members walk their team's route at a fixed offset. One that keeps apart flocks instead: it gets
//! a lane of its own, which goes around walls, trails the member before it, and narrows at doorways.

use std::sync::Arc;

use crate::context::Context;
use crate::defs::{Behaviour, Id, Loadout, Route, StatId};
use crate::id::{TeamId, UnitId};
use crate::query::bodies;
use crate::space::{Heading, Point};
use crate::state::{IdleMovement, Routine, State, Unit};
use crate::systems::{movement, stances};

/// Chooses a new unit's idle routine: a patrol if its team has a route and it is not a summon, and
/// otherwise the result of [`post_routine`].
pub(crate) fn first_routine(
    ctx: &Context,
    state: &State,
    unit: &Unit,
    behaviour: &Behaviour,
) -> Routine {
    let (post, facing, loadout) = (unit.position, unit.facing, unit.loadout(ctx));
    let Some((route, post)) = way(ctx, state, unit, post).filter(|_| unit.owner.is_none()) else {
        return post_routine(ctx, loadout, behaviour, (post, facing), unit.rng.tie_break());
    };
    let first = state.teams[unit.team].members.first().map(|&first| &state.units[first].routine);
    first.and_then(|first| alongside(first, &route, post)).unwrap_or_else(|| {
        let movement = IdleMovement::Patrol { route, walked: 0.0, since: state.now };
        Routine { post, facing, pace: pace(loadout, behaviour), movement }
    })
}

/// The idle routine of a unit with no patrol route: it wanders around its post if its behaviour
/// says to and there is room, and otherwise stands there.
pub(crate) fn post_routine(
    ctx: &Context,
    loadout: &Loadout,
    behaviour: &Behaviour,
    (post, facing): (Point, Heading),
    tie_break: u32,
) -> Routine {
    let (pace, radius) =
        (pace(loadout, behaviour), ctx.terrain.clearance_at(post, behaviour.wander));
    match radius * pace > 0.0 {
        true => Routine {
            post,
            facing,
            pace,
            movement: IdleMovement::Wander { radius, pause: behaviour.pause, tie_break },
        },
        false => Routine::standing(post, facing),
    }
}

/// The speed at which a unit patrols or wanders.
fn pace(loadout: &Loadout, behaviour: &Behaviour) -> f32 {
    loadout.stats[StatId::SPEED.index()].clamp(0.0, 1000.0) as f32 * behaviour.pace
}

/// Sends every member of a team to its route. They keep their places around the first member.
pub(crate) fn regroup(ctx: &Context, state: &mut State, team: TeamId) {
    let members = state.teams[team].members.clone();
    let first_post =
        members.first().map(|&first| state.units[first].routine.post).unwrap_or_default();
    members.iter().for_each(|&id| movement::leave_routine(ctx, state, id));
    let offsets = members
        .iter()
        .map(|&id| state.units[id].routine.post.shifted(first_post, Point::default()));
    for (id, offset) in members.iter().copied().zip(offsets.collect::<Vec<_>>()) {
        take_up_route(ctx, state, id, offset);
    }
}

/// Sends a member to its team's route, which it walks at `offset` from the line. If the team has none,
/// or a closed door bars it, a member that was patrolling takes its post where it stands.
pub(crate) fn take_up_route(ctx: &Context, state: &mut State, id: UnitId, offset: Point) {
    state.units[id].brain.waypoint = 0;
    let (unit, now) = (&state.units[id], state.now);
    let team = &state.teams[unit.team];
    let behaviour =
        ctx.kinds[unit.kind].behaviour.filter(|_| route_of(unit).is_some() || team.route.is_some());
    let Some(behaviour) = behaviour.map(|id| &ctx.behaviours[id]) else { return };
    let (here, facing, loadout) = (unit.at(now), unit.heading(now), unit.loadout(ctx));
    let post =
        team.route.as_ref().map(|it| it.waypoint(0).shifted(Point::default(), offset).bounded());
    let routine = match post.and_then(|post| way(ctx, state, unit, post)) {
        None => post_routine(
            ctx,
            loadout,
            behaviour,
            (ctx.terrain.nearest_walkable(here), facing),
            unit.rng.tie_break(),
        ),
        Some((route, post)) => {
            let mut others =
                team.members.iter().filter(|&&it| it != id).map(|&it| &state.units[it].routine);
            others.find_map(|other| alongside(other, &route, post)).unwrap_or_else(|| {
                let (stop, walked) = route.nearest_stop(here);
                let since = now + (stop.distance(here) / unit.speed.max(0.1) * 1000.0) as i64;
                let movement = IdleMovement::Patrol { route, walked, since };
                Routine { post, facing, pace: pace(loadout, behaviour), movement }
            })
        }
    };
    movement::leave_routine(ctx, state, id);
    state.units[id].routine = routine;
    state.units.wake(id);
    stances::update(ctx, state, id);
}

/// Regroups the patrols whose way has changed, after a door within `range` of `point` opened or closed.
pub(crate) fn review_near(ctx: &Context, state: &mut State, point: Point, range: f32) {
    for team in state.teams.ids() {
        let Some(route) = &state.teams[team].route else { continue };
        let has_changed = |unit: &Unit| {
            let ((centre, radius), own) = (unit.routine.bounds(), route_of(unit));
            let is_near = own.is_none_or(|own| own.length != route.length)
                || centre.ground_distance(point) <= radius + range;
            let post = if own.is_some() { unit.routine.post } else { route.waypoint(0) };
            is_near
                && way(ctx, state, unit, post).map(|it| it.0.length) != own.map(|own| own.length)
        };
        let mut members = state.teams[team].members.iter().map(|&id| &state.units[id]);
        if members.any(|unit| unit.behaviour.is_some() && has_changed(unit)) {
            regroup(ctx, state, team);
        }
    }
}

fn route_of(unit: &Unit) -> Option<&Route> {
    if let IdleMovement::Patrol { route, .. } = &unit.routine.movement { Some(route) } else { None }
}

/// The route that `unit` walks on its team's patrol, with its post on that. `post` is the one that it has
/// unless it flocks. `None` if the team has no route, or a closed door bars the way.
fn way(ctx: &Context, state: &State, unit: &Unit, post: Point) -> Option<(Arc<Route>, Point)> {
    let route = state.teams[unit.team].route.as_ref()?;
    if ctx.kinds[unit.kind].keeps_apart {
        return lane(ctx, state, unit, route)
            .map(|lane| (lane.waypoint(0), lane))
            .map(|(post, lane)| (Arc::new(lane), post));
    }
    let own = |point: Point| point.shifted(route.waypoint(0), post);
    let is_barred = route.legs().any(|(from, to)| ctx.terrain.meets_door(own(from), own(to)));
    (!is_barred).then(|| (route.clone(), post))
}

/// The lane of a flocking unit. Members walk on alternate sides, each a body behind the one before, so that
/// they are in single file wherever the way is narrow.
fn lane(ctx: &Context, state: &State, unit: &Unit, route: &Route) -> Option<Route> {
    let mut waypoints = Vec::new();
    for (from, to) in route.legs() {
        let [from, to] = [from, to].map(|point| ctx.terrain.nearest_walkable(point));
        waypoints.push(from);
        ctx.terrain.for_each_waypoint(from, to, |point| waypoints.push(point)).then_some(())?;
        waypoints.pop();
    }
    let ahead = state.teams[unit.team].members.iter().take_while(|&&id| id != unit.id);
    let widths: Vec<_> =
        ahead.map(|&id| bodies::spacing(ctx, &state.units[id], &state.units[id])).collect();
    let radius = ctx.kinds[unit.kind].radius;
    let left = match widths.len() {
        0 => 0.0,
        rank => bodies::spacing(ctx, unit, unit) * if rank % 2 == 0 { -0.75 } else { 0.75 },
    };
    let room = |point| (ctx.terrain.clearance_at(point, left.abs() + radius) - radius).max(0.0);
    Route::new(&waypoints)?.lane((widths.iter().sum::<f32>() + radius).into(), left, room)
}

/// The routine that walks `route` in step with `other`, if that is a patrol of the same length.
fn alongside(other: &Routine, route: &Arc<Route>, post: Point) -> Option<Routine> {
    let IdleMovement::Patrol { route: theirs, walked, since } = &other.movement else {
        return None;
    };
    let movement = IdleMovement::Patrol { route: route.clone(), walked: *walked, since: *since };
    (theirs.length == route.length).then_some(Routine { post, movement, ..*other })
}
