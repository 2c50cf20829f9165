//! Text formatting helpers for the narration.

use holdthreat_engine::Millis;

use crate::scene::{Line, Mark, Section};

/// The most items that `listed` names in full. A longer list ends in a count of the rest.
const MOST_NAMED: usize = 5;

pub(super) fn line(mark: Mark, text: impl ToString, note: impl ToString) -> Line {
    Line { mark, text: text.to_string(), note: note.to_string() }
}

/// Makes a section, or returns `None` if there are no lines.
pub(super) fn section(title: impl Into<String>, lines: Vec<Line>) -> Option<Section> {
    (!lines.is_empty()).then(|| Section { title: title.into(), lines })
}

pub(super) fn seconds(time: Millis) -> String {
    format!("{:.1} s", time as f64 / 1000.0)
}

/// Joins items as `a, b and c`, or, if there are too many, as `a, b, c, d and 20 more`.
pub(super) fn listed(mut items: Vec<String>) -> String {
    if items.len() > MOST_NAMED {
        let more = items.drain(MOST_NAMED - 1..).count();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
