//! Why a command did not succeed, and the exit code for each.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use holdthreat_content::Errors;
use holdthreat_lab::{RecordError, Runaway};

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
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::Io(error) => error.into(),
            other => Self::Refused(other.to_string()),
        }
    }
}

impl Failure {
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
        ExitCode::from(2)
    }
}
