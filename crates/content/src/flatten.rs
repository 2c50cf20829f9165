//! Writes a merged tree back out as TOML. Order is preserved, so that it compiles to the same ids.

use std::fmt::Write;

use crate::limits::FORMAT;
use crate::tree::{Entry, Node, Value};

/// Writes `tree` as a whole file, with a heading for each section and a line for each entry.
pub(crate) fn document(tree: &Node) -> String {
    let (tables, plain): (Vec<_>, Vec<_>) =
        tree.entries().iter().partition(|entry| matches!(entry.node.value, Value::Table(_)));
    let mut text = format!("format={FORMAT}\n");
    let line = |text: &mut String, entry| {
        pair(text, entry);
        text.push('\n');
    };
    plain.into_iter().for_each(|entry| line(&mut text, entry));
    for section in tables {
        text.push('[');
        text.push_str(&key(&section.key));
        text.push_str("]\n");
        section.node.entries().iter().for_each(|entry| line(&mut text, entry));
    }
    text
}

/// Quotes `text` as a TOML string, for use as a value or as part of a setting's path.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if c.is_control() => _ = write!(quoted, "\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Writes a TOML key, in quotes if it needs them.
pub(crate) fn key(key: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !key.is_empty() && key.chars().all(bare) { key.into() } else { quote(key) }
}

/// Writes one value, on one line.
pub(crate) fn inline(node: &Node) -> String {
    let mut text = String::new();
    value(&mut text, node);
    text
}

fn pair(text: &mut String, entry: &Entry) {
    text.push_str(&key(&entry.key));
    text.push('=');
    value(text, &entry.node);
}

fn value(text: &mut String, node: &Node) {
    match &node.value {
        Value::Text(words) => text.push_str(&quote(words)),
        Value::Number(number) => _ = write!(text, "{number:?}"),
        Value::Flag(flag) => _ = write!(text, "{flag}"),
        Value::List(items) => joined(text, ['[', ']'], items, value),
        Value::Table(entries) => joined(text, ['{', '}'], entries, pair),
        // Content with an invalid value never compiles, so this output is never used.
        Value::Invalid => {}
    }
}

fn joined<T>(text: &mut String, [open, close]: [char; 2], items: &[T], write: fn(&mut String, &T)) {
    text.push(open);
    for (place, item) in items.iter().enumerate() {
        text.extend((place > 0).then_some(','));
        write(text, item);
    }
    text.push(close);
}
