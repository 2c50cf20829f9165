//! Looks into compiled content as it was written: the value at a path, the numbers that a fight uses, and
//! the differences from other content.

use std::collections::{BTreeMap, BTreeSet};

use holdthreat_engine::Content;
use serde::Serialize;

use crate::errors::Errors;
use crate::key_types::KeyType;
use crate::relative::{is_range, number_and_unit};
use crate::source::Span;
use crate::tree::{Entry, Node, Value};
use crate::variants::Variant;
use crate::{flatten, language, paths, templates};

/// The sections whose entries can take part in a fight.
const FIGHT_SECTIONS: [&str; 5] = ["units", "abilities", "auras", "equipment", "talents"];

/// The content's tree, with its includes, variants and settings merged in.
pub(crate) fn tree_of(content: &Content) -> Node {
    let source = Span::whole("", content.definitions().source.to_string());
    Node::parse(&source, &mut Errors::default()).unwrap_or_else(|| Node::table(&source))
}

fn expanded_tree_of(content: &Content) -> Node {
    let mut tree = tree_of(content);
    templates::expand(&mut tree, None, &mut Errors::default());
    tree
}

/// The value at a setting's `path`, whether set directly or inherited from a template. `None` if the
/// content leaves it at its default. A `*` matches the first entry that has the rest of the path.
pub fn value_of(content: &Content, path: &str) -> Option<String> {
    let (tree, path) = (expanded_tree_of(content), paths::parse(path, &Span::whole("", path)));
    paths::matches(&tree, &path).into_iter().find_map(|found| found.1).map(show)
}

/// A value as a person would write it.
fn show(node: &Node) -> String {
    let all = |parts: Vec<String>| parts.join(", ");
    match &node.value {
        Value::Text(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::List(items) => format!("[{}]", all(items.iter().map(show).collect())),
        Value::Table(entries) if is_range(node) => ["min", "max"]
            .iter()
            .filter_map(|end| entries.iter().find(|it| it.key == *end))
            .map(|it| show(&it.node))
            .collect::<Vec<_>>()
            .join(" to "),
        Value::Table(entries) => format!(
            "{{{}}}",
            all(entries.iter().map(|it| format!("{} = {}", it.key, show(&it.node))).collect())
        ),
        _ => flatten::inline(node),
    }
}

/// The path and value of each number, time, range and formula at or under `path`, but for zeros and
/// coordinates. Unless `path` names an entry, entries that cannot take part in the fight are left out.
pub fn numbers_in_fight(content: &Content, path: Option<&str>) -> Vec<(String, String)> {
    let tree = expanded_tree_of(content);
    let (in_fight, mut numbers) = (entries_in_fight(&tree), Vec::new());
    for path in path.as_ref().map_or(&FIGHT_SECTIONS[..], std::slice::from_ref) {
        let path = paths::parse(path, &Span::whole("", *path));
        let takes_all = path.get(1).is_some_and(|it| it.key != "*")
            || !FIGHT_SECTIONS.contains(&path[0].key.as_str());
        let found =
            paths::matches(&tree, &path).into_iter().filter_map(|(keys, node)| Some((keys, node?)));
        for (keys, node) in found.flat_map(|(keys, node)| paths::leaves(keys, node, &is_range)) {
            let is_in_fight = keys
                .get(1)
                .is_some_and(|name| in_fight.contains(&(keys[0].as_str(), name.as_str())));
            if (takes_all || is_in_fight) && is_tunable(&keys, node) {
                numbers.push((paths::join(&keys), show(node)));
            }
        }
    }
    numbers
}

fn is_tunable(keys: &[String], node: &Node) -> bool {
    let key_type = KeyType::at(keys);
    let is_coordinate = keys.len() > 1
        && KeyType::at(&keys[..keys.len() - 1]).takes_point()
        && keys[keys.len() - 1].parse::<usize>().is_ok();
    let is_formula = key_type.takes_formula() && (node.text().is_some() || is_range(node));
    key_type.takes_number()
        && !is_coordinate
        && number_and_unit(node).map_or(is_formula, |it| it.0 != 0.0)
}

/// The section and name of each entry that a team names, or that one of those names, and so on.
fn entries_in_fight(tree: &Node) -> BTreeSet<(&str, &str)> {
    let mut unreached = BTreeMap::<&str, Vec<(&str, &Node)>>::new();
    for section in FIGHT_SECTIONS {
        for entry in tree.get(section).into_iter().flat_map(Node::entries) {
            unreached.entry(&entry.key).or_default().push((section, &entry.node));
        }
    }
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(tree.get("teams")));
    while let Some(node) = pending.pop() {
        pending.extend(
            paths::children(node)
                .into_iter()
                .filter(|it| !["about", "say"].contains(&it.0.as_str()))
                .map(|it| it.1),
        );
        // A gambit names abilities among other words, in quotes if they have spaces.
        let text = node.text().unwrap_or_default();
        let words = text.split(|c: char| c.is_whitespace() || "|,>".contains(c));
        for word in words.chain(text.split('"')).chain(text.split('\'')) {
            if let Some((name, entries)) = unreached.remove_entry(word) {
                reached.extend(entries.iter().map(|it| (it.0, name)));
                pending.extend(entries.iter().map(|it| it.1));
            }
        }
    }
    reached
}

