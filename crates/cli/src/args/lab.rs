//! The arguments of the commands that play many fights.

use std::path::PathBuf;

use clap::{Args, value_parser};
use holdthreat_lab::Measure;

use super::common::{EncounterArgs, Format, Locale};

/// How many fights to play, on which seeds and how many threads.
#[derive(Args)]
pub(crate) struct FightArgs {
    /// Fights to play for each variant or value. weigh plays at most 1600 unless told
    /// [default: 1000, and 4000 in tune]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub(crate) fights: Option<u64>,
    /// The seed of the first fight. Later fights count up from it
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub(crate) seed: u64,
    /// Threads to use. The count does not change the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

/// Where results go.
#[derive(Args)]
pub(crate) struct Reports {
    /// Write a self-contained HTML report with plots
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    /// Write a CSV file, with a row for each fight of a batch or each cell of a sweep
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) locale: Locale,
    /// Write a CSV file with every measure of each variant, down to abilities, and their intervals
    #[arg(long, value_name = "FILE")]
    pub(crate) summary_csv: Option<PathBuf>,
    /// For a batch, print the damage and healing of every hero and ability, however many there are
    #[arg(long)]
    pub(crate) abilities: bool,
    #[command(flatten)]
    pub(crate) format: Format,
}

impl Reports {
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.html.iter().chain(&self.csv).chain(&self.summary_csv)
    }
}

/// Selects one shard of a job that is spread over several machines.
#[derive(Args)]
pub(crate) struct ShardArgs {
    /// Play only shard I of N, counted from 1. The merge command combines the shards
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["html", "summary_csv"], value_parser = shard)]
    pub(crate) shard: Option<(u32, u32)>,
    /// The file to write the shard to
    #[arg(long, value_name = "FILE", requires = "shard")]
    pub(crate) out: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat batch warchief --all-variants --html report.html
  holdthreat batch my-fight --variant no-dodge --precision 1% --csv fights.csv
  parallel holdthreat batch warchief --fights 40000 --shard {}/4 --out {}.shard ::: 1 2 3 4")]
