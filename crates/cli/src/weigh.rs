//! The `weigh` command: ranks the numbers of a fight by their effect, as a table with a tornado chart.

use std::io::Write;

use holdthreat_lab::{Measure, Weighing, Weight, Weights};

use crate::failure::Failure;
use crate::{args, files, output, playing};

/// The default for `--fights`.
const FIGHTS: u64 = 1600;
/// The length of the longest bar, in characters.
const BAR_WIDTH: usize = 14;
/// The most numbers that are printed.
const MOST_ROWS: usize = 30;
/// A win rate this near to 0 or to 1 leaves a small change little to move.
const LOPSIDED: f64 = 0.03;

pub(crate) fn weigh(args: &args::Weigh, out: &mut impl Write) -> Result<(), Failure> {
    let (source, encounter) = (&args.source, args.source.open()?);
    files::check_outputs(args.html.iter().chain(&args.csv), &[&encounter])?;
    playing::prepare(&args.play)?;
    let weighing = Weighing {
        measure: args.measure.clone(),
        vary: args.vary.clone(),
        stats: args.stats.clone(),
        by: args.by,
        fights: args.play.fights.unwrap_or(FIGHTS),
        seed: args.play.seed,
    };
    let recipe = source.recipe(&source.variants);
    let weights =
        playing::with_progress(None, |proceed| weighing.run(&encounter, &recipe, proceed))?;
    if let Some(path) = &args.html {
        files::write_atomically(path, |file| {
            Ok(file.write_all(weights.html(&recipe.title()).as_bytes())?)
        })?;
    }
    if let Some(path) = &args.csv {
        files::write_atomically(path, |file| Ok(weights.write_csv(file, args.locale.decimals())?))?;
    }
    match args.format.json {
        true => output::json(out, &weights)?,
        false => print(&weights, !args.vary.is_empty() || !args.stats.is_empty(), out)?,
    }
    if weights.measure == Measure::WinRate
        && !(LOPSIDED..=1.0 - LOPSIDED).contains(&weights.baseline.mean)
    {
        output::warn(format_args!(
            "so lopsided a win rate hides most effects; try --measure party_dps or seconds, or tune the fight first"
        ));
    }
    playing::finish(weights.interrupted)
}

/// If the numbers `were_chosen` and are few, those within noise are listed too.
fn print(all: &Weights, were_chosen: bool, out: &mut impl Write) -> Result<(), Failure> {
    let lists_noise = were_chosen && all.weights.len() <= MOST_ROWS;
    let listed: Vec<_> =
        all.weights.iter().filter(|it| it.significant || lists_noise).take(MOST_ROWS).collect();
    let largest = listed.iter().map(|it| it.effect.mean.abs()).fold(1e-12, f64::max);
    let show = |value| all.measure.show_change(value);
    let row = |it: &&Weight| {
        let length = (BAR_WIDTH as f64 * it.effect.mean.abs() / largest).round() as usize;
        let bar = if it.significant { "#" } else { "~" }.repeat(length);
        let (left, right) =
            if it.effect.mean < 0.0 { (bar.as_str(), "") } else { ("", bar.as_str()) };
        vec![
            it.setting.clone(),
            it.value.clone().unwrap_or_default(),
            format!("{left:>BAR_WIDTH$}|{right:<BAR_WIDTH$}"),
            format!("{}{}", if it.significant { "" } else { "~" }, show(it.effect.mean)),
            format!("{} to {}", show(it.effect.low), show(it.effect.high)),
            it.per_point.filter(|_| it.significant).map(|each| show(each.mean)).unwrap_or_default(),
            it.fights.to_string(),
        ]
    };
    writeln!(out, "{}\n", all.headline())?;
    if !listed.is_empty() {
        let header =
            ["change", "from", "", "effect", "interval", "a point", "fights"].map(String::from);
        writeln!(out, "{}\n", output::table(header.into(), 3, listed.iter().map(row)))?;
    }
    let count = |is: fn(&&Weight) -> bool| all.weights.iter().filter(is).count();
    let (total, found, unused) =
        (all.weights.len(), count(|it| it.significant), count(|it| it.unused));
    writeln!(
        out,
        "Beyond noise: {found}. Within noise (~): {}. Changed no fight: {unused}.",
        total - found - unused
    )?;
    writeln!(
        out,
        "The intervals all hold at once, with 95% confidence. Fights start at seed {}.",
        all.seed
    )?;
    match &all.skipped[..] {
        [] => {}
        skipped if were_chosen => {
            skipped.iter().try_for_each(|it| writeln!(out, "Skipped {}: {}", it.path, it.why))?
        }
        skipped => {
            writeln!(out, "{} more cannot change by that much; --json says why.", skipped.len())?
        }
    }
    Ok(())
}
