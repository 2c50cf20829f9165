//! The HTML report of a weighing: a tornado chart.

use maud::{Markup, html};

use super::charts;
use crate::weigh::{Weight, Weights};

pub(super) fn page(all: &Weights) -> Markup {
    let (found, noise): (Vec<_>, Vec<_>) = all.weights.iter().partition(|it| it.significant);
    let (unused, noise): (Vec<_>, Vec<_>) = noise.into_iter().partition(|it| it.unused);
    let widest = all
        .weights
        .iter()
        .map(|it| it.effect.mean.abs() + it.effect.half_width())
        .fold(1e-9, f64::max);
    let show = |value| all.measure.show_change(value);
    let chart = |weights: &[&Weight]| {
        html! { div.wide { table.tornado {
            thead { tr { th { "Change" } th { "From" } th {} th.number { "Effect" } th.number { "Interval" } th.number { "A point" } th.number { "Fights" } } }
            tbody { @for it in weights { tr {
                th { code { (it.setting) } } td { (it.value.as_deref().unwrap_or_default()) }
                td { (charts::tornado_bar(it.effect, widest)) }
                td.number { (show(it.effect.mean)) } td.number { small { (show(it.effect.low)) " to " (show(it.effect.high)) } }
                td.number { @if let Some(each) = it.per_point { (show(each.mean)) } } td.number { (it.fights) }
            } } }
        } } }
    };
    html! {
        p.headline { (all.headline()) }
        p.note { "The intervals all hold at once, with 95% confidence. Fights start at seed " (all.seed) "." }
        @if !found.is_empty() { (chart(&found)) }
        @if !noise.is_empty() { details { summary { (noise.len()) " within noise" } (chart(&noise)) } }
        @if !unused.is_empty() { details { summary { (unused.len()) " that changed no fight" } ul { @for it in unused { li { code { (it.path) } } } } } }
        @if !all.skipped.is_empty() { details { summary { (all.skipped.len()) " skipped" } ul { @for it in &all.skipped { li { code { (it.path) } ": " (it.why) } } } } }
    }
}
