//! Reads a test's `expect` list, and its expectations about the state of a unit or the fight.

use holdthreat_engine::{Outcome, Stance, Word};
use serde_json::{Value as Json, json};

use super::balance::BALANCE;
use super::bounds::Bounds;
use super::events::{Events, KnownName, ORDER};
use super::model::{Assertion, Expectation, ExpectedValue, Probe};
use super::unit_name::UnitName;
use crate::read::compound::{ByName, list};
use crate::read::form::{Form, Keys, Reader, Record, Schemas};
use crate::read::numbers::TIME;
use crate::read::words::{ABILITY, AURA, Flag, RESOURCE, STAT, word};
use crate::tree::Node;

/// Any expectation. Its keys tell whether it is about state, events, order or balance.
pub(super) struct Expect;

impl Form for Expect {
    type Value = Expectation;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Expectation> {
        let assertion = match (node.get("event"), node.get("order")) {
            (Some(_), _) => Events.read(reader, node)?,
            (_, Some(_)) => Assertion::Order(ORDER.read(reader, node)?),
            _ if super::balance::is_balance_expectation(node) => BALANCE.read(reader, node)??,
            _ => STATE.read(reader, node)??,
        };
        Some(Expectation { line: node.span.line(), assertion })
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let forms = [
            STATE.schema(schemas),
            Events.schema(schemas),
            ORDER.schema(schemas),
            BALANCE.schema(schemas),
        ];
        json!({
            "title": "[state](#state), [events](#events), [order](#order) or [balance](#balance)",
            "anyOf": forms,
        })
    }
}

const STATE: Record<Option<Assertion>> =
    Record::new("state", "an expectation of state", |keys, assertion| {
        let at = keys.get(
            "at",
            TIME,
            "When to check. Script steps at the same time run first. Unless set, at the end of \
             the test.",
        );
        let unit = keys.get("unit", UnitName, "The unit to check.");
        let mut probes = unit_probes(keys);
        keys.ensure(probes.is_empty() || keys.has("unit"), "", "this needs a `unit` to look at");
        let outcome = keys.get("outcome", word::<Outcome>(), "How the fight must have ended.");
        probes.extend(outcome.map(|outcome| {
            ("outcome".into(), Probe::Outcome, ExpectedValue::Text(outcome.name().into()))
        }));
        keys.ensure(!probes.is_empty(), "", "this expects nothing");
        *assertion = Some(Assertion::State { at, unit, probes });
    });

/// Reads the checks on one unit: for each, its label, what to measure, and the expected value.
fn unit_probes(keys: &mut Keys) -> Vec<(String, Probe, ExpectedValue)> {
    let mut probes = Vec::new();
    let mut plain = |key: &str, probe, expected_value: Option<ExpectedValue>| {
        probes.extend(expected_value.map(|expected_value| (key.to_string(), probe, expected_value)))
    };
    plain(
        "present",
        Probe::Present,
        keys.get("present", Flag, "Whether the unit exists in the world, alive or dead.")
            .map(ExpectedValue::Flag),
    );
    plain(
        "alive",
        Probe::Alive,
        keys.get("alive", Flag, "Whether the unit is alive.").map(ExpectedValue::Flag),
    );
    plain(
        "in_combat",
        Probe::InCombat,
        keys.get("in_combat", Flag, "Whether the unit is in combat.").map(ExpectedValue::Flag),
    );
    plain(
        "health",
        Probe::Health,
        keys.get("health", Bounds::NUMBER, "The unit's health, in points."),
    );
    plain("level", Probe::Level, keys.get("level", Bounds::NUMBER, "The unit's level."));
    plain(
        "target",
        Probe::Target,
        keys.get("target", UnitName, "The unit's target, or `none`.").map(ExpectedValue::Text),
    );
    plain(
        "casting",
        Probe::Casting,
        keys.get(
            "casting",
            KnownName("casting", "Option<AbilityId>"),
            "The ability that the unit is casting, or `none`.",
        ),
    );
    plain(
        "phase",
        Probe::Phase,
        keys.get(
            "phase",
            KnownName("phase", "Option<PhaseId>"),
            "The unit's current phase, or `none`.",
        ),
    );
    plain(
        "global_cooldown",
        Probe::Cooldown(None),
        keys.get(
            "global_cooldown",
            Bounds::TIME,
            "The time left on the unit's global cooldown (GCD).",
        ),
    );
    plain(
        "x",
        Probe::Coordinate(0),
        keys.get("x", Bounds::NUMBER, "The unit's x position, in metres east."),
    );
    plain(
        "y",
        Probe::Coordinate(1),
        keys.get("y", Bounds::NUMBER, "The unit's y position, in metres north."),
    );
    plain(
        "stance",
        Probe::Stance,
        keys.get("stance", word::<Stance>(), "The unit's AI state, such as searching or fleeing.")
            .map(|stance| ExpectedValue::Text(stance.name().into())),
    );
    let sorted = |mut names: Vec<String>| {
        names.sort();
        ExpectedValue::Text(format!("[{}]", names.join(", ")))
    };
    plain(
        "hostile_to",
        Probe::HostileTo,
        keys.get(
            "hostile_to",
            list(UnitName),
            "The full list of units that this unit is hostile to, in any order.",
        )
        .map(sorted),
    );

    let stats = keys.reader().map(|reader| reader.defs.names.stats.clone()).unwrap_or_default();
    let mut several = |key, found: Vec<(Probe, ExpectedValue)>, keys: &Keys| {
        let labels = keys
            .node(key)
            .into_iter()
            .flat_map(Node::entries)
            .map(|entry| format!("{key}.{}", entry.key));
        probes.extend(
            labels
                .zip(found)
                .map(|(label, (probe, expected_value))| (label, probe, expected_value)),
        );
    };
    several(
        "resources",
        by_name(
            keys,
            "resources",
            ByName(RESOURCE, Bounds::NUMBER),
            Probe::Resource,
            "The unit's current amount of each resource named.",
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
            "The unit's current value of each stat or attribute named.",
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
            "The threat that each unit named has on this unit's threat table.",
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
            "The unit's stacks of each aura named. 0 means that it does not have the aura.",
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
            "The time left on the cooldown of each ability named.",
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
            "The distance in metres to each unit named.",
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
) -> Vec<(Probe, ExpectedValue)> {
    keys.get(key, form, about)
        .into_iter()
        .flatten()
        .map(|(id, expected_value)| (probe(id), expected_value))
        .collect()
}
