//! The holdthreat simulator: one fight as a [`Story`], many as a [`Batch`], and scenario tests.

mod batch;
mod bench;
mod compare;
mod csv;
mod details;
mod enrage;
mod fight;
mod mechanics;
mod meters;
mod metrics;
mod names;
mod origins;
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
mod weigh;

pub use batch::{
    Batch, Figure, Measure, MechanicFailures, Results, Row, Summary, Throughput, Unfired,
};
pub use fight::Runaway;
pub use scenario::{Fault, Verdict, test_file, test_text};
pub use stats::Interval;
pub use story::{Line, Story, Totals};
// The rest is public only for the `holdthreat` program. Its commands are stable; these are not.
pub use stall::Stall;
#[doc(hidden)]
pub use {
    self::csv::{Decimals, FightCsv},
    batch::Fight,
    bench::{Bench, BenchError, StepCost},
    compare::{Comparison, Shift},
    fight::MAX_WORK,
    recipe::{LabError, Recipe},
    recording::{RecordError, record},
    scenario::test_files,
    shard::{MergeError, Shard},
    sweep::{Axis, Cell, Grid, Sweep},
    tune::{Probe, Tuned, Tuning},
    weigh::{Skipped, Weighing, Weight, Weights},
};
