//! Reads CSV and TSV, with whichever delimiter follows the first header.

use super::grid::{Sheet, SheetBuilder, Stored};

/// A last row that is added to the text. If it does not come out as a row, a quote was left open.
const END: &str = "\0";

pub(super) fn read(name: &str, text: &str) -> Result<Sheet, String> {
    // Excel takes a first line such as `sep=;` as the delimiter, and does not show it as a row.
    let text = text
        .split_once('\n')
        .filter(|it| it.0.trim_matches('"').starts_with("sep="))
        .map_or(text, |it| it.1);
    let lines = text.lines().filter(|line| !line.trim_start_matches('"').starts_with('#'));
    let delimiter = lines.flat_map(str::bytes).find(|it| b",;\t".contains(it)).unwrap_or(b',');
    let text = format!("{text}\n{END}");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut sheet, mut row, mut width) = (SheetBuilder::default(), 0, None);
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        // The reader skips blank lines, which a spreadsheet counts as rows.
        let start = record.position().map_or(0, |it| it.byte() as usize);
        row += text.as_bytes()[start..].iter().take_while(|&&it| it == b'\n').count();
        if &record[0] == END {
            return Ok(sheet.finish(name.into(), delimiter == b';'));
        }
        let first = record.iter().map(str::trim).find(|cell| !cell.is_empty());
        if first.is_some_and(|it| !it.starts_with('#') && record.len() > 1)
            && record.len() > *width.get_or_insert(record.len())
        {
            return Err(format!(
                "row {} has more cells than the header; a cell with a `{}` in it needs quotes",
                row + 1,
                char::from(delimiter)
            ));
        }
        (0..)
            .zip(&record)
            .try_for_each(|(column, cell)| sheet.add(row, column, cell, stored(cell)))?;
        row += 1;
    }
    Err(format!("a quote in row {row} is never closed"))
}

/// How a cell is stored. A formula's error, such as `#REF!` or `#N/A`, is saved as it is shown.
fn stored(cell: &str) -> Stored {
    let is_error = cell.starts_with('#')
        && !cell.contains(|c: char| c.is_lowercase() || c == ' ')
        && (cell.ends_with(['!', '?']) || cell.contains('/'));
    if is_error { Stored::FORMULA_ERROR } else { Stored::Text }
}
