//! Inheritance: with `like`, a definition starts from the keys of others.

use std::collections::BTreeMap;

use crate::errors::{Error, Errors};
use crate::limits;
use crate::tree::{Entry, Node, Value};

/// Sections whose entries can inherit from each other, and what an error calls such an entry.
#[derive(Clone, Copy)]
struct Family(&'static [&'static str], &'static str);

const FAMILIES: [Family; 5] = [
    Family(&["templates", "units"], "template or unit"),
    Family(&["abilities"], "ability"),
    Family(&["auras"], "aura"),
    Family(&["equipment"], "equipment"),
    Family(&["talents"], "talent"),
];

/// The entries that those of one family can inherit from.
struct Bases<'a> {
    tree: &'a Node,
    family: Family,
    by_name: BTreeMap<&'a str, &'a Node>,
}

impl<'a> Bases<'a> {
    fn of(tree: &'a Node, family: Family) -> Self {
        let mut bases = Self { tree, family, by_name: BTreeMap::new() };
        // Of two entries with one name, the first is kept.
        bases.by_name =
            bases.entries().rev().map(|entry| (entry.key.as_str(), &entry.node)).collect();
        bases
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = &'a Entry> + use<'a> {
        let tree = self.tree;
        self.family.0.iter().filter_map(move |section| tree.get(section)).flat_map(Node::entries)
    }
}

/// Merges into each definition all the keys that it inherits through `like`. Those are looked up in
/// `bases` if it is given, and otherwise in `tree` itself.
pub(crate) fn expand(tree: &mut Node, bases: Option<&Node>, errors: &mut Errors) {
    let mut budget = limits::VALUES.saturating_sub(tree.size());
    if budget == 0 {
        return errors.push(too_big(tree));
    }
    // Resolve everything before changing the tree, so that each `like` sees its base as written.
    let mut expanded = Vec::new();
    for (place, section) in tree.entries().iter().enumerate() {
        let Some(&family) = FAMILIES.iter().find(|it| it.0.contains(&section.key.as_str())) else {
            continue;
        };
        let entries = section.node.entries().iter().enumerate().take(limits::ENTRIES);
        let mut heirs = entries.filter(|it| it.1.node.get("like").is_some()).peekable();
        let Some(_) = heirs.peek() else { continue };
        let bases = Bases::of(bases.unwrap_or(tree), family);
        for (index, entry) in heirs {
            let merged = match errors.is_full() || budget == 0 {
                true => Err(None),
                false => {
                    resolve(&bases, &entry.node, &mut vec![&entry.node], &mut budget).map_err(Some)
                }
            };
            expanded.push((
                place,
                index,
                merged.map_err(|error| error.map(|it| errors.push(it))).ok(),
            ));
        }
    }
    for (place, index, merged) in expanded {
        if let Value::Table(sections) = &mut tree.value
            && let Value::Table(entries) = &mut sections[place].node.value
        {
            match merged {
                Some(merged) => entries[index].node = merged,
                None => invalidate_like(&mut entries[index].node),
            }
        }
    }
}

/// Marks a `like` that failed, so that the keys it would have supplied are not reported missing.
fn invalidate_like(unit: &mut Node) {
    if let Value::Table(entries) = &mut unit.value {
        let likes = entries.iter_mut().filter(|entry| entry.key == "like");
        likes.for_each(|like| like.node.value = Value::Invalid);
    }
}

/// Returns `node` merged over its bases. `ancestors` is the chain being resolved, to detect cycles.
/// `budget` is how many more values may be copied, as inheritance can grow exponentially.
fn resolve<'a>(
    bases: &Bases<'a>,
    node: &'a Node,
    ancestors: &mut Vec<&'a Node>,
    budget: &mut usize,
) -> Result<Node, Error> {
    let (mut layers, noun) = (Vec::new(), bases.family.1);
    for like in node.get("like").map_or(&[][..], Node::items) {
        let name = like
            .text()
            .ok_or_else(|| Error::at(&like.span, format!("expected the name of the {noun}")))?;
        let Some(&base) = bases.by_name.get(name) else {
            let error = Error::at(&like.span, format!("there is no {noun} `{name}`"));
            return Err(error.suggesting(name, bases.entries().map(|entry| entry.key.as_str())));
        };
        if ancestors.iter().any(|&other| std::ptr::eq(other, base)) {
            return Err(Error::at(&like.span, format!("`{name}` is like itself, by way of this")));
        } else if ancestors.len() > limits::DEPTH {
            return Err(Error::at(
                &like.span,
                format!("templates go deeper than the limit of {}", limits::DEPTH),
            ));
        }
        *budget = budget.saturating_sub(base.size());
        if *budget == 0 {
            return Err(too_big(bases.tree));
        }
        ancestors.push(base);
        layers.push(resolve(bases, base, ancestors, budget)?);
        ancestors.pop();
    }
    let mut own = node.clone();
    own.take("like");
    layers.push(own);
    Ok(Node::merged(layers).unwrap_or_else(|| node.clone()))
}

fn too_big(tree: &Node) -> Error {
    let file = &tree.span.source.name;
    Error::new(format!(
        "{file} is over the limit of {} values, with its includes and templates filled in",
        limits::VALUES
    ))
}

/// A copy of `section` of `tree` in which each entry has the keys that it inherits. The sections that those
/// keys and their defaults come from are copied too.
pub(crate) fn expanded(tree: &Node, section: &str) -> Node {
    let family = FAMILIES.iter().find(|it| it.0.contains(&section)).map_or(&[][..], |it| it.0);
    let is_needed = |it: &&Entry| {
        [section, "attributes"].contains(&it.key.as_str()) || family.contains(&it.key.as_str())
    };
    let sections = tree.entries().iter().filter(is_needed).cloned().collect();
    let mut copy = Node { value: Value::Table(sections), span: tree.span.clone() };
    expand(&mut copy, None, &mut Errors::default());
    copy
}
