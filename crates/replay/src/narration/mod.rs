//! Turns a world's events and AI explanations into the debug text of each unit's `Mind`.

mod death;
mod enrage;
mod gambits;
mod mechanic;
mod phrases;
mod threat_drop;

use std::collections::BTreeMap;

use holdthreat_engine::defs::{Control, StatId};
use holdthreat_engine::{
    AbilityId, Errand, Event, EventKind, Explanation, Millis, Motive, Reason, Scruple, UnitId,
    UnitView, World,
};
use phrases::{line, listed, seconds, section};

use crate::scene::{Line, Mark, Mind, MindPatch, Name, Steering, Triage};
use crate::snapshot::{ground, hundredths, place};
use crate::unit_names::UnitNames;

/// Observes a world step by step, and keeps each unit's `Mind` up to date.
#[derive(Debug, Default)]
pub(crate) struct Narrator {
    units: BTreeMap<UnitId, UnitReasons>,
    /// Whether `World::explain` was on at the last frame.
    is_explaining: bool,
    /// The casts that have finished since the last frame.
    casts: Vec<(UnitId, AbilityId)>,
}

/// One unit's current `Mind`, and the history that is needed to write it.
#[derive(Debug, Default)]
struct UnitReasons {
    mind: Mind,
    /// The `Mind` as of the last patch, which the next patch is relative to.
    last_described: Option<Mind>,
    health_log: death::HealthLog,
    condition: enrage::Condition,
    threat_drops: threat_drop::ThreatDrops,
    motive: Option<Motive>,
    holding: Option<Scruple>,
    /// When the unit's threat table last changed its target, and why.
    switched: Option<(Millis, Reason)>,
    /// When the unit last reset (evaded), and its health just before.
    reset: Option<(Millis, i64)>,
}

impl Narrator {
    /// Updates the units' reasons from new events and explanations. Events are ignored unless
    /// `World::explain` is on.
    pub(crate) fn observe(
        &mut self,
        world: &World,
        unit_names: &UnitNames,
        events: &[Event],
        explanations: &[Explanation],
    ) {
        for event in events.iter().filter(|_| world.is_explaining()) {
            match event.kind {
                EventKind::Damage { target: unit, .. }
                | EventKind::Healed { target: unit, .. }
                | EventKind::HealthChanged { unit, .. } => self.of(unit).health_log.add(*event),
                EventKind::Died { unit, by, killer, .. } => {
                    let (content, mut causes) = (world.content(), Vec::new());
                    if let Some(killer) = killer {
                        let (name, condition) =
                            (unit_names.name(killer), &self.of(killer).condition);
                        causes.extend(condition.timer(content, name, by, event.at));
                        causes.extend(condition.raised(
                            content,
                            name,
                            StatId::DAMAGE_DONE,
                            "dealt",
                        ));
                    }
                    let subject = self.of(unit);
                    causes.extend(subject.condition.raised(
                        content,
                        unit_names.name(unit),
                        StatId::DAMAGE_TAKEN,
                        "taken",
                    ));
                    let mut recap = subject.health_log.recap(content, unit_names, event);
                    recap.lines.splice(1..1, causes);
                    subject.mind.death = Some(recap);
                }
                EventKind::CastFinished { unit, ability, .. } => self.casts.push((unit, ability)),
                EventKind::Reset { unit, health, .. } => {
                    self.of(unit).reset = Some((event.at, health))
                }
                EventKind::Revived { unit, .. } => self.of(unit).mind.death = None,
                EventKind::Switched { unit, reason, .. } => {
                    self.of(unit).switched = Some((event.at, reason))
                }
                _ => {}
            }
        }
        for thought in explanations {
            if let Some(unit) = world.unit(thought.unit) {
                self.of(thought.unit).observe_event(world, unit_names, unit, thought);
            }
        }
    }

    /// Returns a patch for each of the `changed` units whose `Mind` differs from the last frame.
    /// Units in `changed` that have despawned are forgotten.
    pub(crate) fn patches(
        &mut self,
        world: &World,
        unit_names: &UnitNames,
        changed: &[UnitId],
    ) -> Vec<(Name, MindPatch)> {
        // If explaining has just been turned on, no unit has been described yet, so all need a
        // patch.
        let was_explaining = std::mem::replace(&mut self.is_explaining, world.is_explaining());
        let casts = std::mem::take(&mut self.casts);
        let mut patch = |id| {
            let Some(unit) = world.unit(id).filter(|unit| !unit.is_despawned()) else {
                self.units.remove(&id);
                return None;
            };
            Some((
                unit_names.name(id).clone(),
                self.of(id).describe(world, unit_names, unit, &casts)?,
            ))
        };
        match (was_explaining, world.is_explaining()) {
            (_, false) => Vec::new(),
            (false, true) => world.units().filter_map(|unit| patch(unit.id())).collect(),
            (true, true) => changed.iter().copied().filter_map(patch).collect(),
        }
    }

