//! The running totals of one variant's meters: damage, healing, damage taken and threat.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::measure::Fight;
use super::paired::Paired;
use super::summary::{Figure, Throughput};
use crate::meters::{RATE_UNIT, Rates};

/// The field names are part of the shard format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct MeterTotals {
    pub(super) party_dps: Paired,
    /// For each hero: its totals under the empty name, and those of each ability. An ability's leave out the
    /// fights in which it did nothing.
    pub(super) heroes: Vec<BTreeMap<SmolStr, [Paired; 4]>>,
}

impl MeterTotals {
    pub(super) fn new(heroes: usize) -> Self {
        Self { party_dps: Paired::default(), heroes: vec![[Default::default()].into(); heroes] }
    }

    /// Adds a fight. `baseline` is the baseline's on the same seed, and `in_baseline` gives a hero's rates in that.
    pub(super) fn add<'a>(
        &mut self,
        fight: &Fight,
        baseline: Option<&Fight>,
        in_baseline: impl Fn(usize) -> Option<&'a Rates>,
    ) {
        let find =
            |rates: &Rates, name: &SmolStr| rates.iter().find(|it| it.0 == *name).map(|it| it.1);
        self.party_dps.add(fight.party_dps(), baseline.map(Fight::party_dps));
        for (hero, (totals, own)) in self.heroes.iter_mut().zip(&fight.rates).enumerate() {
            let base = in_baseline(hero);
            let only_in_base = base.into_iter().flatten().filter(|it| find(own, &it.0).is_none());
            for (name, own) in
                own.iter().cloned().chain(only_in_base.map(|it| (it.0.clone(), [0; 4])))
            {
                let base = base.map(|base| find(base, &name).unwrap_or_default());
                for (meter, paired) in totals.entry(name).or_default().iter_mut().enumerate() {
                    paired.add(own[meter], base.map(|base| base[meter]));
                }
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.party_dps.merge(&other.party_dps);
        for (own, other) in self.heroes.iter_mut().zip(&other.heroes) {
            for (name, other) in other {
                own.entry(name.clone())
                    .or_default()
                    .iter_mut()
                    .zip(other)
                    .for_each(|(own, other)| own.merge(other));
            }
        }
    }

    /// The totals of one meter over every fight. `ability` is empty for all of a hero's.
    pub(super) fn get(&self, meter: usize, hero: usize, ability: &str) -> Paired {
        let [all, part] = ["", ability]
            .map(|name| self.heroes[hero].get(name).map(|it| it[meter]).unwrap_or_default());
        Paired {
            own: part.own.with_zeros(all.own.count()),
            difference: part.difference.with_zeros(all.difference.count()),
        }
    }

    pub(super) fn party_figure(&self, compared: bool) -> Figure {
        figure(self.party_dps, compared)
    }

    pub(super) fn throughput(&self, hero: usize, compared: bool) -> Throughput {
        let of = |ability: &str| {
            let [dps, hps, dtps, tps] =
                std::array::from_fn(|meter| figure(self.get(meter, hero, ability), compared));
            Throughput { dps, hps, dtps, tps, abilities: Vec::new() }
        };
        let abilities = self.heroes[hero].keys().filter(|name| !name.is_empty());
        Throughput {
            abilities: abilities.map(|name| (name.to_string(), of(name))).collect(),
            ..of("")
        }
    }
}

fn figure(paired: Paired, compared: bool) -> Figure {
    paired.figure(paired.own.mean(RATE_UNIT), RATE_UNIT, compared)
}
