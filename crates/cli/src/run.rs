//! The `run` command: plays one fight, and prints its timeline and totals.

use std::io::Write;

use holdthreat_engine::Millis;
use holdthreat_lab::{Recipe, Story, Totals, record};

use crate::args::Run;
use crate::failure::Failure;
use crate::{files, output};

/// If more units than this took no part in a fight, as in an open world, the table only counts them.
const MOST_IDLE_LISTED: usize = 20;

pub(crate) fn run(args: &Run, out: &mut impl Write) -> Result<(), Failure> {
    let content = args.source.load()?;
    output::warn_if_no_units(&content);
    args.log
        .iter()
        .chain(&args.record)
        .try_for_each(|path| args.source.refuse_content_path(path))?;
    if args.log.iter().zip(&args.record).any(|(log, record)| files::is_same_file(log, record)) {
        return Err(Failure::Refused("`--log` and `--record` need a file each".into()));
    }
    let story = match &args.log {
        None => Story::play(&content, args.seed, |_| ())?,
        Some(path) => files::write_atomically(path, |file| {
            let mut written = Ok(());
            let story = Story::play(&content, args.seed, |line| {
                if written.is_ok() {
                    written = writeln!(file, "{line}");
                }
            })?;
            Ok(written.map(|()| story)?)
        })?,
    };
    if let Some(path) = &args.record {
        // Leave folders out of the title, because recordings get shared.
        let name = args.source.encounter.file_name().unwrap_or_default().to_string_lossy();
        let title = Recipe::new(&name, &args.source.variants, &args.source.settings).title();
        files::write_atomically(path, |file| {
            Ok(record(&content, args.seed, &title, Millis::MAX, file)?)
        })?;
    }
    if args.format.json {
        return output::json(out, &story);
    }
    if !content.about().is_empty() {
        writeln!(out, "{}\n", content.about())?;
    }
    for line in &story.timeline {
        writeln!(out, "{:6.1} s  {}", line.seconds, line.text)?;
    }
    let header =
        ["unit", "team", "damage", "a second", "taken", "healing", "overheal", "threat", "died"];
    let took_part = |unit: &&Totals| unit.damage > 0 || unit.taken > 0 || unit.healing > 0;
    let idle = story.units.len() - story.units.iter().filter(took_part).count();
    let listed = story.units.iter().filter(|unit| idle <= MOST_IDLE_LISTED || took_part(unit));
    let rows = listed.map(|unit| row(unit, story.seconds));
    writeln!(out, "\n{}", output::table(header.map(String::from).into(), 2, rows))?;
    if idle > MOST_IDLE_LISTED {
        writeln!(out, "{idle} other units took no part.")?;
    }
    Ok(writeln!(
        out,
        "\nSeed {}: {} after {:.1} s. Hash {}.",
        story.seed, story.outcome, story.seconds, story.hash
    )?)
}

fn row(unit: &Totals, seconds: f64) -> Vec<String> {
    let amount = |amount: f64| if amount > 0.0 { format!("{amount:.0}") } else { "-".into() };
    let amounts = [
        unit.damage as f64,
        unit.damage as f64 / seconds,
        unit.taken as f64,
        unit.healing as f64,
        unit.overheal as f64,
    ];
    let last = [
        amount(unit.threat.unwrap_or(0.0)),
        unit.died_at.map_or("-".into(), |time| format!("{time:.1} s")),
    ];
    [unit.name.clone(), unit.team.clone()]
        .into_iter()
        .chain(amounts.map(amount))
        .chain(last)
        .collect()
}
