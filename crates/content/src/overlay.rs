//! Applies settings (`PATH = VALUE` overrides from a variant or the command line) to a tree.

use crate::errors::{Error, Errors};
use crate::key_types::KeyType;
use crate::paths::{self, Segment};
use crate::relative::{self, Operator};
use crate::source::Span;
use crate::tree::{Entry, Node, Value};
use crate::{flatten, templates};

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

/// Parses a setting that was typed as `PATH=VALUE`.
pub(crate) fn parse(setting: &str) -> Result<Entry, Error> {
    let span = Span::whole("setting", setting);
    let help = "for example: units.warchief.health=20000";
    // A quoted name in the path can have a `=` of its own.
    let is_outside_quotes =
        |&(at, _): &(usize, _)| setting[..at].matches('"').count().is_multiple_of(2);
    let at =
        setting.match_indices('=').find(is_outside_quotes).map(|it| it.0).or(setting.find('='));
    let at = at.ok_or_else(|| Error::at(&span, "expected PATH=VALUE").with_help(help))?;
    let (path, value) = (&setting[..at], &setting[at + 1..]);
    let value = Node::parse_or_text(
        &span.part(setting.len() - value.trim_start().len()..setting.trim_end().len()),
    );
    Ok(Entry { key: path.trim().into(), span: span.part(0..path.len()), node: value })
}

/// Applies settings, each an entry whose key is the path. Returns the errors of those that failed.
pub(crate) fn apply_all(tree: &mut Node, settings: &[Entry]) -> Errors {
    let mut errors = Errors::default();
    for setting in settings {
        apply(tree, setting).unwrap_or_else(|error| errors.push(error));
    }
    errors
}

fn apply(tree: &mut Node, setting: &Entry) -> Result<(), Error> {
    let path = paths::parse(&setting.key, &setting.span);
    let keys: Vec<_> = path.iter().map(|it| it.key.clone()).collect();
    if let Some((operator, path)) = operator(tree, &setting.key, &keys) {
        let no_number = || Error::at(&setting.node.span, "only a number can be taken away");
        let operand = match setting.key.ends_with('-') {
            true => relative::negated(&setting.node).ok_or_else(no_number)?,
            false => setting.node.clone(),
        };
        return apply_relative(tree, &paths::parse(path, &setting.span), operator, &operand);
    } else if keys.iter().any(|key| key.parse::<usize>().is_ok())
        && paths::get(tree, &keys).is_none()
    {
        let inherited = templates::expanded(tree, &keys[0]);
        own_list(tree, &inherited, &keys, &setting.span)?;
    }
    set_at(tree, &path, &setting.node, 0, false)
}

/// The operator at the end of a relative setting's key, and the path before it. A `*` after a dot is a
/// wildcard, and a name that the content has may itself end in a sign.
fn operator<'a>(tree: &Node, key: &'a str, keys: &[String]) -> Option<(Operator, &'a str)> {
    let scaled =
        key.strip_suffix('*').filter(|path| !path.is_empty() && !path.ends_with(['.', '[']));
    let (operator, path) = scaled
        .map(|it| (Operator::Scale, it))
        .or(key.strip_suffix(['+', '-']).map(|it| (Operator::Shift, it)))?;
    let is_name =
        tree.entries().iter().any(|section| section.node.get(&keys[keys.len() - 1]).is_some());
    (!is_name && paths::get(tree, keys).is_none()).then_some((operator, path.trim_end()))
}

/// Changes each value at `path`, whether it is set, inherited or a default. A `*` passes over those that it cannot change.
fn apply_relative(
    tree: &mut Node,
    path: &[Segment],
    operator: Operator,
    operand: &Node,
) -> Result<(), Error> {
    let (mut inherited, span) =
        (templates::expanded(tree, &path[0].key), &path[path.len() - 1].span);
    let (mut changes, mut fault) = (Vec::new(), None);
    for (keys, written) in paths::matches(&inherited, path) {
        let default = || {
            Some(Node { value: relative::default_value(&inherited, &keys)?, span: span.clone() })
        };
        let Some(current) = written.cloned().or_else(default) else { continue };
        match relative::apply(&current, &KeyType::at(&keys), operator, operand) {
            Ok(new) => {
                changes.push((keys, flatten::inline(&new) != flatten::inline(&current), new))
            }
            Err(why) => {
                fault = fault.or(Some(format!("cannot change `{}`: {why}", paths::join(&keys))))
            }
        }
    }
    if changes.is_empty() {
        // A plain setting has the best error for a misspelt name.
        set_at(&mut inherited, path, operand, 0, false)?;
        return Err(fault.map_or_else(|| no_value(path), |fault| Error::at(span, fault)));
    }
    let has_wildcard = path.iter().any(|it| it.key == "*");
    for (keys, _, new) in changes.into_iter().filter(|it| it.1 || !has_wildcard) {
        own_list(tree, &inherited, &keys, span)?;
        let exact = keys
            .into_iter()
            .zip(path)
            .map(|(key, written)| Segment { key, span: written.span.clone() });
        set_at(tree, &exact.collect::<Vec<_>>(), &new, 0, false)?;
    }
    Ok(())
}

/// The error for a relative setting at whose path there is nothing to change.
fn no_value(path: &[Segment]) -> Error {
    let keys: Vec<_> = path.iter().map(|it| if it.key == "*" { "0" } else { &it.key }).collect();
    match (0..keys.len()).find(|&last| !KeyType::at(&keys[..=last]).is_known()) {
        Some(wrong) => Error::at(&path[wrong].span, format!("unknown key `{}`", keys[wrong]))
            .suggesting(keys[wrong], KeyType::at(&keys[..wrong]).keys()),
        None => Error::at(&path[path.len() - 1].span, "the content has no value here to change")
            .with_help("give it one with PATH=VALUE"),
    }
}

/// If `keys` lead into a list that an entry only inherits, gives the entry a copy of it to change.
fn own_list(tree: &mut Node, inherited: &Node, keys: &[String], span: &Span) -> Result<(), Error> {
    let list = (3..keys.len()).find_map(|depth| {
        let list = paths::get(inherited, &keys[..depth])
            .filter(|it| matches!(it.value, Value::List(_)))?;
        Some((&keys[..depth], list))
    });
    let Some((keys, list)) = list.filter(|it| paths::get(tree, it.0).is_none()) else {
        return Ok(());
    };
    let path: Vec<_> =
        keys.iter().map(|key| Segment { key: key.clone(), span: span.clone() }).collect();
    set_at(tree, &path, list, 0, false)
}

/// Writes `value` at `path` below `node`, creating missing tables on the way. `keys_are_names`
/// means that `node` is one of the [`NAMED_SECTIONS`] or the arena's doors, in which nothing may be created.
fn set_at(
    node: &mut Node,
    path: &[Segment],
    value: &Node,
    depth: usize,
    keys_are_names: bool,
) -> Result<(), Error> {
    let Some((segment, rest)) = path.split_first() else {
        let is_position = |entry: &Entry| entry.key.parse::<usize>().is_ok();
        let merges = match (&node.value, &value.value) {
            (Value::Table(_), Value::Table(_)) => true,
            (Value::List(_), Value::Table(entries)) => entries.iter().all(is_position),
            _ => false,
        };
        if !merges {
            *node = value.clone();
            return Ok(());
        }
        // Merge key by key, so that the names in a table are checked like those in a path.
        return value.entries().iter().try_for_each(|entry| {
            set_at(node, &paths::parse(&entry.key, &entry.span), &entry.node, depth, keys_are_names)
        });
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
