//! What the key at a path accepts, such as a whole number or a list. It is looked up in the JSON Schema.

use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::read::file::FILE;
use crate::read::form::{Form, Schemas};

static SCHEMAS: LazyLock<Schemas> = LazyLock::new(build_schemas);

/// Builds the schemas of a whole file. The function is never inlined, as `bindings/c/valgrind.supp` names it.
#[inline(never)]
fn build_schemas() -> Schemas {
    let mut schemas = Schemas::new();
    FILE.schema(&mut schemas);
    schemas
}

/// The schemas of all the forms that a key can be written in. An unknown key has none.
#[derive(Clone)]
pub(crate) struct KeyType(Vec<&'static Json>);

impl KeyType {
    /// The type of the key at the end of `keys`.
    pub(crate) fn at(keys: &[impl AsRef<str>]) -> Self {
        keys.iter().fold(Self(vec![&SCHEMAS["file"]]), |outer, key| outer.child(key.as_ref()))
    }

    /// The type of a key of this table, or of a position in this list.
    pub(crate) fn child(&self, key: &str) -> Self {
        let inner = self.0.iter().flat_map(|&schema| {
            let item = schema.get("items").filter(|_| key.parse::<usize>().is_ok());
            schema["properties"].get(key).or(item).or(schema.get("additionalProperties"))
        });
        let (mut all, mut next): (Vec<_>, _) = (inner.filter(|it| it.is_object()).collect(), 0);
        while let Some(&schema) = all.get(next) {
            all.extend(["anyOf", "allOf"].iter().filter_map(|it| schema[it].as_array()).flatten());
            all.extend(schema["$ref"].as_str().and_then(|it| SCHEMAS.get(it.rsplit('/').next()?)));
            next += 1;
        }
        Self(all)
    }

    /// The keys of this table.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.0
            .iter()
            .filter_map(|&it| it["properties"].as_object())
            .flatten()
            .map(|it| it.0.as_str())
    }

    /// The value that the key has unless it is set, if that is a fixed one.
    pub(crate) fn default(&self) -> Option<&'static Json> {
        self.0.iter().find_map(|&schema| schema.get("default"))
    }

    pub(crate) fn is_known(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether this is a section such as `abilities`: a table of tables, each under a name of the user's.
    pub(crate) fn has_named_tables(&self) -> bool {
        self.0.iter().any(|it| it["additionalProperties"].is_object())
            && self.child("any").keys().next().is_some()
    }

    /// Whether the key takes a number, with a unit or without.
    pub(crate) fn takes_number(&self) -> bool {
        self.takes("number") || self.takes("integer")
    }

    /// Whether a plain number for this key must be a whole one.
    pub(crate) fn is_whole(&self) -> bool {
        self.has_title("whole number") && !self.takes("number")
    }

    /// Whether the key is a chance or another small fraction, as `crit` and `haste` are.
    pub(crate) fn takes_fraction(&self) -> bool {
        self.0.iter().any(|it| {
            it["type"] != "integer"
                && it["maximum"].as_f64().is_some_and(|most| (1.0..10.0).contains(&most))
        })
    }

    pub(crate) fn takes_formula(&self) -> bool {
        self.has_title("formula")
    }

    pub(crate) fn takes_point(&self) -> bool {
        self.has_title("point")
    }

    pub(crate) fn takes_list(&self) -> bool {
        self.takes("array")
    }

    pub(crate) fn takes_table(&self) -> bool {
        self.takes("object")
    }

    pub(crate) fn takes_flag(&self) -> bool {
        let is_listed =
            |it: &Json| it["enum"].as_array().is_some_and(|all| all.iter().any(Json::is_boolean));
        self.takes("boolean") || self.0.iter().any(|it| it["const"].is_boolean() || is_listed(it))
    }

    /// Whether the key takes values of this JSON type. One with the title `value` takes any.
    fn takes(&self, name: &str) -> bool {
        self.0.iter().any(|it| {
            let types =
                it["type"].as_array().map_or(std::slice::from_ref(&it["type"]), Vec::as_slice);
            types.iter().any(|it| it == name) || it["title"] == "value"
        })
    }

    fn has_title(&self, part: &str) -> bool {
        self.0.iter().filter_map(|it| it["title"].as_str()).any(|title| title.contains(part))
    }
}
