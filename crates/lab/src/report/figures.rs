//! The pieces that several tables of a report are made of.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::charts;
use crate::batch::{Figure, Measure};
use crate::details::FightGroup;

/// The most groups that a table lists.
const MAX_ROWS: usize = 10;

/// A figure and its difference from the baseline. `widest` is the scale of the column's whiskers.
pub(super) fn cell(measure: &Measure, figure: &Figure, widest: f64) -> Markup {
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

pub(super) fn share(part: f64, whole: f64) -> String {
    format!("{:.1}%", 100.0 * part / whole.max(1.0))
}

pub(super) fn seconds(time: i64) -> String {
    format!("{:.1} s", time as f64 / 1000.0)
}

/// Table rows for the largest groups, and one row for all the rest.
pub(super) fn ranked<T>(
    mut groups: Vec<(T, &FightGroup)>,
    fights: u64,
    cells: impl Fn(&T, &FightGroup) -> Markup,
) -> Markup {
    groups.retain(|(_, group)| group.count() > 0);
    groups.sort_by_key(|(_, group)| Reverse(group.count()));
    let rest = groups.split_off(groups.len().min(MAX_ROWS));
    let count =
        |count: f64| html! { td.number { (count) } td.number { (share(count, fights as f64)) } };
    html! {
        @for (what, group) in &groups { tr { (count(group.count() as f64)) (cells(what, group)) } }
        @if !rest.is_empty() { tr { (count(rest.iter().map(|(_, group)| group.count() as f64).sum())) td.note colspan="3" { (rest.len()) " rarer ones" } } }
    }
}

/// The name of a group of units, with its size if it is not one unit.
pub(super) fn group_name(name: &str, size: usize) -> Markup {
    html! { (name) @if size > 1 { small { " each of " (size) } } }
}

/// A command, with a button that copies it.
pub(super) fn command(text: &str) -> Markup {
    html! { button.copy type="button" { "Copy" } code.command { (text) } }
}
