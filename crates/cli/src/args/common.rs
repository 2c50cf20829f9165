//! The arguments that most commands share.

use std::path::PathBuf;

use clap::Args;
use holdthreat_content::{Encounter, Errors, Warning};
use holdthreat_engine::Content;
use holdthreat_lab::{Decimals, Recipe};

use crate::output;

#[derive(Args)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Locale {
    /// In CSV, write 1,5 for 1.5 and a semicolon between cells, as Excel expects in much of Europe
    #[arg(long)]
    pub(crate) decimal_comma: bool,
}

impl Locale {
    pub(crate) fn decimals(&self) -> Decimals {
        if self.decimal_comma { Decimals::Comma } else { Decimals::Point }
    }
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
    /// Override a setting, after applying any variants: units.warchief.health=30000. PATH*=1.2 scales it,
    /// and PATH+=50 adds to it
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

    /// The arguments as a recipe, with these `variants`.
    pub(crate) fn recipe(&self, variants: &[String]) -> Recipe {
        Recipe::new(&self.encounter.to_string_lossy(), variants, &self.settings)
    }

    /// Opens the encounter, and prints its warnings.
    pub(crate) fn open(&self) -> Result<Encounter, Errors> {
        let encounter = Encounter::open(&self.encounter)?;
        output::print_warnings(&warnings(&encounter, &self.variants, &self.settings));
        Ok(encounter)
    }

    /// Opens the encounter, and compiles it with every `--variant` and `--set`.
    pub(crate) fn load(&self) -> Result<Content, Errors> {
        self.content(&self.open()?, &self.variants)
    }
}

/// The warnings of an encounter with `settings`, alone and with each of `variants`, without repeats.
pub(crate) fn warnings(
    encounter: &Encounter,
    variants: &[String],
    settings: &[String],
) -> Vec<Warning> {
    let settings: Vec<_> = settings.iter().map(String::as_str).collect();
    let mut all = encounter.warnings(&[], &settings);
    for warning in variants.iter().flat_map(|name| encounter.warnings(&[name], &settings)) {
        if all.iter().all(|it| (it.place(), it.message()) != (warning.place(), warning.message())) {
            all.push(warning);
        }
    }
    all
}
