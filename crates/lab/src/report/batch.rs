//! The HTML report of a batch: its variants side by side, then each in detail.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::charts::{self, SECONDS, Unit};
use super::variant;
use crate::batch::{Figure, Measure, Results, Row};
use crate::details::Details;

/// The most bars in a histogram of fight lengths.
const MAX_BARS: i64 = 40;
/// The width of a bar in a histogram of boss health, in percentage points.
const HEALTH_BAR_PERCENT: i64 = 4;
/// The most heroes in one table of deaths.
const HEROES_PER_TABLE: usize = 6;

pub(super) fn page(results: &Results) -> Markup {
    let rows = results.summary().variants;
    let mut measures = Row::measures(&rows);
    measures.retain(|measure| {
        *measure != Measure::Heals
            && (*measure != Measure::TimeoutRate
                || rows.iter().any(|row| row.timeout_rate.value.mean > 0.0))
    });
    let deaths = measures
        .split_off(measures.partition_point(|measure| !matches!(measure, Measure::Deaths(_))));
    let detailed: Vec<_> = rows
        .iter()
        .zip(&results.tallies)
        .filter_map(|(row, tally)| Some((row, tally.details.as_ref()?)))
        .collect();
    html! {
        h2 { "How hard it is" }
        @if rows.len() > 1 {
            p.note { "Under each figure is its difference from the baseline, seed by seed, with that interval drawn against a rule at 0. Bold differences are beyond noise." }
        }
        (table(&rows, &measures))
        @for deaths in deaths.chunks(HEROES_PER_TABLE) { (table(&rows, deaths)) }
        @if !detailed.is_empty() {
            h2 { "How long it takes" }
            p.note { "The share of fights. Solid bars are wins, and outlined ones are wipes and timeouts." }
            (histograms(&detailed, |details| details.lengths.clone(), None, SECONDS))
            h2 { "How near the wipes came" }
            p.note { "The health that the bosses had left, as a share of wipes. With no boss, all the foes count." }
            (histograms(&detailed, |details| details.boss_health.iter().map(|(&percent, &wipes)| (percent, (0, wipes))).collect(), Some((0, 99, HEALTH_BAR_PERCENT)), Unit(1.0, "%")))
            h2 { "Each variant" }
            @for (index, (row, details)) in detailed.iter().enumerate() {
                details open[index == 0] {
                    summary { (row.name) span.note { " wins " (Measure::WinRate.show(row.win_rate.value.mean)) } }
                    (variant::section(&results.recipe, row, details))
                }
            }
        }
    }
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

/// A figure and its difference from the baseline. `widest` is the scale of the column's whiskers.
fn cell(measure: &Measure, figure: &Figure, widest: f64) -> Markup {
    let bare = |value: f64| measure.show(value).trim_end_matches(['%', 's', ' ']).replace('-', "−");
    let signed = |value: f64| format!("{}{}", if value >= 0.0 { "+" } else { "" }, bare(value));
    html! {
        span.value { (measure.show(figure.value.mean)) } " " small { (bare(figure.value.low)) "–" (bare(figure.value.high)) }
        @if let Some(change) = figure.difference {
            div.change.real[figure.within_noise == Some(false)] {
                (signed(change.mean)) " " small { (signed(change.low)) " to " (signed(change.high)) }
                (charts::whisker(change, -widest, widest))
            }
        }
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