    pub(crate) fn mind(&self, unit: UnitId) -> Option<&Mind> {
        self.units.get(&unit).map(|reasons| &reasons.mind)
    }

    fn of(&mut self, unit: UnitId) -> &mut UnitReasons {
        self.units.entry(unit).or_default()
    }
}

impl UnitReasons {
    /// Rewrites the gambit, triage and movement parts of the `Mind` from one AI update.
    fn observe_event(
        &mut self,
        world: &World,
        unit_names: &UnitNames,
        unit: UnitView,
        thought: &Explanation,
    ) {
        (self.motive, self.holding) = (Some(thought.motive), thought.holding);
        let (ran, lines) = gambits::gambit_lines(world.content(), unit_names, unit, thought);
        self.mind.idle = None;
        if ran {
            self.mind.ran =
                section(format!("Last gambit to run, at {}", seconds(thought.at)), lines);
        } else if unit.cast().is_none() && unit.queued().is_none() {
            let none = || vec![line(Mark::Plain, "It has none", "so it casts nothing")];
            self.mind.idle = if unit.gambits().lines().len() == 0 {
                section("Gambits", none())
            } else {
                section("Why nothing is cast now", lines)
            };
        }
        self.mind.triage = triage(world, unit_names, thought);
        self.mind.steering = steering(&thought.steering);
        self.mind.movement = section(
            "Movement",
            mechanic::mechanic_line(world, unit, &thought.steering)
                .or_else(|| movement(world, unit_names, &thought.steering))
                .into_iter()
                .collect(),
        );
    }

    /// Refreshes the parts of the `Mind` that come from the unit's current state. Returns a patch
    /// if anything has changed since the last call.
    fn describe(
        &mut self,
        world: &World,
        unit_names: &UnitNames,
        unit: UnitView,
        casts: &[(UnitId, AbilityId)],
    ) -> Option<MindPatch> {
        self.condition.update(unit);
        if !self.mind.gambits.iter().eq(unit.gambits().lines()) {
            self.mind.gambits = unit.gambits().lines().map(String::from).collect();
        }
        let mut target = self.target(unit_names, unit);
        target.extend(self.threat_drops.update(world, unit_names, unit, casts));
        self.mind.target = section("Target", target).filter(|_| unit.is_alive());
        self.mind.hostility =
            section("Hostility", hostility(unit_names, unit)).filter(|_| unit.is_alive());
        let crowd_control_line = crowd_control_line(world, unit);
        if !unit.is_alive() || crowd_control_line.is_some() {
            let idle = crowd_control_line.and_then(|line| section("It cannot act", vec![line]));
            (self.mind.idle, self.mind.movement) = (idle, None);
            (self.mind.triage, self.mind.steering) = (None, None);
        }
        let patch = self.mind.since(self.last_described.as_ref())?;
        self.last_described = Some(self.mind.clone());
        Some(patch)
    }

    /// The lines of the "Target" section: whom the unit targets and why, or why it has no target.
    fn target(&self, unit_names: &UnitNames, unit: UnitView) -> Vec<Line> {
        let Some(target) = unit.target() else {
            let motive = self
                .motive
                .filter(|&motive| unit.opponents().next().is_some() || motive == Motive::Pulling);
            let why = unit
                .reason()
                .filter(|_| motive.is_some())
                .map_or(motive.unwrap_or(Motive::Nobody).to_string(), |reason| reason.to_string());
            let reset = self.reset.map(|(at, health)| {
                line(
                    Mark::Plain,
                    format!("It reset at {}", seconds(at)),
                    format!("it was down to {health} health"),
                )
            });
            return [line(Mark::Plain, "nobody", why)].into_iter().chain(reset).collect();
        };
        let why = match (unit.reason(), self.switched, self.motive) {
            (Some(Reason::Highest), ..) if unit.opponents().all(|foe| foe.threat == 0.0) => {
                "nobody has threat yet, so the first on its table".into()
            }
            (Some(now), Some((at, then)), _) if now == then => {
                format!("{now}, since {}", seconds(at))
            }
            (Some(now), Some((at, then)), _) => {
                format!("{now}; it turned to this one at {}: {then}", seconds(at))
            }
            (Some(now), ..) => now.to_string(),
            (None, _, Some(motive)) => motive.to_string(),
            (None, _, None) => "its player chose".into(),
        };
        let holding =
            self.holding.map(|scruple| line(Mark::Skipped, "It holds its attacks", scruple));
        [line(Mark::Plain, unit_names.name(target), why)].into_iter().chain(holding).collect()
    }
}

