//! The `bench` command: times a step of the engine on this machine.

use std::io::Write;

use holdthreat_lab::{Bench, BenchError};

use crate::args::{self, BenchBrawl, BenchWorld};
use crate::failure::Failure;
use crate::output;

pub(crate) fn bench(args: &args::Bench, out: &mut impl Write) -> Result<(), Failure> {
    let (who, timing, made) = match args {
        args::Bench::World(BenchWorld { npcs, players, timing }) => {
            let made =
                Bench::world(*npcs as usize, *players as usize, timing.seed, &timing.settings);
            (format!("{npcs} NPCs and {players} players"), timing, made)
        }
        args::Bench::Brawl(BenchBrawl { side, timing }) => (
            format!("{side} a side"),
            timing,
            Bench::brawl(*side as usize, timing.seed, &timing.settings),
        ),
    };
    let mut bench = made.map_err(|error| match error {
        BenchError::Content(errors) => Failure::Content(errors),
        other => Failure::Refused(other.to_string()),
    })?;
    let cost = bench.measure(timing.steps as usize);
    if timing.format.json {
        return output::json(out, &cost);
    }
    writeln!(out, "{who}, with {:.0} units in combat", cost.fighting)?;
    Ok(writeln!(
        out,
        "a step: {:.3} ms, and {:.3} ms at the 99th percentile",
        cost.ms_per_step, cost.ms_per_step_p99
    )?)
}
