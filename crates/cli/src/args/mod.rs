//! The command-line arguments, parsed by clap. Their doc comments are the `--help` text.

mod common;
mod lab;
mod network;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};

use holdthreat_engine::Millis;

pub(crate) use common::{EncounterArgs, Format, Locale, warnings};
pub(crate) use lab::{Batch, Compare, FightArgs, Merge, Reports, ShardArgs, Sweep, Tune, Weigh};
pub(crate) use network::{Bots, JwtArgs, Serve, Token};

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
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play one fight, and print its timeline and each unit's totals
    Run(Run),
    /// Play many fights, and compare variants with 95% intervals
    Batch(Batch),
    /// Play a grid of batches over some settings, or over variants
    Sweep(Sweep),
    /// Find the value of a setting that meets a goal, such as 60% wins
    Tune(Tune),
    /// Rank the numbers of a fight by how much each one matters
    Weigh(Weigh),
    /// Show what differs between two versions of an encounter, and what that does
    Compare(Compare),
    /// Combine the shards of a batch or a sweep into one result
    Merge(Merge),
    /// Watch a fight or a recording in the browser
    Watch(Watch),
    /// Explain a unit's target and action at one moment
    Why(Why),
    /// Simulate a recording again, and report the first step that differs
    Verify(Verify),
    /// Report every error in an encounter and its variants
    Check(Check),
    /// List the bundled encounters and their variants
    List(Format),
    /// Copy a bundled encounter into a folder, to edit
    Init(Init),
    /// Write a section, such as the abilities, as a spreadsheet
    Export(Export),
    /// Run the scenario tests in files or folders
    Test(Test),
    /// Run the multiplayer server, where people play fights together
    Serve(Box<Serve>),
    /// Sign a test token (JWT) for a server that uses a shared secret
    Token(Token),
    /// Load-test a server with bots that join, move and cast
    Bots(Bots),
    /// Print the JSON Schema of content files, for editors
    Schema,
    /// Print a shell completion script
    #[command(
        after_help = "Examples:\n  source <(holdthreat completions bash)\n  holdthreat completions fish | source"
    )]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
    /// Benchmark the engine on this machine
    #[command(subcommand)]
    Bench(Bench),
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat run warchief --seed 7 --variant no-dodge
  holdthreat run my-fight --set units.warchief.health=30000 --record fight.jsonl")]
pub(crate) struct Run {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The RNG seed. The same seed always plays the same fight
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Write every event to a file, one JSON object per line
    #[arg(long, value_name = "FILE")]
    pub(crate) log: Option<PathBuf>,
    /// Write a recording, for watch, why and verify
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat check my-fight")]
pub(crate) struct Check {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat watch warchief
  holdthreat watch my-fight --seed 7 --at 41s --unit cleric
  holdthreat watch fight.jsonl")]
pub(crate) struct Watch {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The seed that the page starts on [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Start paused at this moment: 12.5s, 900ms or 1:30
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub(crate) at: Option<Millis>,
    /// Start with this unit selected
    #[arg(long, value_name = "NAME")]
    pub(crate) unit: Option<String>,
    /// The port to serve on, at 127.0.0.1. 0 picks a free one
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(crate) port: u16,
    /// Print the URL without opening a browser
    #[arg(long)]
    pub(crate) no_open: bool,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat why warchief --seed 7 --unit warchief --at 30s")]
pub(crate) struct Why {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The seed of the fight [default: 1]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The unit to explain, by the name that the run command shows
    #[arg(long, value_name = "NAME")]
    pub(crate) unit: String,
    /// The time in the fight: 12.5, 12.5s, 900ms, 2min or 1:30
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub(crate) at: Millis,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat verify fight.jsonl")]
pub(crate) struct Verify {
    /// A recording, as written by run --record
    pub(crate) recording: PathBuf,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat init my-fight --from lich")]
pub(crate) struct Init {
    /// The folder to write encounter.toml into
    pub(crate) dir: PathBuf,
    /// The bundled encounter to copy
    #[arg(long, default_value = "warchief", value_name = "NAME")]
    pub(crate) from: String,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat export my-fight abilities --out abilities.xlsx
  holdthreat export warchief units > units.csv")]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The section: abilities, auras, units, equipment or any other of named entries
    pub(crate) section: String,
    /// The file to write, which must be new: .xlsx, .csv or .tsv [default: print CSV]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) locale: Locale,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat test my-fight scenarios")]
pub(crate) struct Test {
    /// Test files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Subcommand)]
pub(crate) enum Bench {
    /// Time a step of a generated open world with camps and patrols
    World(BenchWorld),
    /// Time a step of one fight between two armies
    Brawl(BenchBrawl),
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat bench world --npcs 100000 --players 1000")]
pub(crate) struct BenchWorld {
    /// NPCs on the map, whose area grows with their number
    #[arg(long, default_value_t = 10_000, value_name = "N", value_parser = value_parser!(u32).range(1..=900_000))]
    pub(crate) npcs: u32,
    /// Players who roam the map and fight
    #[arg(long, default_value_t = 200, value_name = "N")]
    pub(crate) players: u32,
    #[command(flatten)]
    pub(crate) timing: Timing,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat bench brawl --side 500")]
pub(crate) struct BenchBrawl {
    /// Units in each army
    #[arg(long, default_value_t = 50, value_name = "N", value_parser = value_parser!(u32).range(1..=5000))]
    pub(crate) side: u32,
    #[command(flatten)]
    pub(crate) timing: Timing,
}

#[derive(Args)]
pub(crate) struct Timing {
    /// Steps to time
    #[arg(long, default_value_t = 4000, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) steps: u32,
    /// The RNG seed
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Override a setting of the benchmark's content: rules.think=100ms
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
    #[command(flatten)]
    pub(crate) format: Format,
}

/// Parses a time in a fight, such as `900ms` or `1:30`. A bare number is seconds.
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
