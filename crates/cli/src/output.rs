//! Tables, JSON and files.

pub(crate) use holdthreat_content::printable;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use comfy_table::{CellAlignment, Table, TableComponent, presets};
use serde::Serialize;

use crate::failure::Failure;

/// A table with a rule under its header. Columns after the first `texts` are aligned right.
pub(crate) fn table(
    header: Vec<String>,
    texts: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_style(TableComponent::HeaderLines, '-')
        .set_header(header)
        .add_rows(rows);
    table
        .remove_style(TableComponent::LeftBorder)
        .remove_style(TableComponent::LeftHeaderIntersection);
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 1));
        column.set_cell_alignment(if place < texts {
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
    writeln!(anstream::stderr(), "warning: {message}").ok();
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Fails if `path` is a folder, or in one where no file can be made.
pub(crate) fn check_writable(path: &Path) -> Result<(), Failure> {
    match path {
        _ if path.is_dir() => Err(Failure::writing(path, "it is a folder")),
        _ if path.exists() && !path.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path))
            .map(drop)
            .map_err(|error| Failure::writing(path, error)),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `fill` write a file, which appears whole or not at all.
pub(crate) fn whole_file<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let write = |file: &std::fs::File| {
        let mut file = BufWriter::new(file);
        fill(&mut file).and_then(|value| Ok(file.flush().map(|()| value)?))
    };
    let place = path.canonicalize().unwrap_or_else(|_| path.into());
    let result = if path.exists() && !path.is_file() {
        // A device or a pipe cannot be replaced, only written to.
        std::fs::File::create(path).map_err(Failure::from).and_then(|file| write(&file))
    } else {
        let draft = tempfile::Builder::new()
            .make_in(folder_of(&place), |path| std::fs::File::create_new(path));
        draft.map_err(Failure::from).and_then(|draft| {
            let value = write(draft.as_file())?;
            Ok(draft.persist(&place).map(|_| value).map_err(|error| error.error)?)
        })
    };
    result.map_err(|failure| {
        if let Failure::Output(error) = failure { Failure::writing(path, error) } else { failure }
    })
}
