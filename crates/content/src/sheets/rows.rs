//! Writes a sheet's rows into the content that comes before it, a cell at a time.

use std::collections::BTreeMap;

use super::cells;
use super::grid::{self, Cell, Sheet, Stored};
use super::numbers::{DecimalMark, Shown};
use crate::errors::{Error, Errors, is_typo};
use crate::key_types::KeyType;
use crate::paths::{self, Segment};
use crate::tree::{Entry, Node, Value};
use crate::{inspect, limits, templates};

/// What one cell has set: its whole path, from the section on, and the value.
pub(crate) struct Setting(Vec<String>, Node);

/// A column of values.
struct Column {
    /// The path within an entry. Each part comes with whether it is a position in a list.
    path: Vec<(Segment, bool)>,
    key_type: KeyType,
}

/// The columns by their numbers. One of notes, whose header starts with `#`, is `None`.
type Columns = BTreeMap<usize, Option<Column>>;

impl Sheet {
    /// Adds the sheet's entries to `tree`, and changes those that it has already. Returns what was set.
    pub(crate) fn write_into(
        &self,
        tree: &mut Node,
        warnings: &mut Errors,
    ) -> Result<Vec<Setting>, Errors> {
        let empty = || Error::new(format!("{} is empty", self.source.source.name));
        let (corner, headers) =
            self.rows().next().and_then(<[_]>::split_first).ok_or_else(empty)?;
        let section = section(corner)?;
        let (columns, mut errors) = (columns(section, headers)?, Errors::default());
        let (mark, inherited) = (self.decimal_mark(&columns), templates::expanded(tree, section));
        let before = inherited.get(section).map_or(&[][..], Node::entries);
        let places: BTreeMap<_, _> = before.iter().map(|it| it.key.as_str()).zip(0..).collect();
        let Value::Table(entries) =
            &mut entry(tree, &Segment { key: section.into(), span: corner.span.clone() }).value
        else {
            return Err(Error::at(
                &corner.span,
                format!("an earlier file's `{section}` is not a table"),
            )
            .into());
        };
        let (mut rows, mut settings) = (BTreeMap::new(), Vec::new());
        for row in self.rows().skip(1) {
            let (first, name) = (&row[0], cells::text(&row[0].span));
            if first.column != corner.column {
                let values = row.iter().filter(|it| !matches!(columns.get(&it.column), Some(None)));
                values.take(1).for_each(|it| {
                    errors.push(Error::at(&it.span, "this row has no name in its first column"))
                });
                continue;
            } else if let Stored::Unusable(why) = first.stored {
                errors.push(Error::at(&first.span, why));
            } else if let Some(earlier) = rows.insert(name.clone(), &first.span) {
                errors.push(Error::at(
                    &first.span,
                    format!("`{name}` is also in row {}", earlier.line()),
                ));
            }
            let place = places.get(name.as_str()).copied().unwrap_or_else(|| {
                entries.push(Entry {
                    key: name.clone(),
                    span: first.span.clone(),
                    node: Node::table(&first.span),
                });
                entries.len() - 1
            });
            for (column, value) in values(&row[1..], &columns, mark, &mut errors) {
                let keys = column.path.iter().map(|it| it.0.key.clone());
                settings.push(Setting(
                    [section.into(), name.clone()].into_iter().chain(keys).collect(),
                    value.clone(),
                ));
                write(
                    &mut entries[place].node,
                    before.get(place).map(|it| &it.node),
                    &column.path,
                    value,
                )
                .unwrap_or_else(|error| errors.push(error));
            }
        }
        let unlisted: Vec<_> = before.iter().filter(|it| !rows.contains_key(&it.key)).collect();
        warn_of_typos(&entries[before.len()..], &unlisted, warnings);
        errors.or(settings)
    }

    /// The sheet's decimal mark, if its plain numbers and percentages agree on one. Semicolons speak against a
    /// point, as a number with one may be text that was typed there.
    fn decimal_mark(&self, columns: &Columns) -> Option<DecimalMark> {
        let takes_number = |cell: &&Cell| {
            matches!(columns.get(&cell.column), Some(Some(it)) if it.key_type.takes_number())
                && cell.stored == Stored::Text
        };
        let numbers =
            self.rows().flatten().filter(takes_number).filter_map(|it| Shown::parse(it.text()));
        let mut marks =
            numbers.filter(|it| ["", "%"].contains(&it.unit)).filter_map(|it| it.proves());
        let first = marks.next().filter(|&it| it == DecimalMark::Comma || !self.has_semicolons)?;
        marks.all(|it| it == first).then_some(first)
    }
}