pub(crate) struct Batch {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// Add a row for every variant in the file
    #[arg(long)]
    pub(crate) all_variants: bool,
    /// Stop once the win rate is known to within ±X, such as 1% or 0.01. For another measure, write
    /// seconds=0.5. --fights is then the maximum [default: 1000000]
    #[arg(long, value_name = "[MEASURE=]X", conflicts_with = "shard", value_parser = precision)]
    pub(crate) precision: Option<(Measure, f64)>,
    #[command(flatten)]
    pub(crate) play: FightArgs,
    #[command(flatten)]
    pub(crate) reports: Reports,
    #[command(flatten)]
    pub(crate) sharding: ShardArgs,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat sweep warchief --vary units.warchief.health=24000..40000:2000
  holdthreat sweep warchief --vary abilities.axe.cooldown=1s..2s:0.25s \\
      --vary templates.hero.ai.skill=novice,average,expert --html map.html")]
pub(crate) struct Sweep {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// A setting and its values, as FROM..TO:STEP or a,b,c. Give it once for each setting. PATH*=0.8..1.2:0.1
    /// scales a setting, and variant=a,b,c varies the variant
    #[arg(long, required = true, num_args = 1..=2, value_name = "PATH=RANGE")]
    pub(crate) vary: Vec<String>,
    /// The measure to show in the terminal: win_rate, seconds, party_dps, dps.HERO, deaths.HERO or
    /// any other
    #[arg(long, default_value = "win_rate", value_name = "NAME")]
    pub(crate) measure: Measure,
    #[command(flatten)]
    pub(crate) play: FightArgs,
    #[command(flatten)]
    pub(crate) reports: Reports,
    #[command(flatten)]
    pub(crate) sharding: ShardArgs,
}

#[derive(Args)]
#[command(after_help = "Example:\n  holdthreat merge *.shard --html report.html")]
pub(crate) struct Merge {
    /// Every shard of one batch or sweep, in any order
    #[arg(required = true, value_name = "FILE")]
    pub(crate) shards: Vec<PathBuf>,
    /// The measure to show in the terminal, for a sweep
    #[arg(long, default_value = "win_rate", value_name = "NAME")]
    pub(crate) measure: Measure,
    #[command(flatten)]
    pub(crate) reports: Reports,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat tune warchief --vary units.warchief.health --goal win_rate=0.6
  holdthreat tune warchief --set templates.hero.ai.skill=average \\
      --vary abilities.axe.cooldown=0.5s..3s --goal deaths.tank=20%")]
pub(crate) struct Tune {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The setting to tune, with an optional range to keep within. Several are scaled by one factor, as is
    /// a formula, a range of damage or PATH*
    #[arg(long, required = true, value_name = "PATH[=FROM..TO]")]
    pub(crate) vary: Vec<String>,
    /// The result to aim for: win_rate=0.6, seconds=90, deaths.tank=10%, dps.mage=120, or any
    /// other measure
    #[arg(long, value_name = "MEASURE=X", value_parser = Measure::with_value)]
    pub(crate) goal: (Measure, f64),
    #[command(flatten)]
    pub(crate) play: FightArgs,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat weigh warchief --measure seconds --html tornado.html
  holdthreat weigh my-fight --vary abilities --vary units.boss.health
  holdthreat weigh dummy --stats hero")]
pub(crate) struct Weigh {
    #[command(flatten)]
    pub(crate) source: EncounterArgs,
    /// The measure: win_rate, seconds, party_dps, dps.HERO or any other [default: win_rate, or party_dps
    /// if time always runs out]
    #[arg(long, value_name = "NAME")]
    pub(crate) measure: Option<Measure>,
    /// A number to weigh, or a table of them. PATH+=5 gives its step [default: every number in the fight]
    #[arg(long, value_name = "PATH")]
    pub(crate) vary: Vec<String>,
    /// Weigh this hero's statistics, for stat weights
    #[arg(long, value_name = "HERO")]
    pub(crate) stats: Vec<String>,
    /// How much each number grows
    #[arg(long, default_value = "10%", value_name = "SHARE", allow_hyphen_values = true, value_parser = growth)]
    pub(crate) by: f64,
    #[command(flatten)]
    pub(crate) play: FightArgs,
    /// Write the tornado chart as an HTML page
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    /// Write a CSV file, with a row for each number
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) locale: Locale,
    #[command(flatten)]
    pub(crate) format: Format,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat compare old.toml new.toml
  holdthreat compare main:my-fight my-fight --markdown")]
pub(crate) struct Compare {
    /// The first version: a bundled encounter, a file or a folder, or REVISION:PATH for one in git
    pub(crate) old: PathBuf,
    /// The second version
    pub(crate) new: PathBuf,
    /// Apply a variant to both
    #[arg(long = "variant", value_name = "NAME")]
    pub(crate) variants: Vec<String>,
    /// Override a setting in both
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(crate) settings: Vec<String>,
    #[command(flatten)]
    pub(crate) play: FightArgs,
    /// Print a Markdown summary, for a pull request
    #[arg(long, conflicts_with = "json")]
    pub(crate) markdown: bool,
    /// Write a CSV file, with a row for each fight
    #[arg(long, value_name = "FILE")]
    pub(crate) csv: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) locale: Locale,
    /// Write a CSV file with every measure of both, down to abilities, and their intervals
    #[arg(long, value_name = "FILE")]
    pub(crate) summary_csv: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) format: Format,
}

/// Parses `10%` or `0.1`. A bare `10` is refused, as it could mean either 10% or ten times.
fn growth(text: &str) -> Result<f64, String> {
    let share = match text.trim().strip_suffix('%') {
        Some(digits) => digits.trim().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok().filter(|share: &f64| share.abs() < 1.0),
    };
    share
        .filter(|&share| share != 0.0 && (-1.0..=100.0).contains(&share))
        .ok_or("expected a percentage such as 10% or -5%".into())
}

fn shard(text: &str) -> Result<(u32, u32), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("expected I/N with I from 1 to N, such as 1/4".into())
}

fn precision(text: &str) -> Result<(Measure, f64), String> {
    let (measure, half_width) = Measure::with_value(text)?;
    match half_width {
        0.0 => Err("no interval is that narrow".into()),
        0.5.. if measure.is_share() => {
            Err("every interval is that narrow; for a percentage, write it as 1%".into())
        }
        _ => Ok((measure, half_width)),
    }
}
