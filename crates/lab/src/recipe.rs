//! The command-line arguments that chose an encounter, kept so that a report can print the command
//! that replays any fight.

use holdthreat_content::{BASELINE, Encounter, Errors};
use holdthreat_engine::Content;
use serde::{Deserialize, Serialize};

use crate::fight::Runaway;

/// Why a sweep, a tuning search or a weighing failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LabError {
    /// The content fails to load with one of the values tried.
    #[error(transparent)]
    Content(#[from] Errors),
    /// A fight passed the limit on work.
    #[error(transparent)]
    Runaway(#[from] Runaway),
    /// The request is invalid, for the reason given.
    #[error("{0}")]
    Request(String),
}

/// An encounter's name, with the variants and `--set` overrides that apply to every fight.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recipe {
    encounter: String,
    variants: Vec<String>,
    settings: Vec<String>,
}

impl Recipe {
    /// Takes each argument as it would be typed on the command line.
    pub fn new(encounter: &str, variants: &[String], settings: &[String]) -> Self {
        Self { encounter: encounter.into(), variants: variants.into(), settings: settings.into() }
    }

    /// This recipe with more variants, which apply after its own.
    pub(crate) fn with_variants(&self, more: impl Iterator<Item = String>) -> Self {
        Self { variants: self.variants.iter().cloned().chain(more).collect(), ..self.clone() }
    }

    /// Compiles the content, with the settings in `more` applied last.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        more: &[String],
    ) -> Result<Content, Errors> {
        encounter.with_typed(&self.variants, &[&self.settings, more].concat())
    }

    /// A one-line title that lists the encounter, its variants and its settings.
    pub fn title(&self) -> String {
        [std::slice::from_ref(&self.encounter), &self.variants, &self.settings].concat().join(", ")
    }

    /// The `holdthreat watch` command for this recipe, with `variant` and the flags in `more`
    /// added.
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

/// Quotes a word for a POSIX shell, so that a name from content is safe to paste.
fn shell_quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=+%:,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
