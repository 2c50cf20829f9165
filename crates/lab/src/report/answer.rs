//! What a report says first of a variant: how it goes, why it loses, and who does the damage and healing.

use maud::{Markup, html};

use super::figures::{by_base_name, command, group_name, ranked, seconds, share};
use crate::batch::{Measure, Row, Throughput};
use crate::details::{DeathCause, Details, Example, FightGroup};
use crate::meters::METERS;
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
    let commonest = details
        .into_iter()
        .flat_map(losses)
        .filter(|it| it.1.count() > 0)
        .max_by_key(|it| it.1.count());
    let why = commonest.map(|(loss, group)| {
        format!(
            " Its commonest loss, in {} of fights: {}.",
            share(group.count() as f64, row.fights as f64),
            loss.words
        )
    });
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
            div.meters { @for meter in 0..METERS.len() { (bars(row, meter)) } }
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

/// The bars of one meter, with one for each group of heroes, the longest first.
fn bars(row: &Row, meter: usize) -> Markup {
    let rate = |throughput: &Throughput| throughput.figures()[meter].value.mean;
    let groups = by_base_name(row.units.iter().map(|(name, unit)| (name, unit)));
    let mut bars: Vec<_> = groups
        .iter()
        .map(|(name, units)| {
            let size = units.len() as f64;
            let mut parts = std::collections::BTreeMap::<&str, f64>::new();
            units
                .iter()
                .flat_map(|it| &it.abilities)
                .for_each(|(name, part)| *parts.entry(name).or_default() += rate(part) / size);
            let mut parts: Vec<_> = parts.into_iter().filter(|part| part.1 > 0.0).collect();
            parts.sort_by(|a, b| b.1.total_cmp(&a.1));
            let rest: f64 = parts.drain(parts.len().min(MAX_PARTS)..).map(|part| part.1).sum();
            parts.extend((rest > 0.0).then_some(("others", rest)));
            (
                group_name(name, units.len()),
                units.iter().map(|it| rate(it)).sum::<f64>() / size,
                parts,
            )
        })
        .filter(|bar| bar.1 > 0.0)
        .collect();
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    html! { @if let Some(longest) = bars.first().map(|bar| bar.1) { figure {
        figcaption { (METERS[meter].1) }
        table.bars.(METERS[meter].0) { @for (name, total, parts) in &bars { tr {
            th { (name) } td.number { (format!("{total:.1}")) }
            td.bar { div { @for (ability, part) in parts {
                span style=(format!("width: {:.2}%", 100.0 * part / longest)) title=(format!("{ability}: {part:.1}")) { (ability) }
            } } }
        } } }
    } } }
}