fn section(corner: &Cell) -> Result<&'static str, Error> {
    grid::sections().find(|it| it.eq_ignore_ascii_case(corner.text())).ok_or_else(|| {
        Error::at(&corner.span, "the first header must be the name of a section")
            .suggesting(corner.text(), grid::sections())
    })
}

fn columns(section: &str, headers: &[Cell]) -> Result<Columns, Errors> {
    let (mut columns, mut seen, mut errors) = (Columns::new(), BTreeMap::new(), Errors::default());
    let entry_type = KeyType::at(&[section, "any"]);
    for header in headers {
        let mut column = Column { path: Vec::new(), key_type: entry_type.clone() };
        let is_note = header.text().starts_with('#');
        for mut part in paths::parse(header.text(), &header.span).into_iter().filter(|_| !is_note) {
            let outer = column.key_type;
            part.key = outer
                .keys()
                .find(|it| it.eq_ignore_ascii_case(&part.key))
                .map_or(part.key, String::from);
            let key = part.key.clone();
            column.key_type = outer.child(&key);
            if !column.key_type.is_known() || column.path.len() > limits::NESTING {
                errors.push(
                    Error::at(
                        &part.span,
                        format!("unknown key `{key}`; a column of notes starts with `#`"),
                    )
                    .suggesting(&key, outer.keys()),
                );
                break;
            }
            column.path.push((part, outer.takes_list() && key.parse::<usize>().is_ok()));
        }
        let keys: Vec<_> = column.path.iter().map(|it| it.0.key.clone()).collect();
        if column.key_type.is_known() && !is_note && seen.insert(keys, ()).is_some() {
            errors.push(Error::at(&header.span, "an earlier column has the same header"));
        }
        columns.insert(header.column, (!is_note).then_some(column));
    }
    errors.or(columns)
}

/// The values of a row, with the earlier items of a list before the later ones.
fn values<'a>(
    cells: &[Cell],
    columns: &'a Columns,
    mark: Option<DecimalMark>,
    errors: &mut Errors,
) -> Vec<(&'a Column, Node)> {
    let mut values = Vec::new();
    for cell in cells {
        let read = match (columns.get(&cell.column), cell.stored) {
            (Some(None), _) => continue,
            (None, _) => Err("this column has no header; a column of notes starts with `#`".into()),
            (_, Stored::Unusable(why)) => Err(why.into()),
            (Some(Some(column)), stored) => {
                let mark = if stored == Stored::Number { Some(DecimalMark::Point) } else { mark };
                cells::value(&cell.span, &column.key_type, mark)
                    .map(|value| values.push((column, value)))
            }
        };
        read.unwrap_or_else(|why: String| errors.push(Error::at(&cell.span, why)));
    }
    // Sorted by path, a cell comes just before any that would set a part of it.
    let mut sorted: Vec<_> = values
        .iter()
        .map(|it| (it.0.path.iter().map(|it| &it.0.key).collect::<Vec<_>>(), &it.1))
        .collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    for pair in sorted.windows(2).filter(|pair| pair[1].0.starts_with(&pair[0].0)) {
        let message = format!(
            "this row also sets all of `{}`; empty one of the two cells",
            paths::join(&pair[0].0)
        );
        errors.push(Error::at(&pair[1].1.span, message));
    }
    values.sort_by_cached_key(|it| {
        it.0.path
            .iter()
            .filter(|it| it.1)
            .map(|it| it.0.key.parse::<usize>().ok())
            .collect::<Vec<_>>()
    });
    values
}

/// The value of `key` in `node`, which is made a table, and given the key, if need be.
fn entry<'a>(node: &'a mut Node, Segment { key, span }: &Segment) -> &'a mut Node {
    if node.get(key).is_none() {
        if node.entries().is_empty() {
            node.value = Value::Table(Vec::new());
        }
        node.insert(key, Node::table(span));
    }
    let place = node.entries().iter().position(|it| it.key == *key).unwrap_or_default();
    match node {
        Node { value: Value::Table(entries), .. } => &mut entries[place].node,
        other => other,
    }
}

