//! Why a command did not succeed, and the exit code for each.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use holdthreat_content::Errors;
use holdthreat_lab::{LabError, RecordError, Runaway};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{}", .0.styled())]
    Content(#[from] Errors),
    #[error("error: {0}")]
    Runaway(#[from] Runaway),
    #[error("error: {0}")]
    Refused(String),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A test or a verification failed, and has been shown already.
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

    pub(crate) fn report(&self) -> ExitCode {
        if matches!(self, Self::Check) {
            return ExitCode::FAILURE;
        }
        // With nowhere to complain to, the exit code must do.
        writeln!(anstream::stderr(), "{self}").ok();
        ExitCode::from(if matches!(self, Self::Interrupted(_)) { Self::INTERRUPTED } else { 2 })
    }
}
