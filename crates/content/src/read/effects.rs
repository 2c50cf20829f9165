//! Effects and procs.

use holdthreat_engine::defs::{
    Amount, Effect, EffectKind, EffectsId, Proc, Summon, ThreatChange, Whose,
};
use holdthreat_engine::{Millis, SchoolId, limits};
use holdthreat_threat::Inherit;
use serde_json::Value as Json;

use super::compound::{Either, OrOff, list};
use super::form::{Alternatives, Form, Keys, Reader, Record, Schemas};
use super::formulas::{Condition, GAIN, HEALTH_ROLL, SIGNED_ROLL};
use super::numbers::{FACTOR, METRES, Number, Place, SHARE, TIME, Time, Whole};
use super::words::{
    ABILITY, AURA, AURA_TYPE, Among, FACTION, Flag, HOST_EFFECT, KIND, PHASE, SCHOOL, Text, Yes,
    word,
};
use crate::tree::{Node, Value};

/// A list of effects, which is stored with all the others.
pub(crate) struct Effects;

impl Form for Effects {
    type Value = EffectsId;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<EffectsId> {
        let failures = reader.failures;
        let effects = list(EFFECT).read(reader, node)?;
        (reader.failures == failures).then(|| reader.defs.effects.push(effects))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        list(EFFECT).schema(schemas)
    }
}

const EFFECT: Record<Effect> = Record::new("effect", "an effect", effect);

const THREAT_ACTIONS: &[&str] =
    &["taunt", "fixate", "detaunt", "add_threat", "scale_threat", "wipe_threat", "shift_threat"];

/// The keys that qualify an action, each with the actions that it goes with.
const QUALIFIERS: [(&str, &[&str]); 9] = [
    ("school", &["damage"]),
    ("stacks", &["aura"]),
    ("count", &["summon", "dispel"]),
    ("for", &["summon", "shift_threat", "redirect"]),
    ("at", &["summon"]),
    ("pet", &["summon"]),
    ("inherit", &["summon"]),
    ("amount", &["host"]),
    ("threat_of", THREAT_ACTIONS),
];

