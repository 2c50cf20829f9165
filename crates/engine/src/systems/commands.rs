//! The one door through which players and brains act.

use crate::command::{Command, Order, Refusal};
use crate::defs::{Aim, Controls};
use crate::event::{EventKind, Stop};
use crate::id::UnitId;
use crate::query::checks;
use crate::realm::Realm;
use crate::state::{State, Unit};
use crate::systems::{casting, motion, swings};

pub(crate) fn obey(
    realm: &Realm,
    state: &mut State,
    id: UnitId,
    command: Command,
) -> Result<(), Refusal> {
    let unit = state.units.get(id).ok_or(Refusal::UnknownUnit)?;
    let known = |other| state.units.get(other).map(drop).ok_or(Refusal::UnknownUnit);
    match command {
        Command::Cast(intent) => {
            if !realm.abilities.has(intent.ability)
                || intent.point.is_some_and(|point| !point.is_valid())
            {
                return Err(Refusal::BadValue);
            }
            intent.target.map_or(Ok(()), known)?;
            return casting::request(realm, state, id, intent);
        }
        _ if !unit.is_alive() => return Err(Refusal::Dead),
        Command::Cancel => casting::stop(realm, state, id, Stop::Cancelled),
        Command::Move(point) if !point.is_valid() => return Err(Refusal::BadValue),
        Command::Move(point) => {
            checks::able(unit)?;
            if unit.status.controls.any_of(Controls::PINNED) {
                return Err(Refusal::Rooted);
            }
            motion::walk(realm, state, id, point)?;
            casting::stop_for_motion(realm, state, id);
        }
        Command::Stop => {
            checks::able(unit)?;
            state.units[id].motion = None;
        }
        Command::Target(target) => {
            target.map_or(Ok(()), known)?;
            if unit.combat().table.is_forced() && target != unit.target {
                return Err(Refusal::Taunted);
            }
            if std::mem::replace(&mut state.units[id].target, target) != target {
                state.emit(EventKind::Targeted { unit: id, target });
            }
        }
        Command::AutoAttack(on) => swings::set_attacking(state, id, on),
        Command::Order(companion, order) => {
            commanded(state, unit, companion)?;
            if let Order::Focus(foe) | Order::Pull(foe) = order {
                known(foe)?;
                if !checks::suits(state, unit, Aim::Foe, &state.units[foe]) {
                    return Err(Refusal::WrongTarget);
                }
            }
            let mind = &mut state.units[companion].mind;
            (mind.order, mind.leader, mind.returning) = (order, Some(id), false);
        }
        Command::SetGambits(companion, gambits) => {
            let loadout = &realm.kinds[commanded(state, unit, companion)?.kind].abilities;
            if gambits.fingerprint != realm.fingerprint {
                return Err(Refusal::BadValue);
            } else if !gambits.abilities().all(|ability| loadout.contains(&ability)) {
                return Err(Refusal::NotInLoadout);
            }
            state.units.combat(companion).gambits = Some(gambits);
        }
    }
    Ok(())
}

/// The unit that `leader` wants to command, if it may: itself, a teammate with a role, or its pet.
fn commanded<'a>(state: &'a State, leader: &Unit, id: UnitId) -> Result<&'a Unit, Refusal> {
    let unit = state.units.get(id).ok_or(Refusal::UnknownUnit)?;
    let follows = unit.companion
        && unit.team == leader.team
        && unit.owner.is_none_or(|owner| owner == leader.id);
    if !unit.played && (follows || id == leader.id) { Ok(unit) } else { Err(Refusal::NotYours) }
}
