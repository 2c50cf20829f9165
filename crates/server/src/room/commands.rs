//! Carries out what a client asks of its unit. The engine has the last word on all of it.

use holdthreat_content::{Errors, compile_gambits};
use holdthreat_engine::{Command, Content, Gambits, Refusal, UnitId, Word};
use holdthreat_replay::scene::Action;

use super::fight::Fight;
use super::view::View;
use crate::limits;
use crate::protocol::{Denial, Objection};

/// A client can name only the units that it has been told of.
pub(super) fn execute(
    fight: &mut Fight,
    unit: UnitId,
    view: &View,
    action: &Action,
) -> Result<(), Denial> {
    let find = |name: &str| fight.unit_names.id(name).filter(|&id| view.has(id));
    let command = match action {
        Action::Gambits { companion, lines } => {
            let gambits = compile_within_limits(fight.world().content(), lines)
                .map_err(|why| Denial(Objection::BadGambits.name(), why))?;
            Command::SetGambits(find(companion).ok_or(Refusal::UnknownUnit)?, gambits)
        }
        _ => action.command(fight.world(), unit, find)?,
    };
    Ok(fight.command(unit, command)?)
}

/// Gambits run at every thought, so a client's must be cheap as well as correct.
fn compile_within_limits(content: &Content, lines: &[String]) -> Result<Gambits, String> {
    let counts: usize = lines
        .iter()
        .map(|line| line.matches("foes").count() + line.matches("allies").count())
        .sum();
    if lines.len() > limits::GAMBIT_LINES || counts > limits::GAMBIT_COUNTS {
        return Err(format!(
            "a list can have at most {} gambits, with {} uses of `foes` and `allies`",
            limits::GAMBIT_LINES,
            limits::GAMBIT_COUNTS
        ));
    }
    compile_gambits(content, lines.iter().map(String::as_str)).map_err(|errors| first(&errors))
}

fn first(errors: &Errors) -> String {
    let parts = errors.iter().take(1).flat_map(|error| {
        [error.place().map(|place| place.0), Some(error.message()), error.help()]
    });
    parts.flatten().collect::<Vec<_>>().join(": ")
}
