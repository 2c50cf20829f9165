//! One fight, told for a person.

use std::collections::BTreeMap;

use holdthreat_engine::{
    Calm, Cause, Content, Ending, Event, EventKind, Millis, Outcome, Rank, Reason, Stance, UnitId,
    Word, World,
};
use holdthreat_replay::digest::Digest;
use holdthreat_replay::unit_names::UnitNames;
use serde::{Serialize, Serializer};

use crate::fight::{self, Runaway};

use crate::metrics::FightMetrics;

/// The stances that are worth a line.
const NOTABLE_STANCES: [Stance; 4] =
    [Stance::Searching, Stance::Ambushing, Stance::Fleeing, Stance::MovingUp];

/// A fight from start to end.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Story {
    /// How it ended for the party.
    #[serde(serialize_with = "by_name")]
    pub outcome: Outcome,
    /// How long it took.
    pub seconds: f64,
    /// A digest of every event and of the final state, in hex. Equal fights have equal hashes.
    pub hash: String,
    /// The [hash of its final state](World::state_hash), in hex, which any host can work out too.
    pub state_hash: String,
    /// Its seed.
    pub seed: u64,
    /// Its turning points.
    pub timeline: Vec<Line>,
    /// What each unit did and suffered, in order of arrival.
    pub units: Vec<Totals>,
}

/// One turning point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// When.
    pub seconds: f64,
    /// The name of the event behind it.
    pub event: &'static str,
    /// What happened, as a sentence.
    pub text: String,
}

/// One unit's share of a fight.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Its name.
    pub name: String,
    /// Its team.
    pub team: String,
    /// The damage that it dealt, shields included.
    pub damage: i64,
    /// The health that it lost.
    pub taken: i64,
    /// The health that it restored.
    pub healing: i64,
    /// Its healing that was wasted.
    pub overheal: i64,
    /// Its threat on the bosses, when last it was on their tables.
    pub threat: Option<f64>,
    /// When it last died.
    pub died_at: Option<f64>,
}

fn by_name<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(outcome.name())
}

impl Story {
    /// Plays a fight. `log` is given every event, as a line of JSON.
    pub fn play(content: &Content, seed: u64, mut log: impl FnMut(&str)) -> Result<Self, Runaway> {
        let (mut builder, mut hash) = (StoryBuilder::default(), Digest::default());
        let (world, outcome) = fight::play(content, seed, |world, events| {
            builder.observe(world, events);
            for event in events {
                let line =
                    serde_json::json!(builder.unit_names.named_event(world, event)).to_string();
                hash.add(line.as_bytes());
                log(&line);
            }
        })?;
        hash.add_world(&world);
        let (seconds, hash) = (seconds(world.now()), hash.to_string());
        let state_hash = format!("{:016x}", world.state_hash());
        Ok(Self {
            outcome,
            seconds,
            hash,
            state_hash,
            seed,
            timeline: builder.timeline,
            units: builder.totals,
        })
    }
}

#[derive(Default)]
struct StoryBuilder {
    unit_names: UnitNames,
    metrics: FightMetrics,
    timeline: Vec<Line>,
    totals: Vec<Totals>,
    totals_index: BTreeMap<UnitId, usize>,
    /// The last threat seen, by attacker and boss.
    threat: BTreeMap<(UnitId, UnitId), f64>,
    /// How many opponents each unit has. Only its first and its last are turning points.
    opponents: BTreeMap<UnitId, u32>,
}

impl StoryBuilder {
    fn observe(&mut self, world: &World, events: &[Event]) {
        self.unit_names.add_spawned(world, events);
        self.metrics.observe(world, events);
        for boss in self.metrics.bosses.iter().filter_map(|boss| world.unit(boss.0)) {
            self.threat.extend(
                boss.opponents().map(|opponent| ((opponent.id, boss.id()), opponent.threat)),
            );
        }
        for event in events {
            let new_line = self.describe(world, event).map(|text| Line {
                seconds: seconds(event.at),
                event: event.kind.name(),
                text,
            });
            self.timeline.extend(new_line.filter(|line| {
                self.timeline
                    .last()
                    .is_none_or(|last| last.text != line.text || line.event != "limit_reached")
            }));
            self.count(world, event);
        }
    }

    fn totals_of(&mut self, id: UnitId) -> Option<&mut Totals> {
        self.totals.get_mut(*self.totals_index.get(&id)?)
    }

