//! `batch`, `sweep`, `merge` and `tune`: the commands that play many fights.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use holdthreat_content::BASELINE;
use holdthreat_lab::{Batch, Fight, FightCsv, Measure, Recipe, Results, Shard, Sweep, Tuning};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::{self, EncounterArgs, FightArgs, Reports};
use crate::failure::Failure;
use crate::{files, output, tables};

/// The default for `--fights`: without `--precision`, and with it.
const FIGHTS: (u64, u64) = (1000, 1_000_000);
/// The largest shard file that `merge` reads.
const MAX_SHARD_BYTES: u64 = 256 << 20;

/// Set by the first Ctrl-C.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(crate) fn batch(args: &args::Batch, out: &mut impl Write) -> Result<(), Failure> {
    let (source, encounter) = (&args.source, args.source.open()?);
    let fights =
        args.play.fights.unwrap_or(if args.precision.is_some() { FIGHTS.1 } else { FIGHTS.0 });
    let baseline = source.content(&encounter, &[])?;
    output::warn_if_no_units(&baseline);
    let mut batch = Batch::new(BASELINE, baseline, fights, args.play.seed);
    let all = encounter
        .variants()
        .iter()
        .filter(|_| args.all_variants)
        .map(|variant| variant.name().to_string());
    let mut names = vec![BASELINE.to_string()];
    for name in all.chain(source.variants.iter().cloned()) {
        if !names.contains(&name) {
            batch.add(&name, source.content(&encounter, std::slice::from_ref(&name))?);
            names.push(name);
        }
    }
    // A shard always collects details, because `merge` may be asked for a report.
    if args.reports.html.is_some() || args.sharding.shard.is_some() {
        batch.count_details(recipe(source, &[]));
    }
    if let Some((measure, half_width)) = &args.precision {
        batch.empty_results().summary().variants[0].require(measure).map_err(Failure::Refused)?;
        batch.stop_at_precision(measure.clone(), *half_width);
    }
    prepare(source, &args.play, &args.reports, &args.sharding)?;
    let run = |batch: &Batch| match &args.reports.csv {
        None => play(batch, |_| ()),
        Some(path) => files::write_atomically(path, |file| {
            let (mut csv, mut written) = (FightCsv::new(&batch.empty_results(), file)?, Ok(()));
            let results = play(batch, |fight| {
                if written.is_ok() {
                    written = csv.write(fight);
                }
            })?;
            Ok(written.and_then(|()| csv.finish()).map(|()| results)?)
        }),
    };
    if let Some((shard, path)) = args.sharding.shard.zip(args.sharding.out.as_deref()) {
        return write_shard(&batch, shard, path, run);
    }
    let results = run(&batch)?;
    if !results.summary().interrupted && batch.is_precise(&results) == Some(false) {
        output::warn(format_args!("{fights} fights did not reach that precision; raise --fights"));
    }
    write_results(&results, &args.reports, &Measure::WinRate, out)
}

pub(crate) fn sweep(args: &args::Sweep, out: &mut impl Write) -> Result<(), Failure> {
    let (source, fights) = (&args.source, args.play.fights.unwrap_or(FIGHTS.0));
    let batch = Sweep::new(&args.vary)?.batch(
        &source.open()?,
        &recipe(source, &source.variants),
        fights,
        args.play.seed,
    )?;
    batch.empty_results().summary().variants[0].require(&args.measure).map_err(Failure::Refused)?;
    prepare(source, &args.play, &args.reports, &args.sharding)?;
    match args.sharding.shard.zip(args.sharding.out.as_deref()) {
        Some(_) if args.reports.csv.is_some() => {
            Err(Failure::refused("a shard of a sweep has no table of its own; give --csv to merge"))
        }
        Some((shard, path)) => write_shard(&batch, shard, path, |batch| play(batch, |_| ())),
        None => write_results(&play(&batch, |_| ())?, &args.reports, &args.measure, out),
    }
}

pub(crate) fn merge(args: &args::Merge, out: &mut impl Write) -> Result<(), Failure> {
    let names: Vec<_> = args.shards.iter().map(|path| path.display().to_string()).collect();
    for path in &args.shards {
        let file = std::fs::metadata(path).map_err(|error| Failure::reading(path, error))?;
        if !file.is_file() || file.len() > MAX_SHARD_BYTES {
            return Err(Failure::reading(
                path,
                format!("a shard is a file of at most {MAX_SHARD_BYTES} bytes"),
            ));
        } else if let Some(output) =
            args.reports.files().find(|output| files::is_same_file(output, path))
        {
            return Err(Failure::writing(output, "that is one of the shards"));
        }
    }
    // Read the files one at a time, as there may be thousands.
    let mut read_error = None;
    let read = |path| {
        std::fs::read(path)
            .map_err(|error| read_error = Some(Failure::reading(path, error)))
            .unwrap_or_default()
    };
    let texts = args
        .shards
        .iter()
        .map(AsRef::as_ref)
        .map(read)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let results = Shard::merge(names.iter().map(String::as_str).zip(texts));
    let results = results.map_err(|error| read_error.unwrap_or(Failure::refused(error)))?;
    if args.reports.csv.is_some() && results.grid().is_none() {
        return Err(Failure::refused(
            "shards keep sums, not single fights; give --csv to each shard's batch",
        ));
    }
    write_results(&results, &args.reports, &args.measure, out)
}

