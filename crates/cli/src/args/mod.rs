//! The command line.

mod network;

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use holdthreat_content::{Encounter, Errors};
use holdthreat_engine::{Content, Millis};

use crate::failure::Failure;
pub(crate) use network::{Bots, Serve, Token, Tokens};

/// Plays, measures and checks RPG fights that are written in TOML.
#[derive(Parser)]
#[command(
    name = "holdthreat",
    version,
    after_help = "\
Examples:
  holdthreat watch warchief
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
    /// Watch a fight or a recording in the browser
    Watch(Watch),
    /// Explain a unit's target and action at one moment
    Why(Why),
    /// Simulate a recording again, and name the first step that differs
    Verify(Verify),
    /// Report everything that is wrong with an encounter and its variants
    Check(Check),
    /// List the bundled encounters and their variants
    List(Format),
    /// Copy a bundled encounter into a folder, to edit
    Init(Init),
    /// Run the scenario tests in files or folders
    Test(Test),
    /// Host rooms in which people play a fight together
    Serve(Serve),
    /// Sign a token for a server that has a shared secret, for tests
    Token(Token),
    /// Load a server with clients that join, move and cast
    Bots(Bots),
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
    /// A bundled name, a file, or a folder with an encounter.toml. For watch and why, also a recording
    pub(crate) encounter: PathBuf,
    /// Apply a variant, or several as a+b. In a batch, each is a row beside the baseline
    #[arg(long = "variant", value_name = "NAME")]
    pub(crate) variants: Vec<String>,
    /// Change a setting, after any variant: units.warchief.health=30000
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
}

impl Choice {
    /// The encounter under `variants` and all the settings.
    pub(crate) fn content(
        &self,
        encounter: &Encounter,
        variants: &[String],
    ) -> Result<Content, Errors> {
        encounter.with(&borrowed(variants), &borrowed(&self.settings))
    }

    /// Refuses to put a result where content is, or might be.
    pub(crate) fn spare_content(&self, output: &Path) -> Result<(), Failure> {
        let is_input = output
            .canonicalize()
            .is_ok_and(|output| self.encounter.canonicalize().is_ok_and(|input| input == output));
        if is_input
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
    /// Write a recording, for watch, why and verify
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    pub(crate) choice: Choice,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
pub(crate) struct Watch {
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// The seed that the page starts on [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The port on 127.0.0.1. 0 is any that is free
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(crate) port: u16,
    /// Print the address, and start no browser
    #[arg(long)]
    pub(crate) no_open: bool,
}

#[derive(Args)]
pub(crate) struct Why {
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// The seed of the fight [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The unit, by the name that run shows
    #[arg(long, value_name = "NAME")]
    pub(crate) unit: String,
    /// The moment: 12.5, 12.5s, 900ms, 2min or 1:30
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub(crate) at: Millis,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
pub(crate) struct Verify {
    /// A file from run --record
    pub(crate) recording: PathBuf,
    #[command(flatten)]
    pub(crate) format: Format,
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
    #[command(flatten)]
    pub(crate) format: Format,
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

/// A moment in a fight. A bare number is seconds.
fn time(text: &str) -> Result<Millis, String> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| *number >= 0.0);
    let units = [("ms", 1.0), ("min", 60_000.0), ("s", 1000.0), ("", 1000.0)];
    let millis = match text.split_once(':') {
        Some((minutes, seconds)) => {
            number(minutes).zip(number(seconds)).map(|(m, s)| m * 60_000.0 + s * 1000.0)
        }
        None => {
            units.iter().find_map(|(unit, scale)| Some(number(text.strip_suffix(unit)?)? * scale))
        }
    };
    millis
        .filter(|millis| millis.is_finite())
        .map(|millis| millis.round() as Millis)
        .ok_or("expected a time such as 12.5s".into())
}

pub(crate) fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
