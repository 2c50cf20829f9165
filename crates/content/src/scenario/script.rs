//! The steps of a test's script.

use holdthreat_engine::defs::Definitions;
use holdthreat_engine::{Gambits, Politics, Spawn, limits};
use serde_json::{Value as Json, json};

use super::model::{Deed, OrderKind, Step};
use crate::errors::Error;
use crate::read::ai::Line;
use crate::read::compound::{ByName, OrOff, Several};
use crate::read::form::{Alternatives, Form, Keys, Reader, Record, Schemas};
use crate::read::numbers::{Number, Place, Points, TIME, Time, Whole};
use crate::read::words::{ABILITY, AURA, Among, FACTION, KIND, RESOURCE, TEAM, Text, Yes, word};
use crate::tree::Node;

/// What stands for no unit, ability or phase.
pub(super) const NONE: &str = "none";

/// The name of a member, or of a unit that may come later, such as `archer#2`.
#[derive(Clone, Copy)]
pub(super) struct UnitName;

fn members(defs: &Definitions) -> impl Iterator<Item = &str> {
    defs.teams.iter().flat_map(|team| &team.members).map(|member| member.name.as_str())
}

fn is_unit(defs: &Definitions, name: &str) -> bool {
    let numbered = name.rsplit_once('#').is_some_and(|(kind, number)| {
        defs.names.kinds.find(kind).is_some() && number.parse::<u32>().is_ok()
    });
    numbered || members(defs).any(|member| member == name)
}

impl Form for UnitName {
    type Value = String;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<String> {
        let name = Text.read(reader, node)?;
        if name == NONE || is_unit(&reader.defs, &name) {
            return Some(name);
        }
        let error = Error::at(&node.span, format!("no unit in this test is called `{name}`"));
        let error = match reader.defs.names.kinds.find(&name) {
            Some(_) => error.with_help(format!(
                "put one in a team; one of several, or a summon, has a number: `{name}#1`"
            )),
            None => error.suggesting(&name, members(&reader.defs)),
        };
        reader.fail(error)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "unit's name", "type": "string" })
    }
}

pub(super) const STEP: Record<Step> = Record::new("step", "a step of a script", |keys, step| {
    let (mut at, mut repeat, mut every) = (0, 1, 0);
    step.line = keys.line();
    keys.set(
        "at",
        &mut at,
        TIME,
        "When. Steps of one moment run in order, and the effects of their casts follow them all.",
    );
    keys.set("repeat", &mut repeat, Whole(1, 10_000), "How many times.");
    keys.set("every", &mut every, Time(0), "The time between repeats.");
    step.times = (0..i64::from(repeat)).map(|nth| at + nth * every).collect();
    step.unit = keys.get("unit", UnitName, "Who acts, or is changed.");
    let target = keys.get("target", UnitName, "With `cast` or `order`: on whom.");
    let from = keys.get("from", UnitName, "With `damage`, `heal` or `aura`: from whom.");
    step.companion = keys.get(
        "companion",
        UnitName,
        "With `order` or `gambits`: for whom, if not the unit itself.",
    );
    step.refused = keys.get("refused", word(), "The refusal that it must meet at once. Without this, a refusal fails the test, unless it is of a cast.");
    step.other = target.or(from);
    deed(keys, step);
});

