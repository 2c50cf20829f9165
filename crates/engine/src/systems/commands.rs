//! Validates and executes a `Command`. Players and the AI both act through here, so the same rules
//! apply to both.

use crate::command::{Command, Intent, Order, Refusal};
use crate::context::Context;
use crate::defs::{Controls, TargetType};
use crate::event::{EventKind, Stop};
use crate::id::{Millis, UnitId};
use crate::query::{cast_checks, relations};
use crate::state::{State, Unit};
use crate::systems::{auto_attack, casting, loadouts, movement, spawning};

/// How long the AI keeps a target that it has changed to, so that it cannot flit between two.
const KEEP_TARGET: Millis = 1500;

/// Executes a command for the unit `id`, or returns why the rules refuse it.
pub(crate) fn execute(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    command: Command,
) -> Result<(), Refusal> {
    let unit = state.units.get(id).ok_or(Refusal::UnknownUnit)?;
    let known = |other| state.units.get(other).map(drop).ok_or(Refusal::UnknownUnit);
    match command {
        Command::Cast(intent) => {
            cast_checks::check_intent(ctx, state, intent)?;
            casting::request(ctx, state, id, intent)?;
            // An ability that takes the place of a swing starts the auto-attack, so that one comes.
            let waiting =
                state.units[id].combat().next_swing.filter(|it| it.ability == intent.ability);
            if let Some(Intent { target, .. }) = waiting {
                execute(
                    ctx,
                    state,
                    id,
                    Command::Target(target.filter(|&it| it != id).or(state.units[id].target)),
                )
                .ok();
                auto_attack::set_attacking(state, id, true);
            }
        }
        // A cast skips this check, because `casting::request` makes it and emits `Refused`.
        _ if !unit.is_alive() => return Err(Refusal::Dead),
        Command::Cancel => casting::stop(ctx, state, id, Stop::Cancelled),
        Command::Move(point) if !point.is_valid() => return Err(Refusal::BadValue),
        Command::Move(point) => {
            cast_checks::can_act(unit)?;
            if unit.status.controls.any_of(Controls::CANNOT_MOVE) {
                return Err(Refusal::Rooted);
            }
            movement::walk(ctx, state, id, point)?;
            casting::stop_for_motion(ctx, state, id);
        }
        Command::Stop => {
            cast_checks::can_act(unit)?;
            state.units[id].motion = None;
        }
        Command::Face(facing) => {
            cast_checks::can_act(unit)?;
            movement::leave_routine(ctx, state, id);
            let (now, unit) = (state.now, &mut state.units[id]);
            unit.motion = None;
            unit.turn(now, Some(facing));
        }
        Command::Target(target) => {
            target.map_or(Ok(()), known)?;
            if unit.combat().table.is_forced() && target != unit.target {
                return Err(Refusal::Taunted);
            }
            if unit.target != target {
                if target.is_some() && relations::living_target(state, unit).is_some() {
                    state.units.combat(id).keeps_target_until = state.now + KEEP_TARGET;
                }
                state.units[id].target = target;
                state.emit(EventKind::Targeted { unit: id, target });
            }
        }
        Command::AutoAttack(on) => auto_attack::set_attacking(state, id, on),
        Command::Order(companion, order) => {
            commandable_unit(state, unit, companion)?;
            if let Order::Focus(foe) | Order::Pull(foe) = order {
                known(foe)?;
                if !cast_checks::is_valid_target(state, unit, TargetType::Foe, &state.units[foe]) {
                    return Err(Refusal::WrongTarget);
                }
            }
            state.units[companion].give(order);
            state.units[companion].brain.leader = Some(id);
            spawning::pass_order_to_pet(state, companion);
        }
        Command::SetGambits(companion, gambits) => {
            let known = &commandable_unit(state, unit, companion)?.loadout(ctx).abilities;
            if gambits.fingerprint != ctx.fingerprint
                && !ctx.earlier_fingerprints.contains(&gambits.fingerprint)
            {
                return Err(Refusal::BadValue);
            } else if !gambits.abilities().all(|ability| known.contains(&ability)) {
                return Err(Refusal::NotInLoadout);
            }
            loadouts::set_gambits(ctx, state, companion, gambits);
        }
    }
    Ok(())
}

/// Returns the unit `id` if `leader` may give it orders: it must be the leader itself, a teammate
/// with a role, or the leader's pet, and no player may be controlling it.
fn commandable_unit<'a>(state: &'a State, leader: &Unit, id: UnitId) -> Result<&'a Unit, Refusal> {
    let unit = state.units.get(id).ok_or(Refusal::UnknownUnit)?;
    let follows = unit.companion
        && unit.team == leader.team
        && unit.owner.is_none_or(|owner| owner == leader.id);
    if !unit.played && (follows || id == leader.id) { Ok(unit) } else { Err(Refusal::NotYours) }
}
