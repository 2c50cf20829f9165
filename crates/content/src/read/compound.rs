//! Forms that are built from other forms: lists, tables of names, shorthands and optional values.

use serde_json::{Value as Json, json};

use super::form::{Form, Reader, Schemas};
use crate::errors::Error;
use crate::limits;
use crate::tree::{Node, Value};

/// A list, with the given maximum length. A single item can be written without brackets.
#[derive(Clone, Copy)]
pub(crate) struct OneOrMany<F>(pub(crate) F, pub(crate) usize);

pub(crate) const fn list<F>(form: F) -> OneOrMany<F> {
    OneOrMany(form, limits::ITEMS)
}

impl<F: Form> Form for OneOrMany<F> {
    type Value = Vec<F::Value>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        if node.items().len() > self.1 {
            return reader.fail(Error::at(
                &node.span,
                format!("this list is over the limit of {} items", self.1),
            ));
        }
        Some(node.items().iter().filter_map(|item| self.0.read(reader, item)).collect())
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let item = self.0.schema(schemas);
        let title = format!("list of {}", item["title"].as_str().unwrap_or_default());
        json!({
            "title": title,
            "anyOf": [{ "type": "array", "items": item, "maxItems": self.1 }, item],
        })
    }
}

/// A table whose keys are names. `K` reads each key, and `F` each value.
#[derive(Clone, Copy)]
pub(crate) struct ByName<K, F>(pub(crate) K, pub(crate) F);

impl<K: Form, F: Form> Form for ByName<K, F> {
    type Value = Vec<(K::Value, F::Value)>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let Value::Table(entries) = &node.value else { return reader.expected(node, "a table") };
        if entries.len() > limits::ENTRIES {
            return reader.fail(Error::at(
                &node.span,
                format!("this table is over the limit of {} entries", limits::ENTRIES),
            ));
        }
        let pairs = entries.iter().filter_map(|entry| {
            let key = self.0.read(
                reader,
                &Node { value: Value::Text(entry.key.clone()), span: entry.span.clone() },
            );
            key.zip(self.1.read(reader, &entry.node))
        });
        Some(pairs.collect())
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let (key, value) = (self.0.schema(schemas), self.1.schema(schemas));
        let title = |schema: &Json| schema["title"].as_str().unwrap_or_default().to_string();
        let key = if title(&key) == "text" { "name".into() } else { title(&key) };
        json!({
            "title": format!("{} by {key}", title(&value)),
            "type": "object",
            "additionalProperties": value,
        })
    }
}

/// A value in a short form, or in a longer one that `is_long` recognises.
pub(crate) struct Either<S: Form, L: Form> {
    pub(crate) short: S,
    pub(crate) to_long: fn(S::Value) -> L::Value,
    pub(crate) long: L,
    pub(crate) is_long: fn(&Node) -> bool,
}

/// A table that can also be written as a single value, such as `circle = 5` for
/// `circle = { radius = 5 }`.
pub(crate) const fn short_for<S: Form, L: Form>(
    short: S,
    to_long: fn(S::Value) -> L::Value,
    long: L,
) -> Either<S, L> {
    Either { short, to_long, long, is_long: |node| matches!(node.value, Value::Table(_)) }
}

impl<S: Form, L: Form> Form for Either<S, L> {
    type Value = L::Value;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<L::Value> {
        if (self.is_long)(node) {
            self.long.read(reader, node)
        } else {
            self.short.read(reader, node).map(self.to_long)
        }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let forms = [self.short.schema(schemas), self.long.schema(schemas)];
        let titles = forms.each_ref().map(|form| form["title"].as_str().unwrap_or_default());
        json!({ "title": titles.join(" or "), "anyOf": forms })
    }
}

/// A value, or `"off"`, which can also be spelt `"none"`.
pub(crate) struct OrOff<F>(pub(crate) F);

impl<F: Form> Form for OrOff<F> {
    type Value = Option<F::Value>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let off =
            matches!(node.text(), Some("off" | "none")) || matches!(node.value, Value::Flag(false));
        if off { Some(None) } else { self.0.read(reader, node).map(Some) }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let form = self.0.schema(schemas);
        let title = format!("{} or \"off\"", form["title"].as_str().unwrap_or_default());
        json!({ "title": title, "anyOf": [form, { "enum": ["off", "none", false] }] })
    }

    fn show(&self, value: &Self::Value) -> Option<Json> {
        value.as_ref().map_or(Some("off".into()), |value| self.0.show(value))
    }
}

/// Any value, kept as an unread [`Node`].
#[derive(Clone, Copy)]
pub(crate) struct Anything;

impl Form for Anything {
    type Value = Node;

    fn read(&self, _: &mut Reader, node: &Node) -> Option<Node> {
        Some(node.clone())
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "value" })
    }
}
