//! The state of a running scenario test: its world and its event log.

use holdthreat_engine::{Content, Millis, World};
use holdthreat_replay::scene::NamedEvent;
use holdthreat_replay::unit_names::UnitNames;
use serde_json::{Map, Value, json};

use crate::fight::MAX_WORK;

/// An event as JSON fields, with names in place of ids.
pub(super) type Record = Map<String, Value>;

/// How many events are shown with a failure.
const CONTEXT_EVENTS: usize = 12;
/// The most events in a test. A test keeps them all in memory, so it needs this limit as well as
/// `MAX_WORK`.
const MAX_EVENTS: usize = 300_000;

/// The world of a running test, and every event so far.
pub(super) struct TestWorld {
    pub(super) world: World,
    pub(super) unit_names: UnitNames,
    pub(super) log: Vec<Record>,
}

/// A failed check, before the events around it are attached to make a `Fault`.
pub(super) struct Finding {
    pub(super) subject: String,
    pub(super) expected: String,
    pub(super) actual: String,
    pub(super) at: Millis,
    /// The name of a unit or an event type. Only events that mention it are shown with the failure.
    pub(super) about: Option<String>,
}

impl TestWorld {
    pub(super) fn new(content: &Content, seed: u64) -> Self {
        Self { world: World::new(content, seed), unit_names: UnitNames::default(), log: Vec::new() }
    }

    /// Advances the world to `time`, or until `stop` is true. Returns false if the test passed the
    /// limit on work or on events.
    pub(super) fn run_to(&mut self, time: Millis, stop: impl Fn(&World) -> bool) -> bool {
        while self.world.work() <= MAX_WORK && self.log.len() <= MAX_EVENTS {
            self.world.advance_to_event((time - self.world.now()).min(self.world.content().step()));
            self.unit_names.add_spawned(&self.world, self.world.events());
            for event in self.world.events() {
                let fields =
                    NamedEvent::of(event, self.world.content(), &self.unit_names).0.into_iter();
                self.log.push(fields.map(|(name, value)| (name.into(), json!(value))).collect());
            }
            if self.world.now() >= time || stop(&self.world) {
                return true;
            }
        }
        false
    }

    /// Formats the related events nearest to a failure, most of them from before it.
    pub(super) fn events_around(&self, finding: &Finding) -> Vec<String> {
        let involves = |record: &&Record| {
            finding.about.as_ref().is_none_or(|about| record.values().any(|value| value == about))
        };
        let related: Vec<_> = self.log.iter().filter(involves).collect();
        let after = related.partition_point(|record| time_of(record) <= finding.at);
        let end = (after + CONTEXT_EVENTS / 4).max(CONTEXT_EVENTS).min(related.len());
        related[end.saturating_sub(CONTEXT_EVENTS)..end]
            .iter()
            .map(|record| show_event(record))
            .collect()
    }
}

pub(super) fn time_of(record: &Record) -> Millis {
    record.get("ms").and_then(Value::as_i64).unwrap_or(0)
}

pub(super) fn show_time(time: Millis) -> String {
    format!("{}s", time as f64 / 1000.0)
}

/// Formats a value as a test file would write it. The name of the `field` says if it is a time.
pub(super) fn show(field: &str, value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        _ if field == "ms" || field.ends_with("_ms") => show_time(value.as_i64().unwrap_or(0)),
        Value::Number(number) => {
            number.as_f64().map_or(0.0, |number| (number * 1e4).round() / 1e4).to_string()
        }
        _ => value.to_string(),
    }
}

fn show_event(record: &Record) -> String {
    let fields = record.iter().skip(2).filter(|(_, value)| !value.is_null());
    let fields: String =
        fields.map(|(field, value)| format!(" {field}={}", show(field, value))).collect();
    format!("{:>9} {}{fields}", show_time(time_of(record)), show("", &record["event"]))
}
