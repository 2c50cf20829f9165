//! What a test expects.

use holdthreat_engine::defs::Definitions;
use holdthreat_engine::{EventKind, Outcome, Stance, Word};
use serde_json::{Value as Json, json};

use super::balance::BALANCE;
use super::bounds::Bounds;
use super::model::{Claim, Expectation, Pattern, Probe, Wanted};
use super::script::{NONE, UnitName, is_unit, members};
use crate::errors::Error;

use crate::read::compound::{ByName, list};
use crate::read::form::{Form, Keys, Reader, Record, Schemas};
use crate::read::numbers::TIME;
use crate::read::words::{ABILITY, AURA, Flag, RESOURCE, STAT, Text, word};
use crate::tree::{Node, Value};

/// An expectation of any sort, told apart by their keys.
pub(super) struct Expect;

impl Form for Expect {
    type Value = Expectation;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Expectation> {
        let claim = match (node.get("event"), node.get("order")) {
            (Some(_), _) => Events.read(reader, node)?,
            (_, Some(_)) => Claim::Order(ORDER.read(reader, node)?),
            _ if super::balance::is_one(node) => BALANCE.read(reader, node)??,
            _ => STATE.read(reader, node)??,
        };
        Some(Expectation { line: node.span.line(), claim })
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let forms = [
            STATE.schema(schemas),
            Events.schema(schemas),
            ORDER.schema(schemas),
            BALANCE.schema(schemas),
        ];
        json!({ "title": "[state](#state), [events](#events), [order](#order) or [balance](#balance)", "anyOf": forms })
    }
}

const STATE: Record<Option<Claim>> =
    Record::new("state", "an expectation of state", |keys, claim| {
        let at =
            keys.get("at", TIME, "When, after the steps of that moment. Unless set, at the end.");
        let unit = keys.get("unit", UnitName, "Whose state.");
        let mut probes = unit_probes(keys);
        keys.ensure(probes.is_empty() || keys.has("unit"), "", "this needs a `unit` to look at");
        let outcome = keys.get("outcome", word::<Outcome>(), "How the fight has ended.");
        probes.extend(outcome.map(|outcome| {
            ("outcome".into(), Probe::Outcome, Wanted::Text(outcome.name().into()))
        }));
        keys.ensure(!probes.is_empty(), "", "this expects nothing");
        *claim = Some(Claim::State { at, unit, probes });
    });

