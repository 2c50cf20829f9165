//! The framework for reading TOML tables. Each table's keys are declared once, by a function over
//! [`Keys`]. That function both reads a file and describes the table for the JSON Schema and the
//! reference.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holdthreat_engine::defs::{Definitions, EffectsId, Region, RegionId, RouteId};
use holdthreat_engine::{Content, Point};
use serde_json::{Map, Value as Json, json};

use crate::errors::{Error, Errors};
use crate::source::Span;
use crate::tree::{Node, Value};

/// The definitions read so far, and the errors found in them.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) defs: Definitions,
    pub(crate) errors: Errors,
    /// The warnings that can be found only while reading. `lints` finds the others.
    pub(crate) warnings: Errors,
    /// Content whose level can be shared, if it is the same.
    pub(crate) base: Option<Content>,
    /// The named regions and routes, which only teams refer to.
    pub(crate) regions: BTreeMap<RegionId, Arc<Region>>,
    pub(crate) routes: BTreeMap<RouteId, Vec<Point>>,
    /// Where each effect of each list was written, in the order of the lists' ids.
    pub(crate) effect_spans: Vec<(EffectsId, Vec<Span>)>,
    /// The names that the steps of a test have given to units so far.
    pub(crate) given_names: Vec<String>,
    /// The number of failures, including those that `errors` drops as duplicates.
    pub(crate) failures: usize,
    /// The names of the [`Record`]s in which there has been an error.
    pub(crate) failed_records: BTreeSet<&'static str>,
}

impl Reader {
    /// Whether every table of this `record` has been read without error so far. A bad value is
    /// replaced by a default, and checking other tables against that would report false errors.
    pub(crate) fn is_error_free<T>(&self, record: &Record<T>) -> bool {
        !self.failed_records.contains(record.name)
    }

    pub(crate) fn fail<T>(&mut self, error: Error) -> Option<T> {
        self.errors.push(error);
        self.failures += 1;
        None
    }

    pub(crate) fn fail_all<T>(&mut self, errors: Vec<Error>) -> Option<T> {
        errors.into_iter().for_each(|error| _ = self.fail::<T>(error));
        None
    }

    /// Reports a value of the wrong type.
    pub(crate) fn expected<T>(&mut self, node: &Node, what: &str) -> Option<T> {
        let found = match node.value {
            Value::Text(_) => "text",
            Value::Number(_) => "a number",
            Value::Flag(_) => "true or false",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
            Value::Invalid => {
                self.failures += 1;
                return None;
            }
        };
        self.fail(Error::at(&node.span, format!("expected {what}, but found {found}")))
    }
}

/// The JSON Schemas of the tables described so far, by name.
pub(crate) type Schemas = Map<String, Json>;

/// A type of value in a content file, such as a time or a list: how to read it and describe it.
pub(crate) trait Form {
    type Value;

    /// Reads a value, or reports an error to `reader` and returns `None`.
    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value>;

    /// The form's JSON Schema. Its `title` is what the reference calls the form.
    fn schema(&self, schemas: &mut Schemas) -> Json;

    /// A default value as it would be written in a file, or `None` to leave it out of the
    /// reference.
    fn show(&self, _value: &Self::Value) -> Option<Json> {
        None
    }
}

impl<F: Form + ?Sized> Form for Box<F> {
    type Value = F::Value;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<F::Value> {
        F::read(self, reader, node)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        F::schema(self, schemas)
    }
}

/// A visitor over the keys of one table, which either reads them or describes them for the schema.
/// Each `about` argument is the key's description in the schema and the reference.
pub(crate) enum Keys<'a> {
    Reading {
        reader: &'a mut Reader,
        table: &'a Node,
        /// The keys declared so far. Any other key in the table is an error.
        known: Vec<&'static str>,
        /// Errors about missing or conflicting keys. They are held until the whole table is read,
        /// and dropped if a misspelt key may explain them.
        deferred_errors: Vec<Error>,
        failures: usize,
    },
    Describing {
        schemas: &'a mut Schemas,
        properties: Schemas,
        required: Vec<&'static str>,
    },
}

