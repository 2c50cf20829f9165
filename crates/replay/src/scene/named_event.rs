//! An event with names in place of ids.

use std::fmt;

use holdthreat_engine::{Content, Event, Field};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Name;
use crate::unit_names::UnitNames;

/// An event, written as one flat object: `ms`, `event`, and then its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedEvent(pub Vec<(Name, Value)>);

/// The value of one field of an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// An optional field that is absent.
    Nothing,
    /// A boolean.
    Flag(bool),
    /// An amount, or a time in milliseconds.
    Integer(i64),
    /// A floating-point number.
    Number(f64),
    /// Text, such as the name of a unit, an ability or an enum variant.
    Text(Name),
    /// A 3D position, rounded to the millimetre.
    Point([f64; 3]),
}

impl NamedEvent {
    /// How many fields come before the event's own: `ms` and `event`.
    pub const HEAD: usize = 2;

    /// Converts an event, replacing each id with its name.
    pub fn of(event: &Event, content: &Content, unit_names: &UnitNames) -> Self {
        Self::from_fields(event, content.fields(&event.kind), unit_names)
    }

    /// Like [`of`](Self::of), for a caller that has the event's [fields](Content::fields) already.
    pub fn from_fields(
        event: &Event,
        fields: Vec<(&'static str, Field)>,
        unit_names: &UnitNames,
    ) -> Self {
        let value = |field| match field {
            Field::Unit(id) => Value::Text(unit_names.name(id).clone()),
            Field::Text(text) => Value::Text(text.into()),
            Field::Integer(number) => Value::Integer(number),
            Field::Number(number) => Value::Number(number),
            Field::Flag(flag) => Value::Flag(flag),
            Field::Point(point) => Value::Point(
                [point.x, point.y, point.z]
                    .map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0),
            ),
            _ => Value::Nothing,
        };
        let head: [_; Self::HEAD] =
            [("ms", Field::Integer(event.at)), ("event", Field::Text(event.kind.name()))];
        let fields = head.into_iter().chain(fields);
        Self(fields.map(|(name, field)| (Name::new_static(name), value(field))).collect())
    }

    /// The value of the field with this name, if the event has one.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.iter().find(|known| known.0 == field).map(|known| &known.1)
    }

    /// The value of the field with this name, if the event has one and it is text.
    pub fn text(&self, field: &str) -> Option<&str> {
        if let Some(Value::Text(text)) = self.get(field) { Some(text) } else { None }
    }
}

impl Serialize for NamedEvent {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for NamedEvent {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Fields)
    }
}

/// The serde visitor that reads an event's fields, keeping their order.
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = NamedEvent;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an event")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<NamedEvent, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(NamedEvent)
    }
}
