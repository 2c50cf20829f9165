//! `batch`: many fights.

use std::io::Write;

use holdthreat_content::{BASELINE, Encounter};
use holdthreat_lab::{Batch, Figure, Row, Summary};
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::Failure;
use crate::{args, output};

/// How many heroes fit across one table of deaths.
const HEROES_ACROSS: usize = 5;

pub(crate) fn batch(args: &args::Batch, out: &mut impl Write) -> Result<(), Failure> {
    let (choice, encounter) = (&args.choice, Encounter::open(&args.choice.encounter)?);
    let mut batch = Batch::new(BASELINE, choice.content(&encounter, &[])?, args.fights, args.seed);
    let all = encounter
        .variants()
        .iter()
        .filter(|_| args.all_variants)
        .map(|variant| variant.name().to_string());
    let mut names = vec![BASELINE.to_string()];
    for name in all.chain(choice.variants.iter().cloned()) {
        if !names.contains(&name) {
            batch.add(&name, choice.content(&encounter, std::slice::from_ref(&name))?);
            names.push(name);
        }
    }

    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build();
    let pool =
        pool.map_err(|error| Failure::Refused(format!("cannot start the threads: {error}")))?;
    // It draws only on a terminal.
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} seeds, {eta} left");
    let bar = ProgressBar::new(args.fights)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let summary = pool.install(|| batch.run(|| bar.inc(1)));
    bar.finish_and_clear();
    let summary = summary?;

    if args.format.json { output::json(out, &summary) } else { print(&summary, out) }?;
    warn(&summary);
    Ok(())
}

fn print(summary: &Summary, out: &mut impl Write) -> Result<(), Failure> {
    let rows = &summary.variants;
    let header = [
        "variant",
        "wins",
        "length, s",
        "switches",
        "off tank, s",
        "telegraph hits",
        "overheal, %",
    ];
    let main = |row: &Row| {
        let means = [
            (&row.seconds, 1.0, 1),
            (&row.target_switches, 1.0, 1),
            (&row.off_tank_seconds, 1.0, 1),
            (&row.telegraph_hits, 1.0, 2),
            (&row.overheal, 100.0, 1),
        ];
        [row.name.clone(), rate(&row.win_rate)]
            .into_iter()
            .chain(means.map(|(figure, scale, places)| mean(figure, scale, places)))
            .collect()
    };
    writeln!(out, "{}", output::table(header.map(String::from).into(), 1, rows.iter().map(main)))?;

    let mut heroes: Vec<&String> = Vec::new();
    for (hero, _) in rows.iter().flat_map(|row| &row.deaths) {
        if !heroes.contains(&hero) {
            heroes.push(hero);
        }
    }
    for heroes in heroes.chunks(HEROES_ACROSS) {
        let deaths = |row: &Row| {
            let of = |hero: &&String| {
                row.deaths
                    .iter()
                    .find(|death| death.0 == **hero)
                    .map_or("-".into(), |death| rate(&death.1))
            };
            [row.name.clone()].into_iter().chain(heroes.iter().map(of)).collect()
        };
        let header = ["deaths".to_string()]
            .into_iter()
            .chain(heroes.iter().map(|&hero| hero.clone()))
            .collect();
        writeln!(out, "\n{}", output::table(header, 1, rows.iter().map(deaths)))?;
    }

    let (fights, seed) = (rows.first().map_or(0, |row| row.fights), summary.seed);
    writeln!(out, "\nFights a row: {fights}, from seed {seed}. Ranges and ± are 95% intervals.")?;
    if rows.len() > 1 {
        writeln!(out, "~ marks a difference from the baseline that is within noise.")?;
    }
    for row in rows.iter().filter(|row| row.timeout_rate.value.mean > 0.0) {
        writeln!(
            out,
            "{}: time ran out in {:.1}% of fights.",
            row.name,
            row.timeout_rate.value.mean * 100.0
        )?;
    }
    Ok(())
}

fn noise(figure: &Figure) -> &'static str {
    if figure.within_noise == Some(true) { "~" } else { "" }
}

fn rate(figure: &Figure) -> String {
    let [mean, low, high] =
        [figure.value.mean, figure.value.low, figure.value.high].map(|share| share * 100.0);
    // Rounded outwards, so that the interval shown is never narrower than the true one.
    format!("{}{mean:.1}% {:>8}", noise(figure), format!("({}-{})", low.floor(), high.ceil()))
}

fn mean(figure: &Figure, scale: f64, places: usize) -> String {
    let (mean, half) = (figure.value.mean * scale, (figure.value.high - figure.value.mean) * scale);
    format!("{}{mean:.places$} ±{half:.places$}", noise(figure))
}

/// A variant that makes AI naive idles some gambits on purpose, so only those that fired in no
/// row are worth a warning.
fn warn(summary: &Summary) {
    let rows = &summary.variants;
    for line in rows.first().into_iter().flat_map(|row| &row.never_fired) {
        if rows.iter().all(|row| row.never_fired.contains(line)) {
            output::warn(format_args!("a gambit of {} never fired: {}", line.0, line.1));
        }
    }
    for row in rows.iter().filter(|row| row.fights_at_a_limit > 0) {
        output::warn(format_args!(
            "{}: {} fights reached a limit of the engine; `run` shows which",
            row.name, row.fights_at_a_limit
        ));
    }
}
