//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use holdthreat_content::{Encounter, Errors};
use holdthreat_engine::Content;

/// Plays, measures and checks RPG fights that are written in TOML.
#[derive(Parser)]
#[command(
    name = "holdthreat",
    version,
    after_help = "\
Examples:
  holdthreat run warchief
  holdthreat batch warchief --all-variants
  holdthreat init my-fight && holdthreat run my-fight --set units.warchief.health=30000"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) job: Job,
}

#[derive(Subcommand)]
pub(crate) enum Job {
    /// Play one fight and tell its story
    Run(Run),
    /// Play many fights, and compare variants with 95% intervals
    Batch(Batch),
    /// Report everything that is wrong with an encounter and its variants
    Check(Choice),
    /// List the bundled encounters and their variants
    List(Format),
    /// Copy a bundled encounter into a folder, to edit
    Init(Init),
    /// Run the scenario tests in files or folders
    Test(Test),
    /// Print the JSON Schema of content files, for editors
    Schema,
    /// Measure this hardware
    #[command(subcommand)]
    Bench(Bench),
}

#[derive(Args)]
pub(crate) struct Format {
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

/// An encounter, and what to change in it.
#[derive(Args)]
pub(crate) struct Choice {
    /// A bundled name, a file, or a folder with an encounter.toml
    pub(crate) encounter: PathBuf,
    /// Apply a variant, or several as a+b. In a batch, each is a row beside the baseline
    #[arg(long = "variant", value_name = "NAME")]
    pub(crate) variants: Vec<String>,
    /// Change a setting, after any variant: units.warchief.health=30000
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
    #[command(flatten)]
    pub(crate) format: Format,
}

impl Choice {
    /// The encounter under `variants` and all the settings.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        variants: &[String],
    ) -> Result<Content, Errors> {
        fn borrowed(texts: &[String]) -> Vec<&str> {
            texts.iter().map(String::as_str).collect()
        }
        encounter.with(&borrowed(variants), &borrowed(&self.settings))
    }

    /// The encounter under all the variants and all the settings.
    pub(crate) fn load(&self) -> Result<Content, Errors> {
        self.content(&Encounter::open(&self.encounter)?, &self.variants)
    }
}

#[derive(Args)]
pub(crate) struct Run {
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// The same seed always plays the same fight
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Write every event to a file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub(crate) log: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Batch {
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Add a row for every variant in the file
    #[arg(long)]
    pub(crate) all_variants: bool,
    /// Fights for each row
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub(crate) fights: u64,
    /// The seed of the first fight. The others count up from it
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Threads to use. They do not change the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

#[derive(Args)]
pub(crate) struct Init {
    /// The folder to write encounter.toml into
    pub(crate) dir: PathBuf,
    /// The bundled encounter to copy
    #[arg(long, default_value = "warchief", value_name = "NAME")]
    pub(crate) from: String,
}

#[derive(Args)]
pub(crate) struct Test {
    /// Files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Subcommand)]
pub(crate) enum Bench {
    /// The cost of a step, on a generated map of camps and patrols
    World(BenchWorld),
}

#[derive(Args)]
pub(crate) struct BenchWorld {
    /// NPCs on the map. Its area grows with them
    #[arg(long, default_value_t = 10_000, value_name = "N", value_parser = value_parser!(u32).range(1..=900_000))]
    pub(crate) npcs: u32,
    /// Players who roam it and fight
    #[arg(long, default_value_t = 200, value_name = "N")]
    pub(crate) players: u32,
    /// Steps to time
    #[arg(long, default_value_t = 4000, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) steps: u32,
    /// The seed
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Change a setting of the map's content: rules.think=100ms
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
    #[command(flatten)]
    pub(crate) format: Format,
}
