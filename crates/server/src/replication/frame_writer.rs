//! Writes a frame from pieces that are already encoded. The result decodes as a `protocol::Update`.

use std::sync::OnceLock;

use serde::Serialize;

use crate::codec::Codec;

/// A value that many clients are sent, which is encoded at most once for each codec.
pub(crate) struct Encoded<T> {
    pub(crate) value: T,
    bytes: [OnceLock<Vec<u8>>; 2],
}

impl<T: Serialize> Encoded<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value, bytes: Default::default() }
    }

    pub(crate) fn bytes(&self, codec: Codec) -> &[u8] {
        self.bytes[codec as usize].get_or_init(|| codec.encode(&self.value))
    }
}

/// MessagePack's markers for a short text, and for a map and a list whose lengths follow in 2 and 4 bytes.
const FIXSTR: u8 = 0xa0;
const MAP16: u8 = 0xde;
const ARRAY32: u8 = 0xdd;

pub(crate) struct FrameWriter {
    codec: Codec,
    bytes: Vec<u8>,
    fields: u16,
}

/// The list that a `FrameWriter` is in the middle of.
pub(crate) struct ListWriter<'a> {
    frame: &'a mut FrameWriter,
    items: u32,
}

impl FrameWriter {
    /// The fields that every frame has: `type` and `ms`.
    const HEAD: u16 = 2;

    pub(crate) fn new(codec: Codec, ms: i64, expected_bytes: usize) -> Self {
        let mut frame = Self { codec, bytes: Vec::with_capacity(expected_bytes), fields: 0 };
        frame.bytes.extend_from_slice(if codec == Codec::Json { b"{" } else { &[MAP16, 0, 0] });
        frame.field("type", &"frame");
        frame.field("ms", &ms);
        frame
    }

    /// Goes on with the encoding of another message, which must have 16 fields or more.
    pub(crate) fn extending(codec: Codec, mut bytes: Vec<u8>) -> Self {
        let fields = match (codec, &bytes[..]) {
            (Codec::MessagePack, &[MAP16, high, low, ..]) => u16::from_be_bytes([high, low]),
            _ => bytes.pop().map_or(0, |_closing_brace| 1),
        };
        Self { codec, bytes, fields }
    }

    pub(crate) fn field(&mut self, name: &str, value: &impl Serialize) {
        self.key(name);
        self.codec.encode_into(&mut self.bytes, value);
    }

    /// Adds a field if there is a value for it.
    pub(crate) fn optional(&mut self, name: &str, value: Option<impl Serialize>) {
        value.inspect(|value| self.field(name, value));
    }

    pub(crate) fn shared(&mut self, name: &str, value: &Encoded<impl Serialize>) {
        self.key(name);
        self.bytes.extend_from_slice(value.bytes(self.codec));
    }

    /// Adds the list that `fill` writes, unless it is empty.
    pub(crate) fn list(&mut self, name: &str, fill: impl FnOnce(&mut ListWriter)) {
        let start = self.bytes.len();
        self.key(name);
        self.bytes.extend_from_slice(if self.codec == Codec::Json {
            b"["
        } else {
            &[ARRAY32, 0, 0, 0, 0]
        });
        let (first_item, mut list) = (self.bytes.len(), ListWriter { frame: self, items: 0 });
        fill(&mut list);
        match (list.items, self.codec) {
            (0, _) => {
                self.bytes.truncate(start);
                self.fields -= 1;
            }
            (_, Codec::Json) => self.bytes.push(b']'),
            (items, Codec::MessagePack) => {
                self.bytes[first_item - 4..first_item].copy_from_slice(&items.to_be_bytes())
            }
        }
    }

    /// Whether the frame says anything but the time.
    pub(crate) fn has_news(&self) -> bool {
        self.fields > Self::HEAD
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        match self.codec {
            Codec::Json => self.bytes.push(b'}'),
            Codec::MessagePack => self.bytes[1..3].copy_from_slice(&self.fields.to_be_bytes()),
        }
        self.bytes
    }

    /// Writes a field's name, which must be under 32 plain letters.
    fn key(&mut self, name: &str) {
        let (before, after): (&[u8], &[u8]) = match self.codec {
            Codec::Json => (if self.fields == 0 { b"\"" } else { b",\"" }, b"\":"),
            Codec::MessagePack => (&[FIXSTR | name.len() as u8], b""),
        };
        [before, name.as_bytes(), after].iter().for_each(|part| self.bytes.extend_from_slice(part));
        self.fields += 1;
    }
}

impl ListWriter<'_> {
    pub(crate) fn item(&mut self, value: &impl Serialize) {
        self.next();
        self.frame.codec.encode_into(&mut self.frame.bytes, value);
    }

    pub(crate) fn shared(&mut self, value: &Encoded<impl Serialize>) {
        self.next();
        self.frame.bytes.extend_from_slice(value.bytes(self.frame.codec));
    }

    fn next(&mut self) {
        if self.frame.codec == Codec::Json && self.items > 0 {
            self.frame.bytes.push(b',');
        }
        self.items += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{ServerMessage, Update};

    #[test]
    fn a_frame_decodes_as_an_update_in_both_codecs() {
        for codec in [Codec::Json, Codec::MessagePack] {
            let mut frame = FrameWriter::new(codec, 90, 0);
            frame.list("units", |_| ());
            assert!(!frame.has_news());
            frame.list("gone", |list| {
                list.item(&"a \"b\"");
                list.shared(&Encoded::new("c"));
            });
            frame.shared("reset", &Encoded::new(true));
            let update = Update {
                ms: 90,
                reset: true,
                gone: vec!["a \"b\"".into(), "c".into()],
                ..Update::default()
            };
            assert_eq!(codec.decode(&frame.finish()), Some(ServerMessage::Frame(update.into())));
        }
    }
}
