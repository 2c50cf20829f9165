//! `bench`: what a step costs on this hardware.

use std::io::Write;

use holdthreat_lab::{BenchError, WorldBench};

use crate::args::Bench;
use crate::failure::Failure;
use crate::output;

pub(crate) fn bench(Bench::World(args): &Bench, out: &mut impl Write) -> Result<(), Failure> {
    let settings: Vec<_> = args.settings.iter().map(String::as_str).collect();
    let made = WorldBench::new(args.npcs as usize, args.players as usize, args.seed, &settings);
    let mut bench = made.map_err(|error| match error {
        BenchError::Content(errors) => Failure::Content(errors),
        other => Failure::Refused(other.to_string()),
    })?;
    let cost = bench.measure(args.steps as usize);
    if args.format.json {
        return output::json(out, &cost);
    }
    writeln!(
        out,
        "{} NPCs and {} players, with {:.0} units in combat",
        args.npcs, args.players, cost.fighting
    )?;
    Ok(writeln!(
        out,
        "a step: {:.3} ms, and {:.3} ms at the 99th percentile",
        cost.ms_per_step, cost.ms_per_step_p99
    )?)
}
