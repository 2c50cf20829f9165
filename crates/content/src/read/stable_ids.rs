//! Keeps ids stable over a reload. Reloaded content has an `[ids]` section, which lists the names of
//! the content before it in the order of their ids. Each of those keeps its place, and one that is no
//! longer defined leaves a gap, so an id that the game still holds never comes to mean something else.

use std::collections::BTreeMap;

use holdthreat_engine::defs::{Id, NameList, Names};

use crate::errors::{Error, Errors};
use crate::limits;
use crate::source::Span;
use crate::tree::{Entry, Node, Value};

/// The index of each gap in the lists of names, by (list, the name that it is kept for).
pub(crate) type Reserved = BTreeMap<(&'static str, String), usize>;

/// The lists of names whose ids a game can hold.
fn public_lists(names: &Names) -> [(&'static str, &[String]); 11] {
    [
        ("abilities", &names.abilities),
        ("auras", &names.auras),
        ("doors", &names.doors),
        ("factions", &names.factions),
        ("host_effects", &names.host_effects),
        ("phases", &names.phases),
        ("resources", &names.resources),
        ("schools", &names.schools),
        ("teams", &names.teams),
        ("units", &names.kinds),
        ("variables", &names.variables),
    ]
}

/// The `ids` entry that keeps every id of `names`.
pub(crate) fn entry(names: &Names, span: &Span) -> Entry {
    let entry = |key: &str, value| Entry {
        key: key.into(),
        span: span.clone(),
        node: Node { value, span: span.clone() },
    };
    let list = |(key, list): (&str, &[String])| {
        let mut list = list.to_vec();
        let gaps = names.reserved.iter().filter(|gap| gap.0.0 == key);
        gaps.for_each(|((_, name), &index)| list[index].clone_from(name));
        entry(
            key,
            Value::List(
                list.into_iter()
                    .map(|name| Node { value: Value::Text(name), span: span.clone() })
                    .collect(),
            ),
        )
    };
    entry("ids", Value::Table(public_lists(names).map(list).into()))
}

/// Leaves a gap in `list` for each name that the `ids` of `tree` has for it after those already there.
pub(crate) fn reserve<I: Id>(
    list: &mut NameList<I>,
    reserved: &mut Reserved,
    key: &'static str,
    tree: &Node,
    errors: &mut Errors,
) {
    let earlier = tree.get("ids").and_then(|ids| ids.get(key)).map_or(&[][..], Node::items);
    for name in earlier.iter().skip(list.len()).take(limits::ENTRIES) {
        match name.text() {
            Some(text) => _ = reserved.insert((key, text.into()), list.push(String::new()).index()),
            None => errors.push(Error::at(&name.span, "expected a name")),
        }
    }
}

/// Whether `list` has a gap that is kept for `name`.
pub(crate) fn is_reserved(reserved: &Reserved, key: &'static str, name: &str) -> bool {
    reserved.contains_key(&(key, name.into()))
}

/// Adds `name` to `list`: in the gap that is kept for it, or else at the end.
pub(crate) fn add<I: Id>(
    list: &mut NameList<I>,
    reserved: &mut Reserved,
    key: &'static str,
    name: &str,
) -> I {
    let id = reserved.remove(&(key, name.into())).map_or_else(|| list.push(String::new()), I::at);
    list.fill(id, name.into());
    id
}
