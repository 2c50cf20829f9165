//! Looks up one unit at one moment of a recording.

use std::io::BufRead;

use holdthreat_engine::Millis;
use serde::Serialize;

use crate::reader::{Reader, Unreadable};
use crate::scene::{Mind, Name, Unit};

/// A unit and its reasons.
#[derive(Clone, Debug, Serialize)]
pub struct Why {
    /// Its name.
    pub name: Name,
    /// The moment: the end of the step asked for, or the end of the recording if that came first.
    pub ms: Millis,
    /// How it looks.
    pub unit: Unit,
    /// What it is thinking.
    pub mind: Mind,
}

/// The unit called `name` at `at`. If there is none then, the names of those that there are.
pub fn why(
    recording: impl BufRead,
    name: &str,
    at: Millis,
) -> Result<Result<Why, Vec<Name>>, Unreadable> {
    let (mut reader, mut present) = (Reader::new(recording)?, Vec::new());
    // What happens between two steps shows in the later one, as it does in the viewer.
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
