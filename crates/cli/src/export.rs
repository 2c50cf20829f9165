//! The `export` command: writes a section of the content as a spreadsheet.

use std::io::{self, IsTerminal, Write};

use holdthreat_content::{ExportedCell, escape_formula};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::args::Export;
use crate::failure::Failure;
use crate::files;
use crate::terminal::{Pipe, escaped};

pub(crate) fn export(args: &Export) -> Result<(), Failure> {
    let rows = holdthreat_content::export(&args.source.load()?, &args.section)?;
    let comma = if args.locale.decimal_comma { b';' } else { b',' };
    let Some(path) = &args.out else {
        let text = delimited(&rows, comma, args.locale.decimal_comma)?;
        let text = if io::stdout().is_terminal() { escaped(&text) } else { text };
        return Ok(Pipe(io::stdout()).write_all(text.as_bytes())?);
    };
    if path.is_file() {
        return Err(Failure::writing(path, "it is already there, and was left alone"));
    }
    let bytes = match path.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        Some("csv") => delimited(&rows, comma, args.locale.decimal_comma)?.into_bytes(),
        Some("tsv") => delimited(&rows, b'\t', args.locale.decimal_comma)?.into_bytes(),
        Some("xlsx") => {
            workbook(&args.section, &rows).map_err(|error| Failure::writing(path, error))?
        }
        _ => return Err(Failure::writing(path, "its name must end in .csv, .tsv or .xlsx")),
    };
    files::write_atomically(path, |file| Ok(file.write_all(&bytes)?))
}

fn delimited(rows: &[Vec<ExportedCell>], delimiter: u8, decimal_comma: bool) -> io::Result<String> {
    let text = |cell: &ExportedCell| match cell {
        ExportedCell::Text(text) => escape_formula(text),
        ExportedCell::Number(number, unit) => {
            let digits = unambiguous(*number).replace('.', if decimal_comma { "," } else { "." });
            if unit.is_empty() || unit == "%" {
                digits + unit
            } else {
                escape_formula(&(digits + unit))
            }
        }
    };
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row.iter().map(text)))?;
    let text = String::from_utf8_lossy(&writer.into_inner().map_err(|error| error.into_error())?)
        .into_owned();
    // Excel takes a file for UTF-8 only if it starts with a byte order mark.
    Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
}

/// The number's digits. One such as 1.125, which in some locales is 1125, gets a fourth decimal.
fn unambiguous(number: f64) -> String {
    let digits = number.to_string();
    if digits.split_once('.').is_some_and(|it| it.1.len() == 3) && number.abs() >= 1.0 {
        digits + "0"
    } else {
        digits
    }
}

fn workbook(section: &str, rows: &[Vec<ExportedCell>]) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, bold) = (Workbook::new(), Format::new().set_bold());
    let sheet = workbook
        .add_worksheet()
        .set_name(section)?
        .set_freeze_panes(1, 1)?
        .set_row_format(0, &bold)?;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            match cell {
                ExportedCell::Number(number, unit) if unit.is_empty() => {
                    sheet.write_number(row, column, *number)?
                }
                // As text, a percentage leaves its cell in the general format, in which a plain number can replace it.
                ExportedCell::Number(number, unit) => {
                    sheet.write_string(row, column, unambiguous(*number) + unit)?
                }
                ExportedCell::Text(text) => sheet.write_string(row, column, text)?,
            };
        }
    }
    sheet.autofit();
    workbook.save_to_buffer()
}
