//! Records a fight that nobody plays in.

use std::io::{self, Write};

use holdthreat_engine::{Content, Millis, World};
use holdthreat_replay::Recorder;

use crate::fight::{self, Runaway};

/// Why a fight was not recorded to its end. What was written still plays.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// It could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It could not be played.
    #[error(transparent)]
    Runaway(#[from] Runaway),
}

/// Writes a fight to `out`, with the reasons for every decision, up to its end or to `until`.
pub fn record(
    content: &Content,
    seed: u64,
    title: &str,
    until: Millis,
    out: impl Write,
) -> Result<(), RecordError> {
    let mut world = World::new(content, seed);
    world.explain(true);
    let mut recorder = Recorder::start(&mut world, title, out)?;
    while world.outcome().is_none() && world.now() < until {
        fight::check_work(&world)?;
        recorder.on(&mut world).step()?;
    }
    Ok(recorder.finish().map(drop)?)
}
