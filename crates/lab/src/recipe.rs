//! An encounter as its user named it, so that a result can say how to see any of its fights.

use holdthreat_content::{BASELINE, Encounter, Errors};
use holdthreat_engine::Content;
use serde::{Deserialize, Serialize};

use crate::fight::Runaway;

/// Why a sweep or a search could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LabError {
    /// The content does not load with some value.
    #[error(transparent)]
    Content(#[from] Errors),
    /// A fight ran away.
    #[error(transparent)]
    Runaway(#[from] Runaway),
    /// What was asked makes no sense, for this reason.
    #[error("{0}")]
    Request(String),
}

/// An encounter, with the variants and the settings that hold in every fight.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recipe {
    encounter: String,
    variants: Vec<String>,
    settings: Vec<String>,
}

impl Recipe {
    /// Each is as it would be typed on the command line.
    pub fn new(encounter: &str, variants: &[String], settings: &[String]) -> Self {
        Self { encounter: encounter.into(), variants: variants.into(), settings: settings.into() }
    }

    /// The content, with some `more` settings on top.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        more: &[String],
    ) -> Result<Content, Errors> {
        encounter.with_typed(&self.variants, &[&self.settings, more].concat())
    }

    /// What it is of, in a line.
    pub fn title(&self) -> String {
        [std::slice::from_ref(&self.encounter), &self.variants, &self.settings].concat().join(", ")
    }

    /// The command that shows a fight of one more `variant`, with some `more` flags.
    pub(crate) fn watch_command(&self, variant: &str, more: &[(&str, String)]) -> String {
        let variants = self
            .variants
            .iter()
            .map(String::as_str)
            .chain([variant])
            .filter(|&name| name != BASELINE);
        let settings = self.settings.iter().map(|setting| ("--set", setting.as_str()));
        let flags = variants
            .map(|name| ("--variant", name))
            .chain(settings)
            .chain(more.iter().map(|(flag, value)| (*flag, value.as_str())));
        let flags = flags.map(|(flag, value)| {
            format!(
                " {flag}{}{}",
                if value.starts_with('-') { '=' } else { ' ' },
                shell_quote(value)
            )
        });
        format!("holdthreat watch {}{}", shell_quote(&self.encounter), flags.collect::<String>())
    }
}

/// One word for a POSIX shell, so that a name from content is safe to paste.
fn shell_quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=+%:,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