fn unit_probes(keys: &mut Keys) -> Vec<(String, Probe, Wanted)> {
    let mut probes = Vec::new();
    let mut plain = |key: &str, probe, wanted: Option<Wanted>| {
        probes.extend(wanted.map(|wanted| (key.to_string(), probe, wanted)))
    };
    plain(
        "present",
        Probe::Present,
        keys.get("present", Flag, "Whether it is in the world.").map(Wanted::Flag),
    );
    plain("alive", Probe::Alive, keys.get("alive", Flag, "Whether it lives.").map(Wanted::Flag));
    plain(
        "in_combat",
        Probe::InCombat,
        keys.get("in_combat", Flag, "Whether it is in combat.").map(Wanted::Flag),
    );
    plain("health", Probe::Health, keys.get("health", Bounds::NUMBER, "Its health."));
    plain(
        "target",
        Probe::Target,
        keys.get("target", UnitName, "Its target, or `none`.").map(Wanted::Text),
    );
    plain(
        "casting",
        Probe::Casting,
        keys.get("casting", Known, "The ability that it is casting, or `none`.").map(Wanted::Text),
    );
    plain(
        "phase",
        Probe::Phase,
        keys.get("phase", Known, "Its phase, or `none`.").map(Wanted::Text),
    );
    plain(
        "global_cooldown",
        Probe::Cooldown(None),
        keys.get("global_cooldown", Bounds::TIME, "The time left on its global cooldown."),
    );
    plain("x", Probe::Coordinate(0), keys.get("x", Bounds::NUMBER, "How far east it is."));
    plain("y", Probe::Coordinate(1), keys.get("y", Bounds::NUMBER, "How far north it is."));
    plain(
        "stance",
        Probe::Stance,
        keys.get("stance", word::<Stance>(), "What it is about.")
            .map(|stance| Wanted::Text(stance.name().into())),
    );
    let sorted = |mut names: Vec<String>| {
        names.sort();
        Wanted::Text(format!("[{}]", names.join(", ")))
    };
    plain(
        "hostile_to",
        Probe::HostileTo,
        keys.get("hostile_to", list(UnitName), "Everyone that it is hostile to.").map(sorted),
    );

    let stats = keys.reader().map(|reader| reader.defs.names.stats.clone()).unwrap_or_default();
    let mut several = |key, found: Vec<(Probe, Wanted)>, keys: &Keys| {
        let labels = keys
            .node(key)
            .into_iter()
            .flat_map(Node::entries)
            .map(|entry| format!("{key}.{}", entry.key));
        probes.extend(labels.zip(found).map(|(label, (probe, wanted))| (label, probe, wanted)));
    };
    several(
        "resources",
        by_name(
            keys,
            "resources",
            ByName(RESOURCE, Bounds::NUMBER),
            Probe::Resource,
            "Its resources.",
        ),
        keys,
    );
    several(
        "stats",
        by_name(
            keys,
            "stats",
            ByName(STAT, Bounds::NUMBER),
            |id| Probe::Stat(stats[id].clone()),
            "Its statistics and attributes.",
        ),
        keys,
    );
    several(
        "threat",
        by_name(
            keys,
            "threat",
            ByName(UnitName, Bounds::NUMBER),
            Probe::Threat,
            "The threat of others on its table.",
        ),
        keys,
    );
    several(
        "auras",
        by_name(
            keys,
            "auras",
            ByName(AURA, Bounds::NUMBER),
            Probe::Stacks,
            "Its stacks of auras: 0 for none.",
        ),
        keys,
    );
    several(
        "cooldowns",
        by_name(
            keys,
            "cooldowns",
            ByName(ABILITY, Bounds::TIME),
            |id| Probe::Cooldown(Some(id)),
            "The time left on its cooldowns.",
        ),
        keys,
    );
    several(
        "distance",
        by_name(
            keys,
            "distance",
            ByName(UnitName, Bounds::NUMBER),
            Probe::Distance,
            "Its distance from others.",
        ),
        keys,
    );
    probes
}

fn by_name<K: Form>(
    keys: &mut Keys,
    key: &'static str,
    form: ByName<K, Bounds>,
    probe: impl Fn(K::Value) -> Probe,
    about: &str,
) -> Vec<(Probe, Wanted)> {
    keys.get(key, form, about)
        .into_iter()
        .flatten()
        .map(|(id, wanted)| (probe(id), wanted))
        .collect()
}

const ORDER: Record<Vec<Pattern>> = Record::new(
    "order",
    "an expectation of order",
    |keys, patterns| {
        let about = "Events that must happen in this order, with any others between. Each has no `count` and no lists.";
        let claims = keys.get("order", list(Events), about).unwrap_or_default();
        let counted = keys
            .node("order")
            .is_some_and(|order| order.items().iter().any(|item| item.get("count").is_some()));
        for claim in claims {
            if let Claim::Events { pattern, series, .. } = claim {
                keys.ensure(
                    series.is_empty() && !counted,
                    "order",
                    "each event in an `order` is one event, with no `count` and no lists",
                );
                patterns.push(pattern);
            }
        }
        keys.ensure(patterns.len() > 1, "order", "an order needs at least two events");
    },
);

/// Events of one kind. Its keys depend on the kind, so it is no [`Record`].
struct Events;

const EVENT_KEYS: [(&str, &str, &str); 5] = [
    (
        "event",
        "event",
        "The kind of event. Any of its fields can be a key too: a value picks events out, and a list gives the value in each matching event in turn.",
    ),
    (
        "count",
        "bounds",
        "How many must match. Unless set: as many as a list is long, or else at least one.",
    ),
    ("at", "bounds or list of bounds", "When it happens, like any other field."),
    ("after", "time", "Leaves out earlier events."),
    ("before", "time", "Leaves out events from this time on."),
];

