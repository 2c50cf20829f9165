//! Applies changes to a team's faction, to the relation between two factions, and to alliances.

use crate::command::{Politics, Refusal};
use crate::context::Context;
use crate::event::EventKind;
use crate::id::{FactionId, TeamId, UnitId};
use crate::query::alliances::{self, AllianceGroup};
use crate::query::cast_checks::check_value;
use crate::state::{Ally, State, Unit};
use crate::systems::{disengage, waking};

/// Validates and applies one change, then ends the fights between units that it has put at peace.
pub(crate) fn apply(ctx: &Context, state: &mut State, politics: Politics) -> Result<(), Refusal> {
    let team = match politics {
        Politics::Faction(team, faction) => {
            check_value(
                state.teams.has(team)
                    && faction.is_none_or(|faction| ctx.names.factions.defines(faction)),
            )?;
            state.teams[team].faction = faction;
            for_each_in_team(state, team, |state, id| {
                let unit = &mut state.units[id];
                if ctx.kinds[unit.kind].faction.is_none()
                    && std::mem::replace(&mut unit.faction, faction) != faction
                {
                    state.emit(EventKind::ChangedFaction { unit: id, faction });
                }
            });
            Some(team)
        }
        Politics::AllyWithTeam(team, main) => {
            check_value(state.teams.has(team) && state.teams.has(main) && team != main)?;
            ally(state, team, Some((Ally::Team(main), main)));
            Some(team)
        }
        Politics::AllyWithUnit(team, id) => {
            let main = state.units.get(id).ok_or(Refusal::UnknownUnit)?.team;
            check_value(state.teams.has(team) && team != main)?;
            ally(state, team, Some((Ally::Member(id), main)));
            Some(team)
        }
        Politics::BreakAlliance(team) => {
            check_value(state.teams.has(team))?;
            ally(state, team, None);
            Some(team)
        }
        Politics::Relation(a, b, relation) => {
            check_value(ctx.names.factions.defines(a) && ctx.names.factions.defines(b) && a != b)?;
            state.relations.set(a, b, relation);
            state.emit(EventKind::ChangedRelation { faction: a, other: b, relation });
            wake_factions(state, [a, b]);
            None
        }
    };
    match team {
        Some(team) => refresh_alliances(ctx, state, team, true),
        None => disengage::end_fights_of_former_enemies(ctx, state, None),
    }
    state.outcome_dirty = true;
    Ok(())
}

/// Allies `team` with a unit or team of `main`, or breaks its alliance if `main` is `None`.
fn ally(state: &mut State, team: TeamId, main: Option<(Ally, TeamId)>) {
    state.set_ally(team, main);
    let target = alliances::allied_unit(state, AllianceGroup::Team(team)).map(|ally| ally.id);
    for_each_in_team(state, team, |state, unit| state.emit(EventKind::Allied { unit, target }));
}

/// Handles a change to `team`, such as a death, that may have changed its alliances: wakes the team,
/// its allies, and nearby units that may now aggro on them. If links were `restored`, it also ends
/// the fights between units that are allies again.
pub(crate) fn refresh_alliances(ctx: &Context, state: &mut State, team: TeamId, restored: bool) {
    if restored {
        disengage::end_fights_of_former_enemies(ctx, state, Some(team));
    }
    let main = alliances::allied_unit(state, AllianceGroup::Team(team)).map(|ally| ally.team);
    main.into_iter().chain([team]).for_each(|team| wake_team(ctx, state, team));
    for index in 0..state.teams[team].allies.len() {
        wake_team(ctx, state, state.teams[team].allies[index]);
    }
}

/// Wakes the units of two factions or creature types. No other unit can gain an enemy by their relation.
fn wake_factions(state: &mut State, factions: [FactionId; 2]) {
    let is_member = |unit: &&Unit| {
        [unit.faction, unit.creature].iter().flatten().any(|faction| factions.contains(faction))
    };
    state.for_each(
        |state, list| list.extend(state.units.iter().filter(is_member).map(|unit| unit.id)),
        |state, id| state.units.wake(id),
    );
}

/// Wakes a team's units, and the sleeping units nearby that may now see them as enemies.
fn wake_team(ctx: &Context, state: &mut State, team: TeamId) {
    for_each_in_team(state, team, |state, id| {
        state.units.wake(id);
        state.units.notify(id);
        waking::wake_nearby(ctx, state, id);
    });
}

fn for_each_in_team(state: &mut State, team: TeamId, act: impl FnMut(&mut State, UnitId)) {
    state.for_each(|state, list| list.extend(state.teams[team].everyone()), act);
}
