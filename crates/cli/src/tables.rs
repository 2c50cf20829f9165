//! Prints the results of batches and sweeps as tables in the terminal.

use std::collections::BTreeSet;
use std::io::Write;

use holdthreat_lab::{Cell, Figure, Grid, Measure, Row, Summary};

use crate::failure::Failure;
use crate::output;

/// How many heroes fit across one table of deaths.
const HEROES_PER_TABLE: usize = 5;
/// The length of a sweep's longest bar, in characters.
const MAX_BAR_WIDTH: f64 = 40.0;

pub(crate) fn batch(summary: &Summary, out: &mut impl Write) -> Result<(), Failure> {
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
    for heroes in heroes.chunks(HEROES_PER_TABLE) {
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

/// Prints a sweep: a bar chart for one setting, or a table for two.
pub(crate) fn sweep(grid: &Grid, measure: &Measure, out: &mut impl Write) -> Result<(), Failure> {
    let mean = |cell: &Cell| cell.row.figure(measure).map(|figure| figure.value.mean);
    let shown = |cell: &Cell| mean(cell).map_or("-".into(), |mean| measure.show(mean));
    let table = if let [down, across] = &grid.axes[..] {
        writeln!(out, "{measure}, with {} down and {} across\n", down.path, across.path)?;
        let rows = grid.cells.chunks(across.values.len());
        let rows = rows.map(|cells| {
            [cells[0].values[0].clone()].into_iter().chain(cells.iter().map(shown)).collect()
        });
        output::table(
            [String::new()].into_iter().chain(across.values.iter().cloned()).collect(),
            1,
            rows,
        )
    } else {
        let top = grid
            .cells
            .iter()
            .filter_map(mean)
            .fold(if measure.is_share() { 1.0 } else { 1e-9 }, f64::max);
        let row = |cell: &Cell| {
            let bar =
                "#".repeat((MAX_BAR_WIDTH * mean(cell).unwrap_or(0.0) / top).round() as usize);
            let own = (*measure != Measure::WinRate).then(|| shown(cell));
            [cell.values[0].clone(), bar]
                .into_iter()
                .chain(own)
                .chain([rate(&cell.row.win_rate), self::mean(&cell.row.seconds, 1.0, 1)])
                .collect()
        };
        let own = (*measure != Measure::WinRate).then(|| measure.to_string());
        let header = [grid.axes[0].path.clone(), String::new()]
            .into_iter()
            .chain(own)
            .chain(["wins".into(), "length, s".into()]);
        output::table(header.collect(), 2, grid.cells.iter().map(row))
    };
    let fights = grid.cells.first().map_or(0, |cell| cell.row.fights);
    Ok(writeln!(out, "{table}\n\nFights a cell: {fights}, from seed {}.", grid.seed)?)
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

/// Warns of gambits that never fired, and of fights that stalled or reached an engine limit. A variant may
/// disable gambits on purpose, so only those that fired in no variant get a warning.
pub(crate) fn warn(summary: &Summary) {
    const MOST_LISTED: usize = 20;
    let rows = &summary.variants;
    let unfired: Vec<BTreeSet<_>> = rows
        .iter()
        .map(|row| row.never_fired.iter().map(|it| (&it.unit, &it.gambit)).collect())
        .collect();
    let mut lines =
        rows.iter().take(1).flat_map(|row| &row.never_fired).filter(|line| {
            unfired.iter().all(|in_row| in_row.contains(&(&line.unit, &line.gambit)))
        });
    for line in lines.by_ref().take(MOST_LISTED) {
        output::warn(format_args!("a gambit of {} never fired: {}", line.unit, line.gambit));
    }
    if let more @ 1.. = lines.count() {
        output::warn(format_args!("{more} more gambits never fired; `--json` lists them all"));
    }
    for (row, stall) in rows.iter().filter_map(|row| Some((row, row.first_stall?))) {
        let (seed, seconds) = (stall.seed, stall.at_ms / 1000);
        output::warn(format_args!(
            "{}: {} of {} fights stalled; seed {seed} gets nowhere after {seconds}s, and \
             `watch` or `why` with `--seed {seed}` shows why",
            row.name, row.stalled_fights, row.fights
        ));
    }
    for row in rows.iter().filter(|row| row.fights_at_a_limit > 0) {
        output::warn(format_args!(
            "{}: {} fights reached a limit of the engine; `run` shows which",
            row.name, row.fights_at_a_limit
        ));
    }
}
