//! The statistics of a batch, as estimates with 95% confidence intervals.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::measure::{FIXED_MEASURES, Measure};
use crate::meters::METERS;
use crate::names::{base_name, by_base_name};
use crate::stall::Stall;
use crate::stats::Interval;

/// The statistics of a batch. They do not depend on timing, the thread count or sharding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The seed of the first fight.
    pub seed: u64,
    /// Whether the batch was interrupted before its last fight.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// One row for each variant, the baseline first.
    pub variants: Vec<Row>,
}

/// The statistics of one variant. Lengths and counts are means per fight.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The variant's name.
    pub name: String,
    /// How many fights were played.
    pub fights: u64,
    /// The fraction of fights that the party won.
    pub win_rate: Figure,
    /// The fraction of fights that reached the time limit.
    pub timeout_rate: Figure,
    /// The length of a fight. Timeouts are left out, unless every fight timed out.
    pub seconds: Figure,
    /// How many times a boss changed its target.
    pub target_switches: Figure,
    /// How long a boss targeted a non-tank while a tank was alive.
    pub off_tank_seconds: Figure,
    /// How many times a telegraph hit a hero who should have dodged it.
    pub telegraph_hits: Figure,
    /// The fraction of the party's healing that was wasted.
    pub overheal: Figure,
    /// How many of the party's heals landed.
    pub heals: Figure,
    /// Each hero's name, and the fraction of fights in which it died.
    #[serde(serialize_with = "as_map")]
    pub deaths: Vec<(String, Figure)>,
    /// The gambits that never fired in any fight.
    pub never_fired: Vec<Unfired>,
    /// In how many fights the engine reached one of its limits.
    pub fights_at_a_limit: u64,
    /// How many fights ran out of time long after they had stopped getting anywhere.
    pub stalled_fights: u64,
    /// The stalled fight with the lowest seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_stall: Option<Stall>,
    /// The whole party's damage per second. `None` for shards of the first release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party_dps: Option<Figure>,
    /// Each hero's name and throughput.
    #[serde(serialize_with = "as_map")]
    pub units: Vec<(String, Throughput)>,
    /// The foes' mechanics, starting with those that began most wipes.
    pub mechanics: Vec<MechanicFailures>,
    /// How many fights were lost to an enrage.
    pub enraged_fights: u64,
}

/// The rates of a hero with its summons, or of one ability. Each is a fight's total over its length.
#[doc(alias = "meter", alias = "dps")]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Throughput {
    /// Damage per second, with what shields absorbed and without overkill.
    pub dps: Figure,
    /// Healing per second, without overheal.
    pub hps: Figure,
    /// Health lost to damage per second.
    pub dtps: Figure,
    /// Threat generated per second, on all foes together.
    pub tps: Figure,
    /// For a hero: the part of each ability or aura, its own and those that hit it.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub abilities: Vec<(String, Throughput)>,
}

impl Throughput {
    /// The four figures, in the order of the fields.
    #[doc(hidden)]
    pub fn figures(&self) -> [&Figure; 4] {
        [&self.dps, &self.hps, &self.dtps, &self.tps]
    }
}

/// How a party fared with one mechanic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MechanicFailures {
    /// The name of its ability or aura.
    pub name: String,
    /// How often it was failed in a fight.
    pub failures: Interval,
    /// The fraction of fights in which it was failed at all.
    pub failed_rate: Interval,
    /// Each hero who failed it, and how often in a fight. An empty tower is nobody's failure.
    #[serde(serialize_with = "as_map")]
    pub by: Vec<(String, f64)>,
    /// How many wipes began with it: its failure led to their first death.
    pub wipes: u64,
}

impl MechanicFailures {
    /// Who fails it most, as in `mage 60%, rogue 25%`. Heroes that differ only in their number count as one.
    #[doc(hidden)]
    pub fn culprits(&self) -> String {
        let mut groups = BTreeMap::<_, f64>::new();
        self.by
            .iter()
            .for_each(|(hero, count)| *groups.entry(base_name(hero)).or_default() += count);
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by(|a, b| b.1.total_cmp(&a.1));
        let shares = groups
            .iter()
            .take(3)
            .map(|(hero, count)| format!("{hero} {:.0}%", 100.0 * count / self.failures.mean));
        shares.reduce(|all, next| format!("{all}, {next}")).unwrap_or("the party".into())
    }
}

/// A gambit that never fired in any fight of a variant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unfired {
    /// The kind of unit that has the gambit.
    pub unit: String,
    /// The gambit, as written in the content.
    pub gambit: String,
}

/// The estimate of one measure for one variant, and how it compares with the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// The estimate and its 95% interval.
    #[serde(flatten)]
    pub value: Interval,
    /// Whether the difference from the baseline, paired by seed, could be chance alone. `None` for
    /// the baseline itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_noise: Option<bool>,
    /// The mean difference from the baseline, paired by seed, with its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Interval>,
}

/// The figure of an ability that did nothing in any fight.
const UNUSED: &Figure = &Figure {
    value: Interval { mean: 0.0, low: 0.0, high: 0.0 },
    within_noise: None,
    difference: None,
};