/// A value that differs between two versions of some content.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The value's path, as a setting has it.
    pub path: String,
    /// The value in the first version, if that sets it.
    pub from: Option<String>,
    /// The value in the second version, if that sets it.
    pub to: Option<String>,
}

/// The values that differ between `old` and `new`. Order, layout and the spelling of a number do not count.
pub fn changes(old: &Content, new: &Content) -> Vec<Change> {
    differences(&[], Some(&tree_of(old)), Some(&tree_of(new)))
}

/// The settings that differ between two lists of variants.
pub fn variant_changes(old: &[Variant], new: &[Variant]) -> Vec<Change> {
    let span = Span::whole("", "");
    let table = |entries| Node { value: Value::Table(entries), span: span.clone() };
    let entry = |it: &Variant| Entry {
        key: it.name().into(),
        span: span.clone(),
        node: table(it.settings.clone()),
    };
    let [old, new] = [old, new].map(|variants| table(variants.iter().map(entry).collect()));
    differences(&["variants".into()], Some(&old), Some(&new))
}

/// The changes from `old` to `new`, which are both at the path `keys`.
pub(crate) fn differences(keys: &[String], old: Option<&Node>, new: Option<&Node>) -> Vec<Change> {
    let deeper = |key: &str, old, new| differences(&[keys, &[key.into()]].concat(), old, new);
    let is_list = |node: &Node| matches!(node.value, Value::List(_));
    let is_table = |node: &Node| matches!(node.value, Value::Table(_));
    match (old, new) {
        (Some(old), Some(new))
            if (is_list(old) || is_list(new)) && old.items().len() == new.items().len() =>
        {
            let pairs = old.items().iter().zip(new.items()).enumerate();
            return pairs
                .flat_map(|(at, (old, new))| deeper(&at.to_string(), Some(old), Some(new)))
                .collect();
        }
        (Some(old), Some(new)) if is_table(old) && is_table(new) => {
            let mut added: BTreeMap<_, _> =
                new.entries().iter().map(|it| (&it.key, &it.node)).collect();
            // A variant can set a path again after one that it builds on, and the last setting counts.
            let last: BTreeMap<_, _> = old.entries().iter().map(|it| (&it.key, it)).collect();
            let mut all: Vec<_> = old
                .entries()
                .iter()
                .filter(|it| std::ptr::eq(*it, last[&it.key]))
                .flat_map(|it| deeper(&it.key, Some(&it.node), added.remove(&it.key)))
                .collect();
            all.extend(added.into_iter().flat_map(|(key, node)| deeper(key, None, Some(node))));
            return all;
        }
        (Some(old), Some(new)) if is_same_value(old, new) => return Vec::new(),
        _ => {}
    }
    vec![Change { path: paths::join(keys), from: old.map(show), to: new.map(show) }]
}

fn is_same_value(a: &Node, b: &Node) -> bool {
    let in_millis = |node| {
        number_and_unit(node).map(|(number, unit)| {
            language::time_unit(unit)
                .map_or((number, unit), |millis| ((number * millis).round(), "ms"))
        })
    };
    flatten::inline(a) == flatten::inline(b)
        || in_millis(a).is_some_and(|a| Some(a) == in_millis(b))
}
