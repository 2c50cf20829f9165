//! The game's changes to teams: adding and removing one, moving a unit to one, and changing a route.

use std::sync::Arc;

use crate::command::Refusal;
use crate::context::Context;
use crate::defs::{Definitions, Id, Route};
use crate::id::{FactionId, TeamId, UnitId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::space::Point;
use crate::state::{Ally, IdleMovement, Routine, State, Team};
use crate::systems::membership::{self, Allegiance};
use crate::systems::{movement, spawning, stances};

pub(crate) fn add(
    defs: &Definitions,
    state: &mut State,
    faction: Option<FactionId>,
    route: &[Point],
) -> Result<TeamId, Refusal> {
    check_value(faction.is_none_or(|faction| defs.names.factions.defines(faction)))?;
    let route = checked_route(route)?;
    if state.teams.added() as usize >= limits::TEAMS && !state.teams.has_free_slot() {
        return Err(Refusal::WorldFull);
    }
    Ok(state.teams.add(Team { faction, route, ..Team::default() }))
}

fn checked_route(points: &[Point]) -> Result<Option<Arc<Route>>, Refusal> {
    check_value(points.len() <= limits::LINES && points.iter().all(|point| point.is_valid()))?;
    let route = Route::new(points);
    check_value(route.is_some() != points.is_empty()).map(|()| route.map(Arc::new))
}

/// Whether the world has this team. One that reloaded content no longer defines does not count.
pub(crate) fn exists(defs: &Definitions, state: &State, id: TeamId) -> bool {
    state.teams.has(id) && (!defs.teams.has(id) || defs.names.teams.defines(id))
}

/// Removes a team that the game added and that has no units left, with its alliances.
pub(crate) fn remove(defs: &Definitions, state: &mut State, id: TeamId) -> Result<(), Refusal> {
    check_value(exists(defs, state, id))?;
    let team = &state.teams[id];
    if id.index() < defs.teams.len() || team.everyone().next().is_some() || team.charmed > 0 {
        return Err(Refusal::TeamInUse);
    }
    for ally in std::mem::take(&mut state.teams[id].allies) {
        state.teams[ally].ally.take_if(|link| matches!(link, Ally::Team(main) if *main == id));
    }
    state.borrowed_hostility.retain(|borrowed| borrowed.from != id && borrowed.against != id);
    state.teams.remove(id);
    state.outcome_dirty = true;
    Ok(())
}

/// Moves a member, with its summons, to another team.
pub(crate) fn join(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    team: TeamId,
) -> Result<(), Refusal> {
    check_value(exists(ctx, state, team))?;
    let unit = &state.units[id];
    if unit.owner.is_some() {
        return Err(if unit.combat().charm.is_some() {
            Refusal::Charmed
        } else {
            Refusal::WrongTarget
        });
    } else if unit.team != team {
        let faction = state.teams[team].faction.or(unit.faction);
        membership::transfer(ctx, state, id, Allegiance { team, faction, owner: None });
        take_up_route(ctx, state, id, Point::default());
    }
    Ok(())
}

/// Gives a team another route, or with no points takes its route away.
pub(crate) fn set_route(
    ctx: &Context,
    state: &mut State,
    team: TeamId,
    points: &[Point],
) -> Result<(), Refusal> {
    check_value(exists(ctx, state, team))?;
    state.teams[team].route = checked_route(points)?;
    let members = state.teams[team].members.clone();
    let first_post =
        members.first().map(|&first| state.units[first].routine.post).unwrap_or_default();
    // Everyone leaves the old route first, so that nobody copies the progress of one that is still on it.
    members.iter().for_each(|&id| movement::leave_routine(ctx, state, id));
    let offsets = members
        .iter()
        .map(|&id| state.units[id].routine.post.shifted(first_post, Point::default()));
    for (id, offset) in members.iter().copied().zip(offsets.collect::<Vec<_>>()) {
        take_up_route(ctx, state, id, offset);
    }
    Ok(())
}

/// Sends a member to its team's route, which it walks at `offset` from the line. If the team has none,
/// a member that was patrolling takes its post where it stands.
fn take_up_route(ctx: &Context, state: &mut State, id: UnitId, offset: Point) {
    state.units[id].brain.waypoint = 0;
    let (unit, now) = (&state.units[id], state.now);
    let team = &state.teams[unit.team];
    let was_patrolling = matches!(unit.routine.movement, IdleMovement::Patrol { .. });
    let behaviour =
        ctx.kinds[unit.kind].behaviour.filter(|_| was_patrolling || team.route.is_some());
    let Some(behaviour) = behaviour.map(|id| &ctx.behaviours[id]) else { return };
    let (here, facing, loadout) = (unit.at(now), unit.heading(now), unit.loadout(ctx));
    let routine = match &team.route {
        None => {
            spawning::post_routine(ctx, loadout, behaviour, (here, facing), unit.rng.tie_break())
        }
        Some(route) => {
            let post = route.waypoint(0).shifted(Point::default(), offset).bounded();
            let is_on_route = |it: &&Routine| matches!(&it.movement, IdleMovement::Patrol { route: own, .. } if own.waypoints().eq(route.waypoints()));
            let mut others =
                team.members.iter().filter(|&&it| it != id).map(|&it| &state.units[it].routine);
            others
                .find(is_on_route)
                .map(|shared| Routine { post, ..shared.clone() })
                .unwrap_or_else(|| {
                    let pace = spawning::pace(loadout, behaviour);
                    let (stop, walked) = route.nearest_stop(here);
                    let since = now + (stop.distance(here) / unit.speed.max(0.1) * 1000.0) as i64;
                    Routine {
                        post,
                        facing,
                        pace,
                        movement: IdleMovement::Patrol { route: route.clone(), walked, since },
                    }
                })
        }
    };
    movement::leave_routine(ctx, state, id);
    state.units[id].routine = routine;
    state.units.wake(id);
    stances::update(ctx, state, id);
}
