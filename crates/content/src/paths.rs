//! Paths into a content tree, such as `abilities.fireball.effects.0.damage`: parsing, writing and following them.

use crate::source::Span;
use crate::tree::{Node, Value};

/// One part of a path: a key, a position in a list, or `*` for all.
#[derive(Clone)]
pub(crate) struct Segment {
    pub(crate) key: String,
    pub(crate) span: Span,
}

/// Splits `path`, which was written at `span`, at dots and brackets. A quoted part may contain either.
pub(crate) fn parse(path: &str, span: &Span) -> Vec<Segment> {
    let (mut segments, mut start) = (Vec::new(), 0);
    while start < path.len() {
        let rest = &path[start..];
        let quoted = rest.strip_prefix(['"', '\'']).and_then(|inner| inner.split_once(&rest[..1]));
        let key = quoted
            .map_or_else(|| rest.split(['.', '[', ']']).next().unwrap_or(rest), |(key, _)| key);
        let end = start + key.len() + if quoted.is_some() { 2 } else { 0 };
        if !key.is_empty() {
            segments.push(Segment { key: key.into(), span: span.inside(path, start..end) });
        }
        start = end + path[end..].chars().next().map_or(1, char::len_utf8);
    }
    if segments.is_empty() {
        segments.push(Segment { key: String::new(), span: span.clone() });
    }
    segments
}

/// Writes `keys` as the path of a setting, with quotes around those that need them.
pub fn join(keys: &[impl AsRef<str>]) -> String {
    let written = keys.iter().map(AsRef::as_ref).map(|key| match key {
        _ if key.contains('"') => format!("'{key}'"),
        _ if key.contains(['.', '[', ']', '=', '+', '*']) || key.starts_with('\'') => {
            format!("\"{key}\"")
        }
        _ => key.into(),
    });
    written.collect::<Vec<_>>().join(".")
}

/// The value of a table's key, or the item at a position in a list.
pub(crate) fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    match &node.value {
        Value::List(items) => items.get(key.parse::<usize>().ok()?),
        _ => node.get(key),
    }
}

/// The entries of a table, or the items of a list with their positions.
pub(crate) fn children(node: &Node) -> Vec<(String, &Node)> {
    match &node.value {
        Value::List(items) => {
            (0..).zip(items).map(|(at, item): (usize, _)| (at.to_string(), item)).collect()
        }
        _ => node.entries().iter().map(|entry| (entry.key.clone(), &entry.node)).collect(),
    }
}

/// The node at the end of `keys`.
pub(crate) fn get<'a>(tree: &'a Node, keys: &[impl AsRef<str>]) -> Option<&'a Node> {
    keys.iter().try_fold(tree, |node, key| child(node, key.as_ref()))
}

/// Every path that `path` stands for once each `*` is filled in, with the node there if there is one.
pub(crate) fn matches<'a>(
    tree: &'a Node,
    path: &[Segment],
) -> Vec<(Vec<String>, Option<&'a Node>)> {
    path.iter().fold(vec![(Vec::new(), Some(tree))], |found, Segment { key, .. }| {
        let deeper = found.into_iter().flat_map(|(keys, node)| {
            let next = match key.as_str() {
                "*" => node.into_iter().flat_map(children).map(|it| (it.0, Some(it.1))).collect(),
                _ => vec![(key.clone(), node.and_then(|node| child(node, key)))],
            };
            next.into_iter().map(move |(key, node)| ([&keys[..], &[key]].concat(), node))
        });
        deeper.collect()
    })
}

/// The values under `node`, which is at `keys`, with their paths. Those that `is_leaf` are not looked into.
pub(crate) fn leaves<'a>(
    keys: Vec<String>,
    node: &'a Node,
    is_leaf: &impl Fn(&Node) -> bool,
) -> Vec<(Vec<String>, &'a Node)> {
    let inner = if is_leaf(node) { Vec::new() } else { children(node) };
    if inner.is_empty() {
        return vec![(keys, node)];
    }
    inner
        .into_iter()
        .flat_map(|(key, node)| leaves([&keys[..], &[key]].concat(), node, is_leaf))
        .collect()
}
