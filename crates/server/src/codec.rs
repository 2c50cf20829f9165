//! The two encodings of messages: JSON in text WebSocket messages, and MessagePack in binary ones.

use axum::extract::ws::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The limit on nesting in MessagePack, far deeper than any valid message.
const DEPTH: usize = 16;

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
