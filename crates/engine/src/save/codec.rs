//! The JSON codec for saves: the [`Saved`] trait, its basic implementations, and id remapping.

use std::collections::{BTreeSet, VecDeque};

use serde::Serialize;
pub(crate) use serde_json::Value as Json;
use smallvec::SmallVec;

use super::dropped::{Dropped, Loss};
use crate::defs::Gambits;
use crate::id::{NEVER, UnitId};

/// Why a value could not be read.
#[derive(Debug)]
pub(crate) enum ReadError {
    /// The value refers to something that the content no longer has. The nearest enclosing list
    /// drops the element, or the nearest enclosing option becomes `None`.
    Missing,
    /// The value is malformed, as the text describes.
    Damaged(String),
}

impl ReadError {
    /// Fails with the message "expected `what`".
    pub(crate) fn expected<T>(what: &str) -> Result<T, Self> {
        Err(Self::Damaged(format!("expected {what}")))
    }
}

/// Turns a save's ids into those of the content that it is loaded into.
pub(crate) struct IdMap<'a> {
    /// For each category, maps a saved id to its new id, or to `Err(name)` if it has been removed.
    pub(crate) tables: Vec<(Loss, Vec<Result<u32, &'a str>>)>,
    /// The number of slots for teams that the game had added.
    pub(crate) added_teams: u32,
    pub(crate) compile: &'a dyn Fn(&[&str]) -> Option<Gambits>,
    /// The unit whose state is being read, to which any dropped item is attributed.
    pub(crate) unit: Option<UnitId>,
    pub(crate) dropped: BTreeSet<Dropped>,
}

impl IdMap<'_> {
    pub(crate) fn id(&mut self, what: Loss, json: &Json) -> Result<u32, ReadError> {
        let table = self.tables.iter().find(|table| table.0 == what).map(|table| &table.1);
        let place = json.as_u64().and_then(|place| usize::try_from(place).ok());
        match table.zip(place).and_then(|(table, place)| table.get(place)) {
            Some(&Ok(id)) => Ok(id),
            Some(&Err(name)) => Err(self.report_dropped(what, name)),
            None => ReadError::expected("a number from the save's tables of names"),
        }
    }

    /// Records a dropped item, and returns [`ReadError::Missing`] for the caller to pass on.
    pub(crate) fn report_dropped(&mut self, what: Loss, name: &str) -> ReadError {
        self.dropped.insert(Dropped { unit: self.unit, what, name: name.into() });
        ReadError::Missing
    }
}

/// A value that a save can hold.
pub(crate) trait Saved: Sized {
    fn write(&self, out: &mut Vec<u8>);

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError>;

    /// Whether the value is omitted from a JSON object. If so, `read` must rebuild it from `null`.
    fn is_blank(&self) -> bool {
        false
    }

    /// Whether an option that holds this value is omitted, and so is read back as `None`.
    fn is_absent(&self) -> bool {
        false
    }
}

pub(crate) fn write_plain(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    // Writing to memory cannot fail, and every map here has string keys.
    serde_json::to_writer(out, value).ok();
}

/// Appends a key and its value to an open JSON object, unless the value is blank.
pub(crate) fn write_key(key: &str, value: &impl Saved, out: &mut Vec<u8>) {
    if !value.is_blank() {
        out.extend_from_slice(if out.ends_with(b"{") { b"\"" } else { b",\"" });
        out.extend_from_slice(key.as_bytes());
        out.extend_from_slice(b"\":");
        value.write(out);
    }
}

pub(crate) fn read_key<T: Saved>(
    key: &str,
    json: &Json,
    names: &mut IdMap,
) -> Result<T, ReadError> {
    T::read(&json[key], names).map_err(|fault| match fault {
        ReadError::Damaged(how) => ReadError::Damaged(format!("{key}: {how}")),
        ReadError::Missing => ReadError::Missing,
    })
}

pub(crate) fn write_list<'a, T: Saved + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    out: &mut Vec<u8>,
) {
    out.push(b'[');
    for (place, item) in items.into_iter().enumerate() {
        out.extend((place > 0).then_some(b','));
        item.write(out);
    }
    out.push(b']');
}

