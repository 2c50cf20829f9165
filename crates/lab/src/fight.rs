//! The simulation loop for one fight, with a limit on work that stops runaway content.

use holdthreat_engine::{Content, Event, Millis, Outcome, UnitView, World};

/// The most [work](World::work) that one fight of up to 20 units may take: hundreds of times what a party
/// needs. A larger fight may take more in proportion.
pub const MAX_WORK: u64 = 20_000_000;
/// How many units `MAX_WORK` is for.
const UNITS_PER_LIMIT: u64 = 20;

/// The error for a fight that was aborted for doing far more work than any real fight, as when
/// auras, procs or summons multiply without end.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "the fight with seed {seed} was stopped at {} s, past the limit of {MAX_WORK} effects and decisions for every {UNITS_PER_LIMIT} units; \
     look for auras, procs or summons that multiply, or lower `encounter.time_limit`",
    at / 1000
)]
#[non_exhaustive]
pub struct Runaway {
    /// The fight's seed.
    pub seed: u64,
    /// The simulation time at which the fight was aborted.
    pub at: Millis,
}

/// How often [`play`] shows a fight to its observer.
#[derive(Clone, Copy)]
pub(crate) enum Observe {
    /// After each step that has events, for an observer that reads the units' state.
    EachStep,
    /// About once a second, which is faster, for one that only counts events.
    EachSecond,
}

/// Plays a fight to its end. `observe` receives the new events, and the world after them, whose log of
/// threat covers the same time.
pub(crate) fn play(
    content: &Content,
    seed: u64,
    pace: Observe,
    mut observe: impl FnMut(&World, &[Event]),
) -> Result<(World, Outcome), Runaway> {
    let mut world = World::new(content, seed);
    world.restart_threat_log();
    world.advance(0);
    let mut limit = WorkLimit::new();
    loop {
        observe(&world, world.events());
        if let Some(outcome) = world.outcome() {
            return Ok((world, outcome));
        }
        limit.check(&world)?;
        world.restart_threat_log();
        match pace {
            Observe::EachStep => world.advance_to_event(content.step() * 10),
            Observe::EachSecond => {
                world.advance_to_outcome(content.step() * (1000 / content.step()).max(1))
            }
        };
    }
}

/// The work that one fight may do, which grows with the units that take part.
pub(crate) struct WorkLimit(u64);

impl WorkLimit {
    pub(crate) fn new() -> Self {
        Self(MAX_WORK)
    }

    /// Fails if the world has done more work than a fight of its size may.
    pub(crate) fn check(&mut self, world: &World) -> Result<(), Runaway> {
        // Summons do not count, as they may be what multiplies. Nor do those who stand idle.
        let takes_part =
            |unit: &UnitView| unit.owner().is_none() && (unit.in_combat() || !unit.is_alive());
        if world.work() > self.0 {
            self.0 = MAX_WORK * world.units().filter(takes_part).count() as u64 / UNITS_PER_LIMIT;
        }
        if world.work() > self.0 {
            Err(Runaway { seed: world.seed(), at: world.now() })
        } else {
            Ok(())
        }
    }
}
