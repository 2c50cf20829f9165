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

/// The encounter to load, with its variants and setting overrides.
#[derive(Args)]
pub(crate) struct EncounterArgs {
    /// A bundled encounter's name, a file, or a folder with an encounter.toml. For watch and why,
    /// also a recording
    pub(crate) encounter: PathBuf,
    /// Apply a variant, or several combined as a+b. In a batch, each --variant adds a row to
    /// compare with the baseline
    #[arg(long = "variant", value_name = "NAME")]
    pub(crate) variants: Vec<String>,
    /// Override a setting, after applying any variants: units.warchief.health=30000
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
}

impl EncounterArgs {
    /// Compiles the encounter with the given `variants` and every `--set`.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        variants: &[String],
    ) -> Result<Content, Errors> {
        encounter.with_typed(variants, &self.settings)
    }

    /// Fails if writing to `output` could overwrite content: the encounter itself, or any TOML
    /// file.
    pub(crate) fn refuse_content_path(&self, output: &Path) -> Result<(), Failure> {
        if is_same_file(output, &self.encounter)
            || output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        {
            return Err(Failure::writing(output, "that is the name of content; choose another"));
        }
        Ok(())
    }

    /// Opens the encounter, and compiles it with every `--variant` and `--set`.
    pub(crate) fn load(&self) -> Result<Content, Errors> {
        self.content(&Encounter::open(&self.encounter)?, &self.variants)
    }
}
