//! The HTML report of a batch: the answer for its baseline, its variants side by side, then each in detail.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::charts::{self, SECONDS, Unit};
use super::figures::{cell, group_name};
use super::{answer, variant};
use crate::batch::{Measure, Results, Row, Throughput};
use crate::details::Details;
use crate::meters::METERS;

/// The most bars in a histogram of fight lengths.
const MAX_BARS: i64 = 40;
/// The width of a bar in a histogram of boss health, in percentage points.
const HEALTH_BAR_PERCENT: i64 = 4;
/// The most heroes whose figures are compared one by one. Those of a raid are put together by name.
const MAX_SINGLE_HEROES: usize = 6;

pub(super) fn page(results: &Results) -> Markup {
    let rows = results.summary().variants;
    let all: Vec<_> = rows
        .iter()
        .zip(&results.tallies)
        .map(|(row, tally)| (row, tally.details.as_ref()))
        .collect();
    let detailed: Vec<_> = all.iter().filter_map(|&(row, details)| Some((row, details?))).collect();
    let answer = |(row, details)| answer::section(&results.recipe, row, details);
    let is_dummy = rows.iter().all(Row::is_uneventful);
    html! {
        @if is_dummy && rows.len() > 1 { (answer::builds(&rows)) } @else if let Some(&(row, details)) = all.first() {
            p.headline { @if rows.len() > 1 { (row.name) ": " } (answer::headline(row, details)) }
            (answer((row, details)))
        }
        h2 { (if rows.len() > 1 { "The variants side by side" } else { "All the figures" }) }
        @if rows.len() > 1 {
            p.note { "Under each figure is its difference from the baseline, seed by seed, with that interval drawn against a rule at 0. Bold differences are beyond noise." }
        }
        (side_by_side(&rows, is_dummy))
        @if !detailed.is_empty() && !is_dummy {
            h2 { "How long it takes" }
            p.note { "The share of fights. Solid bars are wins, and outlined ones are wipes and timeouts." }
            (histograms(&detailed, |details| details.lengths.clone(), None, SECONDS))
            h2 { "How near the wipes came" }
            p.note { "The health that the bosses had left, as a share of wipes. With no boss, all the foes count." }
            (histograms(&detailed, |details| details.boss_health.iter().map(|(&percent, &wipes)| (percent, (0, wipes))).collect(), Some((0, 99, HEALTH_BAR_PERCENT)), Unit(1.0, "%")))
        }
        h2 { "Each variant" }
        @for (index, &(row, details)) in all.iter().enumerate() {
            details open[index == 0] {
                summary { (row.name) span.note { " " (answer::headline(row, None)) } }
                @if index > 0 || (is_dummy && rows.len() > 1) { (answer((row, details))) }
                @if let Some(details) = details { (variant::section(row, details)) }
                @if !row.units.is_empty() { details { summary { "Each hero and ability, with intervals" } (throughput(row)) } }
            }
        }
    }
}

/// The tables that compare the variants. On a training dummy, only the damage is worth a column.
fn side_by_side(rows: &[Row], is_dummy: bool) -> Markup {
    let is_used = |measure: &Measure| {
        rows.iter().any(|row| row.figure(measure).is_some_and(|it| it.value.mean > 0.0))
    };
    let (deaths, mut main): (Vec<_>, Vec<_>) =
        Row::measures(rows).into_iter().partition(|it| matches!(it, Measure::Deaths(_)));
    main.retain(|it| {
        !is_dummy && *it != Measure::Heals && (*it != Measure::TimeoutRate || is_used(it))
    });
    main.extend(Some(Measure::PartyDps).filter(is_used));
    let meter = |meter| {
        Row::meters(rows, false)
            .into_iter()
            .filter(|it| it.meter().is_some_and(|it| it.0 == meter) && is_used(it))
            .collect::<Vec<_>>()
    };
    html! {
        (table(rows, &main))
        @if deaths.len() > MAX_SINGLE_HEROES { (raid_deaths(rows)) } @else {
            @if !is_dummy { (table(rows, &deaths)) }
            @if rows.len() > 1 && deaths.len() > 1 { (table(rows, &meter(0))) }
        }
    }
}

