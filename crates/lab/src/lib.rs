//! The holdthreat simulator: one fight as a [`Story`], many as a [`Batch`], and scenario tests.

mod batch;
mod bench;
mod csv;
mod details;
mod fight;
mod metrics;
mod range;
mod recipe;
mod recording;
mod report;
mod scenario;
mod shard;
mod stall;
mod stats;
mod story;
mod sweep;
mod tune;

pub use batch::{Batch, Figure, Measure, Results, Row, Summary, Unfired};
pub use fight::Runaway;
pub use scenario::{Fault, Verdict, test_file, test_text};
pub use stats::Interval;
pub use story::{Line, Story, Totals};
// The rest is public only for the `holdthreat` program. Its commands are stable; these are not.
pub use stall::Stall;
#[doc(hidden)]
pub use {
    self::csv::FightCsv,
    batch::Fight,
    bench::{Bench, BenchError, StepCost},
    fight::MAX_WORK,
    recipe::{LabError, Recipe},
    recording::{RecordError, record},
    scenario::test_files,
    shard::{MergeError, Shard},
    sweep::{Axis, Cell, Grid, Sweep},
    tune::{Probe, Tuned, Tuning},
};