/// Turns [`ReadError::Missing`] into `Ok(None)`, and passes other errors on.
pub(crate) fn unless_missing<T>(read: Result<T, ReadError>) -> Result<Option<T>, ReadError> {
    match read {
        Err(ReadError::Missing) => Ok(None),
        read => read.map(Some),
    }
}

/// Implements [`Saved`] for numbers. Reading rejects values so large that a rule could overflow.
macro_rules! numbers {
    ($($type:ty, $what:literal, |$json:ident| $read:expr;)*) => {$(
        impl Saved for $type {
            fn write(&self, out: &mut Vec<u8>) {
                write_plain(self, out);
            }

            fn read($json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
                if $json.is_null() { Ok(Self::default()) } else { $read.map_or_else(|| ReadError::expected($what), Ok) }
            }

            fn is_blank(&self) -> bool {
                // Negative zero is not blank, so that its sign survives a round trip.
                *self == Self::default() && (*self as f64).is_sign_positive()
            }
        }
    )*};
}

numbers! {
    u8, "a small count", |json| json.as_u64().filter(|&count| count <= 64).map(|count| count as u8);
    u16, "a count", |json| json.as_u64().and_then(|count| count.try_into().ok());
    u32, "a count", |json| json.as_u64().and_then(|count| count.try_into().ok());
    i32, "a level", |json| json.as_i64().filter(|level| level.abs() <= 1 << 20).map(|level| level as i32);
    u64, "a count", |json| json.as_u64();
    i64, "a time or an amount", |json| json.as_i64().filter(|&it| it.unsigned_abs() <= 1 << 52 || it == NEVER);
    f32, "a number", |json| json.as_f64().filter(|number| number.abs() < 1e30).map(|number| number as f32);
    f64, "a number", |json| json.as_f64();
}

impl Saved for String {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(self, out);
    }

    fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
        json.as_str().map_or_else(|| ReadError::expected("text"), |text| Ok(text.into()))
    }
}

impl Saved for bool {
    fn write(&self, out: &mut Vec<u8>) {
        write_plain(self, out);
    }

    fn read(json: &Json, _: &mut IdMap) -> Result<Self, ReadError> {
        json.as_bool()
            .or(json.is_null().then_some(false))
            .map_or_else(|| ReadError::expected("true or false"), Ok)
    }

    fn is_blank(&self) -> bool {
        !self
    }
}

impl<T: Saved> Saved for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.extend_from_slice(b"null"),
        }
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        if json.is_null() { Ok(None) } else { unless_missing(T::read(json, names)) }
    }

    fn is_blank(&self) -> bool {
        self.as_ref().is_none_or(|value| value.is_absent())
    }
}

impl<T: Saved> Saved for Box<T> {
    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        T::read(json, names).map(Box::new)
    }
}

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl<T: Saved> Saved for $list {
            fn write(&self, out: &mut Vec<u8>) {
                write_list(self, out);
            }

            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                match json {
                    Json::Null => Ok(Self::new()),
                    Json::Array(items) => {
                        items.iter().filter_map(|item| unless_missing(T::read(item, names)).transpose()).collect()
                    }
                    _ => ReadError::expected("a list"),
                }
            }

            fn is_blank(&self) -> bool {
                self.is_empty()
            }
        }
    )*};
}

lists!(Vec<T>, VecDeque<T>, SmallVec<[T; 1]>, SmallVec<[T; 8]>);

impl<T: Saved + Copy + Default, const N: usize> Saved for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(self, out);
    }

    fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
        let mut items = [T::default(); N];
        for (place, item) in items.iter_mut().enumerate() {
            *item = T::read(&json[place], names)?;
        }
        Ok(items)
    }

    fn is_blank(&self) -> bool {
        self.iter().all(T::is_blank)
    }
}

macro_rules! tuples {
    ($(($first:ident $(, $rest:ident $place:tt)*))*) => {$(
        impl<$first: Saved, $($rest: Saved),*> Saved for ($first, $($rest),*) {
            fn write(&self, out: &mut Vec<u8>) {
                out.push(b'[');
                self.0.write(out);
                $(out.push(b','); self.$place.write(out);)*
                out.push(b']');
            }

            fn read(json: &Json, names: &mut IdMap) -> Result<Self, ReadError> {
                Ok(($first::read(&json[0], names)?, $($rest::read(&json[$place], names)?),*))
            }
        }
    )*};
}

tuples!((A, B 1) (A, B 1, C 2));
