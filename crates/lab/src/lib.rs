//! The holdthreat simulator: one fight as a [`Story`], many as a [`Batch`], and what a designer
//! does with those: a [`Sweep`], [`Tuning`], reports, and scenario tests.

mod batch;
mod bench;
mod csv;
mod details;
mod fight;
mod range;
mod recipe;
mod recording;
mod report;
mod scenario;
mod shard;
mod stats;
mod story;
mod sweep;
mod tune;
mod watch;

pub use batch::{Batch, Fight, Figure, Measure, Results, Row, Summary};
pub use bench::{Bench, BenchError, StepCost};
pub use csv::FightCsv;
pub use fight::{MAX_WORK, Runaway};
pub use recipe::{LabError, Recipe};
pub use recording::{RecordError, record};
pub use scenario::{Fault, Verdict, test_file, test_files, test_text};
pub use shard::{MergeError, Shard};
pub use stats::Interval;
pub use story::{Line, Story, Totals};
pub use sweep::{Axis, Cell, Grid, Sweep};
pub use tune::{Probe, Tuned, Tuning};
