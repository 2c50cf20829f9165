//! Spreadsheets as content. The first header names a section, the first column its entries, and each other
//! header a path within an entry.

mod cells;
mod delimited;
mod export;
mod grid;
mod numbers;
mod rows;
mod xlsx;

pub use cells::escape_formula;
pub use export::{ExportedCell, export};
use grid::Sheet;
pub(crate) use rows::{Setting, warn_of_overridden};

use crate::errors::is_typo;
use crate::{limits, source};

/// Reads the file called `name`. Of a workbook, only the sheets that start with the name of a section count.
pub(crate) fn read(name: &str, extension: &str, bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    match extension {
        "csv" | "tsv" => {
            let text = source::decode(bytes, limits::FILE_BYTES).map_err(|cause| {
                format!("{cause}, which in Excel is the type \"CSV UTF-8\", or as .xlsx")
            })?;
            Ok(vec![delimited::read(name, &text)?])
        }
        "xlsx" => {
            let (mut sheets, mut others): (Vec<_>, Vec<_>) =
                xlsx::read(name, bytes)?.into_iter().partition(|sheet| {
                    sheet
                        .rows()
                        .next()
                        .is_some_and(|row| grid::sections().any(|it| is_typo(row[0].text(), it)))
                });
            // With no such sheet, the first is read, so that its error says what is missing.
            sheets.extend(others.drain(..).take(usize::from(sheets.is_empty())));
            Ok(sheets)
        }
        _ => Err("save it as .xlsx or as CSV".into()),
    }
}
