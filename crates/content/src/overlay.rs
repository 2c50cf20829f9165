//! Applies settings (`PATH = VALUE` overrides from a variant or the command line) to a tree.

use crate::errors::{Error, Errors};
use crate::source::Span;
use crate::tree::{Entry, Node, Value};

/// The sections whose keys are user-chosen names. A setting can change an entry of these but not
/// create one, because a misspelt name would otherwise go unnoticed.
const NAMED_SECTIONS: [&str; 14] = [
    "abilities",
    "attributes",
    "auras",
    "behaviours",
    "creature_types",
    "equipment",
    "factions",
    "regions",
    "resources",
    "routes",
    "teams",
    "templates",
    "units",
    "variables",
];

/// One part of a path: a key, a position in a list, or `*` for all.
#[derive(Clone)]
struct PathSegment {
    key: String,
    span: Span,
}

/// Parses a setting that was typed as `PATH=VALUE`.
pub(crate) fn parse(setting: &str) -> Result<Entry, Error> {
    let span = Span::whole("setting", setting);
    let help = "for example: units.warchief.health=20000";
    let (path, value) = setting
        .split_once('=')
        .ok_or_else(|| Error::at(&span, "expected PATH=VALUE").with_help(help))?;
    let value = Node::parse_or_text(
        &span.part(setting.len() - value.trim_start().len()..setting.trim_end().len()),
    );
    Ok(Entry { key: path.trim().into(), span: span.part(0..path.len()), node: value })
}

/// Applies settings, each an entry whose key is the path. Returns the errors of those that failed.
pub(crate) fn apply_all(tree: &mut Node, settings: &[Entry]) -> Errors {
    let mut errors = Errors::default();
    for setting in settings {
        set_at(tree, &parse_path(setting), &setting.node, 0, false)
            .unwrap_or_else(|error| errors.push(error));
    }
    errors
}

/// The node at `path`. A `*` matches the first entry that contains the rest of the path.
pub(crate) fn get_at<'a>(tree: &'a Node, path: &str) -> Option<&'a Node> {
    fn walk<'a>(node: &'a Node, path: &[PathSegment]) -> Option<&'a Node> {
        let Some((PathSegment { key, .. }, rest)) = path.split_first() else { return Some(node) };
        match &node.value {
            Value::Table(entries) => entries
                .iter()
                .filter(|entry| entry.key == *key || key == "*")
                .find_map(|entry| walk(&entry.node, rest)),
            Value::List(items) if key == "*" => items.iter().find_map(|item| walk(item, rest)),
            Value::List(items) => walk(items.get(key.parse::<usize>().ok()?)?, rest),
            _ => None,
        }
    }
    let span = Span::whole("", path);
    walk(tree, &parse_path(&Entry { key: path.into(), node: Node::table(&span), span }))
}

/// Splits a setting's key at dots and brackets. A quoted part may contain either.
fn parse_path(setting: &Entry) -> Vec<PathSegment> {
    let (path, mut segments, mut start) = (setting.key.as_str(), Vec::new(), 0);
    while start < path.len() {
        let rest = &path[start..];
        let quoted = rest.strip_prefix(['"', '\'']).and_then(|inner| inner.split_once(&rest[..1]));
        let key = quoted
            .map_or_else(|| rest.split(['.', '[', ']']).next().unwrap_or(rest), |(key, _)| key);
        let end = start + key.len() + if quoted.is_some() { 2 } else { 0 };
        if !key.is_empty() {
            segments
                .push(PathSegment { key: key.into(), span: setting.span.inside(path, start..end) });
        }
        start = end + path[end..].chars().next().map_or(1, char::len_utf8);
    }
    if segments.is_empty() {
        segments.push(PathSegment { key: String::new(), span: setting.span.clone() });
    }
    segments
}

/// Writes `value` at `path` below `node`, creating missing tables on the way. `keys_are_names`
/// means that `node` is one of the [`NAMED_SECTIONS`] or the arena's doors, in which nothing may be created.
fn set_at(
    node: &mut Node,
    path: &[PathSegment],
    value: &Node,
    depth: usize,
    keys_are_names: bool,
) -> Result<(), Error> {
    let Some((segment, rest)) = path.split_first() else {
        return match (&node.value, &value.value) {
            // Merge key by key, so that the names in a table are checked like those in a path.
            (Value::Table(_), Value::Table(entries)) => entries.iter().try_for_each(|entry| {
                set_at(node, &parse_path(entry), &entry.node, depth, keys_are_names)
            }),
            (Value::List(_), Value::Table(entries))
                if entries.iter().all(|entry| entry.key.parse::<usize>().is_ok()) =>
            {
                entries.iter().try_for_each(|entry| {
                    set_at(node, &parse_path(entry), &entry.node, depth, keys_are_names)
                })
            }
            _ => {
                *node = value.clone();
                Ok(())
            }
        };
    };
    let key = segment.key.as_str();
    let bad_path =
        |what: String| Error::at(&segment.span, format!("this setting names nothing: {what}"));
    let deeper = |node: &mut Node| {
        let has_names = match depth {
            0 => NAMED_SECTIONS.contains(&key),
            _ => depth == 1 && key == "doors" && !keys_are_names,
        };
        set_at(node, rest, value, depth + 1, has_names)
    };
    match &mut node.value {
        _ if depth > 32 => Err(bad_path("no path is this long".into())),
        _ if depth == 0 && ["format", "include", "variants"].contains(&key) => {
            Err(bad_path(format!("`{key}` cannot be set")))
        }
        Value::Table(entries) if key == "*" && !entries.is_empty() => {
            entries.iter_mut().try_for_each(|e| deeper(&mut e.node))
        }
        Value::List(items) if key == "*" => items.iter_mut().try_for_each(deeper),
        Value::Table(entries) => match entries.iter().position(|entry| entry.key == key) {
            Some(place) => deeper(&mut entries[place].node),
            None if keys_are_names || key == "*" => Err(bad_path(format!("there is no `{key}`"))
                .suggesting(key, entries.iter().map(|e| e.key.as_str()))),
            None => {
                let mut node = Node::table(&segment.span);
                deeper(&mut node)?;
                entries.push(Entry { key: key.into(), span: segment.span.clone(), node });
                Ok(())
            }
        },
        Value::List(items) => {
            let count = items.len();
            let item = key.parse().ok().and_then(|place: usize| items.get_mut(place));
            deeper(item.ok_or_else(|| {
                bad_path(format!(
                    "`{key}` is no position in a list of {count}, which counts from 0"
                ))
            })?)
        }
        _ => Err(bad_path(format!("what comes before `{key}` is a plain value"))),
    }
}
