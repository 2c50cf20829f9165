//! Helpers for printing tables, JSON and warnings.

pub(crate) use holdthreat_content::printable;
use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, TableComponent, presets};
use holdthreat_content::Warning;
use holdthreat_engine::Content;
use serde::Serialize;

use crate::failure::Failure;
use crate::terminal::escaped;

/// A table with a rule under its header. Columns after the first `text_columns` are aligned right.
pub(crate) fn table(
    header: Vec<String>,
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    // Cells are escaped before they are measured, so that the columns line up.
    let safe = |cells: Vec<String>| cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>();
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_style(TableComponent::HeaderLines, '-')
        .set_header(safe(header))
        .add_rows(rows.into_iter().map(safe));
    table
        .remove_style(TableComponent::LeftBorder)
        .remove_style(TableComponent::LeftHeaderIntersection);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 1));
        column.set_cell_alignment(if index < text_columns {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

pub(crate) fn json(out: &mut impl Write, value: &impl Serialize) -> Result<(), Failure> {
    serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

pub(crate) fn warn(message: std::fmt::Arguments) {
    writeln!(anstream::stderr(), "warning: {}", escaped(&message.to_string())).ok();
}

pub(crate) fn print_warnings(warnings: &[Warning]) {
    for warning in warnings {
        writeln!(anstream::stderr(), "{}\n", warning.styled()).ok();
    }
}

/// Warns if the content spawns no units. That is valid for a game, which spawns its own, but is
/// most likely a mistake on the command line.
pub(crate) fn warn_if_no_units(content: &Content) {
    if content.definitions().teams.iter().all(|team| team.members.is_empty()) {
        warn(format_args!("no team has `members`, so nothing can happen"));
    }
}
