//! Prints the results of batches and sweeps as tables in the terminal.

use std::collections::BTreeSet;
use std::io::Write;

use holdthreat_lab::{Cell, Figure, Grid, Measure, Row, Summary, Throughput};

use crate::failure::Failure;
use crate::output;

/// How many heroes fit across one table of deaths.
const HEROES_PER_TABLE: usize = 5;
/// The length of a sweep's longest bar, in characters.
const MAX_BAR_WIDTH: f64 = 40.0;
/// The table of damage and healing goes down to heroes, and then to abilities, if it stays within this many lines.
const MOST_METER_LINES: usize = 42;
/// The most mechanics that are listed for one variant.
const MOST_MECHANICS: usize = 5;

/// Prints a batch. `all_abilities` lists every hero's abilities, however many lines that takes.
pub(crate) fn batch(
    summary: &Summary,
    all_abilities: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let rows = &summary.variants;
    if !rows.iter().all(Row::is_uneventful) {
        outcomes(rows, out)?;
        writeln!(out)?;
    }
    if rows.iter().all(|row| row.party_dps.is_some()) {
        meters(rows, all_abilities, out)?;
    }
    mechanics(rows, out)?;
    let (fights, seed) = (rows.first().map_or(0, |row| row.fights), summary.seed);
    writeln!(out, "Fights a row: {fights}, from seed {seed}. Ranges and ± are 95% intervals.")?;
    if rows.len() > 1 {
        writeln!(
            out,
            "~ marks a difference from the baseline that is within noise. One beyond it is in brackets."
        )?;
    }
    if rows.iter().all(Row::is_uneventful) {
        return Ok(writeln!(out, "Nobody died, and time ran out in 100.0% of fights.")?);
    }
    for row in rows {
        let enraged = row.enraged_fights as f64 / fights as f64;
        for (what, share) in
            [("time ran out", row.timeout_rate.value.mean), ("the enrage wiped the party", enraged)]
        {
            if share > 0.0 {
                writeln!(out, "{}: {what} in {:.1}% of fights.", row.name, share * 100.0)?;
            }
        }
    }
    Ok(())
}

/// Prints the wins, the length and the like, and then each hero's deaths. A raid's are put together by name.
fn outcomes(rows: &[Row], out: &mut impl Write) -> Result<(), Failure> {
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

    if rows.iter().any(|row| row.deaths.len() > 2 * HEROES_PER_TABLE) {
        let header = ["deaths".into()].into_iter().chain(rows.iter().map(|row| row.name.clone()));
        let lines = Row::deaths_by_name(rows).into_iter().map(|(name, size, rates)| {
            let rates = rates
                .into_iter()
                .map(|rate| rate.map_or("-".into(), |it| Measure::WinRate.show(it)));
            [format!("{name} ({size})")].into_iter().chain(rates).collect()
        });
        return Ok(writeln!(out, "\n{}", output::table(header.collect(), 1, lines))?);
    }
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
    Ok(())
}

/// Prints the party's damage, and as much as fits of each hero's meters and abilities.
fn meters(rows: &[Row], all_abilities: bool, out: &mut impl Write) -> Result<(), Failure> {
    let heroes = || rows.iter().flat_map(|row| &row.units);
    let lines = rows.len() + heroes().count();
    let with_abilities = all_abilities
        || lines + heroes().map(|hero| hero.1.abilities.len()).sum::<usize>() <= MOST_METER_LINES;
    let with_heroes = with_abilities || lines <= MOST_METER_LINES;
    let line = |name: String, rates: &Throughput| {
        [name].into_iter().chain(rates.figures().map(with_change)).collect::<Vec<_>>()
    };
    let mut table = Vec::new();
    for row in rows {
        let is_solo = row.units.len() == 1 && with_heroes;
        table.extend((!is_solo).then(|| {
            [row.name.clone()].into_iter().chain(row.party_dps.as_ref().map(with_change)).collect()
        }));
        for (hero, rates) in row.units.iter().filter(|_| with_heroes) {
            let mut abilities: Vec<_> = rates.abilities.iter().filter(|_| with_abilities).collect();
            let sizes = |rates: &Throughput| rates.figures().map(|it| it.value.mean);
            abilities.sort_by(|a, b| {
                sizes(&b.1).partial_cmp(&sizes(&a.1)).unwrap_or(std::cmp::Ordering::Equal)
            });
            table.push(line(if is_solo { row.name.clone() } else { format!("  {hero}") }, rates));
            table.extend(
                abilities.into_iter().map(|(name, rates)| line(format!("    {name}"), rates)),
            );
        }
    }
    let header = ["a second", "damage", "healing", "taken", "threat"]
        .into_iter()
        .take(if with_heroes { 5 } else { 2 });
    writeln!(out, "{}", output::table(header.map(String::from).collect(), 1, table))?;
    Ok(writeln!(
        out,
        "{}",
        if with_abilities { "" } else { "--abilities lists each hero's abilities.\n" }
    )?)
}

