//! The statistics of a batch, as estimates with 95% confidence intervals.

use serde::{Serialize, Serializer};

use super::measure::{FIXED_MEASURES, Measure};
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

fn as_map<S: Serializer>(pairs: &[(String, Figure)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, figure)| (name, figure)))
}

impl Row {
    /// The figure for `measure`, or `None` for the deaths of a hero who is not in this variant.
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

    /// Every measure that any of `rows` has.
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
}
