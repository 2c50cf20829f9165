//! The `tune` command: finds the value of a setting that meets a goal.

use std::io::Write;

use holdthreat_lab::Tuning;

use crate::failure::Failure;
use crate::{args, output, playing};

pub(crate) fn tune(args: &args::Tune, out: &mut impl Write) -> Result<(), Failure> {
    let (source, (measure, goal)) = (&args.source, &args.goal);
    let mut tuning = Tuning::new(&args.vary[0], measure.clone(), *goal);
    (tuning.fights, tuning.seed) = (args.play.fights.unwrap_or(tuning.fights), args.play.seed);
    tuning.together = args.vary[1..].into();
    playing::use_threads(&args.play)?;
    let tuned = tuning.run(&source.open()?, &source.recipe(&source.variants), |probe| {
        writeln!(
            anstream::stderr(),
            "{:>12}: {} over {} fights",
            probe.text,
            measure.show(probe.result.mean),
            probe.fights
        )
        .ok();
    })?;
    let [mean, low, high] = [tuned.achieved.mean, tuned.achieved.low, tuned.achieved.high]
        .map(|value| measure.show(value));
    let result = format!(
        "{measure} is {mean} ({low} to {high}) over {} fights on fresh seeds",
        tuning.fights
    );
    match &tuned.obstacle {
        _ if args.format.json => output::json(out, &tuned)?,
        None => writeln!(out, "{}\nWith that, {result}.", tuned.settings.join("\n"))?,
        Some(why) => writeln!(
            out,
            "The goal is out of reach: {why}.\nThe nearest is {}, where {result}.",
            tuned.settings.join(" and ")
        )?,
    }
    if tuned.reached { Ok(()) } else { Err(Failure::Check) }
}
