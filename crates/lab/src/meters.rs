//! The meters of one fight: each hero's damage, healing, damage taken and threat, by ability.

use holdthreat_engine::{Event, EventKind, Origin, UnitId, World};
use smol_str::SmolStr;

use crate::origins::OriginKey;

/// The names of the four meters as measures, and what reports call them. An array of four follows this order.
pub(crate) const METERS: [(&str, &str); 4] =
    [("dps", "Damage"), ("hps", "Healing"), ("dtps", "Damage taken"), ("tps", "Threat")];
/// Rates are stored as whole thousandths of a point per second, so that their sums are exact.
pub(crate) const RATE_UNIT: f64 = 1000.0;

/// Room is made for this many abilities of a hero at once, as growing the lists showed in a batch's time.
const USUAL_ORIGINS: usize = 12;

const DAMAGE: usize = 0;
const HEALING: usize = 1;
const TAKEN: usize = 2;
const THREAT: usize = 3;

/// One hero's rates by the name of the ability or aura. The first has an empty name, and is the total.
pub(crate) type Rates = Vec<(SmolStr, [i64; 4])>;

#[derive(Default)]
pub(crate) struct Meters {
    /// Each hero and each of their summons, sorted by id, with the index of the hero that it counts for.
    members: Vec<(UnitId, usize)>,
    /// Each hero's totals by origin.
    totals: Vec<Vec<(OriginKey, [f64; 4])>>,
}

impl Meters {
    /// Counts new events and the world's log of threat. `heroes` must be the same each time.
    pub(crate) fn observe(&mut self, world: &World, events: &[Event], heroes: &[(UnitId, bool)]) {
        if self.totals.len() < heroes.len() {
            self.members = heroes.iter().map(|hero| hero.0).zip(0..).collect();
            self.members.sort_unstable();
            self.totals.resize_with(heroes.len(), || Vec::with_capacity(USUAL_ORIGINS));
        }
        for event in events {
            match event.kind {
                EventKind::Damage { source, target, by, amount, absorbed, .. } => {
                    match self.hero(target) {
                        Some(hero) => self.add(hero, by, TAKEN, amount as f64),
                        None => self.add_for(source, by, DAMAGE, amount as f64 + absorbed as f64),
                    }
                }
                EventKind::Healed { source, by, amount, .. } => {
                    self.add_for(source, by, HEALING, amount as f64)
                }
                EventKind::Spawned { unit, owner: Some(owner), .. } => {
                    let place = self.members.partition_point(|member| member.0 < unit);
                    self.hero(owner)
                        .into_iter()
                        .for_each(|hero| self.members.insert(place, (unit, hero)));
                }
                _ => {}
            }
        }
        world
            .threat_log()
            .iter()
            .for_each(|&(unit, by, gain)| self.add_for(unit, by, THREAT, gain));
    }

    fn hero(&self, unit: UnitId) -> Option<usize> {
        self.members
            .binary_search_by_key(&unit, |member| member.0)
            .ok()
            .map(|place| self.members[place].1)
    }

    fn add_for(&mut self, unit: UnitId, by: Origin, meter: usize, amount: f64) {
        self.hero(unit).into_iter().for_each(|hero| self.add(hero, by, meter, amount));
    }

    #[inline]
    fn add(&mut self, hero: usize, by: Origin, meter: usize, amount: f64) {
        let (totals, by) = (&mut self.totals[hero], by.into());
        let place = totals.iter().position(|it| it.0 == by).unwrap_or_else(|| {
            totals.push((by, [0.0; 4]));
            totals.len() - 1
        });
        totals[place].1[meter] += amount;
    }

    /// Each hero's rates in the finished fight. An ability and an aura with one name count together.
    pub(crate) fn rates(&self, world: &World) -> Vec<Rates> {
        let scale = RATE_UNIT * 1000.0 / world.now().max(world.content().step()) as f64;
        let of_hero = |totals: &Vec<(OriginKey, [f64; 4])>| {
            let mut sums = Vec::with_capacity(totals.len() + 1);
            sums.push(("", [0.0; 4]));
            for (origin, amounts) in totals {
                let name = origin.name(world.content());
                let place = sums.iter().position(|it| it.0 == name).unwrap_or(sums.len());
                sums.resize(sums.len().max(place + 1), (name, [0.0; 4]));
                for place in [0, place] {
                    sums[place].1.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
                }
            }
            sums.into_iter()
                .map(|(name, sums)| (name.into(), sums.map(|sum| (sum * scale + 0.5) as i64)))
                .collect()
        };
        self.totals.iter().map(of_hero).collect()
    }
}
