//! The measures of a batch (win rate, length, deaths and so on), and their values in one fight.

use std::fmt;
use std::str::FromStr;

use holdthreat_engine::{Outcome, World};

use crate::meters::{METERS, Rates};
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
    /// `party_dps`: the whole party's damage per second.
    PartyDps,
    /// `dps.HERO` or `dps.HERO.ABILITY`: damage per second. A pet's counts for its owner.
    Dps(String),
    /// `hps.HERO` or `hps.HERO.ABILITY`: healing per second, without overheal.
    Hps(String),
    /// `dtps.HERO` or `dtps.HERO.ABILITY`: damage taken per second. The ability is the attacker's.
    Dtps(String),
    /// `tps.HERO` or `tps.HERO.ABILITY`: threat generated per second.
    Tps(String),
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
    /// The measure of one of the [`METERS`], for `HERO` or `HERO.ABILITY`.
    pub(crate) fn of_meter(meter: usize, subject: String) -> Self {
        [Self::Dps, Self::Hps, Self::Dtps, Self::Tps][meter](subject)
    }

    /// The reverse of [`of_meter`](Self::of_meter).
    pub(crate) fn meter(&self) -> Option<(usize, &str)> {
        match self {
            Self::Dps(subject) => Some((0, subject)),
            Self::Hps(subject) => Some((1, subject)),
            Self::Dtps(subject) => Some((2, subject)),
            Self::Tps(subject) => Some((3, subject)),
            _ => None,
        }
    }

    /// For the measure of a meter: the meter, the index of its hero among `heroes`, and its ability, which is
    /// empty for the total.
    pub(crate) fn locate<'a>(
        &self,
        heroes: impl Iterator<Item = &'a String>,
    ) -> Option<(usize, usize, &str)> {
        let (meter, subject) = self.meter()?;
        let ability = |hero: &String| {
            subject
                .strip_prefix(hero.as_str())
                .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') })
        };
        heroes
            .enumerate()
            .filter_map(|(index, hero)| Some((meter, index, ability(hero)?)))
            .min_by_key(|it| it.2.len())
    }

    /// Formats a change in this measure, with its sign: `+2.5%`, `-1.2 s`. Small ones get more digits.
    #[doc(hidden)]
    pub fn show_change(&self, change: f64) -> String {
        let (value, unit) = match self {
            _ if self.is_share() => (change * 100.0, "%"),
            Self::Seconds | Self::OffTankSeconds => (change, " s"),
            _ => (change, ""),
        };
        format!(
            "{value:+.places$}{unit}",
            places = [10.0, 0.1].iter().filter(|&&size| value.abs() < size).count() + 1
        )
    }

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
            Self::PartyDps => "Party damage a second".into(),
            _ if self.meter().is_some() => self.to_string(),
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
        let of_hero = name.split_once('.').and_then(|(kind, subject)| match kind {
            "deaths" => Some(Self::Deaths(subject.into())),
            _ => Some(Self::of_meter(METERS.iter().position(|it| it.0 == kind)?, subject.into())),
        });
        fixed.or(of_hero).or((name == "party_dps").then_some(Self::PartyDps)).ok_or_else(|| {
            format!(
                "there is no measure `{name}`; there are: {}, party_dps, deaths.HERO, and dps, hps, dtps or tps \
                 with .HERO or .HERO.ABILITY",
                FIXED_MEASURES.map(|fixed| fixed.1).join(", ")
            )
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, self.meter()) {
            (_, Some((meter, subject))) => write!(f, "{}.{subject}", METERS[meter].0),
            (Self::PartyDps, _) => f.write_str("party_dps"),
            (Self::Deaths(hero), _) => write!(f, "deaths.{hero}"),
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
    /// Each hero's damage, healing, damage taken and threat per second.
    pub(crate) rates: Vec<Rates>,
}

impl Fight {
    pub(crate) fn new(
        row: usize,
        world: &World,
        outcome: Outcome,
        metrics: &FightMetrics,
        rates: Vec<Rates>,
    ) -> Self {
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
            rates,
        }
    }

    pub(crate) fn party_dps(&self) -> i64 {
        self.rates.iter().fold(0, |sum, hero| sum.saturating_add(hero[0].1[0]))
    }

    /// The fraction of the bosses' health that was left, from 0 to 1.
    pub(crate) fn boss_share(&self) -> f64 {
        self.boss_health as f64 / MILLION as f64
    }
}
