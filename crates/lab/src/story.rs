//! A readable summary of one fight: a timeline of key events, and each unit's totals.

use std::collections::BTreeMap;
use std::io::Write;

use holdthreat_engine::{
    Calm, Cause, Content, Ending, Event, EventKind, Millis, Outcome, Rank, Reason, Stance, UnitId,
    Word, World,
};
use holdthreat_replay::digest::Digest;
use holdthreat_replay::scene::NamedEvent;
use holdthreat_replay::unit_names::UnitNames;
use serde::{Serialize, Serializer};

use crate::fight::{self, Runaway};
use crate::metrics::FightMetrics;
use crate::recording::{RecordError, record_observed};

/// Up to this many entries of threat tables are read at every step. For more, the next reading waits.
const ENTRIES_READ_AT_ONCE: i64 = 1000;
/// How many more entries make it wait a millisecond.
const ENTRIES_READ_PER_MS: i64 = 10;

/// The stances that get a line in the timeline.
const NOTABLE_STANCES: [Stance; 4] =
    [Stance::Searching, Stance::Ambushing, Stance::Fleeing, Stance::MovingUp];

/// The summary of one simulated fight: its outcome, a timeline of key events, and each unit's
/// damage and healing.
///
/// ```
/// use holdthreat_content::Encounter;
/// use holdthreat_lab::Story;
///
/// let encounter = Encounter::bundled("warchief")?;
/// let story = Story::play(encounter.content(), 1, |_event_json| ())?;
/// for line in &story.timeline {
///     println!("{:5.1} s  {}", line.seconds, line.text);
/// }
/// println!("{} after {} s", story.outcome, story.seconds);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "combat log")]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Story {
    /// How the fight ended for the party.
    #[serde(serialize_with = "by_name")]
    pub outcome: Outcome,
    /// The length of the fight.
    pub seconds: f64,
    /// A digest of every event and of the final state, in hex. Equal fights have equal hashes.
    pub hash: String,
    /// The [hash of the final state](World::state_hash), in hex, which a game can also compute.
    pub state_hash: String,
    /// The fight's RNG seed.
    pub seed: u64,
    /// The key events, such as target switches, deaths and phase changes, in order.
    pub timeline: Vec<Line>,
    /// Each unit's totals, in spawn order.
    pub units: Vec<Totals>,
}

/// One key event in a fight's timeline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The time since the start of the fight.
    pub seconds: f64,
    /// The event's type, as the event log names it.
    pub event: &'static str,
    /// What happened, as a sentence.
    pub text: String,
}

/// One unit's damage, healing and threat over a fight.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// The unit's name.
    pub name: String,
    /// The name of the unit's team.
    pub team: String,
    /// Damage dealt, including what shields absorbed.
    pub damage: i64,
    /// Health lost to damage.
    pub taken: i64,
    /// Healing done, not counting overheal.
    pub healing: i64,
    /// Healing wasted on targets at full health.
    pub overheal: i64,
    /// The unit's last threat on each boss's table, summed. `None` if it was never on one.
    pub threat: Option<f64>,
    /// The time of the unit's last death, in seconds.
    pub died_at: Option<f64>,
}

fn by_name<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(outcome.name())
}

impl Story {
    /// Plays a fight to its end. `log` receives every event, as a line of JSON.
    pub fn play(content: &Content, seed: u64, mut log: impl FnMut(&str)) -> Result<Self, Runaway> {
        let mut builder = StoryBuilder::default();
        let observe = |world: &World, events: &[Event]| builder.observe(world, events, &mut log);
        let (world, _) = fight::play(content, seed, fight::Observe::EachStep, observe)?;
        Ok(builder.finish(&world))
    }

