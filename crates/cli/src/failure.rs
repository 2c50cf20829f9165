//! The error type of every command, and its exit codes.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use holdthreat_content::Errors;
use holdthreat_lab::{LabError, RecordError, Runaway};

use crate::terminal::escaped;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{}", .0.styled())]
    Content(#[from] Errors),
    #[error("error: {0}")]
    Runaway(#[from] Runaway),
    #[error("error: {}", escaped(.0))]
    Refused(String),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A test, verification, tuning goal or load test failed, and the details are already printed.
    #[error("a check failed")]
    Check,
    #[error("interrupted: {0}")]
    Interrupted(&'static str),
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::Io(error) => error.into(),
            other => Self::Refused(other.to_string()),
        }
    }
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        match error {
            LabError::Content(errors) => errors.into(),
            other => Self::refused(other),
        }
    }
}

impl Failure {
    /// The exit code that shells give for Ctrl-C.
    pub(crate) const INTERRUPTED: u8 = 130;

    pub(crate) fn refused(why: impl ToString) -> Self {
        Self::Refused(why.to_string())
    }

    pub(crate) fn reading(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::Refused(format!("cannot read {}: {error}", path.display()))
    }

    pub(crate) fn writing(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::Refused(format!("cannot write {}: {error}", path.display()))
    }

    /// Prints the error if it has not been shown yet, and returns the exit code.
    pub(crate) fn report(&self) -> ExitCode {
        if matches!(self, Self::Check) {
            return ExitCode::FAILURE;
        }
        // If stderr is closed, the exit code alone reports the failure.
        writeln!(anstream::stderr(), "{self}").ok();
        ExitCode::from(if matches!(self, Self::Interrupted(_)) { Self::INTERRUPTED } else { 2 })
    }
}
