//! The result of a scenario test, and its format in the terminal.

use std::fmt;

use serde::Serialize;

/// The result of one scenario test, which passed if `faults` is empty.
#[doc(alias = "TestResult")]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The test's name.
    pub name: String,
    /// The file that holds the test.
    pub file: String,
    /// The line on which the test starts.
    pub line: usize,
    /// The test's failures. Empty if it passed.
    pub faults: Vec<Fault>,
}

/// One failure in a scenario test: an unmet expectation, or a script step with the wrong result.
#[doc(alias = "TestFailure")]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The line of the expectation or script step that failed.
    pub line: usize,
    /// What was checked, such as `orc's health at 1s`.
    pub subject: String,
    /// The expected value, as text.
    pub expected: String,
    /// The actual value, as text.
    pub actual: String,
    /// Related events from around the time of the failure, one line each.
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