    /// Like [`play`](Self::play), and also writes the fight's recording to `out`.
    #[doc(hidden)]
    pub fn record(
        content: &Content,
        seed: u64,
        title: &str,
        out: impl Write,
        mut log: impl FnMut(&str),
    ) -> Result<Self, RecordError> {
        let mut builder = StoryBuilder::default();
        let observe = |world: &World, events: &[Event]| builder.observe(world, events, &mut log);
        let world = record_observed(content, seed, title, Millis::MAX, out, observe)?;
        Ok(builder.finish(&world))
    }
}

#[derive(Default)]
struct StoryBuilder {
    hash: Digest,
    unit_names: UnitNames,
    metrics: FightMetrics,
    timeline: Vec<Line>,
    totals: Vec<Totals>,
    totals_index: BTreeMap<UnitId, usize>,
    /// The last threat seen, by attacker and boss.
    threat: BTreeMap<(UnitId, UnitId), f64>,
    /// The time before which `threat` is not looked at again.
    threat_noted_until: Millis,
    /// How many opponents each unit has. The timeline shows only when a unit gains its first, and
    /// when it loses its last.
    opponents: BTreeMap<UnitId, u32>,
}

impl StoryBuilder {
    fn finish(mut self, world: &World) -> Story {
        self.hash.add_world(world);
        Story {
            outcome: world.outcome().unwrap_or(Outcome::Timeout),
            seconds: seconds(world.now()),
            hash: self.hash.to_string(),
            state_hash: format!("{:016x}", world.state_hash()),
            seed: world.seed(),
            timeline: self.timeline,
            units: self.totals,
        }
    }

    fn observe(&mut self, world: &World, events: &[Event], log: &mut impl FnMut(&str)) {
        if events.is_empty() {
            return;
        }
        self.unit_names.add_spawned(world, events);
        self.metrics.observe(world, events);
        self.note_threat(world);
        for event in events {
            let line = serde_json::json!(NamedEvent::of(event, world.content(), &self.unit_names))
                .to_string();
            self.hash.add(line.as_bytes());
            log(&line);
            let new_line = self.describe(world, event).map(|text| Line {
                seconds: seconds(event.at),
                event: event.kind.name(),
                text,
            });
            // A limit can be reached many times in a row, and one cast can place many areas.
            let repeats = |last: &Line, line: &Line| {
                last.text == line.text
                    && (line.event == "limit_reached"
                        || (line.event == "telegraph" && last.seconds == line.seconds))
            };
            self.timeline.extend(
                new_line
                    .filter(|line| self.timeline.last().is_none_or(|last| !repeats(last, line))),
            );
            self.count(world, event);
        }
    }

    fn totals_of(&mut self, id: UnitId) -> Option<&mut Totals> {
        self.totals.get_mut(*self.totals_index.get(&id)?)
    }

    /// Takes note of the bosses' threat tables, which are gone by the time that a death is reported. In a war
    /// with no boss every foe counts as one, so those many tables are read less often.
    fn note_threat(&mut self, world: &World) {
        if world.now() < self.threat_noted_until {
            return;
        }
        let mut entries = 0;
        for boss in self.metrics.bosses.iter().filter_map(|boss| world.unit(boss.0)) {
            for opponent in boss.opponents() {
                self.threat.insert((opponent.id, boss.id()), opponent.threat);
                entries += 1;
            }
        }
        self.threat_noted_until =
            world.now() + (entries - ENTRIES_READ_AT_ONCE) / ENTRIES_READ_PER_MS;
    }

    /// Adds an event to the units' totals and their counts of opponents.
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

    /// The timeline's sentence for an event, or `None` if it is not a key event.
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
            EventKind::Unmet { ability, missing, .. } => {
                format!("{} lands {missing} short", content.name(ability))
            }
            EventKind::Door { door, open, .. } => {
                format!("{} {}", content.name(door), if open { "opens" } else { "closes" })
            }
            EventKind::Fell { unit, .. } => format!("{} falls over the edge", name(unit)),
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
            EventKind::Revived { unit, .. } => format!("{} comes back to life", name(unit)),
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
