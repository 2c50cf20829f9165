//! Carries out the steps of a script.

use holdthreat_content::scenario::{OrderKind, Step, StepAction};
use holdthreat_engine::{Change, Command, Intent, Order, Politics, Refusal, UnitId, Word, World};

use super::stage::{Finding, Stage, show_time};

/// Does a step, and says so if it was not accepted or refused as it should have been.
pub(super) fn perform(stage: &mut Stage, step: &Step) -> Option<Finding> {
    let (refusal, at) = (act(&mut stage.world, step).err(), stage.world.now());
    let tolerated = step.refused.is_none()
        && matches!(step.action, StepAction::Cast(..))
        && refusal != Some(Refusal::UnknownUnit);
    let show = |refusal: Option<Refusal>| {
        refusal.map_or("accepted".into(), |why| format!("refused as `{}`: {why}", why.name()))
    };
    (refusal != step.refused && !tolerated).then(|| Finding {
        subject: format!("the step at {}", show_time(at)),
        expected: show(step.refused),
        actual: show(refusal),
        at,
        about: step.unit.clone(),
    })
}

fn act(world: &mut World, step: &Step) -> Result<(), Refusal> {
    match step.action {
        StepAction::Spawn(spawn) => return world.spawn(spawn).map(drop),
        StepAction::Relation(change) => return world.realign(change),
        _ => {}
    }
    let find = |world: &World, name: &str| world.find(name).ok_or(Refusal::UnknownUnit);
    let named = |name: &Option<String>| {
        name.as_deref().filter(|name| *name != "none").map(|name| find(world, name)).transpose()
    };
    let (unit, other) = (named(&step.unit)?.ok_or(Refusal::UnknownUnit)?, named(&step.other)?);
    let companion = named(&step.companion)?.unwrap_or(unit);
    let team = world.unit(unit).ok_or(Refusal::UnknownUnit)?.team();
    match step.action {
        StepAction::Cast(ability, point) => {
            let intent = other.into_iter().fold(Intent::new(ability), Intent::on);
            world.command(unit, Command::Cast(point.into_iter().fold(intent, Intent::at)))
        }
        StepAction::Cancel => world.command(unit, Command::Cancel),
        StepAction::Move(point) => world.command(unit, Command::Move(point)),
        StepAction::Stop => world.command(unit, Command::Stop),
        StepAction::Select => world.command(unit, Command::Target(other)),
        StepAction::Attack => {
            world.command(unit, Command::Target(other))?;
            world.command(unit, Command::AutoAttack(other.is_some()))
        }
        StepAction::Order(kind) => {
            world.command(unit, Command::Order(companion, order(kind, other)?))
        }
        StepAction::Gambits(ref gambits) => {
            world.command(unit, Command::SetGambits(companion, gambits.clone()))
        }
        StepAction::Teleport(point) => world.change(unit, Change::Teleport(point)),
        StepAction::Health(health) => world.change(unit, Change::Health(health)),
        StepAction::Resources(ref amounts) => amounts
            .iter()
            .try_for_each(|&(id, amount)| world.change(unit, Change::Resource(id, amount))),
        StepAction::Damage(amount) => world.change(unit, Change::Damage(amount, other)),
        StepAction::Heal(amount) => world.change(unit, Change::Heal(amount, other)),
        StepAction::Aura(aura) => world.change(unit, Change::Aura(aura, other)),
        StepAction::RemoveAura(aura) => world.change(unit, Change::RemoveAura(aura)),
        StepAction::Threat(ref entries) => entries.iter().try_for_each(|(name, points)| {
            world.change(unit, Change::Threat(find(world, name)?, *points))
        }),
        StepAction::Revive => world.change(unit, Change::Revive),
        StepAction::Despawn => world.change(unit, Change::Despawn),
        StepAction::Faction(faction) => world.realign(Politics::Faction(team, faction)),
        StepAction::Ally => world.realign(
            other.map_or(Politics::BreakAlliance(team), |main| Politics::AllyWithUnit(team, main)),
        ),
        StepAction::Spawn(_) | StepAction::Relation(_) => Ok(()),
    }
}

fn order(kind: OrderKind, target: Option<UnitId>) -> Result<Order, Refusal> {
    Ok(match kind {
        OrderKind::Follow => Order::Follow,
        OrderKind::Hold => Order::Hold,
        OrderKind::Passive => Order::Passive,
        OrderKind::Focus => Order::Focus(target.ok_or(Refusal::NoTarget)?),
        OrderKind::Pull => Order::Pull(target.ok_or(Refusal::NoTarget)?),
    })
}
