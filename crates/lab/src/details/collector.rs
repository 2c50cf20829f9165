//! Collects a report's details from one fight: damage and healing by ability, uptime, curves over
//! time, and the cause of a wipe.

use std::collections::BTreeMap;

use holdthreat_engine::{
    AbilityId, Event, EventKind, KindId, Millis, Origin, Outcome, Role, UnitId, UnitView, World,
};

use super::sums::{Curve, CurveKind, DeathCause, Details, Example, Sum, Usage};
use crate::metrics::FightMetrics;
use crate::names::base_name;
use crate::origins::OriginKey;

/// The most heroes, and the most bosses, whose curves are sampled.
const MAX_PLOTTED: (usize, usize) = (40, 4);
/// A healer counts as out of mana below this fraction of its maximum.
const OUT_OF_MANA: f64 = 0.1;

/// Observes one fight, and adds it to a variant's [`Details`] when it ends.
pub(crate) struct DetailsCollector<'a> {
    details: &'a mut Details,
    actors: Vec<Actor>,
    /// Each unit's index in `actors`.
    actor_index: BTreeMap<UnitId, usize>,
    /// When each unit's next auto-attack is due.
    next_swing: BTreeMap<UnitId, Millis>,
    /// The activities in progress at `last_update`: the actor's index, the ability or aura (`None`
    /// for the actor's overall uptime), and the time at which the activity ends.
    ongoing: Vec<(usize, Option<OriginKey>, Millis)>,
    last_update: Millis,
    /// The samples so far, as (sample number, value), by kind of curve and actor index.
    curves: BTreeMap<(CurveKind, usize), Vec<(usize, i64)>>,
    /// How many samples have been taken.
    samples: usize,
    first_death: Option<(DeathCause, Example)>,
}

/// One row of the damage and healing meter: a unit, or all the summons of one kind.
struct Actor {
    name: String,
    summoned: Option<KindId>,
    /// Totals by ability or aura. `None` holds the actor's overall uptime.
    usage: BTreeMap<Option<OriginKey>, Usage>,
    /// The ability that last started the actor's global cooldown.
    last_cast: Option<AbilityId>,
}

impl<'a> DetailsCollector<'a> {
    pub(crate) fn new(details: &'a mut Details) -> Self {
        let (actors, actor_index, next_swing, ongoing, curves) = Default::default();
        Self {
            details,
            actors,
            actor_index,
            next_swing,
            ongoing,
            last_update: 0,
            curves,
            samples: 0,
            first_death: None,
        }
    }

    pub(crate) fn observe(&mut self, world: &World, events: &[Event], metrics: &FightMetrics) {
        events.iter().for_each(|event| _ = self.record_event(world, event, metrics));
        if !events.is_empty() {
            self.update_uptime(world);
        }
        while self.samples as Millis * self.details.tick <= world.now() && world.outcome().is_none()
        {
            self.sample_curves(world, metrics);
        }
    }

    fn record_event(&mut self, world: &World, event: &Event, metrics: &FightMetrics) -> Option<()> {
        match event.kind {
            EventKind::Spawned { unit, .. } => self.add_actor(world, world.unit(unit)?),
            EventKind::CastStarted { unit, ability, .. }
                if world.content().definitions().abilities[ability].profile.starts_global =>
            {
                self.actors[*self.actor_index.get(&unit)?].last_cast = Some(ability)
            }
            EventKind::Damage { source, by, amount, absorbed, .. } => {
                self.note_swing(world, source, by, event.at);
                self.usage(source, by)?.add(&Usage {
                    damage: (amount + absorbed).into(),
                    hits: 1,
                    ..Usage::default()
                });
            }
            EventKind::Missed { source, by, .. } | EventKind::Parried { source, by, .. } => {
                self.note_swing(world, source, by, event.at)
            }
            EventKind::Healed { source, by, amount, overheal, .. } => {
                self.usage(source, by)?.add(&Usage {
                    healing: amount.into(),
                    overheal: overheal.into(),
                    hits: 1,
                    ..Usage::default()
                });
            }
            EventKind::Died { unit, source, by, .. }
                if self.first_death.is_none()
                    && metrics.heroes.iter().any(|hero| hero.0 == unit) =>
            {
                let name = |id| {
                    self.actor_index.get(&id).map_or("someone gone".into(), |&index| {
                        base_name(&self.actors[index].name).to_string()
                    })
                };
                let healers = metrics.heroes.iter().filter_map(|hero| world.unit(hero.0));
                let mut healers = healers
                    .filter(|hero| {
                        hero.role() == Some(Role::Healer) && (hero.is_alive() || hero.id() == unit)
                    })
                    .peekable();
                let dry = healers.peek().is_some()
                    && healers.all(|healer| {
                        mana_fraction(healer).is_some_and(|share| share < OUT_OF_MANA)
                    });
                let cause = DeathCause {
                    victim: name(unit),
                    killer: name(source),
                    ability: world.content().origin_name(by).into(),
                    dry,
                };
                let hero = metrics.first_death.map_or(0, |death| death.0 as u32);
                self.first_death =
                    Some((cause, Example { seed: world.seed(), at: event.at, hero }));
            }
            _ => {}
        }
        Some(())
    }

