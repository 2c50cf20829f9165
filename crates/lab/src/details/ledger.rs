//! Follows one fight, and adds it to a variant's details.

use std::collections::BTreeMap;

use holdthreat_engine::{
    AbilityId, AuraId, Event, EventKind, KindId, Millis, Origin, Outcome, Role, UnitId, UnitView,
    World,
};

use super::sums::{Cause, Curve, Details, Example, Gauge, Sum, Usage, kin};
use crate::watch::Watch;

/// The most heroes, and bosses, that get curves.
const DRAWN: (usize, usize) = (40, 4);
/// A healer with less than this share of its mana is out of it.
const DRY: f64 = 0.1;

pub(crate) struct Ledger<'a> {
    details: &'a mut Details,
    accounts: Vec<Account>,
    /// The account of each unit. Summons of one kind share one.
    places: BTreeMap<UnitId, usize>,
    swings: BTreeMap<UnitId, Millis>,
    /// What was going on at the last look: by whom, what if not anything at all, and until when.
    ongoing: Vec<(usize, Option<Thing>, Millis)>,
    looked: Millis,
    /// The value of each curve at each moment so far.
    curves: BTreeMap<(Gauge, usize), Vec<(usize, i64)>>,
    moments: usize,
    first_death: Option<(Cause, Example)>,
}

/// An [`Origin`] that can be sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Ability(AbilityId),
    Aura(AuraId),
    Other(&'static str),
}

struct Account {
    name: String,
    summoned: Option<KindId>,
    usage: BTreeMap<Option<Thing>, Usage>,
    /// The ability that last started its global cooldown.
    last_cast: Option<AbilityId>,
}

