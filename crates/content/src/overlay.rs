//! Settings: `PATH = VALUE`, from a variant or the command line, laid over a tree.

use crate::errors::Error;
use crate::source::Span;
use crate::tree::{Entry, Node, Value};

/// The sections whose keys are names. A setting can change such an entry but not make one, or a
/// misspelt name would pass unseen.
const SECTIONS: [&str; 12] = [
    "abilities",
    "attributes",
    "auras",
    "behaviours",
    "creature_types",
    "equipment",
    "factions",
    "resources",
    "teams",
    "templates",
    "units",
    "variables",
];

/// One part of a path: a key, a position in a list, or `*` for all.
#[derive(Clone)]
struct Step {
    key: String,
    span: Span,
}

/// Applies `PATH=VALUE` as it was typed.
pub(crate) fn apply_typed(tree: &mut Node, setting: &str) -> Result<(), Error> {
    let span = Span::whole("setting", setting);
    let help = "for example: units.warchief.health=20000";
    let (path, value) = setting
        .split_once('=')
        .ok_or_else(|| Error::at(&span, "expected PATH=VALUE").with_help(help))?;
    let value =
        Node::loose(&span.part(setting.len() - value.trim_start().len()..setting.trim_end().len()));
    apply(tree, &Entry { key: path.trim().into(), span: span.part(0..path.len()), node: value })
}

/// Applies an entry whose key is a path.
pub(crate) fn apply(tree: &mut Node, setting: &Entry) -> Result<(), Error> {
    put(tree, &steps(setting), &setting.node, 0, false)
}

/// What is at a path. A `*` stands for the first entry that has the rest.
pub(crate) fn look<'a>(tree: &'a Node, path: &str) -> Option<&'a Node> {
    fn walk<'a>(node: &'a Node, path: &[Step]) -> Option<&'a Node> {
        let Some((Step { key, .. }, rest)) = path.split_first() else { return Some(node) };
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
    walk(tree, &steps(&Entry { key: path.into(), node: Node::table(&span), span }))
}

fn steps(setting: &Entry) -> Vec<Step> {
    let (path, mut steps, mut start) = (setting.key.as_str(), Vec::new(), 0);
    while start < path.len() {
        let rest = &path[start..];
        let quoted = rest.strip_prefix(['"', '\'']).and_then(|inner| inner.split_once(&rest[..1]));
        let key = quoted
            .map_or_else(|| rest.split(['.', '[', ']']).next().unwrap_or(rest), |(key, _)| key);
        let end = start + key.len() + if quoted.is_some() { 2 } else { 0 };
        if !key.is_empty() {
            steps.push(Step { key: key.into(), span: setting.span.inside(path, start..end) });
        }
        start = end + path[end..].chars().next().map_or(1, char::len_utf8);
    }
    if steps.is_empty() {
        steps.push(Step { key: String::new(), span: setting.span.clone() });
    }
    steps
}

fn put(
    node: &mut Node,
    path: &[Step],
    value: &Node,
    depth: usize,
    named: bool,
) -> Result<(), Error> {
    let Some((step, rest)) = path.split_first() else {
        return match (&node.value, &value.value) {
            // Key by key, so that the names in a table are checked like those in a path.
            (Value::Table(_), Value::Table(entries)) => entries
                .iter()
                .try_for_each(|entry| put(node, &steps(entry), &entry.node, depth, named)),
            (Value::List(_), Value::Table(entries))
                if entries.iter().all(|entry| entry.key.parse::<usize>().is_ok()) =>
            {
                entries
                    .iter()
                    .try_for_each(|entry| put(node, &steps(entry), &entry.node, depth, named))
            }
            _ => {
                *node = value.clone();
                Ok(())
            }
        };
    };
    let key = step.key.as_str();
    let nothing =
        |what: String| Error::at(&step.span, format!("this setting names nothing: {what}"));
    let deeper =
        |node: &mut Node| put(node, rest, value, depth + 1, depth == 0 && SECTIONS.contains(&key));
    match &mut node.value {
        _ if depth > 32 => Err(nothing("no path is this long".into())),
        _ if depth == 0 && ["format", "include", "variants"].contains(&key) => {
            Err(nothing(format!("`{key}` cannot be set")))
        }
        Value::Table(entries) if key == "*" && !entries.is_empty() => {
            entries.iter_mut().try_for_each(|e| deeper(&mut e.node))
        }
        Value::List(items) if key == "*" => items.iter_mut().try_for_each(deeper),
        Value::Table(entries) => match entries.iter().position(|entry| entry.key == key) {
            Some(place) => deeper(&mut entries[place].node),
            None if named || key == "*" => Err(nothing(format!("there is no `{key}`"))
                .suggesting(key, entries.iter().map(|e| e.key.as_str()))),
            None => {
                let mut node = Node::table(&step.span);
                deeper(&mut node)?;
                entries.push(Entry { key: key.into(), span: step.span.clone(), node });
                Ok(())
            }
        },
        Value::List(items) => {
            let count = items.len();
            let item = key.parse().ok().and_then(|place: usize| items.get_mut(place));
            deeper(item.ok_or_else(|| {
                nothing(format!("`{key}` is no position in a list of {count}, which counts from 0"))
            })?)
        }
        _ => Err(nothing(format!("what comes before `{key}` is a plain value"))),
    }
}
