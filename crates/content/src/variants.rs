//! Variants: reading the named sets of settings in a file, and looking them up by name.

use crate::errors::{Error, Errors};
use crate::limits;
use crate::read::compound::ByName;
use crate::read::file::{Overlay, VARIANT};
use crate::read::form::{Form, Reader};
use crate::read::names;
use crate::read::words::Text;
use crate::tree::{Entry, Node};

/// The name of an encounter with no variant applied.
pub const BASELINE: &str = "baseline";

/// A named set of changes to an encounter.
#[derive(Clone, Debug)]
pub struct Variant {
    name: String,
    about: String,
    combination: bool,
    /// The variant's settings, after those of the variants that its `with` names.
    pub(crate) settings: Vec<Entry>,
}

impl Variant {
    /// The variant's name, as `--variant` takes it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A one-line description of what the variant changes.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Whether the variant only combines others, and has no settings of its own.
    pub fn is_combination(&self) -> bool {
        self.combination
    }
}

/// Reads the `variants` section.
pub(crate) fn read(section: Option<Node>, errors: &mut Errors) -> Vec<Variant> {
    let Some(section) = section else { return Vec::new() };
    if section.entries().len() > limits::ITEMS {
        errors.push(Error::at(
            &section.span,
            format!("this is over the limit of {} variants", limits::ITEMS),
        ));
        return Vec::new();
    }
    for Entry { key, span, .. } in section.entries() {
        names::check(key, span).unwrap_or_else(|error| errors.push(error));
        if key == BASELINE || key.contains('+') {
            errors.push(Error::at(
                span,
                "a variant cannot be called `baseline`, or have a `+` in its name",
            ));
        }
    }
    let (mut reader, mut variants) = (Reader::default(), Vec::<Variant>::new());
    for (name, Overlay { about, with, set }) in
        ByName(Text, VARIANT).read(&mut reader, &section).unwrap_or_default()
    {
        let mut settings = Vec::new();
        for other in &with {
            let Some(name) = Text.read(&mut reader, other) else { continue };
            match variants.iter().find(|variant| variant.name == name) {
                Some(variant) => settings.extend_from_slice(&variant.settings),
                None => errors.push(unknown_variant(&name, &variants, |message| {
                    Error::at(&other.span, message + " before this one")
                })),
            }
        }
        settings.extend_from_slice(set.as_ref().map_or(&[], Node::entries));
        if settings.len() > limits::ENTRIES
            || settings.iter().map(|setting| setting.node.size()).sum::<usize>()
                > limits::VALUES / limits::ITEMS
        {
            errors.push(Error::new(format!("variant `{name}` changes more than the limit allows")));
            settings.clear();
        }
        let combination = set.is_none() && !with.is_empty();
        variants.push(Variant { name, about, combination, settings });
    }
    errors.extend(reader.errors);
    variants
}

fn unknown_variant(name: &str, known: &[Variant], error: impl FnOnce(String) -> Error) -> Error {
    error(format!("there is no variant `{name}`")).suggesting(name, known.iter().map(Variant::name))
}

/// Looks up variants by name, and reports unknown ones. A name can combine several, as `a+b`.
pub(crate) fn choose<'a>(
    all: &'a [Variant],
    names: &[&str],
    error: impl Fn(String) -> Error,
    errors: &mut Errors,
) -> Vec<&'a Variant> {
    let names = names
        .iter()
        .flat_map(|names| names.split('+'))
        .map(str::trim)
        .filter(|name| *name != BASELINE);
    let find = |name| {
        all.iter()
            .find(|variant| variant.name == name)
            .ok_or_else(|| errors.push(unknown_variant(name, all, &error)))
            .ok()
    };
    names.filter_map(find).collect()
}
