//! The running totals of how one variant's party fails each mechanic.

use std::collections::BTreeMap;

use holdthreat_engine::Content;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::summary::MechanicFailures;
use crate::mechanics::Mechanics;
use crate::stats::{Interval, Sample};

/// The totals by the mechanic's name. The field names are part of the shard format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct MechanicTotals(BTreeMap<SmolStr, Totals>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Totals {
    /// The number of failures in each fight that had any.
    failures: Sample,
    /// A 1 for each of those fights.
    failed_fights: Sample,
    /// The number of failures by the index of the hero.
    by_hero: BTreeMap<usize, u64>,
    wipes: u64,
}

impl MechanicTotals {
    /// Adds a fight. `is_wipe` says that it was lost to something other than an enrage.
    pub(super) fn add(&mut self, content: &Content, fight: &Mechanics, is_wipe: bool) {
        for &mechanic in &fight.seen {
            let totals = self.0.entry(mechanic.name(content).into()).or_default();
            let failures = || fight.failures.iter().filter(|it| it.mechanic == mechanic);
            if let count @ 1.. = failures().count() {
                totals.failures.add(count as i64);
                totals.failed_fights.add(1);
            }
            failures()
                .filter_map(|it| it.hero)
                .for_each(|hero| *totals.by_hero.entry(hero).or_default() += 1);
            totals.wipes += u64::from(is_wipe && fight.first_cause_of_death() == Some(mechanic));
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (name, other) in &other.0 {
            let own = self.0.entry(name.clone()).or_default();
            own.failures.merge(&other.failures);
            own.failed_fights.merge(&other.failed_fights);
            own.wipes = own.wipes.saturating_add(other.wipes);
            for (&hero, &count) in &other.by_hero {
                own.by_hero
                    .entry(hero)
                    .and_modify(|own| *own = own.saturating_add(count))
                    .or_insert(count);
            }
        }
    }

    /// Each mechanic's figures over this many `fights`: first those that began most wipes, then those most failed.
    pub(super) fn rows(&self, heroes: &[String], fights: u64) -> Vec<MechanicFailures> {
        let row = |(name, totals): (&SmolStr, &Totals)| {
            let by_hero = totals.by_hero.iter().filter_map(|(&hero, &count)| {
                Some((heroes.get(hero)?.clone(), count as f64 / fights as f64))
            });
            let failures = totals.failures.with_zeros(fights).mean(1.0);
            MechanicFailures {
                name: name.to_string(),
                failures: Interval { low: failures.low.max(0.0), ..failures },
                failed_rate: totals.failed_fights.with_zeros(fights).rate(),
                by: by_hero.collect(),
                wipes: totals.wipes,
            }
        };
        let mut rows: Vec<_> = self.0.iter().map(row).collect();
        rows.sort_by(|a, b| {
            b.wipes.cmp(&a.wipes).then(b.failures.mean.total_cmp(&a.failures.mean))
        });
        rows
    }
}