fn as_map<S: Serializer>(
    pairs: &[(String, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, figure)| (name, figure)))
}

impl Row {
    /// The figure for `measure`, or `None` for that of a hero who is not in this variant.
    pub fn figure(&self, measure: &Measure) -> Option<&Figure> {
        Some(match measure {
            Measure::WinRate => &self.win_rate,
            Measure::TimeoutRate => &self.timeout_rate,
            Measure::Seconds => &self.seconds,
            Measure::TargetSwitches => &self.target_switches,
            Measure::OffTankSeconds => &self.off_tank_seconds,
            Measure::TelegraphHits => &self.telegraph_hits,
            Measure::Overheal => &self.overheal,
            Measure::Heals => &self.heals,
            Measure::Deaths(hero) => &self.deaths.iter().find(|death| death.0 == *hero)?.1,
            Measure::PartyDps => self.party_dps.as_ref()?,
            Measure::Dps(_) | Measure::Hps(_) | Measure::Dtps(_) | Measure::Tps(_) => {
                let (meter, hero, ability) =
                    measure.locate(self.units.iter().map(|unit| &unit.0))?;
                let total = &self.units[hero].1;
                let part = total.abilities.iter().find(|it| it.0 == ability).map(|it| &it.1);
                part.or(ability.is_empty().then_some(total))
                    .map_or(UNUSED, |it| it.figures()[meter])
            }
        })
    }

    /// Like [`figure`](Self::figure), but fails with a message that lists the variant's heroes.
    #[doc(hidden)]
    pub fn require(&self, measure: &Measure) -> Result<&Figure, String> {
        let heroes =
            || self.deaths.iter().map(|death| death.0.as_str()).collect::<Vec<_>>().join(", ");
        self.figure(measure)
            .ok_or_else(|| format!("there is no `{measure}`; the heroes are: {}", heroes()))
    }

    /// The measures of every encounter, and the deaths of each hero that any of `rows` has.
    #[doc(hidden)]
    pub fn measures<'a>(rows: impl IntoIterator<Item = &'a Self>) -> Vec<Measure> {
        let mut measures = FIXED_MEASURES.map(|fixed| fixed.0).to_vec();
        for (hero, _) in rows.into_iter().flat_map(|row| &row.deaths) {
            let measure = Measure::Deaths(hero.clone());
            if !measures.contains(&measure) {
                measures.push(measure);
            }
        }
        measures
    }

    /// The party's damage, and the meters of each hero that any of `rows` has. `by_ability` adds those of each
    /// ability that are not 0 throughout.
    pub(crate) fn meters<'a>(
        rows: impl IntoIterator<Item = &'a Self>,
        by_ability: bool,
    ) -> Vec<Measure> {
        let (mut measures, mut seen) = (vec![Measure::PartyDps], BTreeSet::new());
        for (hero, total) in rows.into_iter().flat_map(|row| &row.units) {
            let parts =
                total.abilities.iter().filter(|_| by_ability).flat_map(|(ability, part)| {
                    let used = (0..).zip(part.figures()).filter(|it| it.1.value.mean > 0.0);
                    used.map(move |(meter, _)| (meter, format!("{hero}.{ability}")))
                });
            let all = (0..METERS.len()).map(|meter| (meter, hero.clone())).chain(parts);
            measures.extend(
                all.filter(|it| seen.insert(it.clone()))
                    .map(|(meter, subject)| Measure::of_meter(meter, subject)),
            );
        }
        measures
    }

    /// Every measure that any of `rows` has.
    pub(crate) fn all_measures<'a>(
        rows: impl IntoIterator<Item = &'a Self> + Clone,
    ) -> Vec<Measure> {
        [Self::measures(rows.clone()), Self::meters(rows, true)].concat()
    }

    /// Each hero's name without its number, with how many have it and their mean death rate in each of `rows`.
    #[doc(hidden)]
    pub fn deaths_by_name(rows: &[Self]) -> Vec<(&str, usize, Vec<Option<f64>>)> {
        let groups: Vec<_> = rows
            .iter()
            .map(|row| by_base_name(row.deaths.iter().map(|it| (&it.0, it.1.value.mean))))
            .collect();
        let mut names: Vec<(&str, usize)> = Vec::new();
        for (name, members) in groups.iter().flatten() {
            names.extend(names.iter().all(|it| it.0 != *name).then_some((*name, members.len())));
        }
        let mean = |rates: &[f64]| rates.iter().sum::<f64>() / rates.len() as f64;
        let rates = |name| {
            groups
                .iter()
                .map(|row| row.iter().find(|it| it.0 == name).map(|it| mean(&it.1)))
                .collect()
        };
        names.into_iter().map(|(name, size)| (name, size, rates(name))).collect()
    }

    /// Whether every fight ran to its time limit with nobody dead, as on a training dummy.
    #[doc(hidden)]
    pub fn is_uneventful(&self) -> bool {
        self.timeout_rate.value.mean == 1.0
            && self.stalled_fights == 0
            && self.deaths.iter().all(|death| death.1.value.mean == 0.0)
    }
}
