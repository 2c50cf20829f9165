//! What must hold after every step: the engine's own `validate`, and that its events, views and
//! list of changed units agree.

use std::collections::BTreeMap;

use holdthreat::*;

/// Each unit's life, as the events tell it.
#[derive(Default)]
pub(crate) struct Invariants {
    lives: BTreeMap<UnitId, Life>,
    latest: Millis,
    /// Each unit as a game would have it that reads only the changed units.
    mirror: BTreeMap<UnitId, Description>,
}

#[derive(Clone, Copy, Default)]
struct Life {
    /// Unknown until the unit is first looked at, as no event says what it was born with.
    health: Option<i64>,
    dead: bool,
    despawned: bool,
    in_combat: bool,
}

impl Invariants {
    /// Every unit that the world has had.
    pub(crate) fn ids(&self) -> Vec<UnitId> {
        self.lives.keys().copied().collect()
    }

    /// Starts from the present state of a world, which must have no events still to return.
    pub(crate) fn starting_from(world: &World) -> Self {
        let life = |unit: UnitView| {
            let (health, dead) = (Some(unit.health()), !unit.is_alive());
            (unit.id(), Life { health, dead, despawned: false, in_combat: unit.in_combat() })
        };
        Self {
            lives: world.units().map(life).collect(),
            latest: 0,
            mirror: world.units().map(|unit| (unit.id(), describe(unit))).collect(),
        }
    }

    pub(crate) fn check(&mut self, world: &World) {
        world.validate().unwrap_or_else(|fault| panic!("{fault}, after {:?}", world.events()));
        self.mirror.extend(world.changed_units().map(|unit| (unit.id(), describe(unit))));
        world.events().iter().for_each(|event| self.apply_event(event));
        assert!(self.latest <= world.now(), "an event lies in the future");
        let present = self.lives.values().filter(|life| !life.despawned).count();
        assert_eq!(world.units().count(), present, "units came or went with no event");
        for unit in world.units() {
            let (life, name) =
                (self.lives.get_mut(&unit.id()).expect("no event spawned it"), || unit.name());
            assert_eq!(
                *life.health.get_or_insert(unit.health()),
                unit.health(),
                "the amounts of {}",
                name()
            );
            assert_eq!(
                (life.dead, life.in_combat),
                (!unit.is_alive(), unit.in_combat()),
                "{}",
                name()
            );
            assert_eq!(self.mirror.get(&unit.id()), Some(&describe(unit)), "an unlisted change");
            check_unit(world, unit);
        }
        let is_here = |id| self.lives.get(&id).is_some_and(|life| !life.despawned);
        assert!(world.zones().all(|zone| is_here(zone.source)), "an area outlasts its unit");
        assert!(world.walks().all(|walk| is_here(walk.unit)), "someone who is gone walks");
    }

    fn apply_event(&mut self, event: &Event) {
        assert!(
            std::mem::replace(&mut self.latest, event.at) <= event.at,
            "time runs back: {event:?}"
        );
        let mut life = |id, change: &dyn Fn(&mut Life) -> bool| {
            let life = self.lives.get_mut(&id).filter(|life| !life.despawned);
            assert!(change(life.unwrap_or_else(|| panic!("a stale id: {event:?}"))), "{event:?}");
        };
        let gain = |amount: i64| {
            move |life: &mut Life| {
                life.health = life.health.map(|health| health + amount);
                (!life.dead || amount == 0) && life.health.is_none_or(|health| health >= 0)
            }
        };
        match event.kind {
            EventKind::Spawned { unit, dead, .. } => {
                assert!(
                    self.lives.insert(unit, Life { dead, ..Life::default() }).is_none(),
                    "an id is used again: {event:?}"
                );
            }
            EventKind::Despawned { unit, .. } => {
                life(unit, &|life| !std::mem::replace(&mut life.despawned, true))
            }
            // One death a life.
            EventKind::Died { unit, .. } => life(unit, &|life| {
                !std::mem::replace(&mut life.dead, true)
                    && life.health.replace(0).is_none_or(|left| left == 0)
            }),
            EventKind::Revived { unit, health, .. } => life(unit, &|life| {
                life.health = Some(health);
                std::mem::take(&mut life.dead) && health > 0
            }),
            EventKind::Damage { target, amount, .. } => life(target, &gain(-amount)),
            EventKind::Healed { target: unit, amount, .. }
            | EventKind::HealthChanged { unit, amount, .. } => {
                life(unit, &gain(amount));
            }
            EventKind::CombatEntered { unit, .. } => {
                life(unit, &|life| !life.dead && !std::mem::replace(&mut life.in_combat, true));
            }
            EventKind::CombatLeft { unit, .. } => {
                life(unit, &|life| std::mem::take(&mut life.in_combat))
            }
            // The dead never act, and nobody turns on them.
            EventKind::CastStarted { unit, .. }
            | EventKind::CastFinished { unit, .. }
            | EventKind::Channelled { unit, .. }
            | EventKind::Targeted { unit, .. }
            | EventKind::Found { unit, .. }
            | EventKind::Thrown { unit, .. }
            | EventKind::Switched { target: Some(unit), .. } => life(unit, &|life| !life.dead),
            EventKind::Hostile { unit, target, .. } => {
                [unit, target].into_iter().for_each(|id| life(id, &|life| !life.dead));
            }
            _ => {}
        }
    }
}

