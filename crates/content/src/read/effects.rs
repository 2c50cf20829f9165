//! Reads effects (what an ability, an aura or a trigger does) and procs.

use holdthreat_engine::defs::{
    Amount, Effect, EffectKind, EffectsId, Expr, Facing, GambitTarget, Proc, Recipient, Selector,
    Summon, ThreatChange, Whose,
};
use holdthreat_engine::{Millis, SchoolId, Word, limits};
use holdthreat_threat::Inherit;
use serde_json::{Value as Json, json};

use super::compound::{Either, OrOff, list};
use super::form::{Alternatives, Form, Keys, Reader, Record, Schemas};
use super::formulas::{Condition, GAIN, HEALTH_ROLL, SIGNED_ROLL, or_formula};
use super::numbers::{Degrees, FACTOR, METRES, Number, Place, Places, SHARE, TIME, Time, Whole};
use super::words::{
    ABILITY, AURA, AURA_TYPE, DOOR, FACTION, Flag, HOST_EFFECT, KIND, Keywords, OnlyTrue, PHASE,
    SCHOOL, Schools, TAG, Text, word,
};
use crate::language;
use crate::tree::{Node, Value};

/// A list of effects. It is stored in the definitions, and reads as its id there.
pub(crate) struct Effects;

impl Form for Effects {
    type Value = EffectsId;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<EffectsId> {
        let failures = reader.failures;
        let effects = list(EFFECT).read(reader, node)?;
        let id = (reader.failures == failures).then(|| reader.defs.effects.push(effects))?;
        reader.effect_spans.push((id, node.items().iter().map(|item| item.span.clone()).collect()));
        Some(id)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        list(EFFECT).schema(schemas)
    }
}

const EFFECT: Record<Effect> = Record::new("effect", "an effect", effect);

const THREAT_ACTIONS: &[&str] =
    &["taunt", "fixate", "detaunt", "add_threat", "scale_threat", "wipe_threat", "shift_threat"];

/// The keys that modify an action, each with the actions that it may accompany.
const QUALIFIERS: [(&str, &[&str]); 11] = [
    ("flat", &["damage", "heal"]),
    ("unique", &["summon"]),
    ("school", &["damage"]),
    ("stacks", &["aura"]),
    ("count", &["summon", "dispel"]),
    ("for", &["summon", "shift_threat", "redirect", "move_to", "face"]),
    ("at", &["summon"]),
    ("pet", &["summon"]),
    ("inherit", &["summon"]),
    ("amount", &["host"]),
    ("threat_of", THREAT_ACTIONS),
];

