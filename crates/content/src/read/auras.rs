//! Reads auras.

use holdthreat_engine::Heading;
use holdthreat_engine::defs::{Aura, Control, ShieldedSide};

use super::compound::list;
use super::effects::{Effects, PROC};
use super::form::{Keys, Record};
use super::formulas::{FRACTION, HEALTH_ROLL, TimeOrFormula};
use super::looks::look;
use super::modifiers::{Immunities, Modifiers, modifiers};
use super::numbers::{Degrees, Number, PERIOD, SHARE, Time, Whole};
use super::words::{AURA_GROUP, AURA_TYPE, Flag, SCHOOL, Schools, Text, word};

pub(crate) const AURA_KEYS: Record<Aura> = Record::new("aura", "an aura", |keys, a| {
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    a.look = look(keys);
    keys.declare("like", list(Text), "Other auras to inherit keys from, as a higher rank does.");
    let duration = keys.get(
        "duration",
        TimeOrFormula(Time(1)),
        "How long the aura lasts. Unless set, it stays until something removes it.",
    );
    (a.duration, a.duration_formula) = duration.map_or((None, None), |it| (Some(it.0), it.1));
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
    Modifiers { fixed: a.modifiers, add_formulas: a.add_formulas, modify: a.modify } =
        modifiers(keys, FRACTION);
    keys.set("snapshot", &mut a.snapshot, Flag, "Whether the aura keeps the statistics that its caster had when it was applied. If not, each \
         tick uses the caster's current ones.");
    grouping(keys, a);
    keys.set("procs", &mut a.procs, list(PROC), "Procs that a unit has while the aura is on it.");
    protection(keys, a);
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
        a.duration_formula.is_some()
            || a.every.zip(a.duration).is_none_or(|(every, lasts)| every <= lasts),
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
        a.control != Some(Control::Slow) || a.has_modifiers(),
        "control",
        "say how slow, as in `multiply = { speed = \"50%\" }`",
    );
    keys.ensure(
        a.swap_at.is_none_or(|stacks| stacks <= a.max_stacks),
        "swap_at",
        "`swap_at` is more than `max_stacks`",
    );
});

/// Reads the keys that say how an aura combines with others.
fn grouping(keys: &mut Keys, aura: &mut Aura) {
    aura.group = keys.get("group", AURA_GROUP, "Any name. Of the auras of one group on a unit, only the strongest counts. The others run on, \
         and count again when it ends.");
    aura.strength = keys.get(
        "strength",
        FRACTION,
        "The aura's strength within its `group`. Unless set, it follows from what the aura does.",
    );
    aura.exclusive = keys.get(
        "exclusive",
        AURA_GROUP,
        "Any name. The aura ends the caster's other auras on that unit which have the same one, as \
         a stance does.",
    );
    keys.ensure(
        keys.has("group") || !keys.has("strength"),
        "strength",
        "`strength` needs a `group`",
    );
}

/// Reads the keys that take damage off the aura's bearer.
fn protection(keys: &mut Keys, aura: &mut Aura) {
    aura.absorb =
        keys.get("absorb", HEALTH_ROLL, "Makes the aura a shield that absorbs this much damage.");
    keys.set(
        "reflect",
        &mut aura.reflect,
        SHARE,
        "The percentage of the damage to the unit that its attacker takes instead.",
    );
    keys.set(
        "share",
        &mut aura.share,
        SHARE,
        "The percentage of the damage to the unit that the aura's caster takes instead.",
    );
    keys.set(
        "absorbs",
        &mut aura.absorbs,
        Schools,
        "The schools that `absorb`, `reflect` and `share` act on. Unless set, all.",
    );
    let protects = ["absorb", "reflect", "share"].iter().any(|key| keys.has(key));
    keys.ensure(
        protects || !keys.has("absorbs"),
        "absorbs",
        "`absorbs` needs an `absorb`, a `reflect` or a `share`",
    );
}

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
