//! Content together with the encounter that it was compiled from.

use holdthreat::{Content, ContentError, ContentErrors, Encounter};
use holdthreat_replay::calls::describe_content;
use serde_json::{Value, json};

/// An encounter, with the variants and settings that have been applied to it.
#[derive(Clone)]
pub struct LoadedContent {
    /// The content, with those applied.
    pub content: Content,
    encounter: Encounter,
    variants: Vec<String>,
    settings: Vec<String>,
}

impl From<Encounter> for LoadedContent {
    fn from(encounter: Encounter) -> Self {
        let content = encounter.content().clone();
        Self { content, encounter, variants: Vec::new(), settings: Vec::new() }
    }
}

impl LoadedContent {
    /// A copy with more variants, and more settings of the form `PATH=VALUE`.
    pub fn with(&self, variants: &[String], settings: &[String]) -> Result<Self, ContentErrors> {
        let (variants, settings) =
            ([&self.variants, variants].concat(), [&self.settings, settings].concat());
        let content = self.encounter.with(&strs(&variants), &strs(&settings))?;
        Ok(Self { content, encounter: self.encounter.clone(), variants, settings })
    }

    /// The warnings about it, each as [`problem`] gives it.
    pub fn warnings(&self) -> Vec<Value> {
        let warnings = self.encounter.warnings(&strs(&self.variants), &strs(&self.settings));
        warnings.iter().map(|warning| problem(warning.as_error())).collect()
    }

    /// The answer to the question `content`, with the encounter's `variants`, `files` and `warnings`.
    pub fn describe(&self) -> Value {
        let (mut description, variants) =
            (describe_content(&self.content), self.encounter.variants());
        description["variants"] =
            variants.iter().map(|it| json!({ "name": it.name(), "about": it.about() })).collect();
        description["files"] = self.encounter.files().map(|file| file.0).collect();
        description["warnings"] = self.warnings().into();
        description
    }
}

/// An error or a warning as `message`, `help`, `file`, `line` and `column`.
pub fn problem(error: &ContentError) -> Value {
    let (file, line) = error.place().unzip();
    json!({ "message": error.message(), "help": error.help(), "file": file, "line": line, "column": error.column() })
}

fn strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
