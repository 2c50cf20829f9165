//! Template inheritance: with `like`, a unit starts from the keys of templates or of other units.

use crate::errors::{Error, Errors};
use crate::limits;
use crate::tree::{Node, Value};

/// Merges into each unit and template all the keys that it inherits through `like`.
pub(crate) fn expand(tree: &mut Node, errors: &mut Errors) {
    let mut budget = limits::VALUES.saturating_sub(tree.size());
    if budget == 0 {
        return errors.push(too_big(tree));
    }
    // Resolve everything before changing the tree, so that each `like` sees its base as written.
    let mut expanded = Vec::new();
    for section in ["templates", "units"] {
        for entry in tree.get(section).map_or(&[][..], Node::entries).iter().take(limits::ENTRIES) {
            let merged = resolve(tree, &entry.node, &mut vec![&entry.node], &mut budget);
            expanded.push(merged.map_err(|error| errors.push(error)).ok());
        }
    }
    let mut expanded = expanded.into_iter();
    for section in ["templates", "units"] {
        let Value::Table(sections) = &mut tree.value else { return };
        if let Some(Value::Table(entries)) =
            sections.iter_mut().find(|s| s.key == section).map(|s| &mut s.node.value)
        {
            for (entry, merged) in entries.iter_mut().take(limits::ENTRIES).zip(&mut expanded) {
                match merged {
                    Some(merged) => entry.node = merged,
                    None => invalidate_like(&mut entry.node),
                }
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
    node: &'a Node,
    ancestors: &mut Vec<&'a Node>,
    budget: &mut usize,
) -> Result<Node, Error> {
    let mut merged = Node::table(&node.span);
    for like in node.get("like").map_or(&[][..], Node::items) {
        let name = like
            .text()
            .ok_or_else(|| Error::at(&like.span, "expected the name of a template or a unit"))?;
        let bases = || {
            ["templates", "units"]
                .into_iter()
                .filter_map(|section| tree.get(section))
                .flat_map(Node::entries)
        };
        let Some(base) = bases().find(|entry| entry.key == name).map(|entry| &entry.node) else {
            let error = Error::at(&like.span, format!("there is no template or unit `{name}`"));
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
        merged.merge(resolve(tree, base, ancestors, budget)?);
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
