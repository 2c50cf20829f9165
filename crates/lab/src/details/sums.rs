//! The totals behind a report's details. They are integers, so the order of adding cannot matter.
//! Their field names are part of the shard format.

use std::collections::BTreeMap;

use holdthreat_engine::{Millis, World};
use serde::{Deserialize, Serialize};

/// The most samples on a curve.
const MAX_SAMPLES: Millis = 600;

/// A total that can be merged with another from a different thread or shard.
pub(super) trait Sum {
    fn add(&mut self, other: &Self);
}

impl Sum for i64 {
    fn add(&mut self, other: &Self) {
        *self = self.saturating_add(*other);
    }
}

impl Sum for i128 {
    fn add(&mut self, other: &Self) {
        *self = self.saturating_add(*other);
    }
}

impl<A: Sum, B: Sum> Sum for (A, B) {
    fn add(&mut self, other: &Self) {
        self.0.add(&other.0);
        self.1.add(&other.1);
    }
}

impl<K: Ord + Clone, V: Sum + Default> Sum for BTreeMap<K, V> {
    fn add(&mut self, other: &Self) {
        other.iter().for_each(|(key, value)| self.entry(key.clone()).or_default().add(value));
    }
}

/// Serialises a map as a list of pairs, because the keys of a JSON object must be strings.
mod pairs {
    use super::*;

    pub(super) fn serialize<K: Serialize, V: Serialize, S: serde::Serializer>(
        map: &BTreeMap<K, V>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub(super) fn deserialize<
        'de,
        K: Deserialize<'de> + Ord,
        V: Deserialize<'de>,
        D: serde::Deserializer<'de>,
    >(
        from: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Vec::<(K, V)>::deserialize(from).map(BTreeMap::from_iter)
    }
}

/// The quantity that a curve plots over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum CurveKind {
    /// Health, in thousandths of the maximum.
    Health,
    /// The unit's first resource, in thousandths of the maximum.
    Mana,
    /// A hero's total threat on the bosses.
    Threat,
}

/// A quantity over time. For each sample: its sum over the fights that lasted that long, and the
/// number of those fights.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Curve(pub(crate) Vec<(i128, i64)>);

impl Sum for Curve {
    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), (0, 0));
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.add(other));
    }
}

/// One unit's damage, healing and uptime, either overall or with one ability or aura.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) damage: i128,
    pub(crate) healing: i128,
    pub(crate) overheal: i128,
    /// How many attacks and heals landed.
    pub(crate) hits: i128,
    /// Milliseconds spent using the ability, or during which the aura was on any unit.
    pub(crate) uptime: i128,
}

impl Sum for Usage {
    fn add(&mut self, other: &Self) {
        self.damage.add(&other.damage);
        self.healing.add(&other.healing);
        self.overheal.add(&other.overheal);
        self.hits.add(&other.hits);
        self.uptime.add(&other.uptime);
    }
}

/// The first death of a hero in a fight, which reports give as the cause of a wipe.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct DeathCause {
    pub(crate) victim: String,
    pub(crate) killer: String,
    pub(crate) ability: String,
    /// Whether every living healer was nearly out of mana at the time.
    pub(crate) dry: bool,
}

/// A set of fights, bucketed by the second in which the event of interest (a death, or the end)
/// came.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FightGroup(BTreeMap<Millis, SecondBucket>);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct SecondBucket {
    fights: i64,
    /// The fight in this bucket with the lowest seed.
    example: Option<Example>,
}

/// One fight of a group, which a report offers for replay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Example {
    pub(crate) seed: u64,
    pub(crate) at: Millis,
    /// For a death, the index of the hero who died.
    pub(crate) hero: u32,
}

impl Sum for SecondBucket {
    fn add(&mut self, other: &Self) {
        self.fights.add(&other.fights);
        self.example = self.example.into_iter().chain(other.example).min();
    }
}

impl Sum for FightGroup {
    fn add(&mut self, other: &Self) {
        self.0.add(&other.0);
    }
}

impl FightGroup {
    pub(super) fn add_fight(&mut self, fight: Example) {
        self.0
            .entry(fight.at / 1000)
            .or_default()
            .add(&SecondBucket { fights: 1, example: Some(fight) });
    }

    pub(crate) fn count(&self) -> i64 {
        self.0.values().fold(0, |count, second| count.saturating_add(second.fights))
    }

    /// An example fight from the group's median second.
    pub(crate) fn typical(&self) -> Example {
        let (half, mut seen) = (self.count() / 2, 0);
        let median = self.0.values().find(|second| {
            seen.add(&second.fights);
            seen > half
        });
        median.and_then(|second| second.example).unwrap_or_default()
    }
}

/// The report's details for one variant, summed over its fights.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The time between two samples of a curve.
    pub(crate) tick: Millis,
    /// The total length of all the fights, in milliseconds.
    pub(crate) played: i128,
    /// A histogram of fight lengths: for each second, how many wins and how many other fights ended
    /// in it.
    pub(crate) lengths: BTreeMap<i64, (i64, i64)>,
    /// A histogram of wipes, by the percentage of health that the bosses had left.
    pub(crate) boss_health: BTreeMap<i64, i64>,
    #[serde(with = "pairs")]
    pub(crate) curves: BTreeMap<(CurveKind, String), Curve>,
    /// Totals by unit, then by ability or aura. The empty name holds the unit's overall uptime.
    pub(crate) usage: BTreeMap<String, BTreeMap<String, Usage>>,
    /// Every fight in which a hero died, grouped by its first death.
    #[serde(with = "pairs")]
    pub(crate) first_deaths: BTreeMap<DeathCause, FightGroup>,
    /// The wipes, grouped by first death. `None` means that the encounter's `lose` condition was
    /// met with nobody dead.
    #[serde(with = "pairs")]
    pub(crate) wipes: BTreeMap<Option<DeathCause>, FightGroup>,
    /// The wipes to an enrage, which `wipes` leaves out, by its name and at the time that it began.
    #[serde(default)]
    pub(crate) enrages: BTreeMap<String, FightGroup>,
    pub(crate) timeouts: FightGroup,
    /// The fights that stalled, which `timeouts` leaves out, at the time of their last progress.
    #[serde(default)]
    pub(crate) stalls: FightGroup,
}

impl Details {
    pub(crate) fn new(world: &World) -> Self {
        let limit = world.content().definitions().encounter.time_limit;
        // Use the fewest whole seconds that fit the time limit into `MAX_SAMPLES` samples.
        Self { tick: ((limit - 1) / MAX_SAMPLES / 1000 + 1) * 1000, ..Self::default() }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.played.add(&other.played);
        self.lengths.add(&other.lengths);
        self.boss_health.add(&other.boss_health);
        self.curves.add(&other.curves);
        self.usage.add(&other.usage);
        self.first_deaths.add(&other.first_deaths);
        self.wipes.add(&other.wipes);
        self.enrages.add(&other.enrages);
        self.timeouts.add(&other.timeouts);
        self.stalls.add(&other.stalls);
    }
}
