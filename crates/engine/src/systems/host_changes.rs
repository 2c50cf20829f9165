//! Applies the game's direct changes to the world: spawning units, adding teams, setting variables,
//! and each `Change` to a unit. Arguments are validated, but there are no range, cost or cooldown
//! checks as there are for a `Command`.

use std::sync::Arc;

use crate::command::{Change, Order, Refusal, Spawn};
use crate::context::Context;
use crate::defs::{Definitions, EffectsId, Route, Start};
use crate::event::{Cause, Origin};
use crate::id::{FactionId, SchoolId, TeamId, UnitId, VariableId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::query::relations;
use crate::space::Point;
use crate::state::{IdleMovement, Impact, State, Team};
use crate::systems::spawning::{self, SpawnRequest};
use crate::systems::{
    auras, casting, formation, health, hostility, lifecycle, movement, regen, script, threat,
};

pub(crate) fn spawn(
    ctx: &Context,
    state: &mut State,
    Spawn { kind, team, at, facing }: Spawn,
) -> Result<UnitId, Refusal> {
    check_value(ctx.kinds.has(kind) && state.teams.has(team) && at.is_valid())?;
    if state.units.len() >= limits::UNITS {
        return Err(Refusal::WorldFull);
    }
    let id = spawning::spawn(
        ctx,
        state,
        SpawnRequest { kind, team, at, facing, member: None, owner: None },
    );
    if ctx.kinds[kind].role.is_some() {
        formation::arrange(ctx, state, team);
    }
    hostility::join_team_fights(ctx, state, id);
    if ctx.encounter.start == Start::Whistle {
        hostility::engage_all_enemies(ctx, state, id);
        state.for_each(
            |state, list| {
                list.extend(relations::opponents(state, &state.units[id]).map(|foe| foe.id))
            },
            |state, foe| hostility::join_fight(ctx, state, foe, id, Cause::Whistle),
        );
    }
    Ok(id)
}

pub(crate) fn add_team(
    defs: &Definitions,
    state: &mut State,
    faction: Option<FactionId>,
    route: &[Point],
) -> Result<TeamId, Refusal> {
    check_value(
        faction.is_none_or(|faction| defs.factions.has(faction))
            && route.iter().all(|point| point.is_valid()),
    )?;
    let (walk, full) = (Route::new(route), state.teams.added() as usize >= limits::TEAMS);
    check_value(route.len() <= limits::LINES && walk.is_some() != route.is_empty())?;
    if full {
        Err(Refusal::WorldFull)
    } else {
        Ok(state.teams.add(Team { faction, route: walk.map(Arc::new), ..Team::default() }))
    }
}

pub(crate) fn set_variable(
    defs: &Definitions,
    state: &mut State,
    variable: VariableId,
    value: f64,
) -> Result<(), Refusal> {
    check_variable(defs, variable, value)?;
    // Adding 0.0 turns -0.0 into 0.0, so that equal values have equal bits.
    state.variables.shared[variable] = value + 0.0;
    Ok(())
}

fn check_variable(defs: &Definitions, variable: VariableId, value: f64) -> Result<(), Refusal> {
    check_value(defs.variables.has(variable) && value.abs() <= limits::AMOUNT as f64)
}

pub(crate) fn apply(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    change: Change,
) -> Result<(), Refusal> {
    let alive = state.units.get(id).ok_or(Refusal::UnknownUnit)?.is_alive();
    let impact_from = |source: Option<UnitId>| {
        let source = state.units.get(source.unwrap_or(id)).ok_or(Refusal::UnknownUnit)?;
        Ok(Impact::new(source.id, id, EffectsId::default(), Origin::Host))
    };
    let amount =
        |amount: i64| check_value((0..=limits::AMOUNT).contains(&amount)).map(|()| amount as f64);
    match change {
        Change::Teleport(point) => {
            check_value(point.is_valid())?;
            casting::stop_for_motion(ctx, state, id);
            let (point, was_idle) =
                (ctx.terrain.nearest_walkable(point), state.units[id].on_routine);
            movement::teleport(ctx, state, id, point, Origin::Host);
            let routine = &mut state.units[id].routine;
            if was_idle && matches!(routine.movement, IdleMovement::Stand) {
                routine.post = point;
                state.units.resume_routine(id);
            }
        }
        Change::Position(point) => {
            check_value(point.is_valid())?;
            if point != state.units[id].at(state.now) {
                movement::set_host_position(ctx, state, id, point);
                casting::stop_if_shifted(ctx, state, id);
            }
        }
        Change::Facing(facing) => {
            let unit = &mut state.units[id];
            unit.facing = facing;
            if unit.on_routine {
                unit.routine.facing = facing;
            }
        }
        Change::Variable(variable, value) => {
            check_variable(ctx, variable, value.unwrap_or(0.0))?;
            state.variables.set(id, variable, value.map(|value| value + 0.0));
        }
        Change::Damage(damage, source) => {
            let (impact, raw) = (impact_from(source)?, amount(damage)?);
            health::damage(ctx, state, &impact, id, raw, SchoolId::PHYSICAL);
        }
        Change::Played(_) if !state.units[id].is_hero() => return Err(Refusal::WrongTarget),
        Change::Played(played) => {
            let unit = &mut state.units[id];
            unit.played = played || ctx.kinds[unit.kind].player;
            (unit.motion, unit.brain.leader) = (None, None);
            unit.give(Order::Follow);
        }
        Change::Despawn => lifecycle::despawn(ctx, state, id),
        Change::Revive if alive || state.units[id].owner.is_some() => {
            return Err(Refusal::WrongTarget);
        }
        Change::Revive => {
            lifecycle::revive(ctx, state, id, 1.0);
            regen::refill(ctx, state, id);
        }
        // The changes below this arm apply only to a living unit.
        _ if !alive => return Err(Refusal::Dead),
        Change::Health(0) => {
            let impact = impact_from(None)?;
            health::kill(ctx, state, &impact, id);
        }
        Change::Health(health) => {
            amount(health)?;
            let impact = impact_from(None)?;
            regen::set_health(ctx, state, id, health);
            script::check_health(ctx, state, id, 0);
            health::share_with_pool(ctx, state, &impact, id);
        }
        Change::Resource(resource, value) => {
            let held = state.units[id].pool(resource).ok_or(Refusal::BadValue)?.amount(state.now);
            let change = amount(value)? - held as f64;
            regen::gain(state, id, resource, change);
        }
        Change::Heal(healing, source) => {
            let (impact, raw) = (impact_from(source)?, amount(healing)?);
            health::heal(ctx, state, &impact, id, raw, SchoolId::PHYSICAL);
        }
        Change::Aura(aura, _) | Change::RemoveAura(aura) if !ctx.auras.has(aura) => {
            return Err(Refusal::BadValue);
        }
        Change::Aura(aura, source) => {
            let impact = impact_from(source)?;
            auras::apply(ctx, state, &impact, aura);
        }
        Change::RemoveAura(aura) => auras::remove(ctx, state, id, aura),
        Change::Threat(attacker, points) => {
            impact_from(Some(attacker))?;
            check_value((0.0..=limits::AMOUNT as f64).contains(&points))?;
            if !threat::set(ctx, state, id, attacker, points) {
                return Err(Refusal::WrongTarget);
            }
        }
    }
    Ok(())
}
