//! Events with names in place of ids, as JSON.

use std::collections::BTreeMap;

use holdthreat_engine::{Event, EventKind, Field, UnitId, World};
use serde_json::{Map, Value, json};

/// An event, by field.
pub(crate) type Record = Map<String, Value>;

/// The name of every unit that has been in a world, as units outlive their ids in what is told.
#[derive(Default)]
pub(crate) struct Cast(BTreeMap<UnitId, String>);

impl Cast {
    /// Notes the units that `events` bring in.
    pub(crate) fn meet(&mut self, world: &World, events: &[Event]) {
        for event in events {
            if let EventKind::Spawned { unit, .. } = event.kind {
                self.0.extend(world.unit(unit).map(|view| (unit, view.name())));
            }
        }
    }

    pub(crate) fn name(&self, id: UnitId) -> &str {
        self.0.get(&id).map_or("someone gone", String::as_str)
    }

    /// An event as an object: `ms`, `event`, and then its fields.
    pub(crate) fn json(&self, world: &World, event: &Event) -> Record {
        let value = |field| match field {
            Field::Unit(id) => self.name(id).into(),
            Field::Text(text) => text.into(),
            Field::Integer(number) => number.into(),
            Field::Flag(flag) => flag.into(),
            Field::Point(point) => json!(
                [point.x, point.y, point.z]
                    .map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0)
            ),
            _ => Value::Null,
        };
        let fields = world
            .content()
            .fields(&event.kind)
            .into_iter()
            .map(|(name, field)| (name, value(field)));
        let head = [("ms", event.at.into()), ("event", event.kind.name().into())];
        head.into_iter().chain(fields).map(|(name, value)| (name.to_string(), value)).collect()
    }
}