/// Writes `value` at `path` under `node`. `inherited` is that node as it was with its templates filled in.
fn write(
    node: &mut Node,
    inherited: Option<&Node>,
    path: &[(Segment, bool)],
    value: Node,
) -> Result<(), Error> {
    let Some(((part, is_position), rest)) = path.split_first() else {
        node.merge(value);
        return Ok(());
    };
    let inner = inherited.and_then(|it| paths::child(it, &part.key));
    // An error in a table that the cell creates then points at its row.
    let here = Segment { key: part.key.clone(), span: value.span.clone() };
    if !is_position {
        if let Value::List(items) = &node.value
            && !items.is_empty()
        {
            return Err(Error::at(
                &value.span,
                format!(
                    "this is in a list, so its header needs a position, as in `0.{}`",
                    part.key
                ),
            ));
        }
        return write(entry(node, &here), inner, rest, value);
    }
    let is_unset = matches!(&node.value, Value::Table(entries) if entries.is_empty());
    let mut items = if is_unset {
        inherited.map_or(&[][..], Node::items).to_vec()
    } else {
        node.items().to_vec()
    };
    let position = part.key.parse().unwrap_or(usize::MAX);
    items.extend((position == items.len()).then(|| Node::table(&value.span)));
    let gap = Error::at(
        &value.span,
        format!("this is item {position} of a list that has no item {}", items.len()),
    );
    write(items.get_mut(position).ok_or(gap)?, inner, rest, value)?;
    node.value = Value::List(items);
    Ok(())
}

/// Warns of each `added` entry whose name is nearly that of an entry that the sheet does not list, or that of
/// a row of sums.
fn warn_of_typos(added: &[Entry], unlisted: &[&Entry], warnings: &mut Errors) {
    const MOST_PAIRS: usize = 200_000;
    const SUMS: [&str; 6] = ["total", "totals", "sum", "summe", "average", "mean"];
    for new in added.iter().filter(|new| SUMS.contains(&new.key.to_lowercase().as_str())) {
        let warning = Error::at(&new.span, format!("this row adds an entry called `{}`", new.key));
        warnings.push(warning.with_help("a row that is not content starts with `#`"));
    }
    for new in added.iter().take(MOST_PAIRS / unlisted.len().max(1)) {
        if let Some(old) = unlisted.iter().find(|old| is_typo(&old.key, &new.key)) {
            let warning = Error::at(
                &new.span,
                format!("this row adds `{}`, and changes nothing that there was", new.key),
            );
            warnings.push(warning.with_help(format!("did you mean `{}`?", old.key)));
        }
    }
}

/// Warns of each cell that does nothing, because `file`, which includes its sheet, has another value there.
pub(crate) fn warn_of_overridden(cells: &[Setting], file: &Node, warnings: &mut Errors) {
    let sections = file.entries().iter().filter(|_| !cells.is_empty());
    let entries: BTreeMap<_, _> = sections
        .flat_map(|section| {
            section.node.entries().iter().map(|it| ([&section.key, &it.key], &it.node))
        })
        .collect();
    for Setting(keys, value) in cells {
        let Some(entry) = entries.get(&[&keys[0], &keys[1]]) else { continue };
        // Tables are merged, and anything else replaces all that is under it.
        let mut outer = (3..=keys.len()).filter_map(|depth| paths::get(entry, &keys[2..depth]));
        if outer.any(|it| !matches!(it.value, Value::Table(_)))
            || paths::get(entry, &keys[2..]).is_some()
        {
            let differs =
                !inspect::differences(&[], paths::get(entry, &keys[2..]), Some(value)).is_empty();
            let name = &file.span.source.name;
            if differs {
                let help = format!(
                    "a file wins over what it includes: remove that key from {name}, or include both from a new file, the spreadsheet last"
                );
                warnings.push(
                    Error::at(
                        &value.span,
                        format!(
                            "this cell does nothing, as {name} sets `{}` too",
                            paths::join(keys)
                        ),
                    )
                    .with_help(help),
                );
            }
        }
    }
}

/// The errors for the cells of one workbook that give a path another value than an earlier sheet did, as a copy of a
/// sheet that was kept for safety would.
pub(crate) fn conflicts(cells: &[Setting]) -> Errors {
    let (mut first, mut errors) = (BTreeMap::new(), Errors::default());
    for Setting(keys, value) in cells {
        let earlier = *first.entry(keys).or_insert(value);
        if !std::ptr::eq(earlier, value)
            && !inspect::differences(&[], Some(earlier), Some(value)).is_empty()
        {
            let message = format!(
                "`{}` has another value in {}",
                paths::join(keys),
                earlier.span.source.name
            );
            errors.push(
                Error::at(&value.span, message)
                    .with_help("to keep a sheet that is not read, change its first cell"),
            );
        }
    }
    errors
}