pub(crate) fn tune(args: &args::Tune, out: &mut impl Write) -> Result<(), Failure> {
    let (source, (measure, goal)) = (&args.source, &args.goal);
    let mut tuning = Tuning::new(&args.vary, measure.clone(), *goal);
    (tuning.fights, tuning.seed) = (args.play.fights.unwrap_or(tuning.fights), args.play.seed);
    use_threads(&args.play)?;
    let tuned = tuning.run(&source.open()?, &recipe(source, &source.variants), |probe| {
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
        None => writeln!(out, "{}\nWith that, {result}.", tuned.setting)?,
        Some(why) => writeln!(
            out,
            "The goal is out of reach: {why}.\nThe nearest is {}, where {result}.",
            tuned.setting
        )?,
    }
    if tuned.reached { Ok(()) } else { Err(Failure::Check) }
}

fn recipe(source: &EncounterArgs, variants: &[String]) -> Recipe {
    Recipe::new(&source.encounter.to_string_lossy(), variants, &source.settings)
}

fn use_threads(play: &FightArgs) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(play.threads.map_or(0, usize::from));
    pool.build_global()
        .map_err(|error| Failure::Refused(format!("cannot start the threads: {error}")))
}

/// Checks the output paths before any time is spent on fights, then sets up Ctrl-C and the threads.
fn prepare(
    source: &EncounterArgs,
    play: &FightArgs,
    reports: &Reports,
    sharding: &args::ShardArgs,
) -> Result<(), Failure> {
    let paths: Vec<&Path> = reports.files().chain(sharding.out.as_deref()).collect();
    for (index, path) in paths.iter().enumerate() {
        source.refuse_content_path(path)?;
        files::check_writable(path)?;
        if paths[..index].iter().any(|other| files::is_same_file(other, path)) {
            return Err(Failure::writing(path, "two results cannot share a file"));
        }
    }
    // The first Ctrl-C stops the batch, and a second ends the process. If no handler can be set,
    // the first ends the process.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(Failure::INTERRUPTED.into());
        }
    })
    .ok();
    use_threads(play)
}

fn play(batch: &Batch, each: impl FnMut(&Fight)) -> Result<Results, Failure> {
    // The progress bar is drawn only on a terminal.
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} seeds, {eta} left");
    let bar = ProgressBar::new(batch.seeds())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let proceed = || {
        bar.inc(1);
        !INTERRUPTED.load(Relaxed)
    };
    let results = batch.run_with(proceed, each);
    bar.finish_and_clear();
    Ok(results?)
}

fn write_shard(
    batch: &Batch,
    (index, count): (u32, u32),
    path: &Path,
    run: impl FnOnce(&Batch) -> Result<Results, Failure>,
) -> Result<(), Failure> {
    let shard = Shard::play(batch, index, count, run)?
        .ok_or(Failure::Interrupted("a part of a shard is of no use, so none was written"))?;
    files::write_atomically(path, |file| Ok(file.write_all(shard.text().as_bytes())?))
}

fn write_results(
    results: &Results,
    reports: &Reports,
    measure: &Measure,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (summary, grid) = (results.summary(), results.grid());
    if summary.interrupted && results.fights() == 0 {
        return Err(Failure::Interrupted("no fight had finished"));
    }
    if let Some(path) = &reports.html {
        files::write_atomically(path, |file| Ok(file.write_all(results.html().as_bytes())?))?;
    }
    if let Some((path, grid)) = reports.csv.as_ref().zip(grid.as_ref()) {
        files::write_atomically(path, |file| Ok(grid.write_csv(file)?))?;
    }
    match (&grid, reports.format.json) {
        (Some(grid), true) => output::json(out, grid)?,
        (Some(grid), false) => tables::sweep(grid, measure, out)?,
        (None, true) => output::json(out, &summary)?,
        (None, false) => tables::batch(&summary, out)?,
    }
    tables::warn(&summary);
    if summary.interrupted {
        Err(Failure::Interrupted("these are the fights that had finished"))
    } else {
        Ok(())
    }
}
