//! The cost of a step in a big open world.

use std::time::Instant;

use holdthreat_content::{Encounter, Errors};
use holdthreat_engine::{Content, Point, Refusal, Spawn, World};
use serde::Serialize;

/// The distance between camps. It is the same for any number of them, and so is the density.
const SPACING: f32 = 70.0;
const CAMP: [(f32, f32); 5] = [(0.0, 0.0), (3.0, 0.0), (-3.0, 0.0), (0.0, 3.0), (0.0, -3.0)];
/// Steps to play before measuring: enough for players to be spread over all stages of a fight.
const WARM_UP: usize = 3000;

/// A map of camps and patrols, with players who roam it and fight.
pub struct WorldBench {
    world: World,
}

/// What a step cost.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct StepCost {
    /// The mean.
    pub ms_per_step: f64,
    /// The 99th percentile.
    pub ms_per_step_p99: f64,
    /// The mean number of units in combat.
    pub fighting: f64,
}

/// Why a map could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BenchError {
    /// A setting was wrong.
    #[error(transparent)]
    Content(#[from] Errors),
    /// The world refused a unit.
    #[error("cannot fill the map: {0}")]
    Refused(#[from] Refusal),
    /// Players would fight over the same camps.
    #[error("each player needs a round of four camps: give at least 20 NPCs a player")]
    Crowded,
}

impl WorldBench {
    /// Makes the map, and plays it until it is in a steady state. `settings` change its content.
    pub fn new(
        npcs: usize,
        players: usize,
        seed: u64,
        settings: &[&str],
    ) -> Result<Self, BenchError> {
        let content = Encounter::from_toml("world.toml", include_str!("world_bench.toml"))?
            .with(&[], settings)?;
        let mut world = World::new(&content, seed);
        let camps = npcs.div_ceil(CAMP.len());
        // Camps come in squares of four, and a player's round is one square.
        let (squares, across) = (camps / 4, camps.div_ceil(4).isqrt() + 1);
        let site = |camp: usize| {
            let (square, (east, north)) = (camp / 4, [(0, 0), (1, 0), (1, 1), (0, 1)][camp % 4]);
            Point::new(
                (square % across * 2 + east) as f32 * SPACING,
                (square / across * 2 + north) as f32 * SPACING,
            )
        };
        if players > squares {
            return Err(BenchError::Crowded);
        }
        for camp in 0..camps {
            pitch(&mut world, &content, camp, site(camp), npcs - camp * CAMP.len())?;
        }
        for player in 0..players {
            let round = [0, 1, 2, 3].map(|corner| site(player * squares / players * 4 + corner));
            let team = world.add_team(content.find("players"), &round)?;
            // Staggered, so that they do not all meet their first camp at once.
            let start = Point::new(
                round[0].x - 20.0 - (player * 7 % 30) as f32,
                round[0].y - SPACING / 2.0,
            );
            world.spawn(Spawn::new(
                content.find("player").ok_or(Refusal::BadValue)?,
                team,
                start,
            ))?;
        }
        (0..WARM_UP).for_each(|_| _ = world.step());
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

/// Pitches a camp of up to `most` NPCs. Of each twenty camps, three wander and three patrol.
fn pitch(
    world: &mut World,
    content: &Content,
    camp: usize,
    site: Point,
    most: usize,
) -> Result<(), Refusal> {
    let sort = camp * 7 % 20;
    let kind =
        content.find(if sort < 3 { "wanderer" } else { "guard" }).ok_or(Refusal::BadValue)?;
    let beat = [(0.0, 0.0), (14.0, 0.0), (14.0, 14.0), (0.0, 14.0)]
        .map(|(x, y)| Point::new(site.x + x, site.y + y));
    let team = world
        .add_team(content.find("monsters"), if (3..6).contains(&sort) { &beat } else { &[] })?;
    CAMP.iter().take(most).try_for_each(|(x, y)| {
        world.spawn(Spawn::new(kind, team, Point::new(site.x + x, site.y + y))).map(drop)
    })
}
