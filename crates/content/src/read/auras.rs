//! Reads auras and equipment, with their stat modifiers and immunities.

use holdthreat_engine::defs::{Aura, Control, Id, Immunity, Modifier, Proc, ShieldedSide, StatId};
use holdthreat_engine::{Heading, Word};
use serde_json::{Value as Json, json};

use super::compound::{ByName, list};
use super::effects::{Effects, PROC};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::formulas::HEALTH_ROLL;
use super::numbers::{Degrees, FACTOR, Number, PERIOD, SIGNED, Time, Whole};
use super::words::{AURA_TYPE, Flag, SCHOOL, STAT, Text, word};
use crate::errors::Error;
use crate::tree::Node;

pub(crate) const AURA_KEYS: Record<Aura> = Record::new("aura", "an aura", |keys, a| {
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    a.duration = keys.get(
        "duration",
        Time(1),
        "How long the aura lasts. Unless set, it stays until something removes it.",
    );
    keys.set(
        "max_stacks",
        &mut a.max_stacks,
        Whole(1, 1000),
        "The maximum number of stacks. Ticks and `add` count once per stack. `multiply` stacks \
         additively: 150% becomes 200% at two stacks, and 250% at three.",
    );
    keys.set(
        "per_caster",
        &mut a.per_caster,
        Flag,
        "Whether each caster keeps a separate copy of the aura on a unit. If not, all casters \
         share one.",
    );
    keys.set(
        "refresh",
        &mut a.refresh,
        word(),
        "What reapplying the aura does to its remaining duration.",
    );
    keys.set(
        "restart_ticks",
        &mut a.restart_ticks,
        Flag,
        "Whether reapplying the aura restarts the wait for its next tick.",
    );
    a.every = keys.get(
        "every",
        PERIOD,
        "The time between ticks, for damage or healing over time (a DoT or a HoT).",
    );
    keys.set(
        "effects",
        &mut a.effects,
        Effects,
        "What each tick does to the unit that has the aura. The effects count as the caster's.",
    );
    keys.set(
        "on_expiry",
        &mut a.on_expiry,
        Effects,
        "Effects that happen when the aura runs its full duration, but not if it is removed \
         early.",
    );
    keys.set(
        "on_dispel",
        &mut a.on_dispel,
        Effects,
        "Effects that happen to the unit when the aura is dispelled. They count as the caster's.",
    );
    a.modifiers = modifiers(keys);
    keys.set("procs", &mut a.procs, list(PROC), "Procs that a unit has while the aura is on it.");
    a.absorb =
        keys.get("absorb", HEALTH_ROLL, "Makes the aura a shield that absorbs this much damage.");
    a.control = keys.get("control", word(), "Makes the aura crowd control (CC) of this kind.");
    keys.set(
        "diminishes",
        &mut a.diminishes,
        Flag,
        "Whether its `control` has diminishing returns, so that each repeat is shorter. See \
         `rules.diminishing`.",
    );
    keys.set(
        "breaks_on_damage",
        &mut a.breaks_on_damage,
        Flag,
        "Whether taking damage removes the aura. Sleep always breaks on damage.",
    );
    keys.set("immune", &mut a.immune, Immunities, "What the aura makes a unit immune to.");
    keys.set(
        "hidden",
        &mut a.hidden,
        Flag,
        "Whether the aura gives stealth, so that foes cannot see or target the unit.",
    );
    keys.set(
        "flying",
        &mut a.flying,
        Flag,
        "Whether the unit flies, so that melee attacks between it and the ground do not reach.",
    );
    keys.set("untargetable", &mut a.untargetable, Flag, "Whether foes can neither target the unit nor damage it. Unlike `hidden`, it stays in view.");
    a.shielded = keys.get(
        "shielded",
        SHIELDED,
        "A side of the unit from which abilities deal it no damage.",
    );
    a.march = keys.get(
        "march",
        Degrees,
        "Makes the aura a forced march: the unit turns by these degrees, walks straight on and \
         cannot act. It counts as `fear`.",
    );
    keys.ensure(
        a.march.is_none() || a.control.is_none_or(|it| it == Control::Fear),
        "control",
        "a `march` is a `fear` already",
    );
    a.control = a.march.map(|_| Control::Fear).or(a.control);
    keys.set("tether", &mut a.tether, Flag, "Whether the aura is shown as a line from the unit to its `partner`, or else to the caster.");
    a.aura_type = keys.get(
        "type",
        AURA_TYPE,
        "The aura's dispel type, such as `poison` or `curse`. You can use any name.",
    );
    keys.set(
        "school",
        &mut a.school,
        SCHOOL,
        "The school of the aura's damage. Unless set, `physical`.",
    );
    a.harmful = keys.get(
        "harmful",
        Flag,
        "Whether the aura is a debuff. Unless set, it is one if it has a `control`, deals damage, \
         or its first modifier weakens the unit.",
    );
    a.swap_at = keys.get(
        "swap_at",
        Whole(1, 1000),
        "For a tank swap: when one tank has this many stacks, another with default gambits taunts \
         the boss off it.",
    );
    keys.ensure(
        keys.has("every") || !keys.has("effects"),
        "effects",
        "these need `every`, to say how often they happen",
    );
    keys.ensure(
        keys.has("effects") || !keys.has("every"),
        "every",
        "`every` needs `effects` to repeat",
    );
    keys.ensure(
        a.every.zip(a.duration).is_none_or(|(every, lasts)| every <= lasts),
        "every",
        "it would run out before its first tick",
    );
    keys.ensure(
        a.duration.is_some() || !keys.has("on_expiry"),
        "on_expiry",
        "an aura with no `duration` never expires",
    );
    keys.ensure(
        !a.diminishes || (a.control.is_some() && a.duration.is_some()),
        "diminishes",
        "only a `control` with a `duration` diminishes",
    );
    keys.ensure(
        a.control != Some(Control::Slow) || !a.modifiers.is_empty(),
        "control",
        "say how slow, as in `multiply = { speed = \"50%\" }`",
    );
    keys.ensure(
        a.swap_at.is_none_or(|stacks| stacks <= a.max_stacks),
        "swap_at",
        "`swap_at` is more than `max_stacks`",
    );
});

