//! Carries out a client's commands. The engine's rules check every one.

use holdthreat_content::Errors;
use holdthreat_engine::operation::Operation;
use holdthreat_engine::{Command, Refusal, UnitId, UnitView};
use holdthreat_replay::calls::{Action, CallError};

use super::fight::Fight;
use crate::limits;
use crate::protocol::{Denial, Objection};
use crate::replication::View;

/// Has `unit` carry out `action`. A client can name only the units in its `view`.
/// It cannot give gambits to `others` or to their summons, as those are stored with the characters.
pub(super) fn execute(
    fight: &mut Fight,
    unit: UnitId,
    view: &View,
    others: &[UnitId],
    action: &Action,
) -> Result<(), Denial> {
    action.gambit_lines().map_or(Ok(()), |lines| check_gambit_cost(&lines))?;
    let find_unit = |name: &str| fight.unit_names.id(name).filter(|&id| view.has(id));
    match action.operation(fight.world(), Some(unit), &find_unit) {
        Ok(Operation::Command(_, Command::SetGambits(companion, _)))
            if others.contains(
                &fight.unit(companion).and_then(UnitView::owner).unwrap_or(companion),
            ) =>
        {
            Err(Refusal::NotYours.into())
        }
        Ok(operation) => Ok(fight.recorded().apply(operation).map(drop)?),
        Err(CallError::BadContent(errors)) => Err(bad_gambits(first(&errors))),
        Err(error) => Err(error.refusal().into()),
    }
}

/// Limits the size and cost of a client's gambits, because they run at every AI update.
fn check_gambit_cost(lines: &[&str]) -> Result<(), Denial> {
    let counts: usize = lines
        .iter()
        .map(|line| line.matches("foes").count() + line.matches("allies").count())
        .sum();
    if lines.len() > limits::GAMBIT_LINES || counts > limits::GAMBIT_COUNTS {
        return Err(bad_gambits(format!(
            "a list can have at most {} gambits, with {} uses of `foes` and `allies`",
            limits::GAMBIT_LINES,
            limits::GAMBIT_COUNTS
        )));
    }
    Ok(())
}

fn bad_gambits(message: String) -> Denial {
    Objection::BadContent.saying(message)
}

/// Formats the first content error as one line, for a refusal's message.
fn first(errors: &Errors) -> String {
    let parts = errors.iter().take(1).flat_map(|error| {
        [error.place().map(|place| place.0), Some(error.message()), error.help()]
    });
    parts.flatten().collect::<Vec<_>>().join(": ")
}
