//! The game's changes to teams: adding and removing one, moving a unit to one, and changing a route.

use std::sync::Arc;

use crate::command::Refusal;
use crate::context::Context;
use crate::defs::{Definitions, Route};
use crate::id::{FactionId, TeamId, UnitId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::space::Point;
use crate::state::{Ally, State, Team};
use crate::systems::membership::{self, Allegiance};
use crate::systems::patrols;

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
    check_value(points.len() <= limits::WAYPOINTS && points.iter().all(|point| point.is_valid()))?;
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
    if defs.teams.has(id) || team.everyone().next().is_some() || team.charmed > 0 {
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
        patrols::take_up_route(ctx, state, id, Point::default());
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
    patrols::regroup(ctx, state, team);
    state.notify_team(team);
    Ok(())
}