const SHIELDED: Record<ShieldedSide> = Record::new("shielded", "a shielded side", |keys, side| {
    let mut angle = 90.0;
    keys.set("angle", &mut angle, Number(1.0, 359.0), "The full angle of the shield, in degrees.");
    side.edge = Heading::from_degrees(angle as f32 / 2.0);
    keys.set(
        "turn",
        &mut side.turn,
        Degrees,
        "The degrees from where the unit faces to the middle of the shield: 180 is its back.",
    );
});

/// Something that a unit wears or carries.
#[derive(Default)]
pub(crate) struct Equipment {
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) procs: Vec<Proc>,
}

pub(crate) const EQUIPMENT_KEYS: Record<Equipment> =
    Record::new("equipment", "a piece of equipment", |keys, item| {
        keys.get("about", Text, "A note for designers. It has no effect on play.");
        item.modifiers = modifiers(keys);
        keys.set(
            "procs",
            &mut item.procs,
            list(PROC),
            "Procs that a unit has while this is equipped.",
        );
    });

fn modifiers(keys: &mut Keys) -> Vec<Modifier> {
    let add = keys.get(
        "add",
        ByName(STAT, SIGNED),
        "Flat amounts to add to stats or attributes, such as `{ armour = 500 }`.",
    );
    let multiply = keys.get(
        "multiply",
        ByName(STAT, FACTOR),
        "Multipliers on stats or attributes, such as `{ speed = 0.5 }`. They apply after every \
         `add`.",
    );
    check_resistances(keys, "add", add.iter().flatten().copied());
    let add = add.into_iter().flatten().map(|(stat, add)| Modifier { stat, add, multiply: 1.0 });
    add.chain(multiply.into_iter().flatten().map(|(stat, multiply)| Modifier {
        stat,
        add: 0.0,
        multiply,
    }))
    .collect()
}

/// Rejects a resistance above 1. Resistances are fractions, so 50 written for 50% would silently
/// give immunity.
pub(crate) fn check_resistances(
    keys: &mut Keys,
    key: &str,
    mut values: impl Iterator<Item = (StatId, f64)>,
) {
    let wrong = keys.reader().and_then(|reader| {
        let (names, schools) = (&reader.defs.names.stats, &reader.defs.names.schools);
        let is_resistance = |stat: StatId| {
            names[stat]
                .strip_suffix("_resistance")
                .is_some_and(|school| schools.find(school).is_some())
        };
        values
            .find(|&(stat, value)| value > 1.0 && is_resistance(stat))
            .map(|(stat, value)| (names[stat].clone(), value))
    });
    if let Some((name, value)) = wrong {
        keys.ensure(
            false,
            key,
            format!("`{name}` is a share of at most 1; for a percentage, write \"{value}%\""),
        );
    }
}

/// A list of immunities: schools of damage, kinds of crowd control, knockback and taunt.
pub(crate) struct Immunities;

impl Form for Immunities {
    type Value = Immunity;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Immunity> {
        let mut immune = Immunity::default();
        for item in node.items() {
            let Some(name) = Text.read(reader, item) else { continue };
            let schools = &reader.defs.names.schools;
            match (name.as_str(), Control::named(&name), schools.find(&name)) {
                ("damage", ..) => immune.schools = Immunity::ALL_DAMAGE,
                ("control", ..) => {
                    immune.controls =
                        Control::ALL.iter().fold(immune.controls, |all, &one| all.with(one))
                }
                ("knockback", ..) => immune.knockback = true,
                ("taunt", ..) => immune.taunt = true,
                (_, Some(control), _) => immune.controls = immune.controls.with(control),
                (.., Some(school)) => immune.schools |= 1 << school.index(),
                _ => {
                    let fixed = ["damage", "control", "knockback", "taunt"]
                        .into_iter()
                        .chain(Control::ALL.iter().map(|c| c.name()));
                    let error = Error::at(&item.span, format!("nothing can be immune to `{name}`"));
                    let error =
                        error.suggesting(&name, fixed.chain(schools.iter().map(String::as_str)));
                    reader.fail::<()>(error);
                }
            }
        }
        Some(immune)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        let title = "list of `damage`, `control`, `knockback`, `taunt`, a school or one control";
        json!({ "title": title, "type": ["array", "string"], "items": { "type": "string" } })
    }
}