    /// Assigns a newly spawned unit to an actor. Summons of one kind share theirs.
    fn add_actor(&mut self, world: &World, unit: UnitView) {
        let summoned = unit.owner().map(|_| unit.kind());
        let index = self
            .actors
            .iter()
            .position(|actor| summoned.is_some() && actor.summoned == summoned)
            .unwrap_or_else(|| {
                let name = summoned.map_or_else(
                    || unit.name(),
                    |kind| format!("summoned {}", world.content().name(kind)),
                );
                self.actors.push(Actor { name, summoned, usage: BTreeMap::new(), last_cast: None });
                self.actors.len() - 1
            });
        self.actor_index.insert(unit.id(), index);
    }

    fn usage(&mut self, unit: UnitId, origin: Origin) -> Option<&mut Usage> {
        Some(
            self.actors[*self.actor_index.get(&unit)?]
                .usage
                .entry(Some(origin.into()))
                .or_default(),
        )
    }

    /// If `by` is the unit's auto-attack, counts the unit as busy until its next swing is due.
    fn note_swing(&mut self, world: &World, unit: UnitId, by: Origin, at: Millis) {
        let defs = world.content().definitions();
        if let Some(attack) = world
            .unit(unit)
            .and_then(|unit| unit.attack())
            .filter(|&attack| by == Origin::Ability(attack))
        {
            self.next_swing.insert(unit, at + defs.abilities[attack].cooldown);
        }
    }

    /// Adds the time since `last_update` to each ongoing activity, then lists the activities anew.
    fn update_uptime(&mut self, world: &World) {
        let now = world.now();
        // Count each activity once per actor, keeping the one that ends last.
        self.ongoing
            .sort_unstable_by_key(|&(actor, key, until)| (actor, key, std::cmp::Reverse(until)));
        self.ongoing.dedup_by_key(|&mut (actor, key, _)| (actor, key));
        for (actor, key, until) in self.ongoing.drain(..) {
            self.actors[actor].usage.entry(key).or_default().uptime +=
                i128::from(until.min(now) - self.last_update);
        }
        self.last_update = now;
        for unit in world.units().filter(|unit| unit.is_alive()) {
            let Some(&index) = self.actor_index.get(&unit.id()) else { continue };
            let casting = unit.cast().map(|cast| (cast.ability, cast.ends));
            let recovering =
                self.actors[index].last_cast.map(|ability| (ability, now + unit.global_cooldown()));
            let swinging = unit.attack().zip(self.next_swing.get(&unit.id()).copied());
            for (ability, until) in
                casting.or(recovering).into_iter().chain(swinging).filter(|busy| busy.1 > now)
            {
                self.ongoing.extend([
                    (index, Some(OriginKey::Ability(ability)), until),
                    (index, None, until),
                ]);
            }
            let aura = |aura: holdthreat_engine::AuraView| {
                Some((
                    *self.actor_index.get(&aura.source)?,
                    Some(OriginKey::Aura(aura.aura)),
                    Millis::MAX,
                ))
            };
            self.ongoing.extend(unit.auras().filter_map(aura));
        }
    }

