//! Saving and loading a table with serde. The saved form has its own version and types, so that the
//! live table can change without breaking old saves. It is validated on loading.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::entry::{Entry, MAX_POINTS, Row, Tally};
use crate::error::check_range;
use crate::rules::Rules;
use crate::table::ThreatTable;
use crate::timed_effects::{Effect, MAX_TIMED_EFFECTS, TimedEffect};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedTable<Id> {
    version: u32,
    rules: Rules,
    clock_ns: i64,
    entries: Vec<SavedEntry<Id>>,
    effects: Vec<SavedMark<Id>>,
    target: Option<Id>,
    varied: Option<Id>,
    next_roll_ns: i64,
}

#[derive(Serialize, Deserialize)]
struct SavedEntry<Id> {
    id: Id,
    points: f64,
    last_event_ns: i64,
    affinity: f64,
    hits: u64,
    damage: f64,
    healing: f64,
    spent: f64,
}

/// A saved [`TimedEffect`]. Some formats store type names, so renaming this would break saves.
#[derive(Serialize, Deserialize)]
struct SavedMark<Id> {
    id: Id,
    effect: SavedEffect,
    until_ns: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedEffect {
    Taunt,
    Fixate,
    Detaunt,
    Offset(f64),
}

impl<Id: Copy + PartialEq + Serialize> Serialize for ThreatTable<Id> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = |Entry { row: Row { id, points }, tally }| {
            let Tally { last_event, affinity, hits, damage, healing, spent } = tally;
            SavedEntry {
                id,
                points,
                last_event_ns: last_event,
                affinity,
                hits,
                damage,
                healing,
                spent,
            }
        };
        let timed = |timed: &TimedEffect<Id>| {
            let effect = match timed.effect {
                Effect::Taunt => SavedEffect::Taunt,
                Effect::Fixate => SavedEffect::Fixate,
                Effect::Detaunt => SavedEffect::Detaunt,
                Effect::Offset(points) => SavedEffect::Offset(points),
            };
            SavedMark { id: timed.id, effect, until_ns: timed.until }
        };
        SavedTable {
            version: VERSION,
            rules: *self.rules,
            clock_ns: self.now,
            entries: self.entries.iter().map(entry).collect(),
            effects: self.timed_effects.0.iter().map(timed).collect(),
            target: self.target,
            varied: self.variety_target,
            next_roll_ns: self.next_roll,
        }
        .serialize(serializer)
    }
}

impl<'de, Id: Copy + PartialEq + Deserialize<'de>> Deserialize<'de> for ThreatTable<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(SavedTable::deserialize(deserializer)?).map_err(|cause| {
            de::Error::custom(format_args!("cannot load the threat table: {cause}"))
        })
    }
}

/// Validates a saved table and rebuilds it, or says what is wrong with it.
fn restore<Id: Copy + PartialEq>(saved: SavedTable<Id>) -> Result<ThreatTable<Id>, String> {
    if saved.version != VERSION {
        return Err(format!("it has version {}, and this build reads {VERSION}", saved.version));
    }
    let mut table = ThreatTable::with_rules(saved.rules).map_err(|error| error.to_string())?;
    let ensure = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(cause.to_string()) };
    let ranged =
        |what, value, min, max| check_range(what, value, min, max).map_err(|e| e.to_string());
    ensure(saved.clock_ns >= 0, "its clock is negative")?;
    ensure(saved.entries.len() <= saved.rules.capacity as usize, "it is over its capacity")?;
    ensure(saved.effects.len() <= MAX_TIMED_EFFECTS, "it has too many timed effects")?;
    (table.now, table.next_roll) = (saved.clock_ns, saved.next_roll_ns);
    (table.target, table.variety_target) = (saved.target, saved.varied);
    for entry in saved.entries {
        ensure(!table.contains(entry.id), "an id has two entries")?;
        ensure((0..=table.now).contains(&entry.last_event_ns), "an event lies outside its clock")?;
        let row = Row { id: entry.id, points: ranged("points", entry.points, 0.0, MAX_POINTS)? };
        let tally = Tally {
            last_event: entry.last_event_ns,
            affinity: ranged("affinity", entry.affinity, 0.0, 1.0)?,
            hits: entry.hits,
            damage: ranged("damage", entry.damage, 0.0, MAX_POINTS)?,
            healing: ranged("healing", entry.healing, 0.0, MAX_POINTS)?,
            spent: ranged("spending", entry.spent, 0.0, MAX_POINTS)?,
        };
        table.entries.push(Entry { row, tally });
    }
    for timed in saved.effects {
        ensure(table.contains(timed.id), "a timed effect has no entry")?;
        let effect = match timed.effect {
            SavedEffect::Taunt => Effect::Taunt,
            SavedEffect::Fixate => Effect::Fixate,
            SavedEffect::Detaunt => Effect::Detaunt,
            SavedEffect::Offset(by) => {
                Effect::Offset(ranged("an offset", by, -MAX_POINTS, MAX_POINTS)?)
            }
        };
        table.timed_effects.0.push(TimedEffect { id: timed.id, effect, until: timed.until_ns });
    }
    Ok(table)
}
