//! Lays out a section of some content as a sheet that reads back as the same content.

use std::collections::BTreeMap;

use holdthreat_engine::Content;

use super::numbers::DecimalMark;
use super::{cells, grid};
use crate::errors::{Error, Errors};
use crate::key_types::KeyType;
use crate::relative::number_and_unit;
use crate::source::Span;
use crate::tree::{Node, Value};
use crate::{flatten, inspect, paths};

/// One cell of an exported sheet.
#[derive(Clone, Debug, PartialEq)]
pub enum ExportedCell {
    /// A number, with its unit if it has one.
    Number(f64, String),
    /// Any other value, or nothing.
    Text(String),
}

/// The rows of a sheet for `section`, starting with the header. An entry has only the keys that it does not inherit.
pub fn export(content: &Content, section: &str) -> Result<Vec<Vec<ExportedCell>>, Errors> {
    if grid::sections().all(|it| it != section) {
        return Err(Error::new(format!("`{section}` is no section that a spreadsheet can hold"))
            .suggesting(section, grid::sections())
            .into());
    }
    let tree = inspect::tree_of(content);
    // A list of names or lines stays in one cell, and each table in a list gets columns.
    let is_leaf = |node: &Node| matches!(&node.value, Value::List(items) if items.iter().any(|it| it.entries().is_empty()));
    let entries = tree.get(section).map_or(&[][..], Node::entries);
    let rows: Vec<Vec<_>> =
        entries.iter().map(|it| paths::leaves(Vec::new(), &it.node, &is_leaf)).collect();

    // Columns are in the order in which their keys first appear, with those of one table together.
    let mut first_seen = BTreeMap::<&[String], usize>::new();
    let mut columns = BTreeMap::new();
    for (keys, _) in rows.iter().flatten().filter(|it| !it.0.is_empty()) {
        let rank = |depth| {
            let next = first_seen.len();
            *first_seen.entry(&keys[..depth]).or_insert(next)
        };
        columns.insert((1..=keys.len()).map(rank).collect::<Vec<_>>(), keys);
    }
    let entry_type = KeyType::at(&[section, "any"]);
    let columns: Vec<_> = columns
        .into_values()
        .map(|keys| (keys, keys.iter().fold(entry_type.clone(), |outer, key| outer.child(key))))
        .collect();

    let header = [section.into()].into_iter().chain(columns.iter().map(|it| paths::join(it.0)));
    let rows = entries.iter().zip(&rows).map(|(entry, row)| {
        let values = columns.iter().map(|(keys, key_type)| {
            row.iter()
                .find(|it| it.0 == **keys)
                .map_or(ExportedCell::Text(String::new()), |it| cell(it.1, key_type))
        });
        let is_plain =
            !entry.key.starts_with(['#', '"', '\'']) && entry.key.chars().any(char::is_alphabetic);
        [ExportedCell::Text(if is_plain { entry.key.clone() } else { flatten::quote(&entry.key) })]
            .into_iter()
            .chain(values)
            .collect()
    });
    Ok([header.map(ExportedCell::Text).collect()].into_iter().chain(rows).collect())
}

fn cell(node: &Node, key_type: &KeyType) -> ExportedCell {
    // A spreadsheet rewrites text that looks like a number or a date, so such text goes in quotes.
    let reads_back = |text: &&str| {
        let read = cells::value(&Span::whole("", *text), key_type, Some(DecimalMark::Comma));
        text.trim() == *text
            && text.contains(char::is_alphabetic)
            && !text.contains('\n')
            && read.is_ok_and(|it| it.text() == Some(text))
    };
    match number_and_unit(node).filter(|_| key_type.takes_number()) {
        Some((number, unit)) => ExportedCell::Number(number, unit.into()),
        None => ExportedCell::Text(
            node.text().filter(reads_back).map_or_else(|| flatten::inline(node), String::from),
        ),
    }
}