    /// Takes one sample of health, mana and threat.
    fn sample_curves(&mut self, world: &World, metrics: &FightMetrics) {
        let heroes =
            metrics.heroes.iter().take(MAX_PLOTTED.0).filter_map(|hero| world.unit(hero.0));
        let bosses =
            || metrics.bosses.iter().take(MAX_PLOTTED.1).filter_map(|boss| world.unit(boss.0));
        let mut plot = |curve_kind, unit: UnitView, value: f64| {
            if let Some(&index) = self.actor_index.get(&unit.id()) {
                self.curves
                    .entry((curve_kind, index))
                    .or_default()
                    .push((self.samples, value.round() as i64));
            }
        };
        for unit in heroes.clone().chain(bosses()) {
            plot(CurveKind::Health, unit, 1000.0 * unit.health() as f64 / unit.max_health() as f64);
        }
        for hero in heroes {
            mana_fraction(hero).into_iter().for_each(|share| {
                plot(CurveKind::Mana, hero, if hero.is_alive() { 1000.0 * share } else { 0.0 })
            });
            let tables =
                bosses().filter(|boss| boss.reason().is_some()).flat_map(UnitView::opponents);
            plot(
                CurveKind::Threat,
                hero,
                tables.filter(|entry| entry.id == hero.id()).map(|entry| entry.threat).sum(),
            );
        }
        self.samples += 1;
    }

    /// Adds the finished fight to the details. `boss_health` is the fraction left, from 0 to 1.
    /// `enrage` is the one that the party wiped to, with its time.
    pub(crate) fn finish(
        mut self,
        world: &World,
        metrics: &FightMetrics,
        boss_health: f64,
        enrage: Option<(OriginKey, Millis)>,
    ) {
        let outcome = world.outcome().unwrap_or(Outcome::Timeout);
        self.update_uptime(world);
        let (details, content, end) = (self.details, world.content(), world.now());
        let ending = Example { seed: world.seed(), at: end, hero: 0 };
        details.played += i128::from(end);
        details.lengths.entry(end / 1000).or_default().add(&if outcome == Outcome::Win {
            (1, 0)
        } else {
            (0, 1)
        });
        for ((curve_kind, index), values) in self.curves {
            let mut curve = Curve(vec![(0, 0); self.samples]);
            values.into_iter().for_each(|(sample, value)| curve.0[sample].add(&(value.into(), 1)));
            details
                .curves
                .entry((curve_kind, self.actors[index].name.clone()))
                .or_default()
                .add(&curve);
        }
        for actor in self.actors.into_iter().filter(|actor| !actor.usage.is_empty()) {
            let uses = details.usage.entry(actor.name).or_default();
            for (key, usage) in actor.usage {
                let name = match key {
                    None => String::new(),
                    Some(OriginKey::Aura(id)) => format!("{} (aura)", content.name(id)),
                    Some(origin) => origin.name(content).into(),
                };
                uses.entry(name).or_default().add(&usage);
            }
        }
        if let Some((cause, death)) = &self.first_death {
            details
                .first_deaths
                .entry(DeathCause { dry: false, ..cause.clone() })
                .or_default()
                .add_fight(*death);
        }
        match outcome {
            Outcome::Wipe => {
                let (cause, death) = self.first_death.unzip();
                match enrage {
                    Some((origin, at)) => details
                        .enrages
                        .entry(origin.name(content).into())
                        .or_default()
                        .add_fight(Example { at, ..ending }),
                    None => {
                        details.wipes.entry(cause).or_default().add_fight(death.unwrap_or(ending))
                    }
                }
                *details.boss_health.entry(((boss_health * 100.0) as i64).min(99)).or_default() +=
                    1;
            }
            Outcome::Timeout => match metrics.progress.stall(world) {
                Some(stall) => details.stalls.add_fight(Example { at: stall.at_ms, ..ending }),
                None => details.timeouts.add_fight(ending),
            },
            _ => {}
        }
    }
}

/// How full the unit's first resource is, from 0 to 1. Reports treat that resource as mana.
fn mana_fraction(unit: UnitView) -> Option<f64> {
    unit.resources().next().map(|pool| pool.amount as f64 / pool.max.max(1) as f64)
}