/// Prints the mechanics that each variant fails most, if it fails any.
fn mechanics(rows: &[Row], out: &mut impl Write) -> Result<(), Failure> {
    let mut table = Vec::new();
    for row in rows {
        let failed = row.mechanics.iter().filter(|it| it.failures.mean > 0.0);
        table.extend(failed.take(if rows.len() > 1 { MOST_MECHANICS } else { usize::MAX }).map(
            |it| {
                vec![
                    row.name.clone(),
                    it.name.clone(),
                    it.culprits(),
                    format!("{:.2}", it.failures.mean),
                    it.wipes.to_string(),
                ]
            },
        ));
    }
    if !table.is_empty() {
        let header = ["variant", "mechanic", "failed by", "failures a fight", "wipes begun"];
        writeln!(out, "{}\n", output::table(header.map(String::from).into(), 3, table))?;
    }
    Ok(())
}

/// Prints a sweep. On a training dummy, where the win rate says nothing, the party's damage follows that.
pub(crate) fn sweep(grid: &Grid, measure: &Measure, out: &mut impl Write) -> Result<(), Failure> {
    sweep_of(grid, measure, out)?;
    let is_dummy =
        grid.cells.iter().all(|cell| cell.row.is_uneventful() && cell.row.party_dps.is_some());
    if is_dummy && *measure == Measure::WinRate {
        sweep_of(grid, &Measure::PartyDps, out)?;
    }
    let fights = grid.cells.first().map_or(0, |cell| cell.row.fights);
    Ok(writeln!(out, "Fights a cell: {fights}, from seed {}.", grid.seed)?)
}

/// Prints one measure of a sweep: a bar chart for one setting, or a table for more.
fn sweep_of(grid: &Grid, measure: &Measure, out: &mut impl Write) -> Result<(), Failure> {
    let mean = |cell: &Cell| cell.row.figure(measure).map(|figure| figure.value.mean);
    let shown = |cell: &Cell| mean(cell).map_or("-".into(), |mean| measure.show(mean));
    let table = if let [down @ .., across] = &grid.axes[..]
        && !down.is_empty()
    {
        let paths: Vec<_> = down.iter().map(|axis| axis.path.as_str()).collect();
        writeln!(out, "{measure}, with {} down and {} across\n", paths.join(" and "), across.path)?;
        let rows = grid.cells.chunks(across.values.len());
        let rows = rows.map(|cells| {
            cells[0].values[..down.len()].iter().cloned().chain(cells.iter().map(shown)).collect()
        });
        output::table(
            down.iter().map(|_| String::new()).chain(across.values.iter().cloned()).collect(),
            down.len(),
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
            let change = cell.row.figure(measure).and_then(|figure| {
                let half = figure.difference.map(|it| measure.show_change(it.high - it.mean))?;
                Some(format!(
                    "{}{} ±{}",
                    noise(figure),
                    measure.show_change(figure.difference?.mean),
                    &half[1..]
                ))
            });
            let outcome = [rate(&cell.row.win_rate), self::mean(&cell.row.seconds, 1.0, 1)]
                .map(|it| it.replace('~', ""));
            let outcome = outcome.into_iter();
            [cell.values[0].clone(), bar]
                .into_iter()
                .chain(own)
                .chain(outcome)
                .chain([change.unwrap_or_default()])
                .collect()
        };
        let own = (*measure != Measure::WinRate).then(|| measure.to_string());
        let outcome = ["wins", "length, s"].map(String::from).into_iter();
        let header = [grid.axes[0].path.clone(), String::new()]
            .into_iter()
            .chain(own)
            .chain(outcome)
            .chain([format!("{measure}, against the first")]);
        output::table(header.collect(), 2, grid.cells.iter().map(row))
    };
    Ok(writeln!(out, "{table}\n")?)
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

/// A rate, with its paired difference from the baseline if that is beyond noise.
fn with_change(figure: &Figure) -> String {
    match figure.difference.filter(|_| figure.within_noise == Some(false)) {
        Some(change) => format!(
            "{} ({:+.1} ±{:.1})",
            mean(figure, 1.0, 1),
            change.mean,
            change.high - change.mean
        ),
        None if figure.value.mean == 0.0 => "-".into(),
        None => mean(figure, 1.0, 1),
    }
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