/// Everything that a game can see of a unit itself.
#[derive(Debug, PartialEq)]
struct Description {
    lists: (Vec<ResourceView>, Vec<AuraView>, Vec<OpponentView>),
    place: (Point, Heading, f32, Option<Walk>, Option<Point>),
    life: (i64, i64, TeamId, Option<FactionId>, Option<UnitId>),
    fight: (bool, Option<UnitId>, Option<CastView>, Option<AbilityId>, bool),
    rest: (Option<Stance>, Option<PhaseId>, bool, Millis, bool),
}

fn describe(unit: UnitView) -> Description {
    Description {
        lists: (unit.resources().collect(), unit.auras().collect(), unit.opponents().collect()),
        place: (unit.position(), unit.facing(), unit.speed(), unit.walk(), unit.destination()),
        life: (unit.health(), unit.max_health(), unit.team(), unit.faction(), unit.owner()),
        fight: (unit.in_combat(), unit.target(), unit.cast(), unit.queued(), unit.is_attacking()),
        rest: (
            unit.stance(),
            unit.phase(),
            unit.is_hidden(),
            unit.global_cooldown(),
            unit.is_flying(),
        ),
    }
}

fn check_unit(world: &World, unit: UnitView) {
    let check = |holds: bool, fault: &str| assert!(holds, "{} {fault}", unit.name());
    let (at, now) = (unit.position(), world.now());
    check((0..=unit.max_health()).contains(&unit.health()), "has health out of bounds");
    check(
        unit.resources().all(|pool| (0..=pool.max).contains(&pool.amount)),
        "has a resource out of bounds",
    );
    check([at.x, at.y, at.z].iter().all(|metres| metres.is_finite()), "is nowhere");
    let is_still = unit.cast().is_none() && unit.queued().is_none() && unit.destination().is_none();
    let is_bare = || unit.auras().count() + unit.opponents().count() == 0 && !unit.in_combat();
    check(unit.is_alive() || (is_still && is_bare()), "is dead, and yet busy");

    // A step that does too much leaves its deadlines to the next, so some lateness is allowed.
    let is_overdue = |ends: Millis| ends < now - 5000;
    check(!unit.cast().is_some_and(|cast| is_overdue(cast.ends)), "is stuck in a cast");
    check(
        !unit.auras().any(|aura| aura.ends.is_some_and(is_overdue)),
        "has an aura that has run out",
    );
    for link in unit.opponents() {
        let foe = world.unit(link.id).filter(|foe| foe.is_alive());
        check(foe.is_some(), "is hostile to someone dead or gone");
        check(foe.is_some_and(|foe| foe.in_combat() || !link.found), "fights someone at peace");
        check(link.threat.is_finite() && link.threat >= 0.0, "has threat out of bounds");
    }
    let is_fought =
        || world.units().any(|foe| foe.opponents().any(|it| it.id == unit.id() && it.found));
    let fights = unit.opponents().any(|link| link.found);
    check(unit.in_combat() == (fights || (unit.in_combat() && is_fought())), "is stuck in combat");
}
