//! Reads a test's expectations about events: which must happen, how often, and in what order.

use holdthreat_engine::defs::Names;
use holdthreat_engine::limits::Limit;
use holdthreat_engine::{
    Calm, Cause, Ending, EventKind, Origin, Outcome, Reason, Refusal, Relation, Stance, Stop, Word,
};
use serde_json::{Value as Json, json};

use super::bounds::Bounds;
use super::model::{Assertion, ExpectedValue, Pattern};
use super::unit_name::{NONE, UnitName};
use crate::errors::Error;
use crate::read::compound::list;
use crate::read::form::{Form, Reader, Record, Schemas};
use crate::read::numbers::TIME;
use crate::read::words::{Flag, Text};
use crate::tree::{Node, Value};

pub(super) const ORDER: Record<Vec<Pattern>> =
    Record::new("order", "an expectation of order", |keys, patterns| {
        let about = "Events that must happen in this order. Other events may come between them. \
             Each item is a single event, so it cannot use `count` or lists.";
        let claims = keys.get("order", list(Events), about).unwrap_or_default();
        let counted = keys
            .node("order")
            .is_some_and(|order| order.items().iter().any(|item| item.get("count").is_some()));
        for assertion in claims {
            if let Assertion::Events { pattern, series, .. } = assertion {
                keys.ensure(
                    series.is_empty() && !counted,
                    "order",
                    "each event in an `order` is one event, with no `count` and no lists",
                );
                patterns.push(pattern);
            }
        }
        keys.ensure(patterns.len() > 1, "order", "an order needs at least two events");
    });

/// An expectation about events of one kind. Its keys depend on the kind, so it cannot be a
/// [`Record`].
pub(super) struct Events;

/// The keys that every kind of event accepts, each with the name of its form and its description.
const EVENT_KEYS: [(&str, &str, &str); 5] = [
    (
        "event",
        "event",
        "The kind of event. Add any of the event's fields as keys: a single value filters the \
         events, and a list gives the value expected in each matching event, in order.",
    ),
    (
        "count",
        "bounds",
        "How many events must match. Use 0 to check that none does. Unless set: the length of the \
         list if a field has one, and otherwise at least one.",
    ),
    (
        "at",
        "bounds or list of bounds",
        "When the event happens. As with any field, a single value filters, and a list gives the \
         time of each match.",
    ),
    ("after", "time", "Ignores events before this time."),
    ("before", "time", "Ignores events at or after this time."),
];

impl Form for Events {
    type Value = Assertion;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Assertion> {
        let Some(name) = node.get("event") else {
            return reader.fail(Error::at(&node.span, "`event` is missing"));
        };
        let event = Text.read(reader, name)?;
        let Some(&(_, _, fields)) = EventKind::CATALOGUE.iter().find(|known| known.0 == event)
        else {
            let error = Error::at(&name.span, format!("there is no event `{event}`"));
            return reader
                .fail(error.suggesting(&event, EventKind::CATALOGUE.iter().map(|known| known.0)));
        };
        let (mut pattern, mut count, mut series) =
            (Pattern { event, fields: Vec::new() }, None, Vec::new());
        for entry in node.entries() {
            let (key, value) = (entry.key.as_str(), &entry.node);
            let mut window = |bounds: fn(f64) -> (f64, f64)| {
                let (low, high) = bounds(TIME.read(reader, value)? as f64);
                Some((
                    "ms".to_string(),
                    ExpectedValue::Between(low, high, format!("{key} {}", value.span.text())),
                ))
            };
            let field = if key == "at" { "ms" } else { key };
            let known =
                fields.iter().find(|known| known.0 == key && key != "point" && key != "area");
            let type_name = if key == "at" { Some("Millis") } else { known.map(|known| known.1) };
            match (key, type_name) {
                ("event", _) => {}
                ("after", _) => pattern.fields.extend(window(|time| (time, f64::MAX))),
                ("before", _) => pattern.fields.extend(window(|time| (f64::MIN, time - 1.0))),
                ("count", _) => count = Bounds::NUMBER.read(reader, value),
                (_, None) => {
                    let error = Error::at(
                        &entry.span,
                        format!("`{}` has no field `{key}` to match", pattern.event),
                    );
                    reader.fail::<()>(error.suggesting(
                        key,
                        fields.iter().map(|field| field.0).chain(EVENT_KEYS.map(|key| key.0)),
                    ));
                }
                (_, Some(type_name)) if matches!(value.value, Value::List(_)) => {
                    series.push((
                        field.to_string(),
                        value
                            .items()
                            .iter()
                            .filter_map(|item| read_expected_value(reader, field, type_name, item))
                            .collect::<Vec<_>>(),
                    ));
                }
                (_, Some(type_name)) => pattern.fields.extend(
                    read_expected_value(reader, field, type_name, value)
                        .map(|expected_value| (field.to_string(), expected_value)),
                ),
            }
        }
        let window =
            pattern.fields.iter().filter_map(|(field, expected_value)| match expected_value {
                ExpectedValue::Between(low, high, _) if field == "ms" => Some((*low, *high)),
                _ => None,
            });
        if window.reduce(|a, b| (a.0.max(b.0), a.1.min(b.1))).is_some_and(|(low, high)| low > high)
        {
            return reader
                .fail(Error::at(&node.span, "no time meets all of these, so nothing could match"));
        }
        let listed = series.first().map(|(_, values)| {
            ExpectedValue::Between(
                values.len() as f64,
                values.len() as f64,
                values.len().to_string(),
            )
        });
        let count =
            count.or(listed).unwrap_or(ExpectedValue::Between(1.0, f64::MAX, "at least 1".into()));
        Some(Assertion::Events { pattern, count, series })
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut properties: Schemas = EVENT_KEYS
            .iter()
            .map(|key| (key.0.into(), json!({ "title": key.1, "description": key.2 })))
            .collect();
        properties["event"]["enum"] = EventKind::CATALOGUE.iter().map(|known| known.0).collect();
        let about = "The keys of an expectation of events.";
        schemas.insert(
            "events".into(),
            json!({
                "description": about,
                "type": "object",
                "properties": properties,
                "required": ["event"],
            }),
        );
        json!({ "title": "[events](#events)", "allOf": [{ "$ref": "#/definitions/events" }] })
    }
}

