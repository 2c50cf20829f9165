//! The `compare` command: what differs between two versions of an encounter, and what that does.

use std::io::Write;

use holdthreat_content::{changes, variant_changes};
use holdthreat_lab::{Batch, Comparison, Shift};

use crate::failure::Failure;
use crate::playing::{self, FIGHTS};
use crate::{args, files, output, revision, tables};

pub(crate) fn compare(args: &args::Compare, out: &mut impl Write) -> Result<(), Failure> {
    let (old, new) = (revision::open(&args.old)?, revision::open(&args.new)?);
    output::print_warnings(&args::warnings(&new, &args.variants, &args.settings));
    files::check_outputs(args.csv.iter().chain(&args.summary_csv), &[&old, &new])?;
    let of_variants = variant_changes(old.variants(), new.variants());
    let [old, new] = [old, new].map(|it| it.with_typed(&args.variants, &args.settings));
    let (old, new) = (old?, new?);
    let (changes, fights) =
        ([changes(&old, &new), of_variants].concat(), args.play.fights.unwrap_or(FIGHTS));
    let mut batch = Batch::new(&args.old.to_string_lossy(), old, fights, args.play.seed);
    batch.add(&args.new.to_string_lossy(), new);
    playing::prepare(&args.play)?;
    let comparison = Comparison {
        summary: playing::play(&batch, args.csv.as_deref(), &args.locale)?.summary(),
        changes,
    };
    if let Some(path) = &args.summary_csv {
        files::write_atomically(path, |file| {
            Ok(comparison.summary.write_csv(file, args.locale.decimals())?)
        })?;
    }
    match args {
        _ if args.format.json => output::json(out, &comparison)?,
        _ if args.markdown => writeln!(out, "{}", comparison.markdown())?,
        _ => print(&comparison, out)?,
    }
    tables::warn(&comparison.summary);
    playing::finish(comparison.summary.interrupted)
}

fn print(comparison: &Comparison, out: &mut impl Write) -> Result<(), Failure> {
    let header = |names: &[&str]| names.iter().map(|it| it.to_string()).collect();
    writeln!(out, "{}\n", comparison.headline())?;
    if !comparison.changes.is_empty() {
        writeln!(
            out,
            "{}\n",
            output::table(header(&["value", "before", "after"]), 3, comparison.change_cells())
        )?;
    }
    let shifts = output::table(
        header(&["measure", "before", "after", "change"]),
        1,
        comparison.shifts().iter().map(Shift::cells),
    );
    Ok(writeln!(out, "{shifts}\n\n{}", comparison.method())?)
}