impl From<Origin> for Thing {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Ability(id) => Self::Ability(id),
            Origin::Aura(id) => Self::Aura(id),
            Origin::Script => Self::Other("script"),
            _ => Self::Other("proc"),
        }
    }
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(details: &'a mut Details) -> Self {
        let (accounts, places, swings, ongoing, curves) = Default::default();
        Self {
            details,
            accounts,
            places,
            swings,
            ongoing,
            looked: 0,
            curves,
            moments: 0,
            first_death: None,
        }
    }

    pub(crate) fn observe(&mut self, world: &World, events: &[Event], watch: &Watch) {
        events.iter().for_each(|event| _ = self.enter(world, event, watch));
        if !events.is_empty() {
            self.time(world);
        }
        while self.moments as Millis * self.details.tick <= world.now() && world.outcome().is_none()
        {
            self.draw(world, watch);
        }
    }

    fn enter(&mut self, world: &World, event: &Event, watch: &Watch) -> Option<()> {
        match event.kind {
            EventKind::Spawned { unit, .. } => self.open(world, world.unit(unit)?),
            EventKind::CastStarted { unit, ability, .. }
                if world.content().definitions().abilities[ability].profile.starts_global =>
            {
                self.accounts[*self.places.get(&unit)?].last_cast = Some(ability)
            }
            EventKind::Damage { source, by, amount, absorbed, .. } => {
                self.note_swing(world, source, by, event.at);
                self.usage(source, by)?.add(&Usage {
                    damage: (amount + absorbed).into(),
                    hits: 1,
                    ..Usage::default()
                });
            }
            EventKind::Missed { source, by, .. } => self.note_swing(world, source, by, event.at),
            EventKind::Healed { source, by, amount, overheal, .. } => {
                self.usage(source, by)?.add(&Usage {
                    healing: amount.into(),
                    overheal: overheal.into(),
                    hits: 1,
                    ..Usage::default()
                });
            }
            EventKind::Died { unit, source, by, .. }
                if self.first_death.is_none() && watch.heroes.iter().any(|hero| hero.0 == unit) =>
            {
                let name = |id| {
                    self.places.get(&id).map_or("someone gone".into(), |&place| {
                        kin(&self.accounts[place].name).to_string()
                    })
                };
                let healers = watch.heroes.iter().filter_map(|hero| world.unit(hero.0));
                let mut healers = healers
                    .filter(|hero| {
                        hero.role() == Some(Role::Healer) && (hero.is_alive() || hero.id() == unit)
                    })
                    .peekable();
                let dry = healers.peek().is_some()
                    && healers.all(|healer| mana(healer).is_some_and(|share| share < DRY));
                let cause = Cause {
                    victim: name(unit),
                    killer: name(source),
                    ability: world.content().origin_name(by).into(),
                    dry,
                };
                let hero = watch.first_death.map_or(0, |death| death.0 as u32);
                self.first_death =
                    Some((cause, Example { seed: world.seed(), at: event.at, hero }));
            }
            _ => {}
        }
        Some(())
    }

    fn open(&mut self, world: &World, unit: UnitView) {
        let summoned = unit.owner().map(|_| unit.kind());
        let place = self
            .accounts
            .iter()
            .position(|account| summoned.is_some() && account.summoned == summoned)
            .unwrap_or_else(|| {
                let name = summoned.map_or_else(
                    || unit.name(),
                    |kind| format!("summoned {}", world.content().name(kind)),
                );
                self.accounts.push(Account {
                    name,
                    summoned,
                    usage: BTreeMap::new(),
                    last_cast: None,
                });
                self.accounts.len() - 1
            });
        self.places.insert(unit.id(), place);
    }

    fn usage(&mut self, unit: UnitId, origin: Origin) -> Option<&mut Usage> {
        Some(self.accounts[*self.places.get(&unit)?].usage.entry(Some(origin.into())).or_default())
    }

    /// A swing keeps its unit busy until the next is due.
    fn note_swing(&mut self, world: &World, unit: UnitId, by: Origin, at: Millis) {
        let defs = world.content().definitions();
        if let Some(attack) = world
            .unit(unit)
            .and_then(|unit| unit.attack())
            .filter(|&attack| by == Origin::Ability(attack))
        {
            self.swings.insert(unit, at + defs.abilities[attack].cooldown);
        }
    }

    /// Credits the time since the last look, and notes what is going on now.
    fn time(&mut self, world: &World) {
        let (now, defs) = (world.now(), world.content().definitions());
        // Of several that are the same, the longest counts.
        self.ongoing.sort_unstable_by_key(|&(account, thing, until)| {
            (account, thing, std::cmp::Reverse(until))
        });
        self.ongoing.dedup_by_key(|&mut (account, thing, _)| (account, thing));
        for (account, thing, until) in self.ongoing.drain(..) {
            self.accounts[account].usage.entry(thing).or_default().uptime +=
                i128::from(until.min(now) - self.looked);
        }
        self.looked = now;
        for unit in world.units().filter(|unit| unit.is_alive()) {
            let Some(&place) = self.places.get(&unit.id()) else { continue };
            let casting = unit.cast().map(|cast| (cast.ability, cast.ends));
            let recovering = self.accounts[place]
                .last_cast
                .map(|ability| (ability, now + unit.global_cooldown()));
            let swinging = unit.attack().zip(self.swings.get(&unit.id()).copied());
            for (ability, until) in
                casting.or(recovering).into_iter().chain(swinging).filter(|busy| busy.1 > now)
            {
                self.ongoing
                    .extend([(place, Some(Thing::Ability(ability)), until), (place, None, until)]);
            }
            let aura = |aura: holdthreat_engine::AuraView| {
                Some((*self.places.get(&aura.source)?, Some(Thing::Aura(aura.aura)), Millis::MAX))
            };
            self.ongoing.extend(unit.auras().filter_map(aura));
        }
    }

    fn draw(&mut self, world: &World, watch: &Watch) {
        let heroes = watch.heroes.iter().take(DRAWN.0).filter_map(|hero| world.unit(hero.0));
        let bosses = || watch.bosses.iter().take(DRAWN.1).filter_map(|boss| world.unit(boss.0));
        let mut plot = |gauge, unit: UnitView, value: f64| {
            if let Some(&place) = self.places.get(&unit.id()) {
                self.curves
                    .entry((gauge, place))
                    .or_default()
                    .push((self.moments, value.round() as i64));
            }
        };
        for unit in heroes.clone().chain(bosses()) {
            plot(Gauge::Health, unit, 1000.0 * unit.health() as f64 / unit.max_health() as f64);
        }
        for hero in heroes {
            mana(hero).into_iter().for_each(|share| {
                plot(Gauge::Mana, hero, if hero.is_alive() { 1000.0 * share } else { 0.0 })
            });
            let tables =
                bosses().filter(|boss| boss.reason().is_some()).flat_map(UnitView::opponents);
            plot(
                Gauge::Threat,
                hero,
                tables.filter(|entry| entry.id == hero.id()).map(|entry| entry.threat).sum(),
            );
        }
        self.moments += 1;
    }

    /// Adds the fight, which has ended with `boss_health` left.
    pub(crate) fn close(mut self, world: &World, outcome: Outcome, boss_health: f64) {
        self.time(world);
        let (details, content, end) = (self.details, world.content(), world.now());
        let ending = Example { seed: world.seed(), at: end, hero: 0 };
        details.played += i128::from(end);
        details.lengths.entry(end / 1000).or_default().add(&if outcome == Outcome::Win {
            (1, 0)
        } else {
            (0, 1)
        });
        for ((gauge, place), values) in self.curves {
            let mut curve = Curve(vec![(0, 0); self.moments]);
            values.into_iter().for_each(|(moment, value)| curve.0[moment].add(&(value.into(), 1)));
            details
                .curves
                .entry((gauge, self.accounts[place].name.clone()))
                .or_default()
                .add(&curve);
        }
        for account in self.accounts.into_iter().filter(|account| !account.usage.is_empty()) {
            let uses = details.usage.entry(account.name).or_default();
            for (thing, usage) in account.usage {
                let name = match thing {
                    None => String::new(),
                    Some(Thing::Ability(id)) => content.name(id).into(),
                    Some(Thing::Aura(id)) => format!("{} (aura)", content.name(id)),
                    Some(Thing::Other(name)) => name.into(),
                };
                uses.entry(name).or_default().add(&usage);
            }
        }
        if let Some((cause, death)) = &self.first_death {
            details
                .first_deaths
                .entry(Cause { dry: false, ..cause.clone() })
                .or_default()
                .note(*death);
        }
        match outcome {
            Outcome::Wipe => {
                let (cause, death) = self.first_death.unzip();
                details.wipes.entry(cause).or_default().note(death.unwrap_or(ending));
                *details.boss_health.entry(((boss_health * 100.0) as i64).min(99)).or_default() +=
                    1;
            }
            Outcome::Timeout => details.timeouts.note(ending),
            _ => {}
        }
    }
}

/// The share that it has of its first resource.
fn mana(unit: UnitView) -> Option<f64> {
    unit.resources().next().map(|pool| pool.amount as f64 / pool.max.max(1) as f64)
}