    fn count(&mut self, world: &World, event: &Event) -> Option<()> {
        let add = |total: &mut i64, amount: i64| *total = total.saturating_add(amount);
        match event.kind {
            EventKind::Spawned { unit, .. } => {
                let (name, team) = (
                    self.unit_names.name(unit).to_string(),
                    world.content().name(world.unit(unit)?.team()).into(),
                );
                self.totals_index.insert(unit, self.totals.len());
                self.totals.push(Totals { name, team, ..Totals::default() });
            }
            EventKind::Damage { source, target, amount, absorbed, .. } => {
                add(&mut self.totals_of(target)?.taken, amount);
                add(&mut self.totals_of(source)?.damage, amount + absorbed);
            }
            EventKind::Healed { source, amount, overheal, .. } => {
                add(&mut self.totals_of(source)?.healing, amount);
                add(&mut self.totals_of(source)?.overheal, overheal);
            }
            EventKind::Died { unit, .. } => self.totals_of(unit)?.died_at = Some(seconds(event.at)),
            EventKind::Hostile { unit, .. } => *self.opponents.entry(unit).or_default() += 1,
            EventKind::Calmed { unit, .. } => *self.opponents.get_mut(&unit)? -= 1,
            EventKind::Ended { .. } => {
                for ((attacker, _), threat) in std::mem::take(&mut self.threat) {
                    *self.totals_of(attacker)?.threat.get_or_insert(0.0) += threat;
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The sentence for an event, if it is a turning point.
    fn describe(&self, world: &World, event: &Event) -> Option<String> {
        let (content, name) = (world.content(), |id| self.unit_names.name(id).as_str());
        let is_foe = |id| world.unit(id).is_some_and(|unit| unit.team() != content.party());
        let is_boss = |id| world.unit(id).is_some_and(|unit| unit.rank() == Rank::Boss);
        let has_behaviour = |id| world.unit(id).is_some_and(|unit| unit.stance().is_some());
        Some(match event.kind {
            EventKind::Switched { unit, from: None, target: Some(target), reason, .. }
                if is_foe(unit) && !has_behaviour(unit) =>
            {
                format!("{} goes for {}: {reason}", name(unit), name(target))
            }
            EventKind::Switched {
                unit, from: Some(from), target: Some(target), reason, ..
            } if is_foe(unit) && (!has_behaviour(unit) || is_boss(unit)) => {
                let threat = |id| {
                    world
                        .unit(unit)?
                        .opponents()
                        .find(|opponent| opponent.id == id)
                        .map(|it| it.threat)
                };
                let figures =
                    threat(target).zip(threat(from)).filter(|_| reason == Reason::Overtaken);
                let figures = figures
                    .map(|(new, old)| format!(" ({new:.0} to {old:.0})"))
                    .unwrap_or_default();
                format!(
                    "{} turns from {} to {}: {reason}{figures}",
                    name(unit),
                    name(from),
                    name(target)
                )
            }
            EventKind::Hostile { unit, target, cause, .. }
                if cause != Cause::Whistle
                    && has_behaviour(unit)
                    && self.opponents.get(&unit).is_none_or(|&count| count == 0) =>
            {
                format!("{} turns on {}: {cause}", name(unit), name(target))
            }
            EventKind::Calmed { unit, target, why, .. }
                if why != Calm::Death
                    && has_behaviour(unit)
                    && self.opponents.get(&unit) == Some(&1) =>
            {
                format!("{} gives up on {}: {why}", name(unit), name(target))
            }
            EventKind::Stance { unit, stance, .. } if NOTABLE_STANCES.contains(&stance) => {
                format!("{} is {stance}", name(unit))
            }
            EventKind::ChangedFaction { unit, faction, .. } => {
                format!(
                    "{} joins {}",
                    name(unit),
                    faction.map_or("no faction", |faction| content.name(faction))
                )
            }
            EventKind::Allied { unit, target, .. } => {
                format!("{} is now allied with {}", name(unit), target.map_or("nobody", name))
            }
            EventKind::Taunted { source, target, .. } => {
                format!("{} taunts {}", name(source), name(target))
            }
            EventKind::Telegraph { source, ability, lands_ms, .. } if lands_ms == event.at => {
                format!("{} lays {}", name(source), content.name(ability))
            }
            EventKind::Telegraph { source, target, ability, lands_ms, .. } if is_foe(source) => {
                let aim = target
                    .filter(|&target| target != source)
                    .map(|target| format!(" at {}", name(target)));
                let wait = seconds(lands_ms - event.at);
                format!(
                    "{} aims {}{}, landing in {wait:.1} s",
                    name(source),
                    content.name(ability),
                    aim.unwrap_or_default()
                )
            }
            EventKind::Caught { unit, ability, .. } if !is_foe(unit) => {
                format!("{} is caught by {}", name(unit), content.name(ability))
            }
            EventKind::Displaced { unit, by, .. } => {
                format!("{} is moved by {}", name(unit), content.origin_name(by))
            }
            EventKind::Interrupted { source, target, ability, .. } => {
                format!("{} interrupts {}'s {}", name(source), name(target), content.name(ability))
            }
            EventKind::AuraEnded { target, aura, why: Ending::Dispelled, .. } => {
                format!("{} is dispelled from {}", content.name(aura), name(target))
            }
            EventKind::Spawned { unit, owner: Some(owner), .. } => {
                format!("{} summons {}", name(owner), name(unit))
            }
            EventKind::Died { unit, source, by, .. } => {
                format!("{} dies to {}'s {}", name(unit), name(source), content.origin_name(by))
            }
            EventKind::Revived { unit, .. } => format!("{} is raised from the dead", name(unit)),
            EventKind::Phase { unit, phase, .. } => {
                format!("{} enters phase {}", name(unit), content.name(phase))
            }
            EventKind::Said { unit, text, .. } => {
                format!("{}: \"{}\"", name(unit), content.saying(text))
            }
            EventKind::Reset { unit, health, .. } => {
                format!("{} resets from {health} health", name(unit))
            }
            EventKind::LimitReached { unit, limit, .. } => {
                format!("{} reaches a limit of the engine: {limit}", name(unit))
            }
            EventKind::Ended { outcome, .. } => outcome.to_string(),
            _ => return None,
        })
    }
}

fn seconds(time: Millis) -> f64 {
    time as f64 / 1000.0
}
