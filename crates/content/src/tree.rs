//! Parses TOML into a tree in which every key and value carries its source span. Includes,
//! variants, settings and templates are all merges of such trees, so an error can always point at
//! the text that caused it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::errors::{Error, Errors};
use crate::limits;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) value: Value,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Number(f64),
    Flag(bool),
    List(Vec<Node>),
    /// The entries, in the order in which they were written.
    Table(Vec<Entry>),
    /// A value whose error has already been reported. Readers skip it without reporting another.
    Invalid,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) span: Span,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn table(span: &Span) -> Self {
        Self { value: Value::Table(Vec::new()), span: span.clone() }
    }

    /// Parses a file. Missing quotes and duplicate keys are reported but still give a tree to
    /// validate. Any other syntax error gives `None`, as further errors would only mislead.
    pub(crate) fn parse(file: &Span, errors: &mut Errors) -> Option<Self> {
        if file.text().starts_with("{\"") {
            let message = "this is JSON, as a recording, a log or a save is; content is TOML";
            errors.push(Error::at(&file.part(0..1), message));
            return None;
        }
        let (table, syntax_errors) = DeTable::parse_recoverable(file.text());
        let (mut spans, mut recoverable) = (Vec::<Span>::new(), true);
        for syntax_error in syntax_errors.iter().take(limits::ERRORS) {
            let mut span = file.part(syntax_error.span().unwrap_or(0..0));
            let mut error = Error::at(&span, syntax_error.message());
            if let Some(space) = odd_space(file, span.range.start) {
                let code = space.text().chars().next().map_or(0, u32::from);
                let message = format!("this is a no-break or other special space (U+{code:04X})");
                error = Error::at(&space, message).with_help("replace it with a plain space");
                recoverable = false;
            } else if let Some(value) = unquoted_value(file, span.range.start) {
                let text = value.text().trim_matches(['“', '”', '‘', '’']);
                error = Error::at(&value, "this value needs plain quotes")
                    .with_help(format!("write \"{text}\""));
                span = value;
            } else {
                recoverable &= syntax_error.message().starts_with("duplicate key");
            }
            // Report only the first error on a line, as the others usually follow from it.
            if spans.last().is_none_or(|last| last.line() != span.line()) {
                errors.push(error);
            }
            spans.push(span);
        }
        recoverable
            .then(|| convert(&Spanned::new(0..0, DeValue::Table(table.into_inner())), file, &spans))
    }

    /// Parses a value from a command line: as TOML if it is valid TOML, and otherwise as plain
    /// text.
    pub(crate) fn parse_or_text(span: &Span) -> Self {
        let text = || Self { value: Value::Text(span.text().into()), span: span.clone() };
        DeValue::parse(span.text()).map_or_else(|_| text(), |value| convert(&value, span, &[]))
    }

    /// The entries of a table. Empty for any other value.
    pub(crate) fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// The items of a list. Any other value counts as a list of one.
    pub(crate) fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Node> {
        let Value::Table(entries) = &mut self.value else { return None };
        Some(entries.remove(entries.iter().position(|entry| entry.key == key)?).node)
    }

    /// Merges `over` into this node. Tables merge key by key, and any other value is replaced.
    pub(crate) fn merge(&mut self, over: Node) {
        let under = std::mem::replace(self, Self::table(&over.span));
        Self::merged(vec![under, over]).into_iter().for_each(|merged| *self = merged);
    }

    /// [Merges](Self::merge) each node into those before it, in a time that follows their total size.
    pub(crate) fn merged(mut nodes: Vec<Node>) -> Option<Node> {
        let is_table = |node: &&Node| matches!(node.value, Value::Table(_));
        let tables = nodes.iter().rev().take_while(is_table).count();
        if tables <= 1 {
            return nodes.pop();
        }
        let (span, mut entries) = (nodes.last()?.span.clone(), Vec::new());
        for node in nodes.split_off(nodes.len() - tables) {
            if let Value::Table(more) = node.value {
                entries.extend(more);
            }
        }
        // Entries are grouped by key, and each group takes the place of its first entry.
        let mut first = BTreeMap::new();
        let places: Vec<_> = entries
            .iter()
            .zip(0..)
            .map(|(it, place)| *first.entry(&it.key).or_insert(place))
            .collect();
        let mut merged: Vec<(Entry, Vec<Node>)> = Vec::with_capacity(first.len());
        let mut slots: Vec<usize> = Vec::with_capacity(places.len());
        for (entry, place) in entries.into_iter().zip(places) {
            slots.push(slots.get(place).copied().unwrap_or(merged.len()));
            match merged.get_mut(slots[place]) {
                Some((last, earlier)) => earlier.push(std::mem::replace(last, entry).node),
                None => merged.push((entry, Vec::new())),
            }
        }
        let finish = |(Entry { key, span, node }, mut earlier): (Entry, Vec<Node>)| {
            let node = if earlier.is_empty() {
                node
            } else {
                earlier.push(node);
                Self::merged(earlier)?
            };
            Some(Entry { key, span, node })
        };
        Some(Node { value: Value::Table(merged.into_iter().filter_map(finish).collect()), span })
    }

    /// Sets `key` in a table that does not have it.
    pub(crate) fn insert(&mut self, key: &str, node: Node) {
        if let Value::Table(entries) = &mut self.value {
            entries.push(Entry { key: key.into(), span: node.span.clone(), node });
        }
    }

    /// Roughly how many values the node holds, for the size limits. Long text counts as several.
    pub(crate) fn size(&self) -> usize {
        1 + match &self.value {
            Value::List(items) => items.iter().map(Node::size).sum(),
            Value::Table(entries) => {
                entries.iter().map(|entry| entry.key.len() / 16 + entry.node.size()).sum()
            }
            Value::Text(text) => text.len() / 16,
            _ => 0,
        }
    }
}

