//! The measures of a batch (win rate, length, deaths and so on), and their values in one fight.

use std::fmt;
use std::str::FromStr;

use holdthreat_engine::{Outcome, World};

use crate::metrics::FightMetrics;

/// Fractions are stored as whole millionths, so that their sums are exact.
const MILLION: i64 = 1_000_000;

/// A statistic that a batch reports, such as the win rate. It is parsed from, and displayed as, the
/// name that it has in JSON.
#[doc(alias = "metric")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// `win_rate`: the fraction of fights that the party won.
    WinRate,
    /// `timeout_rate`: the fraction of fights that reached the time limit.
    TimeoutRate,
    /// `seconds`: the length of a fight.
    Seconds,
    /// `target_switches`: how many times a boss changed target in a fight.
    TargetSwitches,
    /// `off_tank_seconds`: how long a boss targeted a non-tank while a tank was alive.
    OffTankSeconds,
    /// `telegraph_hits`: how many times a telegraph hit a hero who should have dodged it.
    TelegraphHits,
    /// `overheal`: the fraction of the party's healing that was wasted.
    Overheal,
    /// `heals`: how many of the party's heals landed in a fight.
    Heals,
    /// `deaths.HERO`: the fraction of fights in which the named hero died.
    Deaths(String),
}

/// The measures that every encounter has, in the order of `Fight::values`. Each entry holds the
/// measure, its JSON name, its heading in reports, and the divisor for its stored integer (1000 for
/// seconds, which are stored as milliseconds).
pub(crate) const FIXED_MEASURES: [(Measure, &str, &str, i64); 8] = [
    (Measure::WinRate, "win_rate", "Wins", 1),
    (Measure::TimeoutRate, "timeout_rate", "Timeouts", 1),
    (Measure::Seconds, "seconds", "Length", 1000),
    (Measure::TargetSwitches, "target_switches", "Target switches", 1),
    (Measure::OffTankSeconds, "off_tank_seconds", "Off the tank", 1000),
    (Measure::TelegraphHits, "telegraph_hits", "Telegraph hits", 1),
    (Measure::Overheal, "overheal", "Overheal", MILLION),
    (Measure::Heals, "heals", "Heals", 1),
];

impl Measure {
    /// Whether the measure is a fraction from 0 to 1, shown as a percentage.
    #[doc(hidden)]
    pub fn is_share(&self) -> bool {
        matches!(self, Self::WinRate | Self::TimeoutRate | Self::Overheal | Self::Deaths(_))
    }

    /// Formats a value of this measure for display: `59.8%`, `61.2 s`, `0.35`.
    #[doc(hidden)]
    pub fn show(&self, value: f64) -> String {
        match self {
            _ if self.is_share() => format!("{:.1}%", value * 100.0),
            Self::Seconds | Self::OffTankSeconds => format!("{value:.1} s"),
            Self::TelegraphHits => format!("{value:.2}"),
            _ => format!("{value:.1}"),
        }
    }

    /// Parses `MEASURE=VALUE`, or a bare value for the win rate: `win_rate=0.6`, `60%`,
    /// `seconds=90s`.
    #[doc(hidden)]
    pub fn with_value(text: &str) -> Result<(Self, f64), String> {
        let (name, value) = text.rsplit_once('=').unwrap_or(("win_rate", text));
        let (measure, value) = (name.trim().parse::<Self>()?, value.trim());
        let (unit, scale) = if measure.is_share() { ('%', 100.0) } else { ('s', 1.0) };
        let (digits, scale) =
            value.strip_suffix(unit).map_or((value, 1.0), |digits| (digits.trim(), scale));
        let (most, example) = if measure.is_share() {
            (1.0, "a share from 0 to 1, or a percentage such as 60%")
        } else {
            (1e12, "a number, 0 or more")
        };
        let number = digits
            .parse::<f64>()
            .ok()
            .map(|number| number / scale)
            .filter(|number| (0.0..=most).contains(number));
        number
            .map(|number| (measure.clone(), number))
            .ok_or(format!("for {measure}, `{value}` must be {example}"))
    }

    pub(crate) fn heading(&self) -> String {
        match self {
            Self::Deaths(hero) => format!("{hero} dies"),
            _ => FIXED_MEASURES
                .iter()
                .filter(|fixed| fixed.0 == *self)
                .map(|fixed| fixed.2)
                .collect(),
        }
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let fixed = FIXED_MEASURES.into_iter().find(|fixed| fixed.1 == name).map(|fixed| fixed.0);
        fixed.or_else(|| Some(Self::Deaths(name.strip_prefix("deaths.")?.into()))).ok_or_else(
            || {
                format!(
                    "there is no measure `{name}`; there are: {}, deaths.HERO",
                    FIXED_MEASURES.map(|fixed| fixed.1).join(", ")
                )
            },
        )
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deaths(hero) => write!(f, "deaths.{hero}"),
            _ => FIXED_MEASURES
                .iter()
                .filter(|fixed| fixed.0 == *self)
                .try_for_each(|fixed| f.write_str(fixed.1)),
        }
    }
}

/// The measured result of one fight in a batch.
#[derive(Clone, Debug)]
pub struct Fight {
    /// The index of the fight's variant in the batch.
    pub(crate) row: usize,
    pub(crate) seed: u64,
    pub(crate) outcome: Outcome,
    /// The stored integer of each of `FIXED_MEASURES`, then for each hero 1 if it died, or else 0.
    pub(crate) values: Vec<i64>,
    /// The fraction of the bosses' health that was left, in millionths.
    pub(crate) boss_health: i64,
    /// The index of the first hero to die, and the time of its death in milliseconds.
    pub(crate) first_death: Option<(usize, i64)>,
}

impl Fight {
    pub(crate) fn new(row: usize, world: &World, outcome: Outcome, metrics: &FightMetrics) -> Self {
        let fixed = [
            (outcome == Outcome::Win).into(),
            (outcome == Outcome::Timeout).into(),
            world.now(),
            metrics.switches,
            metrics.off_tank,
            metrics.telegraph_hits,
            (metrics.overheal * i128::from(MILLION) / metrics.healing.max(1)) as i64,
            metrics.heals,
        ];
        let values =
            fixed.into_iter().chain(metrics.heroes.iter().map(|hero| hero.1.into())).collect();
        let boss_health = (metrics.boss_health(world) * MILLION as f64) as i64;
        Self {
            row,
            seed: world.seed(),
            outcome,
            values,
            boss_health,
            first_death: metrics.first_death,
        }
    }

    /// The fraction of the bosses' health that was left, from 0 to 1.
    pub(crate) fn boss_share(&self) -> f64 {
        self.boss_health as f64 / MILLION as f64
    }
}