fn effect(keys: &mut Keys, effect: &mut Effect) {
    recipients(keys, effect);
    effect.when = keys.get("when", Condition, "The effect happens only if this condition is true.");
    keys.set("flat", &mut effect.flat, Flag, "With `damage` or `heal`: the amount skips the caster's multipliers and is never critical, as \
         suits a share of another hit.");

    let Qualifiers { school, stacks, count, lasts, summon, whose, amount } = qualifiers(keys);
    let (threat, time) = (|change| EffectKind::Threat(change, whose), lasts.unwrap_or(0));
    let mut a = Alternatives::new(keys);
    a.add(
        "damage",
        HEALTH_ROLL,
        |amount| EffectKind::Damage(amount, school),
        "Deals damage. A plain percentage is of the target's maximum health.",
    );
    a.add(
        "heal",
        HEALTH_ROLL,
        EffectKind::Heal,
        "Heals. A plain percentage is of the target's maximum health.",
    );
    a.add(
        "resource",
        GAIN,
        EffectKind::Resource,
        "Restores resources such as mana, or drains them if negative.",
    );
    a.add(
        "aura",
        AURA,
        |aura| EffectKind::Aura(aura, stacks),
        "Applies an aura: a buff, a debuff, a DoT, a shield or crowd control.",
    );
    a.add("remove_aura", AURA, EffectKind::RemoveAura, "Removes this aura from the target.");
    a.add(
        "dispel",
        list(AURA_TYPE),
        |types| EffectKind::Dispel(types, count.unwrap_or(1)),
        "Removes an aura of one of these types: a debuff from a friend, or a buff from a foe.",
    );
    a.add(
        "interrupt",
        TIME,
        EffectKind::Interrupt,
        "Interrupts the target's cast, and locks it out of that school for this long. If it was \
         not casting, there is no lockout.",
    );
    a.add(
        "knockback",
        METRES,
        EffectKind::Knockback,
        "Knocks the target back this far, away from the caster or from the centre of the area.",
    );
    a.add("pull", METRES, EffectKind::Pull, "Pulls the target up to this much closer.");
    a.add(
        "charge",
        METRES,
        EffectKind::Charge,
        "Moves the caster up to this far towards the target. The ability is refused if its caster is rooted, or cannot run straight there.",
    );
    a.add(
        "summon",
        KIND,
        |kind| EffectKind::Summon(Summon { kind, count, lasts, ..summon }),
        "Summons a unit of this kind, as an add or a pet.",
    );
    a.add(
        "resurrect",
        SHARE,
        EffectKind::Resurrect,
        "Resurrects a dead friend with this percentage of its health.",
    );
    a.add(
        "kill",
        OnlyTrue,
        |()| EffectKind::Kill,
        "Kills the target outright, ignoring shields and immunity.",
    );
    let true_or_time = Either {
        short: OnlyTrue,
        to_long: |()| 0,
        long: Time(1),
        is_long: |node| !matches!(node.value, Value::Flag(_)),
    };
    a.add(
        "taunt",
        true_or_time,
        |time| threat(ThreatChange::Taunt(Some(time).filter(|&time| time > 0))),
        "Taunts: raises the caster to the top of the target's threat table, and forces the target \
         to attack it for this long. `true` uses the target's `taunt_duration`.",
    );
    a.add(
        "fixate",
        TIME,
        |time| threat(ThreatChange::Fixate(time)),
        "Locks a monster on to one unit for this long, overriding any taunt. No threat changes.",
    );
    a.add(
        "detaunt",
        TIME,
        |time| threat(ThreatChange::Detaunt(time)),
        "Makes a unit the monster's last choice of target for this long. The unit keeps its \
         threat.",
    );
    a.add(
        "add_threat",
        SIGNED_ROLL,
        |amount| threat(ThreatChange::Add(amount)),
        "Adds threat, or removes it if negative.",
    );
    a.add(
        "scale_threat",
        FACTOR,
        |factor| threat(ThreatChange::Scale(factor)),
        "Multiplies existing threat: 50% halves it.",
    );
    a.add(
        "wipe_threat",
        OnlyTrue,
        |()| threat(ThreatChange::Wipe),
        "Resets threat to 0: an aggro wipe.",
    );
    a.add(
        "shift_threat",
        SIGNED_ROLL,
        |amount| threat(ThreatChange::Shift(amount, time)),
        "Adds threat temporarily, or removes it if negative. `for` says how long.",
    );
    a.add(
        "redirect",
        SHARE,
        |share| EffectKind::Redirect(share, time),
        "Redirects this percentage of the caster's new threat to the target. `for` says how long.",
    );
    a.add(
        "cast",
        ABILITY,
        EffectKind::Cast,
        "Triggers another ability instantly, with no cast time, checks or costs.",
    );
    a.add(
        "start_cast",
        ABILITY,
        EffectKind::StartCast,
        "Starts another ability with its cast bar. It replaces any cast under way, and ignores \
         range, cost and cooldown.",
    );
    a.add(
        "move_to",
        Place,
        |place| EffectKind::MoveTo(place, time),
        "Walks the target to this place. `for` says how long it stays there.",
    );
    a.add("jump", Place, EffectKind::Jump, "Makes the target leap to this place. A game that moves its own units gets a `thrown` event.");
    a.add("teleport", Place, EffectKind::Teleport, "Puts the target at this place at once.");
    a.add(
        "face",
        Direction,
        |facing| EffectKind::Face(facing, time),
        "Turns the target to a direction in degrees, or towards a place. `for` says how long it \
         stays turned.",
    );
    a.add(
        "reset_cooldown",
        ABILITY,
        EffectKind::ResetCooldown,
        "Makes this ability ready, by ending its cooldown and its shared cooldowns.",
    );
    a.add(
        "one_of",
        list(CHOICE),
        EffectKind::OneOf,
        "Picks one of these choices at random, by weight, and applies its effects.",
    );
    a.add(
        "faction",
        OrOff(FACTION),
        EffectKind::Faction,
        "Moves the target's whole team to this faction, or with `none` out of any faction.",
    );
    a.add(
        "ally",
        Flag,
        EffectKind::Ally,
        "`true` makes the target's team an ally of the caster. `false` ends that team's alliance.",
    );
    a.add("phase", PHASE, EffectKind::Phase, "Switches the caster to this phase.");
    a.add("open_door", DOOR, |door| EffectKind::Door(door, true), "Opens this door.");
    a.add(
        "close_door",
        DOOR,
        |door| EffectKind::Door(door, false),
        "Closes this door, and pushes out whoever is in it.",
    );
    a.add("say", SpokenLine, EffectKind::Say, "Makes the caster say this line of dialogue.");
    a.add(
        "host",
        HOST_EFFECT,
        |effect| EffectKind::Host(effect, amount),
        "Triggers a custom effect that your game implements, by sending a `host_effect` event. \
         Declare its name in `rules.host_effects`.",
    );
    if let Some((name, action)) = a.finish("something to do", &QUALIFIERS) {
        effect.action = action;
        let timed = ["shift_threat", "redirect"].contains(&name);
        keys.ensure(
            !timed || lasts.is_some(),
            name,
            format!("`{name}` needs a time, such as `for = \"10s\"`"),
        );
    }
}

