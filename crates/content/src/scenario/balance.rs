//! Reads balance expectations: win rates and other averages over many fights.

use super::bounds::Bounds;
use super::model::{Assertion, ExpectedValue};
use super::unit_name::UnitName;
use crate::read::compound::{ByName, short_for};
use crate::read::form::{Form, Record};
use crate::read::numbers::Whole;
use crate::read::words::Text;
use crate::tree::Node;

/// The unit in which a measure is written.
#[derive(Clone, Copy, PartialEq)]
enum MeasureKind {
    Share,
    Time,
    Count,
}

/// Each measure's key in a test, its name in a batch, its kind and its description.
const MEASURES: [(&str, &str, MeasureKind, &str); 10] = [
    ("wins", "win_rate", MeasureKind::Share, "The party's win rate, such as `\"55% to 70%\"`."),
    (
        "win_rate",
        "win_rate",
        MeasureKind::Share,
        "Another name for `wins`, as batch results spell it.",
    ),
    (
        "timeout_rate",
        "timeout_rate",
        MeasureKind::Share,
        "The percentage of fights that hit the time limit.",
    ),
    (
        "seconds",
        "seconds",
        MeasureKind::Time,
        "The average length of a fight, such as `\"50s to 70s\"`.",
    ),
    (
        "target_switches",
        "target_switches",
        MeasureKind::Count,
        "The average number of times per fight that a boss switches target.",
    ),
    (
        "off_tank_seconds",
        "off_tank_seconds",
        MeasureKind::Time,
        "The average time per fight that a boss attacks someone else while a tank is alive.",
    ),
    (
        "telegraph_hits",
        "telegraph_hits",
        MeasureKind::Count,
        "The average number of times per fight that a telegraph hits a hero.",
    ),
    (
        "overheal",
        "overheal",
        MeasureKind::Share,
        "The percentage of the party's healing that is overhealing.",
    ),
    ("heals", "heals", MeasureKind::Count, "The average number of heals that land per fight."),
    ("party_dps", "party_dps", MeasureKind::Count, "The whole party's damage per second."),
];

/// The measures that each hero has, with their descriptions.
const THROUGHPUT: [(&str, &str); 4] = [
    (
        "dps",
        "The damage per second of each hero named, as in `dps.mage = \"100 to 120\"`. `dps.mage.fireball` is that of one ability.",
    ),
    ("hps", "The same for healing, without overheal."),
    ("dtps", "The same for damage taken. An ability is then the foe's."),
    ("tps", "The same for threat."),
];

/// The bounds on a hero's total, or a table of those on its abilities. The total has an empty name.
fn hero_or_abilities() -> impl Form<Value = Vec<(String, ExpectedValue)>> {
    short_for(Bounds::NUMBER, |bounds| vec![(String::new(), bounds)], ByName(Text, Bounds::NUMBER))
}

/// Whether `expectation` has any key of a balance expectation.
pub(super) fn is_balance_expectation(expectation: &Node) -> bool {
    MEASURES
        .iter()
        .map(|measure| measure.0)
        .chain(THROUGHPUT.map(|measure| measure.0))
        .chain(["fights", "deaths"])
        .any(|key| expectation.get(key).is_some())
}

pub(super) const BALANCE: Record<Option<Assertion>> =
    Record::new("balance", "an expectation of many fights", |keys, assertion| {
        let (mut fights, mut measures) = (1000, Vec::new());
        keys.set(
            "fights",
            &mut fights,
            Whole(2, 1_000_000),
            "How many fights to play. Their seeds count up from the test's `seed`.",
        );
        for (key, name, kind, about) in MEASURES {
            let expected_value = keys.get(
                key,
                if kind == MeasureKind::Time { Bounds::TIME } else { Bounds::NUMBER },
                about,
            );
            keys.ensure(
                kind != MeasureKind::Share || expected_value.as_ref().is_none_or(is_share),
                key,
                NO_SHARE,
            );
            measures.extend(expected_value.map(|expected_value| match expected_value {
                ExpectedValue::Between(low, high, text) if kind == MeasureKind::Time => {
                    (name.into(), ExpectedValue::Between(low / 1000.0, high / 1000.0, text))
                }
                expected_value => (name.into(), expected_value),
            }));
        }
        let deaths = keys
            .get(
                "deaths",
                ByName(UnitName, Bounds::NUMBER),
                "The death rate of each hero named: the percentage of fights in which it dies.",
            )
            .unwrap_or_default();
        keys.ensure(deaths.iter().all(|death| is_share(&death.1)), "deaths", NO_SHARE);
        measures.extend(
            deaths
                .into_iter()
                .map(|(hero, expected_value)| (format!("deaths.{hero}"), expected_value)),
        );
        for (key, about) in THROUGHPUT {
            for (hero, parts) in
                keys.get(key, ByName(UnitName, hero_or_abilities()), about).unwrap_or_default()
            {
                let name = |ability: String| {
                    format!("{key}.{hero}{}{ability}", if ability.is_empty() { "" } else { "." })
                };
                measures.extend(parts.into_iter().map(|(ability, bounds)| (name(ability), bounds)));
            }
        }
        keys.ensure(!measures.is_empty(), "", "this expects nothing");
        *assertion = Some(Assertion::Balance { fights: fights.into(), measures });
    });

const NO_SHARE: &str = "a share is at most 100%; write each end as a percentage";

/// Whether the bounds are fractions of at most 1. Without this check, `"< 70"` written for
/// `"< 70%"` would always pass.
fn is_share(expected_value: &ExpectedValue) -> bool {
    matches!(*expected_value, ExpectedValue::Between(low, high, _)
        if low < 1.001 && (high < 1.001 || high == f64::MAX))
}
