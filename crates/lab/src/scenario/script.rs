//! Carries out the steps of a script.

use holdthreat_content::read_character;
use holdthreat_content::scenario::{Step, StepArgument, StepCall};
use holdthreat_engine::operation::Argument;
use holdthreat_engine::{Change, Import, Refusal, UnitId, Word, World};

use super::test_world::{Finding, TestWorld, show_time};

/// Does a step, and says so if it was not accepted or refused as it should have been.
pub(super) fn perform(test_world: &mut TestWorld, step: &Step) -> Option<Finding> {
    let (refusal, at) = (act(&mut test_world.world, step).err(), test_world.world.now());
    let tolerated = step.refused.is_none()
        && !step.relogs
        && step.calls.iter().all(|call| call.signature.name == "cast")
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
    for StepCall { signature, arguments } in &step.calls {
        let unit = step.unit.as_deref().and_then(|name| world.find(name));
        let arguments = arguments.iter().map(|argument| resolve(world, unit, argument));
        let operation = signature.bind(unit, arguments.collect::<Result<_, _>>()?);
        world.on(None).apply(operation.ok_or(Refusal::UnknownUnit)?)?;
    }
    step.unit.iter().filter(|_| step.relogs).try_for_each(|name| relog(world, name))
}

fn relog(world: &mut World, name: &str) -> Result<(), Refusal> {
    let unit = world.find(name).and_then(|id| world.unit(id)).ok_or(Refusal::UnknownUnit)?;
    let (id, team, at, facing) = (unit.id(), unit.home_team(), unit.position(), unit.facing());
    let character =
        read_character(world.export(id)?, world.content()).map_err(|_| Refusal::BadValue)?;
    world.change(id, Change::LogOut)?;
    world.import(Import::new(character, team, at).facing(facing)).map(drop)
}

/// Looks up any unit that an argument names. `unit` is the step's own.
fn resolve(
    world: &World,
    unit: Option<UnitId>,
    argument: &StepArgument,
) -> Result<Option<Argument>, Refusal> {
    let own = || unit.and_then(|id| world.unit(id)).ok_or(Refusal::UnknownUnit);
    let find = |name| world.find(name).ok_or(Refusal::UnknownUnit);
    Ok(Some(match argument {
        StepArgument::Nothing => return Ok(None),
        StepArgument::Value(value) => value.clone(),
        StepArgument::Unit(name) => Argument::Unit(find(name)?),
        StepArgument::OwnUnit => Argument::Unit(own()?.id()),
        StepArgument::OwnTeam => Argument::Team(own()?.team()),
        StepArgument::Order(kind, target) => {
            let target =
                if let StepArgument::Unit(name) = &**target { Some(find(name)?) } else { None };
            Argument::Order(kind.with(target).ok_or(Refusal::NoTarget)?)
        }
    }))
}