impl Keys<'_> {
    /// Declares an optional key, and returns its value if it is present and valid.
    pub(crate) fn get<F: Form>(
        &mut self,
        key: &'static str,
        form: F,
        about: &str,
    ) -> Option<F::Value> {
        self.visit(key, &form, about, None)
    }

    /// Declares an optional key. `slot` holds the default, and receives the value.
    pub(crate) fn set<F: Form>(
        &mut self,
        key: &'static str,
        slot: &mut F::Value,
        form: F,
        about: &str,
    ) {
        if let Some(value) = self.visit(key, &form, about, Some(slot)) {
            *slot = value;
        }
    }

    /// Declares a required key. If it is missing, `about` is shown as the error's help.
    pub(crate) fn need<F: Form>(
        &mut self,
        key: &'static str,
        slot: &mut F::Value,
        form: F,
        about: &str,
    ) {
        let written = self.has(key);
        match self {
            Self::Describing { required, .. } => required.push(key),
            Self::Reading { .. } if written => {}
            Self::Reading { deferred_errors, table, .. } => {
                deferred_errors
                    .push(Error::at(&table.span, format!("`{key}` is missing")).with_help(about));
            }
        }
        if let Some(value) = self.get(key, form, about) {
            *slot = value;
        }
    }

    /// Declares a key that an earlier pass handles, so that it is accepted and described but not
    /// read.
    pub(crate) fn declare(&mut self, key: &'static str, form: impl Form, about: &str) {
        match self {
            Self::Reading { reader, table, known, .. } => {
                known.push(key);
                let is_invalid = |node: &Node| matches!(node.value, Value::Invalid);
                reader.failures += usize::from(table.get(key).is_some_and(is_invalid));
            }
            Self::Describing { .. } => drop(self.get(key, form, about)),
        }
    }

    fn visit<F: Form>(
        &mut self,
        key: &'static str,
        form: &F,
        about: &str,
        default: Option<&F::Value>,
    ) -> Option<F::Value> {
        match self {
            Self::Reading { reader, table, known, .. } => {
                known.push(key);
                form.read(reader, table.get(key)?)
            }
            Self::Describing { schemas, properties, .. } => {
                let mut schema = form.schema(schemas);
                schema["description"] = about.into();
                if let Some(default) = default.and_then(|default| form.show(default)) {
                    schema["default"] = default;
                }
                properties.insert(key.into(), schema);
                None
            }
        }
    }

    /// The reader, unless the table is only being described.
    pub(crate) fn reader(&mut self) -> Option<&mut Reader> {
        if let Self::Reading { reader, .. } = self { Some(reader) } else { None }
    }

    pub(crate) fn node(&self, key: &str) -> Option<&Node> {
        if let Self::Reading { table, .. } = self { table.get(key) } else { None }
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.node(key).is_some()
    }

    /// The line on which the table starts.
    pub(crate) fn line(&self) -> usize {
        if let Self::Reading { table, .. } = self { table.span.line() } else { 0 }
    }

    /// Checks a rule that involves several keys, and reports `message` at `key`, or at the table if
    /// that key is absent. Nothing is reported if a value in the table was already invalid, as that
    /// may be the only cause.
    pub(crate) fn ensure(&mut self, holds: bool, key: &str, message: impl Into<String>) {
        if let Self::Reading { reader, table, deferred_errors, failures, .. } = self
            && !holds
            && reader.failures == *failures
        {
            let span = table
                .entries()
                .iter()
                .find(|entry| entry.key == key)
                .map_or(&table.span, |entry| &entry.span);
            deferred_errors.push(Error::at(span, message));
        }
    }

    /// Requires exactly one of `keys` to be present, and returns it.
    pub(crate) fn one_of(&mut self, keys: &[&'static str], what: &str) -> Option<&'static str> {
        let given: Vec<_> = keys.iter().copied().filter(|key| self.has(key)).collect();

        let Self::Reading { deferred_errors, table, .. } = self else { return None };
        let error = match given[..] {
            [one] => return Some(one),
            [] => Error::at(&table.span, format!("this needs {what}"))
                .with_help(format!("add one of: {}", keys.join(", "))),
            [first, second, ..] => {
                Error::at(&table.span, format!("`{first}` and `{second}` cannot go together"))
            }
        };
        deferred_errors.push(error);
        None
    }
}

/// A set of mutually exclusive keys, of which a table must have one, such as an effect's `damage`
/// or `heal`.
pub(crate) struct Alternatives<'k, 'a, T> {
    keys: &'k mut Keys<'a>,
    names: Vec<&'static str>,
    found: Option<T>,
}

impl<'k, 'a, T> Alternatives<'k, 'a, T> {
    /// Starts the set. Declare the table's other keys first.
    pub(crate) fn new(keys: &'k mut Keys<'a>) -> Self {
        Self { keys, names: Vec::new(), found: None }
    }

    pub(crate) fn add<F: Form>(
        &mut self,
        key: &'static str,
        form: F,
        make: impl FnOnce(F::Value) -> T,
        about: &str,
    ) {
        self.names.push(key);
        self.found = self.keys.get(key, form, about).map(make).or(self.found.take());
    }

    /// Returns the key that is present, with its value. `qualifiers` lists other keys, each with
    /// the alternatives that it may accompany. Using it with any other is an error.
    pub(crate) fn finish(
        self,
        what: &str,
        qualifiers: &[(&str, &[&str])],
    ) -> Option<(&'static str, T)> {
        let name = self.keys.one_of(&self.names, what)?;
        for (qualifier, _) in qualifiers.iter().filter(|qualifier| !qualifier.1.contains(&name)) {
            self.keys.ensure(
                !self.keys.has(qualifier),
                qualifier,
                format!("`{qualifier}` does nothing for `{name}`"),
            );
        }
        Some((name, self.found?))
    }
}

/// The form of a table with a fixed set of keys, which the function `keys` declares.
pub(crate) struct Record<T> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) keys: fn(&mut Keys, &mut T),
}

