//! The holdthreat simulator: one fight as a [`Story`], many as a [`Batch`], and scenario tests.

mod batch;
mod fight;
mod recording;
mod scenario;
mod stats;
mod story;
mod watch;
mod world_bench;

pub use batch::{Batch, Figure, Row, Summary};
pub use fight::{MAX_WORK, Runaway};
pub use recording::{RecordError, record};
pub use scenario::{Fault, Verdict, test_file, test_files, test_text};
pub use stats::Interval;
pub use story::{Line, Story, Totals};
pub use world_bench::{BenchError, StepCost, WorldBench};
