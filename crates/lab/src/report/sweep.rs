//! The HTML report of a sweep: curves for one setting, and heat maps for more.

use maud::{Markup, html};

use super::charts::{self, PERCENT, PLAIN, SECONDS, Series, Unit};
use crate::batch::{Measure, Row};
use crate::range;
use crate::stats::Interval;
use crate::sweep::{Axis, Cell, Grid};

/// A party larger than this gets no plots for each hero.
const MAX_HEROES: usize = 6;

/// The measure that was `chosen` comes first.
pub(super) fn page(grid: &Grid, chosen: Option<&Measure>) -> Markup {
    let rows = || grid.cells.iter().map(|cell| &cell.row);
    let mut measures = [Row::measures(rows()), Row::meters(rows(), false)].concat();
    let (is_raid, is_dummy) =
        (rows().any(|row| row.deaths.len() > MAX_HEROES), rows().all(Row::is_uneventful));
    measures.retain(|it| !is_raid || (it.meter().is_none() && !matches!(it, Measure::Deaths(_))));
    measures.retain(|it| !is_dummy || it.meter().is_some() || *it == Measure::PartyDps);
    measures.extend(chosen.filter(|it| !measures.contains(it)).cloned());
    measures.sort_by_key(|it| Some(it) != chosen);
    measures.retain(|measure| {
        *measure == Measure::WinRate
            || grid.cells.iter().any(|cell| value(cell, measure).mean > 0.0)
    });
    html! {
        @match &grid.axes[..] {
            [axis] => {
                h2 { "By " code { (axis.path) } }
                div.plots { @for measure in &measures { (curve(grid, axis, measure)) } }
                (table(grid, axis, &measures))
            }
            [down @ .., across] => {
                p { "Down: " code { (down.iter().map(|it| it.path.as_str()).collect::<Vec<_>>().join(", ")) } ". Across: " code { (across.path) } ". Darker is higher." }
                div.maps { @for measure in &measures { (heat_map(grid, &across.values, measure)) } }
            }
            _ => {}
        }
    }
}

fn value(cell: &Cell, measure: &Measure) -> Interval {
    cell.row.figure(measure).map(|figure| figure.value).unwrap_or_default()
}

fn interval(cell: &Cell, measure: &Measure) -> String {
    let Interval { low, high, .. } = value(cell, measure);
    format!("{} to {}", measure.show(low), measure.show(high))
}

/// Plots a measure against one setting. If the setting's values are not numbers in one unit, no
/// curve can join them, so each gets a whisker instead.
fn curve(grid: &Grid, axis: &Axis, measure: &Measure) -> Markup {
    let numbers: Option<Vec<_>> =
        axis.values.iter().map(|text| range::parse_quantity(text)).collect();
    let Some(numbers) =
        numbers.filter(|numbers| numbers.iter().all(|number| number.1 == numbers[0].1))
    else {
        let top = grid
            .cells
            .iter()
            .map(|cell| value(cell, measure).high)
            .fold(if measure.is_share() { 1.0 } else { 0.0 }, f64::max);
        return html! { figure { figcaption { (measure.heading()) } table { @for cell in &grid.cells { tr {
            th { (cell.values[0]) } td { (charts::whisker(value(cell, measure), 0.0, top)) } td.number { (measure.show(value(cell, measure).mean)) }
        } } } } };
    };
    let mut points: Vec<_> = numbers
        .iter()
        .zip(&grid.cells)
        .map(|(number, cell)| (number.0, value(cell, measure)))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let y_unit = match measure {
        _ if measure.is_share() => PERCENT,
        Measure::Seconds | Measure::OffTankSeconds => SECONDS,
        _ => PLAIN,
    };
    charts::lines(
        &measure.heading(),
        &[Series { name: String::new(), style: 0, points }],
        Unit(1.0, numbers[0].1),
        y_unit,
    )
}

fn table(grid: &Grid, axis: &Axis, measures: &[Measure]) -> Markup {
    html! { div.wide { table {
        thead { tr { th { (axis.path) } @for measure in measures { th.number { (measure.heading()) } } } }
        tbody { @for cell in &grid.cells { tr {
            th { (cell.values[0]) }
            @for measure in measures { td.number title=(interval(cell, measure)) { (measure.show(value(cell, measure).mean)) } }
        } } }
    } } }
}

/// Draws a measure over the last setting and all the others. Each cell shows its number, so the shading is only an aid.
fn heat_map(grid: &Grid, across: &[String], measure: &Measure) -> Markup {
    let means = grid.cells.iter().map(|cell| value(cell, measure).mean);
    let (low, high) = if *measure == Measure::WinRate {
        (0.0, 1.0)
    } else {
        (means.clone().fold(f64::MAX, f64::min), means.fold(0.0, f64::max))
    };
    let shade = |cell| {
        let depth = (value(cell, measure).mean - low) / (high - low).max(1e-9);
        format!(
            "background: hsl(213 70% {:.0}%); color: {}",
            97.0 - 67.0 * depth,
            if depth > 0.65 { "#fff" } else { "#111" }
        )
    };
    html! { figure.wide { figcaption { (measure.heading()) } table.heat {
        thead { tr { td {} @for value in across { th.number { (value) } } } }
        tbody { @for cells in grid.cells.chunks(across.len()) { tr {
            th { (cells[0].values[..grid.axes.len() - 1].join(", ")) }
            @for cell in cells { td.number style=(shade(cell)) title=(interval(cell, measure)) { (measure.show(value(cell, measure).mean)) } }
        } } }
    } } }
}
