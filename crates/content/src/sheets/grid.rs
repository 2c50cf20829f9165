//! The cells of one sheet, whatever format they came from.

use std::ops::Range;

use crate::key_types::KeyType;
use crate::limits;
use crate::source::Span;

/// The sections that a spreadsheet can hold.
pub(super) fn sections() -> impl Iterator<Item = &'static str> {
    let all: Vec<_> = KeyType::at(&[""; 0]).keys().collect();
    all.into_iter().filter(|&key| key != "variants" && KeyType::at(&[key]).has_named_tables())
}

/// How a file stores a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stored {
    /// As it is shown, so a number in it follows some locale.
    Text,
    /// As a number, whose text has a decimal point and no other separator.
    Number,
    /// As something that must not be read, for this reason.
    Unusable(&'static str),
}

impl Stored {
    pub(super) const FORMULA_ERROR: Self = Self::Unusable("the formula in this cell has an error");
}

/// A cell that is not empty.
pub(super) struct Cell {
    pub(super) span: Span,
    pub(super) column: usize,
    pub(super) stored: Stored,
}

impl Cell {
    pub(super) fn text(&self) -> &str {
        self.span.text()
    }
}

/// One sheet of a spreadsheet.
pub(crate) struct Sheet {
    /// The sheet as errors show it, with a line for each row.
    pub(super) source: Span,
    rows: Vec<Vec<Cell>>,
    /// Whether semicolons divide its cells, as they do where a comma is the decimal mark.
    pub(super) has_semicolons: bool,
}

impl Sheet {
    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    /// The rows that are neither empty nor notes, which start with `#`.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        let is_note = |first: &Cell| first.text().starts_with('#') && first.stored == Stored::Text;
        self.rows.iter().map(Vec::as_slice).filter(move |row| !is_note(&row[0]))
    }
}

/// Collects a sheet's cells, row by row and from the left.
#[derive(Default)]
pub(super) struct SheetBuilder {
    text: String,
    /// The row of the last cell, from 0.
    row: usize,
    /// Each cell's row, column and place in `text`.
    cells: Vec<(usize, usize, Range<usize>, Stored)>,
}

impl SheetBuilder {
    /// The most rows that Excel and LibreOffice hold.
    const ROWS: usize = 1 << 20;

    /// Adds a cell, unless it is blank. Rows and columns count from 0.
    pub(super) fn add(
        &mut self,
        row: usize,
        column: usize,
        text: &str,
        stored: Stored,
    ) -> Result<(), String> {
        let (text, last) = (text.trim(), self.cells.last().map(|it| (it.0, it.1)));
        if text.is_empty() {
            return Ok(());
        } else if last >= Some((row, column)) {
            return Err("its cells are out of order".into());
        } else if row >= Self::ROWS
            || self.cells.len() >= limits::SHEET_CELLS
            || self.text.len() > limits::FILE_BYTES
        {
            let (rows, cells, bytes) = (Self::ROWS, limits::SHEET_CELLS, limits::FILE_BYTES);
            return Err(format!(
                "it is over the limit of {rows} rows, {cells} cells or {bytes} bytes of text"
            ));
        }
        let gap = if last.is_some_and(|it| it.0 == row) {
            " | ".into()
        } else {
            "\n".repeat(row - self.row)
        };
        self.text += &gap;
        self.cells.push((row, column, self.text.len()..self.text.len() + text.len(), stored));
        self.text += &text.replace('\n', " ");
        self.row = row;
        Ok(())
    }

    pub(super) fn finish(self, name: String, has_semicolons: bool) -> Sheet {
        let source =
            Span::sheet(name, self.text, self.cells.iter().map(|it| (it.2.start, it.1)).collect());
        let cell = |it: &(_, _, Range<usize>, _)| Cell {
            span: source.part(it.2.clone()),
            column: it.1,
            stored: it.3,
        };
        let rows = self
            .cells
            .chunk_by(|a, b| a.0 == b.0)
            .map(|row| row.iter().map(cell).collect())
            .collect();
        Sheet { source, rows, has_semicolons }
    }
}