impl<T> Record<T> {
    pub(crate) const fn new(
        name: &'static str,
        about: &'static str,
        keys: fn(&mut Keys, &mut T),
    ) -> Self {
        Self { name, about, keys }
    }
}

impl<T: Default> Form for Record<T> {
    type Value = T;

    /// Returns a value even if some keys were invalid, so that whatever refers to it can be
    /// checked.
    fn read(&self, reader: &mut Reader, table: &Node) -> Option<T> {
        let Value::Table(entries) = &table.value else {
            reader.failed_records.insert(self.name);
            return reader.expected(table, "a table");
        };
        let (mut value, failures) = (T::default(), reader.failures);
        let mut keys = Keys::Reading {
            reader,
            table,
            known: Vec::new(),
            deferred_errors: Vec::new(),
            failures,
        };
        (self.keys)(&mut keys, &mut value);
        if let Keys::Reading { reader, known, mut deferred_errors, .. } = keys {
            for entry in entries.iter().filter(|entry| !known.contains(&entry.key.as_str())) {
                if reader.errors.is_full() {
                    break;
                }
                let error = Error::at(
                    &entry.span,
                    format!("unknown key `{}` in {}", entry.key, self.about),
                );
                let error = error.suggesting(&entry.key, known.iter().copied());
                if error.has_guess() {
                    deferred_errors.clear();
                }
                reader.fail::<()>(error);
            }
            reader.fail_all::<()>(deferred_errors);
            reader.failed_records.extend((reader.failures > failures).then_some(self.name));
        }
        Some(value)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        if !schemas.contains_key(self.name) {
            // Insert a placeholder first, so that a table that contains itself does not recurse for
            // ever.
            schemas.insert(self.name.into(), Json::Null);
            let mut keys =
                Keys::Describing { schemas, properties: Map::new(), required: Vec::new() };
            (self.keys)(&mut keys, &mut T::default());
            if let Keys::Describing { schemas, properties, required } = keys {
                schemas[self.name] = json!({
                    "description": format!("The keys of {}.", self.about),
                    "type": "object",
                    "properties": properties,
                    "required": required,
                    "additionalProperties": false,
                });
            }
        }
        json!({
            "title": format!("[{0}](#{0})", self.name),
            "allOf": [{ "$ref": format!("#/definitions/{}", self.name) }],
        })
    }
}
