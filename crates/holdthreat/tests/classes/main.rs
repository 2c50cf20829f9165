//! Measures the kits of `classes` and the combat arithmetic over batches of fights.
//!
//! `cargo test -p holdthreat --test classes -- --nocapture` prints the figures.

mod default_gambits;
mod paper;

use holdthreat::{Content, World};

/// The mean of a measure over a batch of fights, and the half-width of its 95% interval.
fn batch(content: &Content, fights: u64, measure: impl Fn(World) -> f64) -> (f64, f64) {
    let values: Vec<_> = (1..=fights).map(|seed| measure(World::new(content, seed))).collect();
    let count = fights as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance =
        values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0);
    (mean, 1.96 * (variance / count).sqrt())
}