/// Reads the keys that say who receives an effect.
fn recipients(keys: &mut Keys, effect: &mut Effect) {
    let on = keys.get(
        "on",
        Recipients,
        "Applies the effect to this unit instead of the one that was hit, once however many are \
         hit. It can also choose units in a gambit's words, such as `foe: not is tank, random`.",
    );
    (effect.on, effect.selector) = on.unwrap_or_default();
    let most = keys.get(
        "targets",
        Whole(1, limits::AREA_TARGETS),
        "With an `on` that chooses: the most units to choose. Unless set, one if it has a \
         preference such as `random`, and otherwise all that fit.",
    );
    let pairs = keys.get("pairs", Flag, "With an `on` that chooses: pairs the chosen units up. An aura's formulas then have the \
         other as `partner`.").unwrap_or(false);
    for key in ["targets", "pairs"] {
        keys.ensure(
            effect.selector.is_some() || !keys.has(key),
            key,
            format!("`{key}` needs an `on` that chooses, such as `on = \"foe: random\"`"),
        );
    }
    if let Some(selector) = &mut effect.selector {
        selector.most = most.unwrap_or(selector.most.max(if pairs { 2 } else { 1 }));
        selector.pairs = pairs;
    }
}

/// The value of `on`: the word for one unit, or the first half of a gambit, which chooses some.
pub(crate) struct Recipients;

impl Form for Recipients {
    type Value = (Option<Recipient>, Option<Box<Selector>>);

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let chooses = |text: &&str| {
            Recipient::named(text).is_none()
                && (text.contains(':') || GambitTarget::named(text).is_some())
        };
        match node.text().filter(chooses) {
            Some(text) => language::selector(text, &node.span, &reader.defs.names).map_or_else(
                |errors| reader.fail_all(errors),
                |selector| Some((None, Some(Box::new(selector)))),
            ),
            None => word().read(reader, node).map(|on| (Some(on), None)),
        }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut schema = word::<Recipient>().schema(schemas);
        let selector = json!({ "type": "string", "pattern": "^(foe|ally|tank|target)$|:" });
        schema["oneOf"]
            .as_array_mut()
            .into_iter()
            .for_each(|choices| choices.push(selector.clone()));
        schema["title"] = "word or selection".into();
        schema
    }
}

/// The values of the keys in [`QUALIFIERS`].
struct Qualifiers {
    school: Option<SchoolId>,
    stacks: Expr,
    count: Option<u32>,
    lasts: Option<Millis>,
    summon: Summon,
    whose: Option<Whose>,
    amount: Amount,
}

