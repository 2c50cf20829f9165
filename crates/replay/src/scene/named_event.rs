//! An event with names in place of ids.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Name;

/// An event, written as one flat object: `ms`, `event`, and then its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedEvent(pub Vec<(Name, Value)>);

/// The value of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// An optional field that is absent.
    Nothing,
    /// A yes or a no.
    Flag(bool),
    /// An amount, or a time in milliseconds.
    Integer(i64),
    /// A number that need not be whole.
    Number(f64),
    /// A unit, a name or a word.
    Text(Name),
    /// A place, to the millimetre.
    Point([f64; 3]),
}

impl NamedEvent {
    /// The field of this name.
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.iter().find(|known| known.0 == field).map(|known| &known.1)
    }

    /// The same, if it is text.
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
