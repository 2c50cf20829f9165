//! The details of one variant in a report: first deaths, curves over time, and the use of each ability.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::charts::{self, PERCENT, PLAIN, SECONDS, Series};
use super::figures::{group_name, ranked, seconds, share};
use crate::batch::Row;
use crate::details::{Curve, CurveKind, DeathCause, Details, FightGroup, Usage};
use crate::names::{base_name, by_base_name};
use crate::stats::Interval;

/// A curve ends once fewer than one fight in this many is still going.
const CURVE_CUTOFF: i64 = 20;

pub(super) fn section(row: &Row, details: &Details) -> Markup {
    html! {
        h3 { "Who dies first" }
        (first_deaths(row, details))
        h3 { "Over time" }
        p.note { "The mean of the fights that are still going, in which the dead count as 0." }
        div.plots { (curves(row, details)) }
        h3 { "Who does what" }
        p.note { "In a mean fight, timeouts included. Uptime is the share of it spent casting, on the global cooldown or swinging; for an aura, the share for which anyone has it from this unit." }
        (usage(row, details))
        h3 { "Gambits that never fired" }
        @if row.never_fired.is_empty() { p { "Every gambit fired." } }
        ul { @for line in &row.never_fired { li { (line.unit) ": " code { (line.gambit) } } } }
    }
}

fn first_deaths(row: &Row, details: &Details) -> Markup {
    let cells = |cause: &&DeathCause, group: &FightGroup| {
        html! {
            td { (cause.victim) } td.number { (seconds(group.typical().at)) } td { (cause.killer) "'s " (cause.ability) }
        }
    };
    html! {
        @if details.first_deaths.is_empty() { p { "Nobody died." } } @else {
            p.note { "In wins as well as wipes." }
            table {
                thead { tr { th.number { "Fights" } th.number { "Share" } th { "Who" } th.number { "Median time" } th { "To what" } } }
                tbody { (ranked(details.first_deaths.iter().collect(), row.fights, cells)) }
            }
        }
    }
}

/// A unit's index in the party, for sorting. Units outside the party sort last.
fn party_index(row: &Row, name: &str) -> usize {
    row.deaths.iter().position(|death| death.0 == name).unwrap_or(row.deaths.len())
}

fn curves(row: &Row, details: &Details) -> Markup {
    let mut all: Vec<_> = details.curves.iter().collect();
    all.sort_by_key(|((_, name), _)| party_index(row, name));
    let mut kinds = Vec::new();
    for ((_, name), _) in &all {
        if !kinds.contains(&base_name(name)) {
            kinds.push(base_name(name));
        }
    }
    let plot = |curve_kind: CurveKind, title, unit, scale: f64| {
        let series = kinds.iter().enumerate().map(|(style, name)| {
            let curves: Vec<_> = all
                .iter()
                .filter(|((of, unit), _)| *of == curve_kind && base_name(unit) == *name)
                .map(|(_, curve)| *curve)
                .collect();
            Series {
                name: name.to_string(),
                style,
                points: mean(&curves, row.fights, details.tick, scale),
            }
        });
        let series: Vec<_> =
            series.filter(|series| series.points.iter().any(|point| point.1.mean > 0.0)).collect();
        html! { @if !series.is_empty() { (charts::lines(title, &series, SECONDS, unit)) } }
    };
    html! {
        (plot(CurveKind::Health, "Health", PERCENT, 1000.0))
        (plot(CurveKind::Mana, "Mana, or each hero's first resource", PERCENT, 1000.0))
        (plot(CurveKind::Threat, "Threat on the bosses", PLAIN, 1.0))
    }
}

/// Averages curves into (seconds, value) points, with each value divided by `scale`.
fn mean(curves: &[&Curve], fights: u64, tick: i64, scale: f64) -> Vec<(f64, Interval)> {
    let point = |sample: usize| {
        let parts = curves.iter().filter_map(|curve| curve.0.get(sample));
        let (sum, count) = parts
            .fold((0.0, 0.0), |(sum, count), part| (sum + part.0 as f64, count + part.1 as f64));
        let (mean, enough) = (
            sum / count / scale,
            count * CURVE_CUTOFF as f64 >= (fights as f64 * curves.len() as f64).max(1.0),
        );
        enough.then_some((
            sample as f64 * tick as f64 / 1000.0,
            Interval { mean, low: mean, high: mean },
        ))
    };
    (0..curves.iter().map(|curve| curve.0.len()).max().unwrap_or(0)).filter_map(point).collect()
}

fn usage(row: &Row, details: &Details) -> Markup {
    let mut units: Vec<_> = details.usage.iter().collect();
    units.sort_by_key(|(name, _)| party_index(row, name));
    let (fights, played) = (row.fights.max(1) as f64, details.played as f64);
    let cells = |parts: &[&Usage], busy: &[&Usage], units: usize| {
        let (fights, played) = (fights * units as f64, played * units as f64);
        let uptime: f64 = busy.iter().map(|it| it.uptime as f64).sum();
        let [damage, healing, overheal, hits] = [0, 1, 2, 3].map(|at| {
            parts.iter().map(|it| [it.damage, it.healing, it.overheal, it.hits][at] as f64).sum()
        });
        let cell = |shown: f64, text: String| html! { td.number { @if shown > 0.0 { (text) } } };
        html! {
            (cell(damage, format!("{:.0}", damage / fights)))
            (cell(damage, format!("{:.1}", damage * 1000.0 / played)))
            (cell(healing, format!("{:.0}", healing / fights)))
            (cell(healing + overheal, share(overheal, healing + overheal)))
            (cell(hits, format!("{:.1}", hits / fights)))
            (cell(uptime, share(uptime, played)))
        }
    };
    html! {
        table.usage {
            thead { tr { th { "Unit and ability" } @for heading in ["Damage", "A second", "Healing", "Overheal", "Hits", "Uptime"] { th.number { (heading) } } } }
            @for (unit, members) in by_base_name(units) { tbody {
                @let uses = by_ability(&members);
                tr.total { th { (group_name(unit, members.len())) } (cells(&uses.values().flatten().copied().collect::<Vec<_>>(), uses.get("").map_or(&[], Vec::as_slice), members.len())) }
                @for (name, parts) in uses.iter().filter(|(name, _)| !name.is_empty()) { tr { th { (name) } (cells(parts, parts, members.len())) } }
            } }
        }
    }
}

/// The usage of each ability by each of `units` that has any.
fn by_ability<'a>(units: &[&'a BTreeMap<String, Usage>]) -> BTreeMap<&'a str, Vec<&'a Usage>> {
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    units
        .iter()
        .copied()
        .flatten()
        .for_each(|(name, usage)| uses.entry(name.as_str()).or_default().push(usage));
    uses
}
