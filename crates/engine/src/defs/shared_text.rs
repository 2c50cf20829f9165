//! A long text whose lines several versions of one content can share.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A text that is kept as pieces of other texts, and joined only if it is asked for whole.
#[derive(Clone, Default)]
pub struct SharedText {
    pieces: Vec<(Arc<str>, Range<usize>)>,
    joined: OnceLock<Arc<str>>,
}

impl SharedText {
    /// Appends `text`.
    pub fn push(&mut self, text: &str) {
        self.pieces.push((text.into(), 0..text.len()));
        self.joined.take();
    }

    /// The whole text. If it has several pieces, they are joined once and kept.
    pub fn as_str(&self) -> &str {
        match &self.pieces[..] {
            [(text, range)] => &text[range.clone()],
            _ => self.joined.get_or_init(|| self.to_string().into()),
        }
    }

    /// The length in bytes.
    pub fn bytes(&self) -> usize {
        self.pieces.iter().map(|piece| piece.1.len()).sum()
    }

    /// Shares the memory of the lines that `other` has too.
    pub(super) fn share_with(&mut self, other: &Self) {
        let Some((base, _)) = other.pieces.iter().max_by_key(|piece| piece.1.len()) else { return };
        let mut starts = BTreeMap::new();
        let mut start = 0;
        for line in base.split_inclusive('\n') {
            starts.insert(line, start);
            start += line.len();
        }
        let mut shared = Self::default();
        for line in self.as_str().split_inclusive('\n') {
            match (shared.pieces.last_mut(), starts.get(line)) {
                (Some((text, range)), _) if text[range.end..].starts_with(line) => {
                    range.end += line.len()
                }
                (_, Some(&start)) => shared.pieces.push((base.clone(), start..start + line.len())),
                _ => shared.push(line),
            }
        }
        *self = shared;
    }
}

impl fmt::Display for SharedText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|(text, range)| f.write_str(&text[range.clone()]))
    }
}

impl fmt::Debug for SharedText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_string().fmt(f)
    }
}
