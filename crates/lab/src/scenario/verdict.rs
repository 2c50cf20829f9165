//! What came of a test.

use std::fmt;

use serde::Serialize;

/// The result of one test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What it shows.
    pub name: String,
    /// The file that it is in.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// What did not hold. None, if it passed.
    pub faults: Vec<Fault>,
}

/// Something that did not hold.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The line of the expectation or the step.
    pub line: usize,
    /// What it is about.
    pub subject: String,
    /// What should have been.
    pub expected: String,
    /// What was.
    pub actual: String,
    /// The events around it.
    pub events: Vec<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.faults.is_empty() { "ok  " } else { "FAIL" }, self.name)?;
        for Fault { line, subject, expected, actual, events } in &self.faults {
            write!(
                f,
                "\n  {}:{line}: {subject}\n    expected: {expected}\n    actual:   {actual}",
                self.file
            )?;
            if !events.is_empty() {
                write!(f, "\n    events around it:")?;
            }
            events.iter().try_for_each(|event| write!(f, "\n    {event}"))?;
        }
        Ok(())
    }
}
