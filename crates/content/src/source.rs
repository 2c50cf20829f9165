//! The texts that content comes from, and places in them.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A file, or a command-line setting.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    /// The offset of each line break, found when a line number is first needed.
    line_breaks: OnceLock<Vec<usize>>,
    /// For a spreadsheet, whose text has a line for each row: the offset and the column of each cell.
    cells: Vec<(usize, usize)>,
}

/// Its name alone, as its text would drown everything around it.
impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Span {
    /// Whether the two are the same part of the same file.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.range == other.range && self.source.name == other.source.name
    }

    /// The whole of a new source.
    pub(crate) fn whole(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::sheet(name.into(), text.into(), Vec::new())
    }

    /// The whole of a spreadsheet. `cells` has the offset in `text` and the column of each cell, in order.
    pub(crate) fn sheet(name: String, text: String, cells: Vec<(usize, usize)>) -> Self {
        let source = Arc::new(Source { name, text, line_breaks: OnceLock::new(), cells });
        Self { range: 0..source.text.len(), source }
    }

    /// In a spreadsheet, its column, from 0.
    pub(crate) fn sheet_column(&self) -> Option<usize> {
        let cells = &self.source.cells;
        Some(cells[cells.partition_point(|cell| cell.0 <= self.range.start).checked_sub(1)?].1)
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The part of it at `range`, widened to whole characters.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        let (text, at) =
            (&self.source.text, |offset: usize| (self.range.start + offset).min(self.range.end));
        let start = (0..=at(range.start)).rev().find(|&i| text.is_char_boundary(i)).unwrap_or(0);
        let end = (at(range.end).max(start)..text.len())
            .find(|&i| text.is_char_boundary(i))
            .unwrap_or(text.len());
        Self { source: self.source.clone(), range: start..end }
    }

    /// Where `range` of the string `value` was written. With escapes in it, that is all of it.
    pub(crate) fn inside(&self, value: &str, range: Range<usize>) -> Self {
        self.text()
            .find(value)
            .map_or_else(|| self.clone(), |start| self.part(start + range.start..start + range.end))
    }

    /// Its line, from 1.
    pub(crate) fn line(&self) -> usize {
        let Source { text, line_breaks, .. } = &*self.source;
        let breaks = line_breaks.get_or_init(|| text.match_indices('\n').map(|it| it.0).collect());
        1 + breaks.partition_point(|&offset| offset < self.range.start)
    }
}

/// The letters by which spreadsheets know a column, counted from 0: A to Z, then AA.
pub(crate) fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Reads a text file however an editor saved it.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<String, String> {
    decode(&read_bytes(path, limit)?, limit)
}

/// Reads a file, but no more than one byte past `limit`.
pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    // Asked before opening, as opening a pipe would wait for ever.
    if !std::fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a file".into());
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// UTF-8 or UTF-16, with or without a byte order mark, and with any kind of line ending.
pub(crate) fn decode(bytes: &[u8], limit: usize) -> Result<String, String> {
    if bytes.len() > limit {
        return Err(format!("it is over the limit of {limit} bytes; split it into several"));
    }
    // A byte order mark overrides this. Without one, UTF-16 shows as a zero beside the first letter.
    let unmarked = match bytes {
        [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    let (text, _, is_damaged) = unmarked.decode(bytes);
    if is_damaged {
        let line =
            1 + text.chars().take_while(|&it| it != '\u{fffd}').filter(|&it| it == '\n').count();
        return Err(format!("line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8"));
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
