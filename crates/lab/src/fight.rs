//! Plays one fight to its end.

use holdthreat_engine::{Content, Event, Millis, Outcome, World};

/// The most [work](World::work) that one fight may take: hundreds of times what a raid needs.
pub const MAX_WORK: u64 = 20_000_000;

/// A fight that was given up, as its content does more than any real fight would.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "the fight with seed {seed} was stopped at {} s, past the limit of {MAX_WORK} effects and decisions; \
     look for auras, procs or summons that multiply, or lower `encounter.time_limit`",
    at / 1000
)]
#[non_exhaustive]
pub struct Runaway {
    /// Its seed.
    pub seed: u64,
    /// How far it got.
    pub at: Millis,
}

/// Shows `observe` each step's events, with the world as they left it.
pub(crate) fn play(
    content: &Content,
    seed: u64,
    mut observe: impl FnMut(&World, &[Event]),
) -> Result<(World, Outcome), Runaway> {
    let mut world = World::new(content, seed);
    world.advance(0);
    loop {
        observe(&world, world.events());
        if let Some(outcome) = world.outcome() {
            return Ok((world, outcome));
        }
        check_work(&world)?;
        world.advance_to_event(content.step() * 10);
    }
}

/// Gives up on a world that has done more than any real fight would.
pub(crate) fn check_work(world: &World) -> Result<(), Runaway> {
    if world.work() > MAX_WORK {
        Err(Runaway { seed: world.seed(), at: world.now() })
    } else {
        Ok(())
    }
}
