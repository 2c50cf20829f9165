//! Inheritance: with `like`, a definition starts from the keys of others.

use crate::errors::{Error, Errors};
use crate::limits;
use crate::tree::{Node, Value};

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
        for (index, entry) in entries.filter(|it| it.1.node.get("like").is_some()) {
            let merged = resolve(
                bases.unwrap_or(tree),
                family,
                &entry.node,
                &mut vec![&entry.node],
                &mut budget,
            );
            expanded.push((place, index, merged.map_err(|error| errors.push(error)).ok()));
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
    tree: &'a Node,
    family @ Family(sections, noun): Family,
    node: &'a Node,
    ancestors: &mut Vec<&'a Node>,
    budget: &mut usize,
) -> Result<Node, Error> {
    let mut merged = Node::table(&node.span);
    for like in node.get("like").map_or(&[][..], Node::items) {
        let name = like
            .text()
            .ok_or_else(|| Error::at(&like.span, format!("expected the name of the {noun}")))?;
        let bases =
            || sections.iter().filter_map(|section| tree.get(section)).flat_map(Node::entries);
        let Some(base) = bases().find(|entry| entry.key == name).map(|entry| &entry.node) else {
            let error = Error::at(&like.span, format!("there is no {noun} `{name}`"));
            return Err(error.suggesting(name, bases().map(|entry| entry.key.as_str())));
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
            return Err(too_big(tree));
        }
        ancestors.push(base);
        merged.merge(resolve(tree, family, base, ancestors, budget)?);
        ancestors.pop();
    }
    let mut own = node.clone();
    own.take("like");
    merged.merge(own);
    Ok(merged)
}

fn too_big(tree: &Node) -> Error {
    let file = &tree.span.source.name;
    Error::new(format!(
        "{file} is over the limit of {} values, with its includes and templates filled in",
        limits::VALUES
    ))
}
