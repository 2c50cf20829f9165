//! Reads a unit's AI settings, its healing triage and its gambits.

use holdthreat_engine::defs::{Ai, Gambit, Triage};
use serde_json::{Value as Json, json};

use super::compound::OrOff;
use super::form::{Form, Reader, Record, Schemas};
use super::numbers::{FACTOR, Metres, Number, SHARE, TIME};
use super::words::{Flag, Keywords};
use crate::language;
use crate::tree::Node;

pub(crate) const AI_KEYS: Record<Ai> = Record::new("ai", "a unit's ai", |keys, ai| {
    let skills = Keywords(vec![
        ("perfect", (0, 0.0), "instant reactions and no mistakes"),
        ("expert", (250, 0.01), "reacts in 250 ms, with 1% mistakes"),
        ("average", (500, 0.06), "reacts in 500 ms, with 6% mistakes"),
        ("novice", (900, 0.15), "reacts in 900 ms, with 15% mistakes"),
    ]);
    let mut skill = (ai.reaction, ai.mistakes);
    keys.set(
        "skill",
        &mut skill,
        skills,
        "How well the unit plays: a preset for `reaction` and `mistakes`.",
    );
    (ai.reaction, ai.mistakes) = skill;
    keys.set(
        "reaction",
        &mut ai.reaction,
        TIME,
        "The unit's average reaction time to a telegraph, a cast, an aura, an add, or a monster \
         that has left the tank.",
    );
    keys.set(
        "mistakes",
        &mut ai.mistakes,
        SHARE,
        "The chance of a mistake: reacting 3 s late, or hesitating for 1 s before a cast.",
    );
    ai.by_threat = keys.get(
        "by_threat",
        Flag,
        "Whether the unit picks its target from its threat table, as a monster does. Unless set, \
         true for units that have no `role` and are not pets.",
    );
    keys.set(
        "adds_first",
        &mut ai.adds_first,
        Flag,
        "Whether the unit attacks adds before other targets.",
    );
    keys.set(
        "assist",
        &mut ai.assist,
        Flag,
        "Whether the unit assists the tank by attacking its target. A pet assists its owner \
         instead.",
    );
    keys.set(
        "hold_at",
        &mut ai.hold_at,
        OrOff(Number(0.0, 2.0)),
        "Threat throttling: the unit stops attacking when its threat reaches this percentage of \
         what would pull aggro. With `off`, it never holds back.",
    );
    keys.set(
        "patience",
        &mut ai.patience,
        TIME,
        "The longest that the unit waits for the tank to get initial threat before it attacks.",
    );
    ai.dodge = keys.get(
        "dodge",
        Flag,
        "Whether the unit moves out of telegraphs (marked areas about to be hit). Unless set, \
         true for pets and units with a `role`.",
    );
    keys.set(
        "dodge_within",
        &mut ai.dodge_within,
        TIME,
        "The unit dodges a telegraph only once it is due to land within this time.",
    );
    keys.set(
        "formation",
        &mut ai.formation,
        Flag,
        "Whether the unit takes its role's position, such as behind the boss for melee. If not, \
         it just moves into range.",
    );
    keys.set(
        "distance",
        &mut ai.distance,
        Metres(1.0),
        "How far from the foe a ranged unit or a healer stands.",
    );
    keys.set(
        "spread",
        &mut ai.spread,
        Metres(0.0),
        "How far apart ranged units and healers spread, where there is room.",
    );
    keys.set(
        "pulls",
        &mut ai.pulls,
        Flag,
        "Whether the unit pulls carefully: it keeps clear of idle enemies, and when it leads a \
         party along a `route`, it pulls them back to the party.",
    );
    keys.set(
        "rest_until",
        &mut ai.rest_until,
        SHARE,
        "When the unit leads a party along a `route`: it waits between fights until everyone has \
         this percentage of their health and mana.",
    );
    keys.set(
        "triage",
        &mut ai.triage,
        TRIAGE,
        "How a healer decides whom to heal, and with which spell.",
    );
});

const TRIAGE: Record<Triage> = Record::new("triage", "a healer's triage", |keys, triage| {
    keys.set(
        "threshold",
        &mut triage.threshold,
        FACTOR,
        "The triage score that a heal must exceed to be cast. Raise it to heal later and overheal \
         less.",
    );
    keys.set(
        "low_mana",
        &mut triage.low_mana,
        SHARE,
        "Below this percentage of its mana the healer conserves it, using `low_mana_threshold` \
         and each heal's `low_mana_weight`.",
    );
    keys.set(
        "low_mana_threshold",
        &mut triage.low_mana_threshold,
        FACTOR,
        "The score that a heal must exceed while the healer is below `low_mana`.",
    );
    keys.set(
        "least_incoming",
        &mut triage.least_incoming,
        Number(0.001, 1e9),
        "The minimum damage per second that every ally is assumed to take, so that a hurt ally \
         who is not under attack still gets healed.",
    );
    keys.set(
        "horizon",
        &mut triage.horizon,
        Number(0.001, 1e6),
        "How far ahead the healer worries: an ally who would die in this many seconds counts as \
         half as urgent as one about to die.",
    );
    keys.set(
        "tank_weight",
        &mut triage.tank_weight,
        FACTOR,
        "The multiplier on the score of a heal on a tank.",
    );
    keys.set(
        "self_weight",
        &mut triage.self_weight,
        FACTOR,
        "The multiplier on the score of a heal on the healer itself.",
    );
    keys.set(
        "cancel",
        &mut triage.cancel,
        Flag,
        "Whether the healer cancels a heal in mid-cast when it is no longer needed.",
    );
});

/// One line of a unit's `gambits`. The word `defaults` reads as `None`.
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
