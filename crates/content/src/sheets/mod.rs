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
pub(crate) use rows::{Setting, conflicts, warn_of_overridden};

use crate::errors::{Error, Errors, is_typo};
use crate::{limits, source};

/// Reads the file called `name`. Of a workbook, only the sheets whose first cell names a section count.
pub(crate) fn read(
    name: &str,
    extension: &str,
    bytes: &[u8],
    warnings: &mut Errors,
) -> Result<Vec<Sheet>, String> {
    match extension {
        "csv" | "tsv" => {
            let text = source::decode(bytes, limits::FILE_BYTES).map_err(|cause| {
                format!("{cause}, which in Excel is the type \"CSV UTF-8\", or as .xlsx")
            })?;
            Ok(vec![delimited::read(name, &text)?])
        }
        "xlsx" => {
            let is_like_section = |name: &str| {
                grid::sections().any(|it| is_typo(name, it) || it.replace("ies", "y") == name)
            };
            let has_header = |sheet: &Sheet| {
                sheet.rows().next().is_some_and(|row| is_like_section(row[0].text()))
            };
            let (sheets, others): (Vec<_>, Vec<_>) =
                xlsx::read(name, bytes)?.into_iter().partition(has_header);
            if sheets.is_empty() {
                // The first is read all the same, so that its error says what is missing.
                return Ok(others.into_iter().take(1).collect());
            }
            for sheet in &others {
                let tab = sheet.source.source.name.rsplit(", sheet ").next().unwrap_or_default();
                let header = sheet
                    .rows()
                    .take(10)
                    .find(|row| grid::sections().any(|it| it == row[0].text()));
                if let Some(row) =
                    sheet.rows().next().filter(|_| header.is_some() || is_like_section(tab))
                {
                    let warning = Error::at(
                        &row[0].span,
                        "this sheet is not read, as its first cell names no section",
                    );
                    warnings
                        .push(warning.with_help("a title above the header must start with `#`"));
                }
            }
            Ok(sheets)
        }
        _ => Err("save it as .xlsx or as CSV".into()),
    }
}
