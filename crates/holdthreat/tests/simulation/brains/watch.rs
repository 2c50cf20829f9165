//! Watches a fight for the mistakes that players report: standing idle, jittering, repeating a cast
//! that does nothing, standing in harm, and a party that gets nowhere.

use std::collections::{BTreeMap, VecDeque};

use holdthreat::*;

/// How long a unit may do nothing while it has a foe that it could attack.
const IDLE: Millis = 25_000;
/// This many turns back within `JITTER_TIME` are a jitter.
const JITTER_TURNS: usize = 8;
const JITTER_TIME: Millis = 4000;
/// This many casts of one ability in a row that come to nothing are a mistake.
const WASTED_CASTS: u32 = 4;
/// This many ticks in a row of one area on a unit that could leave it are a mistake.
const HARMFUL_TICKS: u32 = 7;
/// How long a fight may go on with nobody taking damage. It is longer than a rest.
const STALL: Millis = 120_000;
/// A monster that resets this often is being pulled over and over in vain.
const RESETS: u32 = 6;

/// A mistake: its kind, and who made it.
pub(super) type Fault = (&'static str, String);

#[derive(Default)]
pub(super) struct Watch {
    units: BTreeMap<UnitId, Record>,
    last_damage: Millis,
}

#[derive(Default)]
struct Record {
    /// When the unit last acted, or had a reason not to.
    active_at: Millis,
    position: Point,
    stride: (f32, f32),
    turned_at: VecDeque<Millis>,
    wasted: BTreeMap<AbilityId, u32>,
    /// When each of its auras ends, and how long it lasted when it was applied.
    auras: BTreeMap<(AuraId, UnitId), (Millis, Millis)>,
    /// The ticks in a row that it has taken from areas, and the time of the last.
    ticks: (u32, Millis),
    resets: u32,
}

impl Watch {
    /// Looks at the world, and at the events since the last look.
    pub(super) fn check(&mut self, world: &World) -> Result<(), Fault> {
        world.events().iter().try_for_each(|event| self.apply_event(world, event))?;
        for unit in world.units() {
            // A summon has not been idle for the time before it came.
            let fresh = || Record { active_at: world.now(), ..Record::default() };
            let record = self.units.entry(unit.id()).or_insert_with(fresh);
            record.check_movement(world, unit)?;
            record.check_idling(world, unit)?;
        }
        let mut heroes = world.units().filter(|unit| unit.is_hero());
        match heroes
            .find(|&hero| world.now() - self.last_damage > STALL && has_prey(world, hero, true))
        {
            Some(hero) => Err(("stalls", hero.name())),
            None => Ok(()),
        }
    }

    fn count_cast(
        &mut self,
        world: &World,
        id: UnitId,
        ability: AbilityId,
        is_wasted: bool,
    ) -> Result<(), Fault> {
        let count = self.units.entry(id).or_default().wasted.entry(ability).or_default();
        *count = if is_wasted { *count + 1 } else { 0 };
        let caster = world.unit(id).filter(|_| *count >= WASTED_CASTS);
        caster.map_or(Ok(()), |unit| Err(("repeats a cast that does nothing", unit.name())))
    }

    fn apply_event(&mut self, world: &World, event: &Event) -> Result<(), Fault> {
        let (content, now) = (world.content(), event.at);
        let fault =
            |kind, id| Err((kind, world.unit(id).map_or("a summon".into(), UnitView::name)));
        let is_chosen = |id, ability| {
            let has_area = content.definitions().abilities[ability].area.is_some();
            world.unit(id).is_some_and(|unit| unit.attack() != Some(ability)) && !has_area
        };
        match event.kind {
            EventKind::Immune { source, by: Origin::Ability(id), .. } if is_chosen(source, id) => {
                self.count_cast(world, source, id, true)?
            }
            EventKind::CastStopped { unit, ability, why: Stop::Failed, refusal, .. } => {
                self.count_cast(world, unit, ability, refusal == Some(Refusal::CannotPay))?
            }
            EventKind::AuraApplied { source, target, aura, ends_ms: Some(ends), .. } => {
                let definition = &content.definitions().auras[aura];
                let key = (aura, if definition.per_caster { source } else { target });
                let known =
                    self.units.entry(target).or_default().auras.insert(key, (ends, ends - now));
                let was_there = known.is_some_and(|(ends, lasts)| ends - now > lasts / 2);
                let abilities = world.unit(source).map_or(&[][..], UnitView::abilities);
                let applies_it = |id: &&AbilityId| {
                    content.definitions().abilities[**id].profile.auras.contains(&aura)
                };
                // The event does not say which ability it came from, so only a sole one is judged.
                if let [&id] = abilities.iter().filter(applies_it).collect::<Vec<_>>()[..]
                    && is_chosen(source, id)
                {
                    self.count_cast(world, source, id, was_there)?;
                }
            }
            EventKind::AuraEnded { target, aura, .. } => {
                self.units.entry(target).or_default().auras.retain(|key, _| key.0 != aura)
            }
            EventKind::CastStarted { unit, .. } => {
                self.units.entry(unit).or_default().active_at = now
            }
            EventKind::Damage { source, target, by, .. } => {
                self.last_damage = now;
                let Origin::Ability(id) = by else { return Ok(()) };
                self.count_cast(world, source, id, false)?;
                self.units.entry(source).or_default().active_at = now;
                let lingers = content.definitions().abilities[id]
                    .area
                    .as_ref()
                    .is_some_and(|it| it.lingers > 0);
                let hero = world.unit(target).filter(|it| lingers && it.role().is_some());
                let ticks = &mut self.units.entry(target).or_default().ticks;
                if let Some(hero) = hero.filter(|_| now - ticks.1 >= 900) {
                    let goes_on = now - ticks.1 <= 1100
                        && is_free(world, hero)
                        && has_safe_ground(world, hero);
                    *ticks = (if goes_on { ticks.0 + 1 } else { 1 }, now);
                    if ticks.0 >= HARMFUL_TICKS {
                        return fault("stays in harm", target);
                    }
                }
            }
            EventKind::Reset { unit, .. } => {
                let resets = &mut self.units.entry(unit).or_default().resets;
                *resets += 1;
                if *resets >= RESETS {
                    return fault("resets again and again", unit);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Record {
    fn check_movement(&mut self, world: &World, unit: UnitView) -> Result<(), Fault> {
        let (now, at) = (world.now(), unit.position());
        let stride = (at.x - self.position.x, at.y - self.position.y);
        let has_moved = std::mem::replace(&mut self.position, at).distance(at) > 0.05;
        if has_moved {
            let before = std::mem::replace(&mut self.stride, stride);
            let lengths = (before.0 * before.0 + before.1 * before.1)
                * (stride.0 * stride.0 + stride.1 * stride.1);
            if before.0 * stride.0 + before.1 * stride.1 < -0.5 * lengths.sqrt()
                && is_free(world, unit)
            {
                self.turned_at.push_back(now);
            }
            self.active_at = now;
        }
        self.turned_at.retain(|&then| now - then <= JITTER_TIME);
        if self.turned_at.len() < JITTER_TURNS { Ok(()) } else { Err(("jitters", unit.name())) }
    }

    fn check_idling(&mut self, world: &World, unit: UnitView) -> Result<(), Fault> {
        let now = world.now();
        let idle = now - self.active_at;
        let is_needed = || has_prey(world, unit, false) || has_patient(world, unit);
        let is_able = is_free(world, unit) && unit.teammates().any(UnitView::in_combat);
        // Looking for paths is slow, so it starts only once the unit has been idle for a while.
        if !is_able || (idle > IDLE / 5 && !is_needed()) {
            self.active_at = now;
        } else if idle > IDLE {
            self.active_at = now;
            if !is_waiting_on_purpose(world, unit.id()) {
                return Err(("stands idle", unit.name()));
            }
        }
        Ok(())
    }
}

/// Whether a unit is alive and under no crowd control.
fn is_free(world: &World, unit: UnitView) -> bool {
    let auras = &world.content().definitions().auras;
    unit.is_alive() && unit.auras().all(|applied| auras[applied.aura].control.is_none())
}

/// Whether a unit with a weapon has a path to an enemy: any for `even_idle`, or else one in its fight.
fn has_prey(world: &World, unit: UnitView, even_idle: bool) -> bool {
    let is_in_the_fight = |foe: UnitView| match unit.stance() {
        Some(_) => unit.opponents().any(|link| link.id == foe.id() && link.found),
        None => foe
            .opponents()
            .filter_map(|link| world.unit(link.id))
            .any(|it| it.team() == unit.team()),
    };
    let is_in_territory = |foe: UnitView| {
        unit.territory().is_none_or(|(centre, radius)| centre.distance(foe.position()) < radius)
    };
    unit.is_alive()
        && unit.attack().is_some()
        && world.units().any(|foe| {
            foe.is_alive()
                && unit.relation(foe) == Relation::Enemy
                && (even_idle || is_in_the_fight(foe))
                && is_in_territory(foe)
                && world.content().arena().reaches(unit.position(), foe.position())
        })
}

/// Whether a healer with mana has a path to a teammate that is badly hurt.
fn has_patient(world: &World, unit: UnitView) -> bool {
    let is_hurt = |mate: UnitView| {
        mate.is_alive()
            && mate.health() < mate.max_health() / 2
            && world.content().arena().reaches(unit.position(), mate.position())
    };
    unit.role() == Some(Role::Healer)
        && unit.resources().all(|pool| pool.amount > pool.max / 2)
        && unit.teammates().any(is_hurt)
}

/// Whether a unit's next thought holds back on threat or for a sleeper, or waits for an area to clear.
fn is_waiting_on_purpose(world: &World, id: UnitId) -> bool {
    let mut world = world.clone();
    world.explain(true);
    world.advance(300);
    world.explanations().iter().filter(|thought| thought.unit == id).any(|thought| {
        let Steering { hazards, spot, way, .. } = &thought.steering;
        let is_barred = spot.is_some() && way.is_none() && !hazards.is_empty();
        is_barred || matches!(thought.holding, Some(Scruple::WouldPull | Scruple::Sleeper))
    })
}

/// Whether there is ground within 8 m of `unit`, in a straight line, that is well outside every area.
fn has_safe_ground(world: &World, unit: UnitView) -> bool {
    let (here, arena) = (unit.position(), &world.content().definitions().arena);
    let points = (-8..=8)
        .flat_map(|x| (-8..=8).map(move |y| Point::new(here.x + x as f32, here.y + y as f32)));
    points.filter(|point| point.distance(here) <= 8.0).any(|point| {
        world.zones().all(|zone| zone.footprint.depth(point) < -1.0) && arena.is_clear(here, point)
    })
}
