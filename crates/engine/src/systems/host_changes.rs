//! Applies the game's direct changes to the world: spawning units, setting variables,
//! and each `Change` to a unit. Arguments are validated, but there are no range, cost or cooldown
//! checks as there are for a `Command`.

use crate::command::{Change, Refusal, Spawn};
use crate::context::Context;
use crate::defs::{Definitions, EffectsId, Sheet, Start};
use crate::event::{Cause, Origin};
use crate::id::{SchoolId, TeamId, UnitId, VariableId};
use crate::limits;
use crate::query::cast_checks::check_value;
use crate::query::relations;
use crate::space::Point;
use crate::state::{IdleMovement, Impact, State};
use crate::systems::spawning::{self, SpawnRequest};
use crate::systems::{
    auras, casting, formation, health, hostility, lifecycle, loadouts, membership, movement, regen,
    script, teams, threat,
};

pub(crate) fn spawn(
    ctx: &Context,
    state: &mut State,
    Spawn { kind, team, at, facing, level }: Spawn,
) -> Result<UnitId, Refusal> {
    let sheet = Sheet::of_level(level);
    check_value(ctx.names.kinds.defines(kind) && sheet.check().is_ok())?;
    check_room(ctx, state, team, at, 1)?;
    let request = SpawnRequest { kind, team, at, facing, member: None, owner: None, dead: false };
    let id = spawning::spawn(ctx, state, request, sheet);
    join_world(ctx, state, id);
    Ok(id)
}

/// Checks that `count` more units can join `team` at a point.
pub(crate) fn check_room(
    defs: &Definitions,
    state: &State,
    team: TeamId,
    at: Point,
    count: usize,
) -> Result<(), Refusal> {
    check_value(teams::exists(defs, state, team) && at.is_valid())?;
    if state.units.len() + count > limits::UNITS { Err(Refusal::WorldFull) } else { Ok(()) }
}

/// Gives a unit that the game has added its place in its party, and its part in any fight.
pub(crate) fn join_world(ctx: &Context, state: &mut State, id: UnitId) {
    if state.units[id].role.is_some() {
        formation::arrange(ctx, state, state.units[id].team);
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
    check_value(defs.names.variables.defines(variable) && value.abs() <= limits::AMOUNT as f64)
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
        Change::SchoolDamage(damage, school, source) => {
            check_value(ctx.names.schools.defines(school))?;
            let (impact, raw) = (impact_from(source)?, amount(damage)?);
            health::damage(ctx, state, &impact, id, raw, school);
        }
        Change::Played(_)
            if !state.units[id].is_hero() && state.units[id].combat().charm.is_none() =>
        {
            return Err(Refusal::WrongTarget);
        }
        Change::Played(played) => membership::set_played(ctx, state, id, played),
        Change::Brain(is_on) => membership::set_played(ctx, state, id, !is_on),
        Change::Team(team) => teams::join(ctx, state, id, team)?,
        Change::Name(name) => membership::rename(ctx, state, id, &name)?,
        Change::Level(level) => loadouts::edit(ctx, state, id, |it| it.set_level(level))?,
        Change::Stat(name, value) => {
            loadouts::edit(ctx, state, id, |it| it.set_stat(&name, value))?
        }
        Change::MaxResource(resource, most) => {
            loadouts::edit(ctx, state, id, |it| it.set_maximum(resource, most))?
        }
        Change::Equip(item) => loadouts::edit(ctx, state, id, |it| it.equip(item))?,
        Change::Unequip(name) => loadouts::edit(ctx, state, id, |it| it.unequip(&name))?,
        Change::Talent(name) => loadouts::edit(ctx, state, id, |it| it.take_talent(&name))?,
        Change::DropTalent(name) => loadouts::edit(ctx, state, id, |it| it.drop_talent(&name))?,
        Change::Learn(ability) => loadouts::edit(ctx, state, id, |it| it.learn(ability))?,
        Change::Forget(ability) => loadouts::edit(ctx, state, id, |it| it.forget(ability))?,
        Change::LogOut => lifecycle::log_out(ctx, state, id),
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
        Change::Aura(aura, _) | Change::RemoveAura(aura) if !ctx.names.auras.defines(aura) => {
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
