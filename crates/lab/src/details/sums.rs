//! The sums behind a report. Like a tally's, they are whole numbers that add in any order.

use std::collections::BTreeMap;

use holdthreat_engine::{Millis, World};
use serde::{Deserialize, Serialize};

/// The most moments on a curve.
const MAX_SAMPLES: Millis = 600;

/// Something that two threads or shards each have a part of.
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

/// Keeps maps whose keys JSON cannot have as lists of pairs.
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

/// What is drawn over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum CurveKind {
    /// In thousandths.
    Health,
    /// The first resource, in thousandths.
    Mana,
    /// On the bosses.
    Threat,
}

/// For each moment: the sum over the fights that lasted so long, and their number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Curve(pub(crate) Vec<(i128, i64)>);

impl Sum for Curve {
    fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), (0, 0));
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| own.add(other));
    }
}

/// What one unit did, in all or with one ability or aura.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) damage: i128,
    pub(crate) healing: i128,
    pub(crate) overheal: i128,
    /// Blows and heals that landed.
    pub(crate) hits: i128,
    /// The time spent on it, or for which the aura was on anyone.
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

/// How a fight began to go wrong: its first death.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct DeathCause {
    pub(crate) victim: String,
    pub(crate) killer: String,
    pub(crate) ability: String,
    /// Whether every living healer was then all but out of mana.
    pub(crate) dry: bool,
}

/// Some fights, by the second in which something happened in them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FightGroup(BTreeMap<Millis, SecondBucket>);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct SecondBucket {
    fights: i64,
    /// The one with the lowest seed.
    example: Option<Example>,
}

/// One fight of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Example {
    pub(crate) seed: u64,
    pub(crate) at: Millis,
    /// If it is of a death, the place among the heroes of the one who died.
    pub(crate) hero: u32,
}

/// The name that units of one kind share: `mage` for `mage#2`. Counted apart, a raid's deaths and
/// curves would be too many to read.
pub(crate) fn base_name(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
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

    /// A fight in the median second.
    pub(crate) fn typical(&self) -> Example {
        let (half, mut seen) = (self.count() / 2, 0);
        let median = self.0.values().find(|second| {
            seen.add(&second.fights);
            seen > half
        });
        median.and_then(|second| second.example).unwrap_or_default()
    }
}

/// One variant's details.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The time between two moments of a curve.
    pub(crate) tick: Millis,
    /// The time of all fights together.
    pub(crate) played: i128,
    /// For each second: the fights that were won in it, and the others that ended in it.
    pub(crate) lengths: BTreeMap<i64, (i64, i64)>,
    /// For each percent of the bosses' health: the wipes that left so much.
    pub(crate) boss_health: BTreeMap<i64, i64>,
    #[serde(with = "pairs")]
    pub(crate) curves: BTreeMap<(CurveKind, String), Curve>,
    /// By unit, and then by ability or aura. The unit's own uptime is under no name.
    pub(crate) usage: BTreeMap<String, BTreeMap<String, Usage>>,
    /// Every fight in which a hero died.
    #[serde(with = "pairs")]
    pub(crate) first_deaths: BTreeMap<DeathCause, FightGroup>,
    /// The wipes. One with no cause met the encounter's `lose` with nobody dead.
    #[serde(with = "pairs")]
    pub(crate) wipes: BTreeMap<Option<DeathCause>, FightGroup>,
    pub(crate) timeouts: FightGroup,
}

impl Details {
    pub(crate) fn new(world: &World) -> Self {
        let limit = world.content().definitions().encounter.time_limit;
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
        self.timeouts.add(&other.timeouts);
    }
}
