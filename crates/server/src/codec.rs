//! The two encodings of messages: JSON in text WebSocket messages, and MessagePack in binary ones.

use axum::extract::ws::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The limit on nesting in MessagePack, far deeper than any valid message.
const DEPTH: usize = 16;
/// The fields of a request that can be left out.
const OPTIONAL_FIELDS: &[&str] = &[
    "encounter",
    "seat",
    "name",
    "token",
    "resume",
    "character",
    "target",
    "point",
    "player",
    "to",
];
/// The fields of a request that can hold an integer.
const WHOLE_FIELDS: &[&str] = &["seq", "protocol", "data"];

/// The encoding of a client's messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    /// JSON, in text messages.
    Json,
    /// MessagePack, in binary messages.
    MessagePack,
}

impl Codec {
    /// Decodes a message, or returns `None` if it is malformed.
    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Option<T> {
        match self {
            Self::Json => serde_json::from_slice(bytes).ok(),
            Self::MessagePack => {
                let mut from = rmp_serde::Deserializer::from_read_ref(bytes);
                from.set_max_depth(DEPTH);
                T::deserialize(&mut from).ok()
            }
        }
    }

    /// Like [`decode`](Self::decode), with allowance for the JSON of game engines: Godot writes 1 as `1.0`, and Unity an empty
    /// text or list for nothing.
    pub fn decode_request<T: DeserializeOwned>(self, bytes: &[u8]) -> Option<T> {
        if self == Self::MessagePack {
            return self.decode(bytes);
        }
        let mut fields: Map<String, Value> = self.decode(bytes).unwrap_or_default();
        let mut is_changed = false;
        for (name, value) in &mut fields {
            let is_empty = *value == "" || value.as_array().is_some_and(Vec::is_empty);
            if is_empty && OPTIONAL_FIELDS.contains(&name.as_str()) {
                (*value, is_changed) = (Value::Null, true);
            } else if WHOLE_FIELDS.contains(&name.as_str()) {
                is_changed |= make_whole(value);
            }
        }
        if is_changed { T::deserialize(Value::Object(fields)).ok() } else { self.decode(bytes) }
    }

    pub(crate) fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(200);
        self.encode_into(&mut bytes, value);
        bytes
    }

    /// Appends a value to `bytes`. The protocol's types always encode, so there is no error to return.
    pub(crate) fn encode_into(self, bytes: &mut Vec<u8>, value: &impl Serialize) {
        match self {
            Self::Json => _ = serde_json::to_writer(bytes, value),
            Self::MessagePack => _ = rmp_serde::encode::write_named(bytes, value),
        }
    }

    /// Wraps encoded bytes in the codec's kind of WebSocket message.
    pub(crate) fn message(self, bytes: Vec<u8>) -> Message {
        match self {
            Self::Json => Message::Text(bytes.try_into().unwrap_or_default()),
            Self::MessagePack => Message::Binary(bytes.into()),
        }
    }
}

/// Turns each number such as `1.0` within `value` into an integer, and returns whether there was one.
fn make_whole(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.iter_mut().fold(false, |any, item| make_whole(item) | any),
        Value::Object(fields) => {
            fields.values_mut().fold(false, |any, field| make_whole(field) | any)
        }
        Value::Number(number) if number.is_f64() => {
            let whole =
                number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
            whole.map(|number| *value = (number as i64).into()).is_some()
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_within_lists_are_read_only_so_deep() {
        let nested = |depth| [vec![0x91; depth], vec![1]].concat();
        let reads =
            |depth| Codec::MessagePack.decode::<serde_json::Value>(&nested(depth)).is_some();
        assert_eq!([DEPTH - 1, DEPTH].map(reads), [true, false]);
    }
}