fn effect(keys: &mut Keys, effect: &mut Effect) {
    effect.on = keys.get("on", word(), "Whom it goes to, if not to the unit that was hit. It then happens once, however many are hit.");
    effect.when = keys.get("when", Condition, "A condition on it.");

    let Qualifiers { school, stacks, count, lasts, summon, whose, amount } = qualifiers(keys);
    let (threat, time) = (|change| EffectKind::Threat(change, whose), lasts.unwrap_or(0));
    let mut a = Alternatives::new(keys);
    a.add(
        "damage",
        HEALTH_ROLL,
        |amount| EffectKind::Damage(amount, school),
        "Deals damage. A bare percentage is of the target's most health.",
    );
    a.add(
        "heal",
        HEALTH_ROLL,
        EffectKind::Heal,
        "Heals. A bare percentage is of the target's most health.",
    );
    a.add("resource", GAIN, EffectKind::Resource, "Gives resources, or takes them if negative.");
    a.add(
        "aura",
        AURA,
        |aura| EffectKind::Aura(aura, stacks),
        "Applies an aura: a buff, a debuff, a shield or a control.",
    );
    a.add("remove_aura", AURA, EffectKind::RemoveAura, "Ends an aura.");
    a.add(
        "dispel",
        list(AURA_TYPE),
        |types| EffectKind::Dispel(types, count.unwrap_or(1)),
        "Ends an aura of these types: a debuff on a friend, or a buff on a foe.",
    );
    a.add(
        "interrupt",
        TIME,
        EffectKind::Interrupt,
        "Ends a cast and, only if there was one, locks its school for this long.",
    );
    a.add(
        "knockback",
        METRES,
        EffectKind::Knockback,
        "Throws the target away from the caster, or from the centre of the area.",
    );
    a.add("pull", METRES, EffectKind::Pull, "Drags the target up to this much closer.");
    a.add(
        "charge",
        METRES,
        EffectKind::Charge,
        "Moves the caster up to this far towards the target.",
    );
    a.add(
        "summon",
        KIND,
        |kind| EffectKind::Summon(Summon { kind, count, lasts, ..summon }),
        "Brings an add or a pet.",
    );
    a.add(
        "resurrect",
        SHARE,
        EffectKind::Resurrect,
        "Raises a dead friend with this share of its health.",
    );
    a.add("kill", Yes, |()| EffectKind::Kill, "Kills outright, through shields and immunity.");
    let true_or_time = Either {
        short: Yes,
        to_long: |()| 0,
        long: Time(1),
        is_long: |node| !matches!(node.value, Value::Flag(_)),
    };
    a.add("taunt", true_or_time, |time| threat(ThreatChange::Taunt(Some(time).filter(|&time| time > 0))), "Raises the caster to the top of the target's table, and forces the target: for this long, or with `true` for the table's `taunt_duration`.");
    a.add(
        "fixate",
        TIME,
        |time| threat(ThreatChange::Fixate(time)),
        "Forces the target of a table for this long, over any taunt.",
    );
    a.add(
        "detaunt",
        TIME,
        |time| threat(ThreatChange::Detaunt(time)),
        "Makes a unit rank last for this long. It keeps its threat.",
    );
    a.add(
        "add_threat",
        SIGNED_ROLL,
        |amount| threat(ThreatChange::Add(amount)),
        "Adds threat, or takes it if negative.",
    );
    a.add(
        "scale_threat",
        FACTOR,
        |factor| threat(ThreatChange::Scale(factor)),
        "Multiplies threat.",
    );
    a.add("wipe_threat", Yes, |()| threat(ThreatChange::Wipe), "Sets threat to 0.");
    a.add(
        "shift_threat",
        SIGNED_ROLL,
        |amount| threat(ThreatChange::Shift(amount, time)),
        "Offsets threat `for` a time.",
    );
    a.add(
        "redirect",
        SHARE,
        |share| EffectKind::Redirect(share, time),
        "Credits this share of the caster's threat to the target, `for` a time.",
    );
    a.add(
        "cast",
        ABILITY,
        EffectKind::Cast,
        "Delivers another ability at once, with no checks or costs.",
    );
    a.add("reset_cooldown", ABILITY, EffectKind::ResetCooldown, "Makes an ability ready.");
    a.add("one_of", list(CHOICE), EffectKind::OneOf, "Runs one of these, chosen by weight.");
    a.add(
        "faction",
        OrOff(FACTION),
        EffectKind::Faction,
        "Moves the target's whole team to a faction, or to `none`.",
    );
    a.add(
        "ally",
        Flag,
        EffectKind::Ally,
        "Allies the target's team with the caster, or with `false` ends its alliance.",
    );
    a.add("phase", PHASE, EffectKind::Phase, "Puts the caster in a phase.");
    a.add("say", SpokenLine, EffectKind::Say, "Has the caster say a line.");
    a.add(
        "host",
        HOST_EFFECT,
        |effect| EffectKind::Host(effect, amount),
        "Asks the game to carry out an effect of its own, by a `host_effect` event.",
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

struct Qualifiers {
    school: Option<SchoolId>,
    stacks: u32,
    count: Option<u32>,
    lasts: Option<Millis>,
    summon: Summon,
    whose: Option<Whose>,
    amount: Amount,
}

fn qualifiers(keys: &mut Keys) -> Qualifiers {
    let inherit = Among(vec![
        ("healing", Inherit::Healing, "the threat of the healing so far"),
        ("everything", Inherit::Everything, "all of its summoner's threat"),
        ("nothing", Inherit::Nothing, "none"),
    ]);
    let (mut summon, mut stacks) = (Summon::default(), 1);
    let school = keys.get(
        "school",
        SCHOOL,
        "With `damage`: its school, if not that of the ability or aura.",
    );
    keys.set("stacks", &mut stacks, Whole(1, 1000), "With `aura`: how many stacks.");
    let count = keys.get(
        "count",
        Whole(1, limits::SUMMONS_PER_UNIT as u32),
        "With `summon` or `dispel`: how many.",
    );
    let lasts =
        keys.get("for", Time(1), "With `summon`, `shift_threat` or `redirect`: how long it lasts.");
    keys.set(
        "at",
        &mut summon.at,
        list(Place),
        "With `summon`: where, one at each. Otherwise they appear around the target.",
    );
    keys.set(
        "pet",
        &mut summon.pet,
        Flag,
        "With `summon`: it is the caster's one pet, and follows and assists it.",
    );
    keys.set(
        "inherit",
        &mut summon.inherit,
        inherit,
        "With `summon`: the threat that it starts with.",
    );
    let whose = keys.get("threat_of", word(), "With a threat effect between foes: whose threat changes. Unless set, a monster changes its own table, and a hero its own entry.");
    let amount =
        keys.get("amount", SIGNED_ROLL, "With `host`: a number for the game.").unwrap_or_default();
    keys.ensure(
        !summon.pet || count.unwrap_or(summon.at.len() as u32) <= 1,
        "pet",
        "a unit has one pet at a time",
    );
    Qualifiers { school, stacks, count, lasts, summon, whose, amount }
}

/// A line to say, which is stored with all the others.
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
        keys.set("weight", weight, Number(0.0, 1e6), "Its weight against the others.");
        keys.set("effects", effects, Effects, "What it does.");
    });

pub(crate) const PROC: Record<Proc> = Record::new("proc", "a proc", |keys, proc| {
    keys.need("on", &mut proc.on, word(), "The event that sets it off.");
    proc.ability = keys.get("ability", ABILITY, "The ability that must have caused the event.");
    keys.set("chance", &mut proc.chance, SHARE, "The chance each time.");
    keys.set("cooldown", &mut proc.cooldown, TIME, "The least time between two.");
    keys.set(
        "consumes",
        &mut proc.consumes,
        Flag,
        "Whether it uses up a stack of the aura that it belongs to.",
    );
    keys.need(
        "effects",
        &mut proc.effects,
        Effects,
        "What it does, to the other unit involved. `amount` is the damage or healing.",
    );
});
