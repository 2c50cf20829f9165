//! Simulates a fight with no human players, and writes its recording.

use std::io::{self, Write};

use holdthreat_engine::{Content, Event, Millis, World};
use holdthreat_replay::Recorder;

use crate::fight::{Runaway, WorkLimit};

/// Why a fight was not recorded to its end. The part that was written can still be played back.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// Writing the recording failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The fight passed the limit on work.
    #[error(transparent)]
    Runaway(#[from] Runaway),
}

/// Records a fight to `out`, with the reason for every AI decision, until it ends or reaches
/// `until`.
pub fn record(
    content: &Content,
    seed: u64,
    title: &str,
    until: Millis,
    out: impl Write,
) -> Result<(), RecordError> {
    record_observed(content, seed, title, until, out, |_, _| ()).map(drop)
}

/// Like [`record`]. `observe` receives each step's events, and the world after them. Returns the last world.
pub(crate) fn record_observed(
    content: &Content,
    seed: u64,
    title: &str,
    until: Millis,
    out: impl Write,
    mut observe: impl FnMut(&World, &[Event]),
) -> Result<World, RecordError> {
    let mut world = World::new(content, seed);
    world.explain(true);
    let mut recorder = Recorder::start(&mut world, title, out)?;
    observe(&world, world.events());
    let mut limit = WorkLimit::new();
    while world.outcome().is_none() && world.now() < until {
        limit.check(&world)?;
        recorder.on(&mut world).step()?;
        observe(&world, world.events());
    }
    recorder.finish()?;
    Ok(world)
}
