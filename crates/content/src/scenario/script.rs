//! The steps of a test's script.

use holdthreat_engine::defs::Definitions;
use holdthreat_engine::{Gambits, Politics, Spawn, limits};
use serde_json::{Value as Json, json};

use super::model::{OrderKind, Step, StepAction};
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
    action(keys, step);
});

fn action(keys: &mut Keys, step: &mut Step) {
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
        StepAction::Gambits(Gambits::new(lines.into_iter().flatten().collect(), names))
    };
    let between = keys
        .get("between", Several(FACTION, 2), "With `relation`: two factions or creature types.")
        .unwrap_or_default();
    let pair = |at: usize| between.get(at).copied().unwrap_or_default();
    let mut actions = Alternatives::new(keys);
    actions.add(
        "cast",
        ABILITY,
        |ability| StepAction::Cast(ability, point),
        "Command: cast an ability.",
    );
    actions.add("cancel", Yes, |()| StepAction::Cancel, "Command: break off the cast.");
    actions.add("move", Place, StepAction::Move, "Command: walk there.");
    actions.add("stop", Yes, |()| StepAction::Stop, "Command: stop walking.");
    actions.add("select", UnitName, |_| StepAction::Select, "Command: select a target, or `none`.");
    actions.add(
        "attack",
        UnitName,
        |_| StepAction::Attack,
        "Command: select a target and auto-attack it, or `none`.",
    );
    actions.add("order", orders, StepAction::Order, "Command: give a `companion` an order.");
    actions.add("gambits", Several(Line, limits::LINES), gambits, "Command: replace gambits.");
    actions.add(
        "teleport",
        Place,
        StepAction::Teleport,
        "Change: put the unit there. One that stands idle at its post takes its post along.",
    );
    actions.add("health", Points(0), StepAction::Health, "Change: set its health. At 0 it dies.");
    actions.add(
        "resources",
        ByName(RESOURCE, Points(0)),
        StepAction::Resources,
        "Change: set its resources.",
    );
    actions.add(
        "damage",
        Points(0),
        StepAction::Damage,
        "Change: deal it physical damage, with threat.",
    );
    actions.add("heal", Points(0), StepAction::Heal, "Change: heal it, with threat.");
    actions.add("aura", AURA, StepAction::Aura, "Change: apply an aura to it.");
    actions.add("remove_aura", AURA, StepAction::RemoveAura, "Change: end an aura on it.");
    actions.add(
        "threat",
        ByName(UnitName, Number(0.0, 1e12)),
        StepAction::Threat,
        "Change: set the threat of others on its table, in order.",
    );
    actions.add("revive", Yes, |()| StepAction::Revive, "Change: raise it, whole.");
    actions.add("despawn", Yes, |()| StepAction::Despawn, "Change: take it out of the world.");
    actions.add(
        "faction",
        OrOff(FACTION),
        StepAction::Faction,
        "Change: move its whole team to a faction, or to `none`.",
    );
    actions.add(
        "ally",
        UnitName,
        |_| StepAction::Ally,
        "Change: ally its team with this unit, or with `none`.",
    );
    actions.add(
        "relation",
        word(),
        |relation| StepAction::Relation(Politics::Relation(pair(0), pair(1), relation)),
        "Change: set how the two that it is `between` stand.",
    );
    let spawn = |kind| {
        StepAction::Spawn(Spawn::new(kind, team.unwrap_or_default(), point.unwrap_or_default()))
    };
    actions.add("spawn", KIND, spawn, "Change: add a unit of this kind to a `team`.");
    let qualifiers: [(_, &[_]); 6] = [
        ("between", &["relation"]),
        ("target", &["cast", "order"]),
        ("from", &["damage", "heal", "aura"]),
        ("companion", &["order", "gambits"]),
        ("point", &["cast", "spawn"]),
        ("team", &["spawn"]),
    ];
    if let Some((name, action)) = actions.finish("something to do", &qualifiers) {
        let needed = match name {
            "spawn" => "team",
            "relation" => "between",
            _ => "unit",
        };
        keys.ensure(between.len() != 1, "between", "`between` needs two names");
        keys.ensure(keys.has(needed), name, format!("`{name}` needs a `{needed}`"));
        let aimed = matches!(action, StepAction::Order(OrderKind::Focus | OrderKind::Pull));
        keys.ensure(!aimed || keys.has("target"), name, "this order needs a `target`");
        // These three name the other unit themselves.
        if matches!(action, StepAction::Select | StepAction::Attack | StepAction::Ally) {
            step.other = keys.node(name).and_then(Node::text).map(String::from);
        }
        step.action = action;
    }
}