impl Form for Events {
    type Value = Claim;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Claim> {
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
                    Wanted::Between(low, high, format!("{key} {}", value.span.text())),
                ))
            };
            let field = if key == "at" { "ms" } else { key };
            match key {
                "event" => {}
                "after" => pattern.fields.extend(window(|time| (time, f64::MAX))),
                "before" => pattern.fields.extend(window(|time| (f64::MIN, time - 1.0))),
                "count" => count = Bounds::NUMBER.read(reader, value),
                _ if key != "at"
                    && !fields
                        .iter()
                        .any(|known| known.0 == key && key != "point" && key != "area") =>
                {
                    let error = Error::at(
                        &entry.span,
                        format!("`{}` has no field `{key}` to match", pattern.event),
                    );
                    reader.fail::<()>(error.suggesting(
                        key,
                        fields.iter().map(|field| field.0).chain(EVENT_KEYS.map(|key| key.0)),
                    ));
                }
                _ if matches!(value.value, Value::List(_)) => {
                    series.push((
                        field.to_string(),
                        value
                            .items()
                            .iter()
                            .filter_map(|item| wanted(reader, field, item))
                            .collect::<Vec<_>>(),
                    ));
                }
                _ => pattern
                    .fields
                    .extend(wanted(reader, field, value).map(|wanted| (field.to_string(), wanted))),
            }
        }
        let window = pattern.fields.iter().filter_map(|(field, wanted)| match wanted {
            Wanted::Between(low, high, _) if field == "ms" => Some((*low, *high)),
            _ => None,
        });
        if window.reduce(|a, b| (a.0.max(b.0), a.1.min(b.1))).is_some_and(|(low, high)| low > high)
        {
            return reader
                .fail(Error::at(&node.span, "no time meets all of these, so nothing could match"));
        }
        let listed = series.first().map(|(_, values)| {
            Wanted::Between(values.len() as f64, values.len() as f64, values.len().to_string())
        });
        let count = count.or(listed).unwrap_or(Wanted::Between(1.0, f64::MAX, "at least 1".into()));
        Some(Claim::Events { pattern, count, series })
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut properties: Schemas = EVENT_KEYS
            .iter()
            .map(|key| (key.0.into(), json!({ "title": key.1, "description": key.2 })))
            .collect();
        properties["event"]["enum"] = EventKind::CATALOGUE.iter().map(|known| known.0).collect();
        let about = "The keys of an expectation of events.";
        schemas.insert("events".into(), json!({ "description": about, "type": "object", "properties": properties, "required": ["event"] }));
        json!({ "title": "[events](#events)", "allOf": [{ "$ref": "#/definitions/events" }] })
    }
}

fn wanted(reader: &mut Reader, field: &str, node: &Node) -> Option<Wanted> {
    match &node.value {
        Value::Flag(flag) => Some(Wanted::Flag(*flag)),
        Value::Text(text) if text == NONE => Some(Wanted::Text(NONE.into())),
        _ if field == "ms" || field.ends_with("_ms") => Bounds::TIME.read(reader, node),
        Value::Text(text) if Bounds::NUMBER.parse(text).is_none() => {
            Known.read(reader, node).map(Wanted::Text)
        }
        _ => Bounds::NUMBER.read(reader, node),
    }
}

/// Any name or word that an event could hold. A misspelt one would make `count = 0` pass unseen.
struct Known;

impl Form for Known {
    type Value = String;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<String> {
        fn vocabulary(defs: &Definitions) -> impl Iterator<Item = &str> {
            let names = &defs.names;
            let declared = names
                .lists()
                .into_iter()
                .flatten()
                .chain(names.schools.iter())
                .chain(names.factions.iter())
                .chain(&names.sayings);
            members(defs).chain(declared.map(String::as_str)).chain(
                EventKind::vocabulary()
                    .into_iter()
                    .flat_map(|(_, words)| words)
                    .map(|word| word.0)
                    .chain([NONE])
                    .map(|word| word as &str),
            )
        }
        let text = Text.read(reader, node)?;
        if is_unit(&reader.defs, &text) || vocabulary(&reader.defs).any(|known| known == text) {
            return Some(text);
        }
        let error = Error::at(&node.span, format!("nothing in this test is called `{text}`"))
            .suggesting(&text, vocabulary(&reader.defs));
        reader.fail(error)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "name", "type": "string" })
    }
}