/// The lines of the "Hostility" section: the unit's stance, and then its opponents. Consecutive
/// opponents that it aggroed on at the same time and for the same reason share a line.
fn hostility(unit_names: &UnitNames, unit: UnitView) -> Vec<Line> {
    let stance = unit.stance().map(|stance| line(Mark::Plain, format!("It is {stance}"), ""));
    let opponents: Vec<_> = unit.opponents().collect();
    let groups =
        opponents.chunk_by(|a, b| (a.cause, a.since, a.found) == (b.cause, b.since, b.found));
    let lines = groups.map(|group| {
        let (names, first) =
            (group.iter().map(|foe| unit_names.name(foe.id).to_string()), group[0]);
        let lost = if first.found { "" } else { "; it does not know where to look" };
        line(
            Mark::Plain,
            listed(names.collect()),
            format!("{}, at {}{lost}", first.cause, seconds(first.since)),
        )
    });
    stance.into_iter().chain(lines).collect()
}

/// Describes why a unit is walking, dodging or waiting. `None` if it has no reason to move.
fn movement(
    world: &World,
    unit_names: &UnitNames,
    steering: &holdthreat_engine::Steering,
) -> Option<Line> {
    let feared = world.zones().filter(|zone| steering.hazards.contains(&zone.footprint));
    let feared = listed(
        feared
            .map(|zone| {
                format!("{}'s {}", unit_names.name(zone.source), world.content().name(zone.ability))
            })
            .collect(),
    );
    Some(match (steering.way, steering.errand) {
        (Some(_), _) if steering.endangered => {
            line(Mark::Plain, "It dodges", format!("it has noticed {feared}"))
        }
        (None, _) if steering.endangered => {
            line(Mark::Skipped, "It cannot get away", format!("it has noticed {feared}"))
        }
        (Some(_), errand) => line(Mark::Plain, "It walks", errand?),
        (None, Some(errand @ (Errand::Hold | Errand::Caution | Errand::Gambit))) => {
            line(Mark::Plain, "It stays", errand)
        }
        (None, _) if steering.spot.is_some() && !feared.is_empty() => {
            line(Mark::Plain, "It waits", format!("it keeps clear of {feared}"))
        }
        (None, _) => return None,
    })
}

/// A line naming the stun, sleep or fear aura that stops the unit's AI, if it has one.
fn crowd_control_line(world: &World, unit: UnitView) -> Option<Line> {
    let content = world.content();
    unit.auras().find_map(|aura| match content.definitions().auras[aura.aura].control? {
        control @ (Control::Stun | Control::Sleep | Control::Fear) => {
            Some(line(Mark::Skipped, content.name(aura.aura), control))
        }
        _ => None,
    })
}

/// The heal scores of `thought` as a table of allies by heals. `None` if it scored no heals.
fn triage(world: &World, unit_names: &UnitNames, thought: &Explanation) -> Option<Triage> {
    let allies = || thought.scores.chunk_by(|a, b| a.ally == b.ally);
    let thousandths = |score: f64| ((score * 1000.0).round() / 1000.0) as f32;
    let row = |scores: &[holdthreat_engine::Score]| {
        (
            unit_names.name(scores[0].ally).clone(),
            scores.iter().map(|one| thousandths(one.score)).collect(),
        )
    };
    Some(Triage {
        heals: allies()
            .next()?
            .iter()
            .map(|one| world.content().name(one.ability).into())
            .collect(),
        scores: allies().map(row).collect(),
        threshold: thousandths(thought.threshold),
    })
}

/// The steering data for the viewer. `None` if the unit has no destination and knows of no hazard.
fn steering(steering: &holdthreat_engine::Steering) -> Option<Steering> {
    (steering.spot.is_some() || !steering.hazards.is_empty()).then(|| Steering {
        hazards: steering.hazards.iter().copied().map(ground).collect(),
        danger: steering.danger.iter().map(|danger| danger.map(hundredths)).collect(),
        spot: steering.spot.map(place),
        wish: steering.wish.map(|wish| wish.degrees().round() as i16),
        way: steering.way.map(place),
    })
}
