//! What a report says first of a variant: how it goes, why it loses, and who does the damage and healing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::figures::{command, group_name, ranked, seconds, share};
use crate::batch::{Measure, Row, Throughput};
use crate::details::{DeathCause, Details, Example, FightGroup};
use crate::meters::METERS;
use crate::names::by_base_name;
use crate::recipe::Recipe;

/// The most abilities that a bar is divided into.
const MAX_PARTS: usize = 6;

/// One way of losing.
struct Loss {
    words: String,
    /// Whether it is the death of a hero, whom the viewer should then select.
    is_death: bool,
}

fn losses(details: &Details) -> Vec<(Loss, &FightGroup)> {
    let loss = |words: &str| Loss { words: words.into(), is_death: false };
    let wipe = |cause: &Option<DeathCause>| match cause {
        Some(DeathCause { victim, killer, ability, dry }) => {
            let mana = if *dry { ", with no mana left to heal" } else { "" };
            Loss {
                words: format!("{victim} dies first, to {killer}'s {ability}{mana}"),
                is_death: true,
            }
        }
        None => loss("The losing condition is met, with nobody dead"),
    };
    let enrage = |name: &str| match name {
        "script" | "enrage" => loss("The enrage wipes the party"),
        _ => loss(&format!("The enrage, {name}, wipes the party")),
    };
    let others = [
        (loss("The fight stalls, and time runs out"), &details.stalls),
        (loss("Time runs out"), &details.timeouts),
    ];
    let wipes = details.wipes.iter().map(|(cause, group)| (wipe(cause), group));
    wipes
        .chain(details.enrages.iter().map(|(name, group)| (enrage(name), group)))
        .chain(others)
        .collect()
}

/// How a variant goes, in a sentence or two.
pub(super) fn headline(row: &Row, details: Option<&Details>) -> String {
    let (wins, length) = (
        Measure::WinRate.show(row.win_rate.value.mean),
        Measure::Seconds.show(row.seconds.value.mean),
    );
    let damage = row.party_dps.map_or(0.0, |it| it.value.mean);
    if row.is_uneventful() && damage > 0.0 {
        return format!("The party deals {damage:.1} damage a second, over the full {length}.");
    }
    let in_fights = |count: i64| share(count as f64, row.fights as f64);
    let by_loss = details.into_iter().flat_map(losses).map(|(loss, group)| {
        (
            group.count(),
            format!(
                " Its commonest loss, in {} of fights: {}.",
                in_fights(group.count()),
                loss.words
            ),
        )
    });
    let by_mechanic = row.mechanics.first().filter(|_| details.is_some()).map(|it| {
        (
            it.wipes as i64,
            format!(
                " Its commonest loss, in {} of fights, begins with failing {}.",
                in_fights(it.wipes as i64),
                it.name
            ),
        )
    });
    let why = by_loss
        .chain(by_mechanic)
        .filter(|it| it.0 > 0)
        .min_by_key(|it| Reverse(it.0))
        .map(|it| it.1);
    format!("The party wins {wins} of fights, which last {length}.{}", why.unwrap_or_default())
}

pub(super) fn section(recipe: &Recipe, row: &Row, details: Option<&Details>) -> Markup {
    html! {
        @if let Some(details) = details.filter(|_| !row.is_uneventful()) {
            h3 { "Why it loses" }
            @if row.win_rate.value.mean == 1.0 { p { "It never did." } } @else { (loss_table(recipe, row, details)) }
        }
        @if !row.mechanics.is_empty() { h3 { "Mechanics" } (mechanics(row)) }
        @if !row.units.is_empty() {
            h3 { "Damage and healing, a second" }
            p.note { "Each bar is divided by ability, and pets count for their owners." }
            div.meters { @for meter in 0..METERS.len() { (heroes(row, meter)) } }
        }
    }
}

fn loss_table(recipe: &Recipe, row: &Row, details: &Details) -> Markup {
    let cells = |loss: &Loss, group: &FightGroup| {
        let Example { seed, at, hero } = group.typical();
        let victim = row
            .deaths
            .get(hero as usize)
            .filter(|_| loss.is_death)
            .map(|death| ("--unit", death.0.clone()));
        let flags = [("--seed", seed.to_string()), ("--at", format!("{}s", at as f64 / 1000.0))];
        let flags: Vec<_> = flags.into_iter().chain(victim).collect();
        html! { td { (loss.words) } td.number { (seconds(at)) } td { (command(&recipe.watch_command(&row.name, &flags))) } }
    };
    html! { div.wide { table {
        thead { tr { th.number { "Fights" } th.number { "Share" } th { "Cause" } th.number { "Median time" } th { "A typical one" } } }
        tbody { (ranked(losses(details), row.fights, cells)) }
    } } }
}