/// How often the heroes of each name die.
fn raid_deaths(rows: &[Row]) -> Markup {
    html! { div.wide { table {
        thead { tr { th { "Deaths" } @for row in rows { th.number { (row.name) } } } }
        tbody { @for (name, size, rates) in Row::deaths_by_name(rows) { tr {
            th { (group_name(name, size)) }
            @for rate in rates { td.number { @if let Some(rate) = rate { (Measure::WinRate.show(rate)) } } }
        } } }
    } } }
}

/// Every meter of each hero and ability, with its difference from the baseline.
fn throughput(row: &Row) -> Markup {
    let cells = |rates: &Throughput| {
        html! { @for figure in rates.figures() { td {
            @if figure.value.mean > 0.0 || figure.within_noise == Some(false) {
                (cell(&Measure::PartyDps, figure, figure.difference.map_or(1.0, |it| it.mean.abs() + it.half_width())))
            }
        } } }
    };
    html! { div.wide { table.usage {
        thead { tr { th { "A second" } @for meter in METERS { th { (meter.1) } } } }
        @for (hero, total) in &row.units { tbody {
            tr.total { th { (hero) } (cells(total)) }
            @for (ability, part) in &total.abilities { tr { th { (ability) } (cells(part)) } }
        } }
    } } }
}

fn table(rows: &[Row], measures: &[Measure]) -> Markup {
    let widest = |measure| {
        let differences = rows.iter().filter_map(|row| row.figure(measure)?.difference);
        differences.map(|it| it.low.abs().max(it.high.abs())).fold(1e-9, f64::max)
    };
    html! {
        div.wide { table.figures {
            thead { tr { th { "Variant" } @for measure in measures { th { (measure.heading()) } } } }
            tbody { @for row in rows { tr {
                th { (row.name) }
                @for measure in measures { td { @if let Some(figure) = row.figure(measure) { (cell(measure, figure, widest(measure))) } } }
            } } }
        } }
    }
}

/// Draws a histogram for each variant, all on the same axes. `axis` is (lowest, highest, bar
/// width), or `None` to fit the data.
fn histograms(
    variants: &[(&Row, &Details)],
    counts: impl Fn(&Details) -> BTreeMap<i64, (i64, i64)>,
    axis: Option<(i64, i64, i64)>,
    unit: Unit,
) -> Markup {
    let all: Vec<_> = variants
        .iter()
        .map(|(row, details)| (row, counts(details)))
        .filter(|(_, counts)| !counts.is_empty())
        .collect();
    let keys =
        || all.iter().flat_map(|(_, counts)| counts.keys().map(|&key| key.clamp(0, 1 << 30)));
    let (low, high) = (keys().min().unwrap_or(0), keys().max().unwrap_or(0));
    let (low, high, width) = axis.unwrap_or((low, high.max(low + 9), (high - low) / MAX_BARS + 1));
    let plots: Vec<_> = all
        .iter()
        .map(|(row, counts)| {
            let total: f64 = counts.values().map(|&(a, b)| a as f64 + b as f64).sum();
            let mut bars = vec![(0.0, 0.0); ((high - low) / width + 1) as usize];
            for (key, &(solid, outlined)) in counts {
                let bar = &mut bars[((key.clamp(&low, &high) - low) / width) as usize];
                *bar = (bar.0 + solid as f64 / total, bar.1 + outlined as f64 / total);
            }
            (format!("{}, of {total}", row.name), bars)
        })
        .collect();
    let top = plots.iter().flat_map(|plot| &plot.1).map(|bar| bar.0 + bar.1).fold(0.0, f64::max);
    html! {
        div.plots { @for (title, bars) in &plots { (charts::histogram(title, bars, (low as f64, width as f64), unit, top)) } }
        @if plots.is_empty() { p { "There were none." } }
    }
}
