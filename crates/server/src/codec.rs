//! The two encodings of messages: JSON in text WebSocket messages, and MessagePack in binary ones.

use axum::extract::ws::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The limit on nesting in MessagePack, far deeper than any valid message.
const DEPTH: usize = 16;
/// The fields of a request that can be left out.
const OPTIONAL_FIELDS: [&str; 7] =
    ["encounter", "seat", "name", "token", "resume", "target", "point"];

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

    /// Like [`decode`](Self::decode), with allowance for game engines: Godot writes 1 as `1.0`, and Unity an empty
    /// text or list for nothing.
    pub fn decode_request<T: DeserializeOwned>(self, bytes: &[u8]) -> Option<T> {
        let mut fields: Map<String, Value> = self.decode(bytes).unwrap_or_default();
        let mut is_changed = false;
        for (name, value) in &mut fields {
            let is_empty = *value == "" || value.as_array().is_some_and(Vec::is_empty);
            *value = match value.as_f64() {
                Some(number) if value.is_f64() && f64::from(number as u32) == number => {
                    (number as u32).into()
                }
                _ if is_empty && OPTIONAL_FIELDS.contains(&name.as_str()) => Value::Null,
                _ => continue,
            };
            is_changed = true;
        }
        if is_changed { T::deserialize(Value::Object(fields)).ok() } else { self.decode(bytes) }
    }

    /// Encodes a message. The protocol's types always encode, so there is no error to return.
    pub(crate) fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(768);
        match self {
            Self::Json => _ = serde_json::to_writer(&mut bytes, value),
            Self::MessagePack => _ = rmp_serde::encode::write_named(&mut bytes, value),
        }
        bytes
    }

    pub(crate) fn size(message: &Message) -> usize {
        match message {
            Message::Text(text) => text.len(),
            Message::Binary(bytes) => bytes.len(),
            _ => 0,
        }
    }

    pub(crate) fn message(self, value: &impl Serialize) -> Message {
        match self {
            Self::Json => Message::Text(self.encode(value).try_into().unwrap_or_default()),
            Self::MessagePack => Message::Binary(self.encode(value).into()),
        }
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
