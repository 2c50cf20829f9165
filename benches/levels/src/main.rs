//! Benchmarks of levels and of large content. Each figure is a ratio of medians, from interleaved runs.
//!
//! `cargo run --release -- paths [FILE.map]` uses a Moving AI map and the `.scen` file beside it, or
//! else a generated map. The other benchmarks are `steps` and `loading`.

mod loading;
mod maps;
mod paths;
mod steps;

use std::time::Instant;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("paths") => paths::run(arguments.get(1).map(String::as_str)),
        Some("steps") => steps::run(),
        Some("loading") => loading::run(),
        _ => {
            eprintln!("usage: levels-bench paths [FILE.map] | steps | loading");
            std::process::exit(2);
        }
    }
}

/// Runs the jobs in turn, seven times over, and returns the median seconds of each.
fn medians<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [[0.0; 7]; N];
    for round in 0..7 {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times[round] = start.elapsed().as_secs_f64();
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[3]
    })
}
