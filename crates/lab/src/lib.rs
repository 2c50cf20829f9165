//! The holdthreat simulator: one fight as a [`Story`], and many as a [`Batch`].

mod batch;
mod fight;
mod log;
mod stats;
mod story;
mod watch;

pub use batch::{Batch, Figure, Row, Summary};
pub use fight::{MAX_WORK, Runaway};
pub use stats::Interval;
pub use story::{Line, Story, Totals};
