//! Benchmarks: times `World::step` in generated worlds.

mod brawl;
mod world;

use std::time::Instant;

use holdthreat_content::{Encounter, Errors};
use holdthreat_engine::{Refusal, World};
use serde::Serialize;

/// Steps to play before measuring: enough for the units to be spread over all stages of a fight.
const WARM_UP_STEPS: usize = 3000;

/// A generated world, warmed up to a steady state of fighting.
pub struct Bench {
    world: World,
}

/// The measured cost of a step.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct StepCost {
    /// The mean time of a step, in milliseconds.
    pub ms_per_step: f64,
    /// The 99th percentile of that time.
    pub ms_per_step_p99: f64,
    /// The mean number of units in combat.
    pub fighting: f64,
}

/// Why a benchmark world could not be generated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BenchError {
    /// A setting was invalid.
    #[error(transparent)]
    Content(#[from] Errors),
    /// The engine refused to add a unit or a team.
    #[error("cannot fill the map: {0}")]
    Refused(#[from] Refusal),
    /// There are too few NPCs for each player to have camps of its own.
    #[error("each player needs a round of four camps: give at least 20 NPCs a player")]
    Crowded,
}

impl Bench {
    /// Generates a map of camps and patrols, with players who roam it. `settings` override its
    /// content, as `--set` does.
    pub fn world(
        npcs: usize,
        players: usize,
        seed: u64,
        settings: &[String],
    ) -> Result<Self, BenchError> {
        if players > npcs / world::NPCS_PER_PLAYER {
            return Err(BenchError::Crowded);
        }
        Self::new(include_str!("world.toml"), seed, settings, |world| {
            world::fill(world, npcs, players)
        })
    }

    /// Generates two armies of `side` units each. The dead respawn, so the fight never ends.
    pub fn brawl(side: usize, seed: u64, settings: &[String]) -> Result<Self, BenchError> {
        Self::new(include_str!("brawl.toml"), seed, settings, |world| brawl::fill(world, side))
    }

    fn new(
        toml: &str,
        seed: u64,
        settings: &[String],
        fill: impl FnOnce(&mut World) -> Result<(), Refusal>,
    ) -> Result<Self, BenchError> {
        let mut world =
            World::new(&Encounter::from_toml("bench.toml", toml)?.with_typed(&[], settings)?, seed);
        fill(&mut world)?;
        (0..WARM_UP_STEPS).for_each(|_| _ = world.step());
        Ok(Self { world })
    }

    /// Times the next `steps` steps.
    pub fn measure(&mut self, steps: usize) -> StepCost {
        let mut fighting = self.world.units().filter(|unit| unit.in_combat()).count() as i64;
        let (mut times, mut fighting_sum) = (Vec::with_capacity(steps), 0);
        for _ in 0..steps.max(1) {
            let start = Instant::now();
            let events = self.world.step();
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            let change = |name| match name {
                "combat_entered" => 1,
                "combat_left" => -1,
                _ => 0,
            };
            fighting += events.iter().map(|event| change(event.kind.name())).sum::<i64>();
            fighting_sum += fighting;
        }
        times.sort_by(f64::total_cmp);
        let count = times.len() as f64;
        let (ms_per_step, ms_per_step_p99) =
            (times.iter().sum::<f64>() / count, times[(times.len() - 1) * 99 / 100]);
        StepCost { ms_per_step, ms_per_step_p99, fighting: fighting_sum as f64 / count }
    }
}
