//! What a batch found, as estimates with intervals.

use serde::{Serialize, Serializer};

use super::measure::{FIXED_MEASURES, Measure};
use crate::stats::Interval;

/// The result of a batch. It depends on neither timing, threads nor shards.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The seed of the first fight.
    pub seed: u64,
    /// Whether it was stopped before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// One row for each variant, the baseline first.
    pub variants: Vec<Row>,
}

/// How one variant went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The variant.
    pub name: String,
    /// How many fights were played.
    pub fights: u64,
    /// The share that the party won.
    pub win_rate: Figure,
    /// The share in which time ran out.
    pub timeout_rate: Figure,
    /// The length of a fight, leaving out timeouts unless all were.
    pub seconds: Figure,
    /// How often a boss changed its target.
    pub target_switches: Figure,
    /// How long a boss was on someone else while a tank lived.
    pub off_tank_seconds: Figure,
    /// How often a telegraph caught a hero who should have left it.
    pub telegraph_hits: Figure,
    /// The share of the party's healing that was wasted.
    pub overheal: Figure,
    /// How many of the party's heals landed.
    pub heals: Figure,
    /// For each hero, the share of fights in which it died.
    #[serde(serialize_with = "as_map")]
    pub deaths: Vec<(String, Figure)>,
    /// Each gambit that fired in no fight.
    pub never_fired: Vec<Unfired>,
    /// In how many fights the engine reached one of its limits.
    pub fights_at_a_limit: u64,
}

/// A gambit that fired in no fight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unfired {
    /// The kind of unit that has it.
    pub unit: String,
    /// Its text.
    pub gambit: String,
}

/// One measure of one variant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// Its estimate and interval.
    #[serde(flatten)]
    pub value: Interval,
    /// Whether its difference from the baseline, seed by seed, is within noise. Not for the
    /// baseline itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_noise: Option<bool>,
    /// That difference, and its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Interval>,
}

fn as_map<S: Serializer>(pairs: &[(String, Figure)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, figure)| (name, figure)))
}

impl Row {
    /// One of its measures, unless that is the death of a hero whom it does not have.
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

    /// The same, or else the heroes that there are, in words.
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
