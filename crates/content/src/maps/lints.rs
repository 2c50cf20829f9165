//! Warns of a map and rules that load, but most likely do not fit each other, as after a typo in either.

use std::collections::BTreeSet;

use super::ground::Ground;
use crate::errors::{Error, Errors, is_typo};
use crate::read::map_keys::{Becomes, MapSpec, ObjectRule};
use crate::tree::Node;

/// The warnings for a map. `keys` is the table that `spec` was read from.
pub(super) fn check(ground: &Ground, spec: &MapSpec, keys: &Node) -> Errors {
    let mut warnings = Errors::default();
    let names_no_layer = keys.get("walls_layer").or(keys.get("pits_layer")).is_none();
    if let (Some(layers), Some((_, span)), true) = (&ground.layers, &spec.file, names_no_layer) {
        let message = "this map has no walls, as there is no `walls_layer`; write `walls_layer = []` if that is right";
        warnings.push(Error::at(span, message).with_help(layers_help(layers)));
    }
    let classes = || ground.other_classes.iter().map(String::as_str).filter(|it| !it.is_empty());
    for (index, ((class, span), rule)) in spec.objects.iter().enumerate() {
        let mut objects = ground.objects.iter().filter(|it| it.rule == index).peekable();
        if objects.peek().is_none() {
            let layers = ground.layers.iter().flatten().filter_map(|path| path.rsplit('/').next());
            let message = format!("no object of the map has the class or the layer `{class}`");
            warnings.push(Error::at(span, message).suggesting(class, classes().chain(layers)));
            continue;
        }
        if let Some(other) = classes().find(|other| is_typo(other, class)) {
            let message =
                format!("the map also has objects of the class `{other}`, which has no rule");
            warnings.push(Error::at(span, message));
        }
        if rule.becomes == Becomes::Spawn && rule.values.iter().all(|it| it.0 != "faction") {
            let help = "give the rule a `faction`, or they are neutral to everyone";
            warnings.push(Error::at(span, "these spawns are in no faction").with_help(help));
        }
        let known = objects.flat_map(|it| it.properties.keys()).map(String::as_str).collect();
        properties(rule, &known, &mut warnings);
    }
    warnings
}

/// Checks the properties that `rule` quotes against those that its objects have, which are `known`.
fn properties(rule: &ObjectRule, known: &BTreeSet<&str>, warnings: &mut Errors) {
    let quoted = rule.values.iter().flat_map(|(_, node)| {
        let parts = node.text().unwrap_or_default().split('{').skip(1);
        parts.filter_map(|part| Some((part.split_once('}')?.0, &node.span)))
    });
    let quoted: Vec<_> = quoted.collect();
    let unused = || known.iter().copied().filter(|name| quoted.iter().all(|it| it.0 != *name));
    for &(name, span) in &quoted {
        if !known.contains(name) {
            let message = format!("none of these objects has a property `{name}`");
            warnings.push(Error::at(span, message).suggesting(name, known.iter().copied()));
        } else if let Some(other) = unused().find(|other| is_typo(other, name)) {
            let message =
                format!("some of these objects have a property `{other}`, which is not read");
            warnings.push(Error::at(span, message));
        }
    }
}

/// The help that lists a map's layers.
pub(super) fn layers_help(layers: &[String]) -> String {
    match layers {
        [] => "it has no layers of tiles or objects".into(),
        _ => format!("its layers are: {}", layers[..layers.len().min(100)].join(", ")),
    }
}
