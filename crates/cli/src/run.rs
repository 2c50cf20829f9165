//! The `run` command: plays one fight, and prints its timeline and totals.

use std::io::Write;

use holdthreat_engine::Content;
use holdthreat_lab::{Recipe, Story, Totals};

use crate::args::Run;
use crate::failure::Failure;
use crate::terminal::escaped;
use crate::{files, output};

/// If more units than this took no part in a fight, as in an open world, the table only counts them.
const MOST_IDLE_LISTED: usize = 20;

pub(crate) fn run(args: &Run, out: &mut impl Write) -> Result<(), Failure> {
    let encounter = args.source.open()?;
    let content = args.source.content(&encounter, &args.source.variants)?;
    output::warn_if_no_units(&content);
    files::check_outputs(args.log.iter().chain(&args.record), &[&encounter])?;
    let story = match &args.log {
        None => play(args, &content, |_| ())?,
        Some(path) => files::write_atomically(path, |file| {
            let mut written = Ok(());
            let story = play(args, &content, |line| {
                if written.is_ok() {
                    written = writeln!(file, "{}", escaped(line));
                }
            })?;
            Ok(written.map(|()| story)?)
        })?,
    };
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

/// Plays the fight, and records it if that was asked for. `log` receives every event.
fn play(args: &Run, content: &Content, log: impl FnMut(&str)) -> Result<Story, Failure> {
    let Some(path) = &args.record else { return Ok(Story::play(content, args.seed, log)?) };
    // Leave folders out of the title, because recordings get shared.
    let name = args.source.encounter.file_name().unwrap_or_default().to_string_lossy();
    let title = Recipe::new(&name, &args.source.variants, &args.source.settings).title();
    files::write_atomically(path, |file| Ok(Story::record(content, args.seed, &title, file, log)?))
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
