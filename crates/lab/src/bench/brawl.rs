//! The brawl benchmark: two armies, each a square of companies, that start in sight of each other.

use holdthreat_engine::{Point, Refusal, Spawn, World};

const SQUAD: [&str; 10] = [
    "soldier", "soldier", "soldier", "soldier", "soldier", "soldier", "archer", "archer", "archer",
    "priest",
];
/// Metres between two companies, and between the armies.
const GAPS: (f32, f32) = (6.0, 10.0);

/// Spawns two armies of `side` units each.
pub(super) fn fill(world: &mut World, side: usize) -> Result<(), Refusal> {
    let content = world.content().clone();
    let per_row = side.div_ceil(SQUAD.len()).isqrt().max(1);
    for (faction, direction) in [("east", 1.0), ("west", -1.0)] {
        for company in 0..side.div_ceil(SQUAD.len()) {
            let team = world.add_team(content.find(faction), &[])?;
            let (back, aside) =
                ((company / per_row) as f32 * GAPS.0, (company % per_row) as f32 * GAPS.0);
            for (index, kind) in SQUAD.iter().take(side - company * SQUAD.len()).enumerate() {
                let at = Point::new(
                    direction * (GAPS.1 / 2.0 + back + (index / 5) as f32),
                    aside + (index % 5) as f32,
                );
                world.spawn(Spawn::new(content.find(kind).ok_or(Refusal::BadValue)?, team, at))?;
            }
        }
    }
    Ok(())
}
