//! Reads what a game defines at run time. Each definition is a layer of new names on top of the
//! content, so it changes no id and nothing that is already defined.

use holdthreat_engine::defs::{Defined, Definitions};

use super::form::{Form, Reader, Record};
use super::{names, sections};
use crate::errors::{Error, Errors};
use crate::flatten::quote;
use crate::source::Span;
use crate::tree::Node;
use crate::{limits, templates};

const LAYER: Record<()> =
    Record::new("definition", "a definition", |keys, ()| sections::definable(keys));

/// Adds the definitions in `text` to those of `reader`. `bases` is everything defined so far as it was
/// written, for `like`. It is worked out when it is first needed, and then kept up to date.
pub(crate) fn add(reader: &mut Reader, text: &str, bases: &mut Option<Node>) {
    let block = format!("{}toml={}\n", Defined::HEADING, quote(text));
    let room = limits::SOURCE_BYTES.saturating_sub(reader.defs.source.bytes());
    if text.len() > limits::FILE_BYTES || block.len() > room {
        let message = format!(
            "a definition can have at most {} bytes, and a world's content {} in all",
            limits::FILE_BYTES,
            limits::SOURCE_BYTES
        );
        return reader.errors.push(Error::new(message));
    }
    let Some(mut tree) = Node::parse(&Span::whole("definition", text), &mut reader.errors) else {
        return;
    };
    let entries = || tree.entries().iter().flat_map(|section| section.node.entries());
    let added: Vec<_> = entries().map(|entry| entry.key.clone()).collect();
    if added.is_empty() {
        let error = Error::new("this defines nothing");
        return reader
            .errors
            .push(error.with_help("start with a heading such as `[abilities.NAME]`"));
    } else if entries().any(|entry| entry.node.get("like").is_some()) {
        bases.get_or_insert_with(|| as_written(&reader.defs));
    }
    bases.iter_mut().for_each(|bases| bases.merge(tree.clone()));
    templates::expand(&mut tree, bases.as_ref(), &mut reader.errors);
    if names::extend(&mut reader.defs.names, &tree, &mut reader.errors) {
        LAYER.read(reader, &tree);
    }
    let defs = &mut reader.defs;
    defs.earlier_fingerprints
        .push(std::mem::replace(&mut defs.fingerprint, defs.names.fingerprint()));
    defs.defined.push(Defined { text: text.into(), names: added });
    defs.source.push(&block);
}

/// The content and all of its layers as one tree.
fn as_written(defs: &Definitions) -> Node {
    let mut tree = Node::table(&Span::whole("", ""));
    let texts =
        [defs.source.as_str()].into_iter().chain(defs.defined.iter().map(|layer| &*layer.text));
    let parse =
        |text: &str| Node::parse(&Span::whole("stored content", text), &mut Errors::default());
    texts.filter_map(parse).for_each(|layer| tree.merge(layer));
    tree
}
