//! A brain's settings and its gambits.

use holdthreat_engine::defs::{Ai, Gambit, Triage};
use serde_json::{Value as Json, json};

use super::compound::OrOff;
use super::form::{Form, Reader, Record, Schemas};
use super::numbers::{FACTOR, Metres, Number, SHARE, TIME};
use super::words::{Among, Flag};
use crate::language;
use crate::tree::Node;

pub(crate) const AI_KEYS: Record<Ai> = Record::new("ai", "a unit's ai", |keys, ai| {
    let skills = Among(vec![
        ("perfect", (0, 0.0), "no delay and no mistakes"),
        ("expert", (250, 0.01), "250 ms, and 1% mistakes"),
        ("average", (500, 0.06), "500 ms, and 6% mistakes"),
        ("novice", (900, 0.15), "900 ms, and 15% mistakes"),
    ]);
    let mut skill = (ai.reaction, ai.mistakes);
    keys.set("skill", &mut skill, skills, "A preset for `reaction` and `mistakes`.");
    (ai.reaction, ai.mistakes) = skill;
    keys.set("reaction", &mut ai.reaction, TIME, "How long it takes, on average, to notice a telegraph, a cast, an aura, an add or a loose monster.");
    keys.set(
        "mistakes",
        &mut ai.mistakes,
        SHARE,
        "The chance that it notices one of those 3 s late, or dawdles 1 s before a cast.",
    );
    ai.by_threat = keys.get("by_threat", Flag, "Whether it picks targets from its threat table. Unless set, those that have no role and are no pet do.");
    keys.set("adds_first", &mut ai.adds_first, Flag, "Whether it kills adds first.");
    keys.set(
        "assist",
        &mut ai.assist,
        Flag,
        "Whether it attacks the tank's target, or as a pet its owner's.",
    );
    keys.set(
        "hold_at",
        &mut ai.hold_at,
        OrOff(Number(0.0, 2.0)),
        "The share of the threat that would pull at which it holds its attacks.",
    );
    keys.set("patience", &mut ai.patience, TIME, "How long it waits for the tank's first threat.");
    ai.dodge = keys.get(
        "dodge",
        Flag,
        "Whether it steps out of telegraphs. Unless set, pets and those with a role do.",
    );
    keys.set(
        "dodge_within",
        &mut ai.dodge_within,
        TIME,
        "How soon a telegraph must land to count as danger.",
    );
    keys.set(
        "formation",
        &mut ai.formation,
        Flag,
        "Whether it takes its role's place, rather than just getting in range.",
    );
    keys.set(
        "distance",
        &mut ai.distance,
        Metres(1.0),
        "How far from the foe it stands in the back line.",
    );
    keys.set(
        "spread",
        &mut ai.spread,
        Metres(0.0),
        "How far from its neighbours, where there is room.",
    );
    keys.set("pulls", &mut ai.pulls, Flag, "Whether it keeps clear of idle enemies, and as the leader of a march pulls them to the party.");
    keys.set("rest_until", &mut ai.rest_until, SHARE, "As the leader of a march: the health and mana that it lets everyone regain between fights.");
    keys.set("triage", &mut ai.triage, TRIAGE, "How it scores heals.");
});

const TRIAGE: Record<Triage> = Record::new("triage", "a healer's triage", |keys, triage| {
    keys.set("threshold", &mut triage.threshold, FACTOR, "The score that a heal must exceed.");
    keys.set(
        "low_mana",
        &mut triage.low_mana,
        SHARE,
        "The share of mana below which it economises.",
    );
    keys.set(
        "low_mana_threshold",
        &mut triage.low_mana_threshold,
        FACTOR,
        "The score that a heal must then exceed.",
    );
    keys.set(
        "least_incoming",
        &mut triage.least_incoming,
        Number(0.001, 1e9),
        "The least damage a second that anyone is assumed to take.",
    );
    keys.set(
        "horizon",
        &mut triage.horizon,
        Number(0.001, 1e6),
        "The seconds to death at which danger is one half.",
    );
    keys.set("tank_weight", &mut triage.tank_weight, FACTOR, "The factor on a tank.");
    keys.set("self_weight", &mut triage.self_weight, FACTOR, "The factor on the healer itself.");
    keys.set(
        "cancel",
        &mut triage.cancel,
        Flag,
        "Whether it breaks off a heal that is no longer needed.",
    );
});

/// A gambit, or `None` for the word `defaults`.
pub(crate) struct Line;

impl Form for Line {
    type Value = Option<Gambit>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        match node.text() {
            None => reader.expected(node, "a gambit, as text"),
            Some("defaults") => Some(None),
            Some(text) => language::gambit(text, &node.span, &reader.defs)
                .map_or_else(|errors| reader.fail_all(errors), |line| Some(Some(line))),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "gambit", "type": "string" })
    }
}
