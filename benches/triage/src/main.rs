//! Benchmarks triage (a healer's choice of heal and patient) against the big-brain crate, for
//! 10,000 healers, each with a party of five and two heals. Run it with `cargo run --release`.
//!
//! Both sides are single-threaded Bevy apps, with the same components, the same damage each round
//! and the same scoring function, so the difference is big-brain's overhead around that function.

mod ours;
mod party;
mod theirs;

use std::time::Instant;

use bevy::prelude::*;
use party::{Choice, HEALERS};

const ROUNDS: usize = 301;

fn main() {
    let mut apps = [ours::app(), theirs::app()];
    // big-brain runs its thinkers for at most 500 µs per update and defers the rest, so it takes
    // many updates for every healer to reach a decision.
    let settle = |app: &mut App| (0..200).for_each(|_| app.update());
    let mut times = [Vec::new(), Vec::new()];
    apps.iter_mut().for_each(settle);
    for round in 0..ROUNDS {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            party::apply_damage(app.world_mut(), round as u64);
            let start = Instant::now();
            app.update();
            times.push(start.elapsed());
        }
    }
    apps.iter_mut().for_each(settle);
    let [ours, theirs] = apps.map(|mut app| {
        let mut healers = app.world_mut().query::<&Choice>();
        healers.iter(app.world()).copied().collect::<Vec<_>>()
    });
    let agree = ours.iter().zip(&theirs).filter(|(ours, theirs)| ours == theirs).count();
    println!(
        "{agree} of {HEALERS} healers choose alike, and {} cast",
        ours.iter().filter_map(|it| it.0).count()
    );

    let [ours, theirs] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
    println!("a round, at the median: {ours:.2?} against big-brain's {theirs:.2?}");
    println!("{:.1} times as fast", theirs.as_secs_f64() / ours.as_secs_f64());
}