fn deed(keys: &mut Keys, step: &mut Step) {
    let orders = Among(vec![
        ("follow", OrderKind::Follow, "stay with the giver"),
        ("hold", OrderKind::Hold, "stay put"),
        ("passive", OrderKind::Passive, "attack nobody"),
        ("focus", OrderKind::Focus, "attack the `target`"),
        ("pull", OrderKind::Pull, "fetch the `target`"),
    ]);
    let point = keys.get("point", Place, "With `cast` or `spawn`: where.");
    let team = keys.get("team", TEAM, "With `spawn`: the team to join.");
    let names = keys.reader().map_or(0, |reader| reader.defs.fingerprint);
    let gambits = |lines: Vec<Option<_>>| {
        Deed::Gambits(Gambits::new(lines.into_iter().flatten().collect(), names))
    };
    let between = keys
        .get("between", Several(FACTION, 2), "With `relation`: two factions or creature types.")
        .unwrap_or_default();
    let pair = |at: usize| between.get(at).copied().unwrap_or_default();
    let mut deeds = Alternatives::new(keys);
    deeds.add("cast", ABILITY, |ability| Deed::Cast(ability, point), "Command: cast an ability.");
    deeds.add("cancel", Yes, |()| Deed::Cancel, "Command: break off the cast.");
    deeds.add("move", Place, Deed::Move, "Command: walk there.");
    deeds.add("stop", Yes, |()| Deed::Stop, "Command: stop walking.");
    deeds.add("select", UnitName, |_| Deed::Select, "Command: select a target, or `none`.");
    deeds.add(
        "attack",
        UnitName,
        |_| Deed::Attack,
        "Command: select a target and auto-attack it, or `none`.",
    );
    deeds.add("order", orders, Deed::Order, "Command: give a `companion` an order.");
    deeds.add("gambits", Several(Line, limits::LINES), gambits, "Command: replace gambits.");
    deeds.add(
        "teleport",
        Place,
        Deed::Teleport,
        "Change: put the unit there. One that stands idle at its post takes its post along.",
    );
    deeds.add("health", Points(0), Deed::Health, "Change: set its health. At 0 it dies.");
    deeds.add(
        "resources",
        ByName(RESOURCE, Points(0)),
        Deed::Resources,
        "Change: set its resources.",
    );
    deeds.add("damage", Points(0), Deed::Damage, "Change: deal it physical damage, with threat.");
    deeds.add("heal", Points(0), Deed::Heal, "Change: heal it, with threat.");
    deeds.add("aura", AURA, Deed::Aura, "Change: apply an aura to it.");
    deeds.add("remove_aura", AURA, Deed::RemoveAura, "Change: end an aura on it.");
    deeds.add(
        "threat",
        ByName(UnitName, Number(0.0, 1e12)),
        Deed::Threat,
        "Change: set the threat of others on its table, in order.",
    );
    deeds.add("revive", Yes, |()| Deed::Revive, "Change: raise it, whole.");
    deeds.add("despawn", Yes, |()| Deed::Despawn, "Change: take it out of the world.");
    deeds.add(
        "faction",
        OrOff(FACTION),
        Deed::Faction,
        "Change: move its whole team to a faction, or to `none`.",
    );
    deeds.add(
        "ally",
        UnitName,
        |_| Deed::Ally,
        "Change: ally its team with this unit, or with `none`.",
    );
    deeds.add(
        "relation",
        word(),
        |relation| Deed::Relation(Politics::Relation(pair(0), pair(1), relation)),
        "Change: set how the two that it is `between` stand.",
    );
    let spawn =
        |kind| Deed::Spawn(Spawn::new(kind, team.unwrap_or_default(), point.unwrap_or_default()));
    deeds.add("spawn", KIND, spawn, "Change: add a unit of this kind to a `team`.");
    let qualifiers: [(_, &[_]); 6] = [
        ("between", &["relation"]),
        ("target", &["cast", "order"]),
        ("from", &["damage", "heal", "aura"]),
        ("companion", &["order", "gambits"]),
        ("point", &["cast", "spawn"]),
        ("team", &["spawn"]),
    ];
    if let Some((name, deed)) = deeds.finish("something to do", &qualifiers) {
        let needed = match name {
            "spawn" => "team",
            "relation" => "between",
            _ => "unit",
        };
        keys.ensure(between.len() != 1, "between", "`between` needs two names");
        keys.ensure(keys.has(needed), name, format!("`{name}` needs a `{needed}`"));
        let aimed = matches!(deed, Deed::Order(OrderKind::Focus | OrderKind::Pull));
        keys.ensure(!aimed || keys.has("target"), name, "this order needs a `target`");
        // These three name the other unit themselves.
        if matches!(deed, Deed::Select | Deed::Attack | Deed::Ally) {
            step.other = keys.node(name).and_then(Node::text).map(String::from);
        }
        step.deed = deed;
    }
}
