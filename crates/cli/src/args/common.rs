//! The arguments that most commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use holdthreat_content::{Encounter, Errors};
use holdthreat_engine::Content;

use crate::failure::Failure;
use crate::files::is_same_file;

#[derive(Args)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

/// An encounter, and what to change in it.
#[derive(Args)]
pub(crate) struct EncounterArgs {
    /// A bundled name, a file, or a folder with an encounter.toml. For watch and why, also a recording
    pub(crate) encounter: PathBuf,
    /// Apply a variant, or several as a+b. In a batch, each is a row beside the baseline
    #[arg(long = "variant", value_name = "NAME")]
    pub(crate) variants: Vec<String>,
    /// Change a setting, after any variant: units.warchief.health=30000
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
}

impl EncounterArgs {
    /// The encounter under `variants` and all the settings.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        variants: &[String],
    ) -> Result<Content, Errors> {
        encounter.with_typed(variants, &self.settings)
    }

    /// Refuses to put a result where content is, or might be.
    pub(crate) fn refuse_content_path(&self, output: &Path) -> Result<(), Failure> {
        if is_same_file(output, &self.encounter)
            || output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            return Err(Failure::writing(output, "that is the name of content; choose another"));
        }
        Ok(())
    }

    /// The encounter under all the variants and all the settings.
    pub(crate) fn load(&self) -> Result<Content, Errors> {
        self.content(&Encounter::open(&self.encounter)?, &self.variants)
    }
}