fn qualifiers(keys: &mut Keys) -> Qualifiers {
    let inherit = Keywords(vec![
        (
            "healing",
            Inherit::Healing,
            "only the threat from healing so far, so it goes for the healer",
        ),
        ("everything", Inherit::Everything, "all of its summoner's threat"),
        ("nothing", Inherit::Nothing, "none"),
    ]);
    let (mut summon, mut stacks) = (Summon::default(), Expr::Number(1.0));
    let school = keys.get(
        "school",
        SCHOOL,
        "With `damage`: the school of the damage. Unless set, that of the ability or aura.",
    );
    keys.set(
        "stacks",
        &mut stacks,
        or_formula(Whole(1, 1000), f64::from),
        "With `aura`: how many stacks to apply.",
    );
    let count = keys.get(
        "count",
        Whole(1, limits::SUMMONS_PER_UNIT as u32),
        "With `summon` or `dispel`: how many units to summon, or auras to remove.",
    );
    let lasts = keys.get(
        "for",
        Time(1),
        "With `summon`, `shift_threat`, `redirect`, `move_to` or `face`: how long the summon or \
         the change lasts.",
    );
    keys.set(
        "at",
        &mut summon.at,
        Places,
        "With `summon`: spawn points, one for each unit. Unless set, they appear around the \
         target.",
    );
    keys.set(
        "pet",
        &mut summon.pet,
        Flag,
        "With `summon`: makes it the caster's pet, which follows and assists the caster. A new \
         pet replaces the old one.",
    );
    keys.set(
        "unique",
        &mut summon.unique,
        Flag,
        "With `summon`: it replaces the caster's earlier summons of its kind, as a totem does.",
    );
    keys.set(
        "inherit",
        &mut summon.inherit,
        inherit,
        "With `summon`: how much of its summoner's threat table the new unit starts with.",
    );
    let whose = keys.get(
        "threat_of",
        word(),
        "With a threat effect cast on a foe: whose threat changes. Unless set, a monster changes \
         the target's threat on its own table, and a hero changes its own threat on the target's.",
    );
    let amount = keys
        .get("amount", SIGNED_ROLL, "With `host`: a number to pass to your game.")
        .unwrap_or_default();
    keys.ensure(
        !summon.pet || count.unwrap_or(summon.at.len() as u32) <= 1,
        "pet",
        "a unit has one pet at a time",
    );
    Qualifiers { school, stacks, count, lasts, summon, whose, amount }
}

/// Where to face: a number of degrees, or a place.
struct Direction;

impl Form for Direction {
    type Value = Facing;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Facing> {
        match node.value {
            Value::Number(_) => Degrees.read(reader, node).map(Facing::Heading),
            _ => Place.read(reader, node).map(Facing::Point),
        }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        json!({ "title": "degrees or point", "anyOf": [Degrees.schema(schemas), Place.schema(schemas)] })
    }
}

/// A line of dialogue. It is stored in the definitions, and reads as its index there.
struct SpokenLine;

impl Form for SpokenLine {
    type Value = u32;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<u32> {
        let line = Text.read(reader, node)?;
        reader.defs.names.sayings.push(line);
        Some(reader.defs.names.sayings.len() as u32 - 1)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        Text.schema(schemas)
    }
}

const CHOICE: Record<(f64, EffectsId)> =
    Record::new("choice", "a weighted choice", |keys, (weight, effects)| {
        *weight = 1.0;
        keys.set(
            "weight",
            weight,
            Number(0.0, 1e6),
            "How likely this choice is, relative to the others: 2 is twice as likely as 1.",
        );
        keys.set("effects", effects, Effects, "The effects to apply if this choice is picked.");
    });

pub(crate) const PROC: Record<Proc> = Record::new("proc", "a proc", |keys, proc| {
    keys.need("on", &mut proc.on, word(), "The event that triggers the proc.");
    proc.ability =
        keys.get("ability", ABILITY, "Limits the proc to events that this ability caused.");
    keys.set(
        "tag",
        &mut proc.tags,
        list(TAG),
        "Limits the proc to abilities with one of these tags.",
    );
    keys.set("school", &mut proc.schools, Schools, "Limits the proc to events of these schools.");
    proc.melee = keys.get(
        "melee",
        Flag,
        "Limits the proc to melee blows, or with `false` to everything else.",
    );
    proc.from = keys.get("from", word(), "Limits the proc to one kind of damage or healing.");
    keys.set("chance", &mut proc.chance, SHARE, "The chance to proc each time the event happens.");
    keys.set(
        "cooldown",
        &mut proc.cooldown,
        TIME,
        "The internal cooldown: the minimum time between two procs.",
    );
    keys.set(
        "consumes",
        &mut proc.consumes,
        Flag,
        "Whether each proc uses up one stack of the aura that it belongs to.",
    );
    let about = "What the proc does. Its effects go to the other unit in the event, and their formulas \
         can use `amount` for the event's damage or healing. So can an aura that it applies.";
    keys.set("effects", &mut proc.effects, Effects, about);
    keys.ensure(proc.consumes || keys.has("effects"), "", "`effects` is missing");
});
