//! Looks up a unit's state and the reasons for its AI's decisions, at one moment of a recording.

use std::io::BufRead;

use holdthreat_engine::Millis;
use serde::Serialize;

use crate::reader::{Reader, Unreadable};
use crate::scene::{Mind, Name, Unit};

/// A unit's state at one moment, and the reasons for what it is doing.
#[derive(Clone, Debug, Serialize)]
pub struct Why {
    /// The unit's name.
    pub name: Name,
    /// The time described: the end of the requested step, or of the recording if that is earlier.
    pub ms: Millis,
    /// The snapshot of the unit.
    pub unit: Unit,
    /// The reasons for the unit's decisions.
    pub mind: Mind,
}

/// Looks up the unit called `name` at time `at`. If there is no such unit at that time, the inner
/// error lists the names of the units that there are.
pub fn why(
    recording: impl BufRead,
    name: &str,
    at: Millis,
) -> Result<Result<Why, Vec<Name>>, Unreadable> {
    let (mut reader, mut present) = (Reader::new(recording)?, Vec::new());
    // Round up to a whole step: an event shows in the frame that ends its step, as in the viewer.
    let step = reader.header().stage.step_ms;
    let at = at.saturating_add(step - 1) / step * step;
    let mut why = Why { name: name.into(), ms: 0, unit: Unit::default(), mind: Mind::default() };
    while let Some(frame) = reader.next_frame()? {
        why.ms = frame.ms.min(at);
        if frame.ms > at {
            break;
        }
        for (unit, patch) in frame.units {
            if !present.contains(&unit) {
                present.push(unit.clone());
            }
            if unit == name {
                why.unit.apply(patch);
            }
        }
        frame
            .minds
            .into_iter()
            .filter(|mind| mind.0 == name)
            .for_each(|mind| why.mind.apply(mind.1));
        present.retain(|unit| !frame.gone.contains(unit));
    }
    Ok(if present.contains(&why.name) { Ok(why) } else { Err(present) })
}