/// The first character on the line of `offset` that looks like a space, but is none to TOML. Those in
/// quotes and comments do not count.
fn odd_space(file: &Span, offset: usize) -> Option<Span> {
    let start = file.text().get(..offset)?.rfind('\n').map_or(0, |at| at + 1);
    let mut quote = None;
    for (at, c) in file.text()[start..].char_indices() {
        match (c, quote) {
            ('\n', _) | ('#', None) => break,
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('"' | '\'', _) => quote = Some(c),
            _ if !c.is_ascii() && (c.is_whitespace() || "\u{200b}\u{feff}".contains(c)) => {
                return Some(file.part(start + at..start + at + 1));
            }
            _ => {}
        }
    }
    None
}

/// The span of the value around `offset`, if it is a word that lacks its quotes, as in
/// `cast = 1.5s`.
fn unquoted_value(file: &Span, offset: usize) -> Option<Span> {
    let is_edge = |c: char| c.is_whitespace() || "=,[]{}#\"'".contains(c);
    let (before, after) = file.text().split_at_checked(offset)?;
    let start = before.trim_end_matches(|c| !is_edge(c)).len();
    let end = offset + after.find(is_edge).unwrap_or(after.len());
    let next = file.text()[end..].trim_start_matches([' ', '\t']).chars().next();
    let alone = follows_a_key(&before[..start]) && next.is_none_or(|c| ",]}#\n".contains(c));
    Some(file.part(start..end))
        .filter(|value| alone && start < end && DeValue::parse(value.text()).is_err())
}

/// Whether a value should come after the text `before`, judging by its last line alone.
fn follows_a_key(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before).trim_end();
    line.ends_with('=')
        || (line.ends_with(['[', ',']) && line.rfind('[') > line.rfind('{') && line.contains('='))
}

/// Converts the parser's value to a [`Node`]. A scalar with a syntax error becomes `Invalid`.
fn convert(value: &Spanned<DeValue>, within: &Span, syntax_errors: &[Span]) -> Node {
    let span = within.part(value.span());
    let value = match value.get_ref() {
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(item, within, syntax_errors)).collect())
        }
        DeValue::Table(table) => {
            let entry = |(key, value): (&Spanned<Cow<str>>, _)| Entry {
                key: key.get_ref().to_string(),
                span: within.part(key.span()),
                node: convert(value, within, syntax_errors),
            };
            let mut entries: Vec<_> = table.iter().map(entry).collect();
            entries.sort_by_key(|entry| entry.span.range.start);
            Value::Table(entries)
        }
        _ if syntax_errors
            .iter()
            .any(|syntax_error| span.range.contains(&syntax_error.range.start)) =>
        {
            Value::Invalid
        }
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(whole) => Value::Number(
            i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64),
        ),
        DeValue::Float(float) => Value::Number(float.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(_) => Value::Text(span.text().into()),
    };
    Node { value, span }
}
