//! What a test expects of many fights.

use super::bounds::Bounds;
use super::model::{Claim, Wanted};
use super::script::UnitName;
use crate::read::compound::ByName;
use crate::read::form::Record;
use crate::read::numbers::Whole;
use crate::tree::Node;

/// How a measure is written.
#[derive(Clone, Copy, PartialEq)]
enum MeasureKind {
    Share,
    Time,
    Count,
}

/// Each key, the measure that it is in a batch, its sort and its meaning.
const MEASURES: [(&str, &str, MeasureKind, &str); 9] = [
    (
        "wins",
        "win_rate",
        MeasureKind::Share,
        "The share of fights that the party wins, such as `\"55% to 70%\"`.",
    ),
    ("win_rate", "win_rate", MeasureKind::Share, "The same, by its name in a batch."),
    ("timeout_rate", "timeout_rate", MeasureKind::Share, "The share in which time runs out."),
    ("seconds", "seconds", MeasureKind::Time, "The mean length, such as `\"50s to 70s\"`."),
    (
        "target_switches",
        "target_switches",
        MeasureKind::Count,
        "How often a boss changes its target.",
    ),
    ("off_tank_seconds", "off_tank_seconds", MeasureKind::Time, "How long a boss is off the tank."),
    (
        "telegraph_hits",
        "telegraph_hits",
        MeasureKind::Count,
        "How often a telegraph catches a hero.",
    ),
    ("overheal", "overheal", MeasureKind::Share, "The share of healing that is wasted."),
    ("heals", "heals", MeasureKind::Count, "How many heals land."),
];

pub(super) fn is_balance_expectation(expectation: &Node) -> bool {
    MEASURES
        .iter()
        .map(|measure| measure.0)
        .chain(["fights", "deaths"])
        .any(|key| expectation.get(key).is_some())
}

pub(super) const BALANCE: Record<Option<Claim>> =
    Record::new("balance", "an expectation of many fights", |keys, claim| {
        let (mut fights, mut measures) = (1000, Vec::new());
        keys.set(
            "fights",
            &mut fights,
            Whole(2, 1_000_000),
            "How many are played, on seeds that count up from the test's.",
        );
        for (key, name, kind, about) in MEASURES {
            let wanted = keys.get(
                key,
                if kind == MeasureKind::Time { Bounds::TIME } else { Bounds::NUMBER },
                about,
            );
            keys.ensure(
                kind != MeasureKind::Share || wanted.as_ref().is_none_or(is_share),
                key,
                NO_SHARE,
            );
            measures.extend(wanted.map(|wanted| match wanted {
                Wanted::Between(low, high, text) if kind == MeasureKind::Time => {
                    (name.into(), Wanted::Between(low / 1000.0, high / 1000.0, text))
                }
                wanted => (name.into(), wanted),
            }));
        }
        let deaths = keys
            .get(
                "deaths",
                ByName(UnitName, Bounds::NUMBER),
                "For some heroes, the share of fights in which each dies.",
            )
            .unwrap_or_default();
        keys.ensure(deaths.iter().all(|death| is_share(&death.1)), "deaths", NO_SHARE);
        measures
            .extend(deaths.into_iter().map(|(hero, wanted)| (format!("deaths.{hero}"), wanted)));
        keys.ensure(!measures.is_empty(), "", "this expects nothing");
        *claim = Some(Claim::Balance { fights: fights.into(), measures });
    });

const NO_SHARE: &str = "a share is at most 100%; write each end as a percentage";

/// Without this, `"< 70"` would always hold.
fn is_share(wanted: &Wanted) -> bool {
    matches!(*wanted, Wanted::Between(low, high, _) if low < 1.001 && (high < 1.001 || high == f64::MAX))
}
