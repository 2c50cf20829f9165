//! Writes a merged tree back as TOML, in the same order, so that it compiles to the same ids.

use std::fmt::Write;

use crate::limits::FORMAT;
use crate::tree::{Entry, Node, Value};

/// A whole file: a table for each section, and a line for each entry of those.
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

/// `text` as a TOML string, for a value or a part of a path in a setting.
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

/// A key, in quotes if it needs them.
pub(crate) fn key(key: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !key.is_empty() && key.chars().all(bare) { key.into() } else { quote(key) }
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
        // Such content never compiles, so nobody reads this.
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