/// A name that the content must declare. The fields are the key and the type's name, as
/// [`read_expected_value`] takes them.
pub(super) struct KnownName(pub(super) &'static str, pub(super) &'static str);

impl Form for KnownName {
    type Value = ExpectedValue;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<ExpectedValue> {
        read_expected_value(reader, self.0, self.1, node)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "name", "type": "string" })
    }
}

/// Reads the value that `field` is expected to have. A value that the field could never have is an
/// error, because a misspelling would otherwise make `count = 0` always pass.
fn read_expected_value(
    reader: &mut Reader,
    field: &str,
    type_name: &str,
    node: &Node,
) -> Option<ExpectedValue> {
    // `stringify!` may put spaces between the tokens of a type.
    let type_name = &type_name.replace(' ', "");
    let optional = type_name.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>'));
    match optional.unwrap_or(type_name) {
        _ if optional.is_some() && node.text() == Some(NONE) => {
            Some(ExpectedValue::Text(NONE.into()))
        }
        "bool" => Flag.read(reader, node).map(ExpectedValue::Flag),
        "Millis" => Bounds::TIME.read(reader, node),
        "i64" | "u32" | "f64" => Bounds::NUMBER.read(reader, node),
        "UnitId" if node.text() != Some(NONE) => {
            UnitName.read(reader, node).map(ExpectedValue::Text)
        }
        type_name => {
            let text = Text.read(reader, node)?;
            let known = valid_names(&reader.defs.names, type_name);
            if known.contains(&text.as_str()) {
                return Some(ExpectedValue::Text(text));
            }
            let error = Error::at(&node.span, format!("in this test, `{field}` is never `{text}`"))
                .suggesting(&text, known);
            reader.fail(error)
        }
    }
}

/// The names or keywords that a field of this type can have.
fn valid_names<'a>(names: &'a Names, type_name: &str) -> Vec<&'a str> {
    fn words<W: Word>() -> Vec<&'static str> {
        W::ALL.iter().map(|word| word.name()).collect()
    }
    let of = |list: &'a [String]| list.iter().map(String::as_str).collect::<Vec<_>>();
    match type_name {
        "AbilityId" => of(&names.abilities),
        "AuraId" => of(&names.auras),
        "FactionId" => of(&names.factions),
        "DoorId" => of(&names.doors),
        "HostEffectId" => of(&names.host_effects),
        "KindId" => of(&names.kinds),
        "PhaseId" => of(&names.phases),
        "ResourceId" => of(&names.resources),
        "SchoolId" => of(&names.schools),
        "Saying" => of(&names.sayings),
        "Origin" => {
            let others = [Origin::Proc, Origin::Script, Origin::Host].map(|it| it.name(names));
            [of(&names.abilities), of(&names.auras), others.into()].concat()
        }
        "Reason" => Reason::ALL.iter().map(|reason| reason.name()).collect(),
        "Calm" => words::<Calm>(),
        "Cause" => words::<Cause>(),
        "Ending" => words::<Ending>(),
        "Limit" => words::<Limit>(),
        "Outcome" => words::<Outcome>(),
        "Refusal" => words::<Refusal>(),
        "Relation" => words::<Relation>(),
        "Stance" => words::<Stance>(),
        "Stop" => words::<Stop>(),
        _ => Vec::new(),
    }
}