fn mechanics(row: &Row) -> Markup {
    let (failed, never): (Vec<_>, Vec<_>) =
        row.mechanics.iter().partition(|it| it.failures.mean > 0.0);
    html! {
        @if !failed.is_empty() { div.wide { table {
            thead { tr { th { "Mechanic" } @for heading in ["Failures a fight", "Fights with one", "Wipes that began with it"] { th.number { (heading) } } th { "Failed by" } } }
            tbody { @for it in failed { tr {
                th { (it.name) } td.number { (format!("{:.2}", it.failures.mean)) } td.number { (share(it.failed_rate.mean, 1.0)) }
                td.number { (it.wipes) } td { (it.culprits()) }
            } } }
        } } }
        @if !never.is_empty() { p.note { "Never failed: " (never.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ")) "." } }
    }
}

/// What a report on a training dummy says first: which of the builds in `rows` deals most, and a bar for each.
pub(super) fn builds(rows: &[Row]) -> Markup {
    let damage = |row: &&Row| row.party_dps.map_or(0.0, |it| it.value.mean);
    let order = |a: &&Row, b: &&Row| damage(a).total_cmp(&damage(b));
    let bars = rows
        .iter()
        .map(|row| Bar::new(html! { (row.name) }, row.units.iter().map(|it| &it.1), 0, 1));
    html! {
        @if let Some((most, least)) = rows.iter().max_by(order).zip(rows.iter().min_by(order)) {
            p.headline { (format!("Damage a second runs from {:.1} with {} to {:.1} with {}.", damage(&least), least.name, damage(&most), most.name)) }
        }
        (bar_chart(bars.collect(), 0))
    }
}

/// The bars of one meter, with one for each group of heroes.
fn heroes(row: &Row, meter: usize) -> Markup {
    let groups = by_base_name(row.units.iter().map(|(name, unit)| (name, unit)));
    let bars = groups.into_iter().map(|(name, units)| {
        Bar::new(group_name(name, units.len()), units.iter().copied(), meter, units.len())
    });
    bar_chart(bars.collect(), meter)
}

/// One bar of a meter, divided by ability.
struct Bar<'a> {
    name: Markup,
    total: f64,
    /// The largest first.
    parts: Vec<(&'a str, f64)>,
}

impl<'a> Bar<'a> {
    /// The sum of one meter of `heroes`, divided by `divisor`.
    fn new(
        name: Markup,
        heroes: impl Iterator<Item = &'a Throughput>,
        meter: usize,
        divisor: usize,
    ) -> Self {
        let mut parts = BTreeMap::<&str, f64>::new();
        for (ability, part) in heroes.flat_map(|hero| &hero.abilities) {
            *parts.entry(ability).or_default() += part.figures()[meter].value.mean / divisor as f64;
        }
        let mut parts: Vec<_> = parts.into_iter().filter(|part| part.1 > 0.0).collect();
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest: f64 = parts.drain(parts.len().min(MAX_PARTS)..).map(|part| part.1).sum();
        parts.extend((rest > 0.0).then_some(("others", rest)));
        Self { name, total: parts.iter().map(|part| part.1).sum(), parts }
    }
}

/// Draws the bars that are not empty, the longest first.
fn bar_chart(mut bars: Vec<Bar>, meter: usize) -> Markup {
    /// A part under this fraction of the longest bar has its name only in a tooltip.
    const LABELLED: f64 = 0.1;
    bars.retain(|bar| bar.total > 0.0);
    bars.sort_by(|a, b| b.total.total_cmp(&a.total));
    html! { @if let Some(longest) = bars.first().map(|bar| bar.total) { figure {
        figcaption { (METERS[meter].1) }
        table.bars.(METERS[meter].0) { @for Bar { name, total, parts } in &bars { tr {
            th { (name) } td.number { (format!("{total:.1}")) }
            td.bar { div { @for (ability, part) in parts {
                span style=(format!("width: {:.2}%", 100.0 * part / longest)) title=(format!("{ability}: {part:.1}")) { @if *part >= LABELLED * longest { (ability) } }
            } } }
        } } }
    } } }
}
