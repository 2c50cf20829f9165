//! Per-fight metrics, counted from events: target switches, time off the tank, healing and deaths.

use holdthreat_engine::{Event, EventKind, Millis, Rank, Role, UnitId, UnitView, World};

use crate::stall::Progress;

/// The running counts of one fight.
#[derive(Default)]
pub(crate) struct FightMetrics {
    /// The party's members at the start of the fight, and whether each has died.
    pub(crate) heroes: Vec<(UnitId, bool)>,
    /// The bosses (every foe, if none is a boss), and whether each is targeting a non-tank.
    pub(crate) bosses: Vec<(UnitId, bool)>,
    pub(crate) switches: i64,
    pub(crate) off_tank: Millis,
    pub(crate) telegraph_hits: i64,
    pub(crate) heals: i64,
    /// The party's healing, including overheal.
    pub(crate) healing: i128,
    pub(crate) overheal: i128,
    pub(crate) reached_a_limit: bool,
    pub(crate) progress: Progress,
    /// The index of the first hero to die, and the time of its death.
    pub(crate) first_death: Option<(usize, Millis)>,
    /// Each unit's latest reset: the unit, the time, and its health just before.
    resets: Vec<(UnitId, Millis, i64)>,
    tanks_alive: i64,
    /// The time up to which `off_tank` has been counted. `None` before the first step.
    counted_to: Option<Millis>,
}

impl FightMetrics {
    pub(crate) fn observe(&mut self, world: &World, events: &[Event]) {
        if self.counted_to.is_none() {
            self.start(world);
        }
        let party = world.content().party();
        let in_party = |id| world.unit(id).is_some_and(|unit| unit.team() == party);
        let is_tank = |id| world.unit(id).is_some_and(|unit| unit.role() == Some(Role::Tank));
        for event in events {
            self.progress.observe(world, event.at, &event.kind);
            match event.kind {
                EventKind::Healed { source, amount, overheal, .. } if in_party(source) => {
                    self.heals += 1;
                    self.healing += i128::from(amount + overheal);
                    self.overheal += i128::from(overheal);
                }
                EventKind::Caught { unit, .. } => {
                    self.telegraph_hits += i64::from(self.heroes.iter().any(|hero| hero.0 == unit))
                }
                EventKind::Switched { unit, from, target, .. } => {
                    self.count_to(event.at);
                    for boss in self.bosses.iter_mut().filter(|boss| boss.0 == unit) {
                        boss.1 = target.is_some_and(|target| !is_tank(target));
                        self.switches += i64::from(from.is_some() && target.is_some());
                    }
                }
                EventKind::Died { unit, .. } | EventKind::Revived { unit, .. } => {
                    let died = matches!(event.kind, EventKind::Died { .. });
                    self.count_to(event.at);
                    self.bosses
                        .iter_mut()
                        .filter(|boss| boss.0 == unit)
                        .for_each(|boss| boss.1 = false);
                    for (index, hero) in
                        self.heroes.iter_mut().enumerate().filter(|(_, hero)| hero.0 == unit)
                    {
                        hero.1 = true;
                        self.first_death.get_or_insert((index, event.at));
                        self.tanks_alive += i64::from(is_tank(unit)) * if died { -1 } else { 1 };
                    }
                }
                EventKind::Spawned { unit, owner: Some(_), .. } if !in_party(unit) => {
                    self.bosses.extend(
                        world
                            .unit(unit)
                            .filter(|unit| unit.rank() == Rank::Boss)
                            .map(|_| (unit, false)),
                    );
                }
                EventKind::Reset { unit, health, .. } => {
                    self.resets.retain(|reset| reset.0 != unit);
                    self.resets.push((unit, event.at, health));
                }
                EventKind::LimitReached { .. } => self.reached_a_limit = true,
                EventKind::Ended { .. } => self.count_to(event.at),
                _ => {}
            }
        }
    }

    /// The fraction of the bosses' health that is left. A boss that has just won and reset counts
    /// with the health that it had before the reset.
    pub(crate) fn boss_health(&self, world: &World) -> f64 {
        let (mut left, mut whole) = (0.0, 0.0);
        for boss in self.bosses.iter().filter_map(|boss| world.unit(boss.0)) {
            let reset = self.resets.iter().find(|reset| {
                reset.0 == boss.id() && world.now() - reset.1 <= world.content().step()
            });
            left += reset.map_or(boss.health(), |reset| reset.2) as f64;
            whole += boss.max_health() as f64;
        }
        (left / f64::max(whole, 1.0)).min(1.0)
    }

    fn start(&mut self, world: &World) {
        let party = world.content().party();
        let placed = |in_party: bool| {
            world
                .units()
                .filter(move |unit| (unit.team() == party) == in_party && unit.owner().is_none())
        };
        let is_boss = |unit: &UnitView| unit.rank() == Rank::Boss;
        let has_boss = placed(false).any(|unit| is_boss(&unit));
        self.heroes = placed(true).map(|unit| (unit.id(), false)).collect();
        self.bosses = placed(false)
            .filter(|unit| !has_boss || is_boss(unit))
            .map(|unit| (unit.id(), false))
            .collect();
        self.tanks_alive =
            placed(true).filter(|unit| unit.role() == Some(Role::Tank)).count() as i64;
        self.counted_to = Some(0);
    }

    /// Brings `off_tank` up to `now`. Call it before changing a boss's target or the count of
    /// tanks.
    fn count_to(&mut self, now: Millis) {
        let since = self.counted_to.replace(now).unwrap_or(0);
        if self.tanks_alive > 0 && self.bosses.iter().any(|boss| boss.1) {
            self.off_tank += now - since;
        }
    }
}
