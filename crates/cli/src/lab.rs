//! `batch`, `sweep` and `merge`: the commands that play a set of fights, or a shard of it.

use std::io::Write;
use std::path::Path;

use holdthreat_content::{BASELINE, Encounter};
use holdthreat_lab::{Batch, Measure, Results, Shard, Sweep};

use crate::args::{self, FightArgs, Reports};
use crate::failure::Failure;
use crate::playing::{self, FIGHTS, play};
use crate::{files, output, tables};

/// The default for `--fights` with `--precision`.
const MOST_FIGHTS: u64 = 1_000_000;
/// The largest shard file that `merge` reads.
const MAX_SHARD_BYTES: u64 = 256 << 20;

pub(crate) fn batch(args: &args::Batch, out: &mut impl Write) -> Result<(), Failure> {
    let (source, encounter) = (&args.source, args.source.open()?);
    let fights =
        args.play.fights.unwrap_or(if args.precision.is_some() { MOST_FIGHTS } else { FIGHTS });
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
        batch.count_details(source.recipe(&[]));
    }
    if let Some((measure, half_width)) = &args.precision {
        batch.require(measure).map_err(Failure::Refused)?;
        batch.stop_at_precision(measure.clone(), *half_width);
    }
    prepare(&encounter, &args.play, &args.reports, &args.sharding)?;
    let run = |batch: &Batch| play(batch, args.reports.csv.as_deref(), &args.reports.locale);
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
    let (source, fights) = (&args.source, args.play.fights.unwrap_or(FIGHTS));
    let (sweep, encounter) = (Sweep::new(&args.vary)?, source.open()?);
    let batch =
        sweep.batch(&encounter, &source.recipe(&source.variants), fights, args.play.seed)?;
    batch.require(&args.measure).map_err(Failure::Refused)?;
    prepare(&encounter, &args.play, &args.reports, &args.sharding)?;
    match args.sharding.shard.zip(args.sharding.out.as_deref()) {
        Some(_) if args.reports.csv.is_some() => {
            Err(Failure::refused("a shard of a sweep has no table of its own; give --csv to merge"))
        }
        Some((shard, path)) => {
            write_shard(&batch, shard, path, |batch| play(batch, None, &args.reports.locale))
        }
        None => write_results(
            &play(&batch, None, &args.reports.locale)?,
            &args.reports,
            &args.measure,
            out,
        ),
    }
}

pub(crate) fn merge(args: &args::Merge, out: &mut impl Write) -> Result<(), Failure> {
    let shards = files::expand_patterns(&args.shards);
    let names: Vec<_> = shards.iter().map(|path| path.display().to_string()).collect();
    for path in &shards {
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
    files::check_outputs(args.reports.files(), &[])?;
    // Read the files one at a time, as there may be thousands.
    let mut read_error = None;
    let read = |path| {
        std::fs::read(path)
            .map_err(|error| read_error = Some(Failure::reading(path, error)))
            .unwrap_or_default()
    };
    let texts = shards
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

fn prepare(
    encounter: &Encounter,
    play: &FightArgs,
    reports: &Reports,
    sharding: &args::ShardArgs,
) -> Result<(), Failure> {
    files::check_outputs(reports.files().chain(&sharding.out), &[encounter])?;
    playing::prepare(play)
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
        files::write_atomically(path, |file| {
            Ok(file.write_all(
                results.html_for(Some(measure).filter(|it| **it != Measure::WinRate)).as_bytes(),
            )?)
        })?;
    }
    if let Some((path, grid)) = reports.csv.as_ref().zip(grid.as_ref()) {
        files::write_atomically(path, |file| Ok(grid.write_csv(file, reports.locale.decimals())?))?;
    }
    if let Some(path) = &reports.summary_csv {
        files::write_atomically(path, |file| {
            Ok(summary.write_csv(file, reports.locale.decimals())?)
        })?;
    }
    match (&grid, reports.format.json) {
        (Some(grid), true) => output::json(out, grid)?,
        (Some(grid), false) => tables::sweep(grid, measure, out)?,
        (None, true) => output::json(out, &summary)?,
        (None, false) => tables::batch(&summary, reports.abilities, out)?,
    }
    tables::warn(&summary);
    playing::finish(summary.interrupted)
}
