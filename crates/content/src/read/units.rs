//! Units and their scripts.

use holdthreat_engine::defs::{
    BUILT_IN_STATS, Definitions, Expr, Gambit, Id, Kind, Role, StatId, Trigger, TriggerCondition,
};
use holdthreat_engine::{Gambits, limits};

use super::abilities::ABILITY_KEYS;
use super::ai::{AI_KEYS, Line};
use super::auras::{Equipment, Immunities, check_resistances};
use super::compound::{Anything, ByName, OrOff, Several, list, short_for};
use super::effects::{Effects, PROC};
use super::form::{Keys, Record};
use super::formulas::PerSecond;
use super::numbers::{FACTOR, Number, PERIOD, Points, SHARE, SIGNED, TIME, Time, Whole};
use super::roles::default_gambits;
use super::threat::{THREAT_KEYS, presets};
use super::words::{
    ABILITY, AURA, BEHAVIOUR, FACTION, Flag, KIND, PHASE, RESOURCE, STAT, Text, word,
};
use crate::language;
use crate::source::Span;
use crate::tree::Node;

/// A tank's factor on its threat, unless it states one.
const TANK_THREAT: f64 = 2.5;

/// A unit as it is written, before its equipment is put on.
#[derive(Default)]
pub(crate) struct Draft {
    kind: Kind,
    /// The statistics that it sets.
    stats: Vec<(StatId, f64)>,
    pub(crate) equipment: Vec<Node>,
}

impl Draft {
    pub(crate) fn finish<'a>(
        self,
        defs: &Definitions,
        default_stats: &[f64],
        equipment: impl Iterator<Item = &'a Equipment>,
    ) -> Kind {
        let mut kind = self.kind;
        let (style, loadout) = (kind.style(&defs.rules, &defs.behaviours), &mut kind.loadout);
        loadout.base_stats = default_stats.to_vec();
        self.stats.iter().for_each(|&(stat, value)| loadout.base_stats[stat.index()] = value);
        for item in equipment {
            loadout.modifiers.extend(&item.modifiers);
            loadout.procs.extend(item.procs.iter().cloned());
        }
        loadout.resolve(&defs.abilities, style);
        kind
    }
}

pub(crate) const UNIT_KEYS: Record<Draft> = Record::new("unit", "a unit", |keys, draft| {
    unit(keys, draft);
    check_whole(keys, &draft.kind);
});

/// A template need not be whole, so its keys are not checked against each other.
pub(crate) const TEMPLATE_KEYS: Record<Draft> = Record::new("unit", "a unit", unit);

fn unit(keys: &mut Keys, draft: &mut Draft) {
    let kind = &mut draft.kind;
    keys.get("about", Text, "A note for people.");
    keys.mention("like", list(Text), "Templates or units to start from, such as a race and a class. Later ones win; tables merge, and lists replace.");
    kind.role = keys.get("role", word(), "Its job in a party. A monster has none.");
    kind.rank =
        keys.get("rank", word(), "Its standing. Unless set, a summon that is no pet is an `add`.");
    let mut level = 1;
    keys.set("level", &mut level, Whole(0, 10_000), "Its level.");
    kind.loadout.level = level as i32;
    keys.set(
        "player",
        &mut kind.player,
        Flag,
        "Gives it no brain: it acts on a game's or a test's commands alone.",
    );
    kind.behaviour = keys.get("behaviour", BEHAVIOUR, "Its habits in the open world. With none, it fights when it is made to and never gives up. A summon with none has its owner's.");
    kind.creature = keys.get("type", FACTION, "Its creature type.");
    kind.faction = keys.get(
        "faction",
        OrOff(FACTION),
        "Its faction, or `none`, whatever its team's or its owner's is.",
    );
    kind.respawn =
        keys.get("respawn", Time(100), "How long after its death it is back at its post.");
    keys.ensure(
        !kind.player || kind.behaviour.is_none(),
        "behaviour",
        "a `player` decides for itself, and has no behaviour",
    );
    draft.stats = stats(keys, kind.role);
    keys.set(
        "resources",
        &mut kind.loadout.resources,
        ByName(RESOURCE, Whole(1, 1_000_000_000)),
        "The most that it can have of each.",
    );
    keys.set(
        "regen",
        &mut kind.loadout.regen,
        PerSecond(0.0),
        "The health that it regains each second: a number, or a percentage of the most.",
    );
    keys.set(
        "hostile_regen",
        &mut kind.loadout.hostile_regen,
        FACTOR,
        "The factor on that while it is hostile.",
    );
    keys.set(
        "equipment",
        &mut draft.equipment,
        list(Anything),
        "The names of what it wears and carries.",
    );
    keys.set("auras", &mut kind.loadout.auras, list(AURA), "The auras that it starts with.");
    keys.set("procs", &mut kind.loadout.procs, list(PROC), "What it sets off.");
    keys.set("immune", &mut kind.loadout.immune, Immunities, "What never affects it.");
    if let Some(reader) = keys.reader() {
        kind.threat.switch.melee_range = reader.defs.rules.melee_range;
    }
    if let Some(model) = keys.get(
        "threat",
        short_for(presets(), |rules| (rules, None), THREAT_KEYS),
        "How it picks targets by threat. Unless set, `classic`.",
    ) {
        (kind.threat, kind.threat_attribute) = model;
    }
    keys.set("ai", &mut kind.ai, AI_KEYS, "How its brain fights.");
    kind.loadout.attack = keys.get(
        "attack",
        ABILITY,
        "Its auto-attack: an ability whose `cooldown` is the time between swings.",
    );
    keys.set(
        "abilities",
        &mut kind.loadout.abilities,
        list(ABILITY),
        "Its load-out, along with whatever its gambits name.",
    );
    let lines = keys.get("gambits", Several(Line, limits::LINES), "What its brain casts. Unless set, lines that suit its role and `abilities`; the word `defaults` stands for those.");
    keys.set(
        "phases",
        &mut kind.phases,
        list(PHASE),
        "The names of its phases. It starts each fight in the first.",
    );
    keys.set("triggers", &mut kind.triggers, Several(TRIGGER, limits::LINES), "Its script.");
    kind.triggers.sort_by(|a, b| threshold(b).total_cmp(&threshold(a)));
    if let Some(reader) = keys.reader() {
        arm(&reader.defs, kind, lines.unwrap_or_else(|| vec![None]));
    }
}

fn stats(keys: &mut Keys, role: Option<Role>) -> Vec<(StatId, f64)> {
    let health = keys.get(
        "health",
        Points(1),
        "The most health that it can have. Formulas and modifiers call it `max_health`.",
    );
    let mut stats: Vec<_> =
        health.map(|health| (StatId::MAX_HEALTH, health as f64)).into_iter().collect();
    for (index, &(name, default, about)) in BUILT_IN_STATS.iter().enumerate().skip(1) {
        let stat = StatId::at(index);
        let form = match stat {
            StatId::CRIT | StatId::MISS | StatId::DODGE | StatId::AFFINITY => SHARE,
            StatId::HASTE => Number(-0.9, 9.0),
            StatId::SPEED => Number(0.0, 1000.0),
            _ => Number(0.0, 1e9),
        };
        let mut value =
            if stat == StatId::THREAT && role == Some(Role::Tank) { TANK_THREAT } else { default };
        keys.set(name, &mut value, form, about);
        stats.push((stat, value));
    }
    let about = "Its named attributes, and for each school `SCHOOL_damage`, `SCHOOL_resistance` and `SCHOOL_threat`.";
    let attributes = keys.get("attributes", ByName(STAT, SIGNED), about).unwrap_or_default();
    check_resistances(keys, "attributes", attributes.iter().copied());
    stats.extend(attributes);
    stats
}

/// Settles a unit's gambits, and what follows from its abilities.
fn arm(defs: &Definitions, kind: &mut Kind, written: Vec<Option<Gambit>>) {
    let named: Vec<_> = written.iter().flatten().flat_map(Gambit::abilities).copied().collect();
    let spare: Vec<_> = kind
        .loadout
        .abilities
        .iter()
        .copied()
        .filter(|id| !named.contains(id) && Some(*id) != kind.loadout.attack)
        .collect();
    let defaults = || {
        let texts = if kind.player { Vec::new() } else { default_gambits(defs, kind, &spare) };
        texts
            .into_iter()
            .filter_map(|text| language::gambit(&text, &Span::whole("defaults", &*text), defs).ok())
            .collect()
    };
    let lines = written.into_iter().flat_map(|line| line.map_or_else(defaults, |line| vec![line]));
    kind.loadout.gambits = Gambits::new(lines.take(limits::LINES).collect(), defs.fingerprint);
    for id in named {
        if !kind.loadout.abilities.contains(&id) {
            kind.loadout.abilities.push(id);
        }
    }
}

fn check_whole(keys: &mut Keys, kind: &Kind) {
    let Some(reader) = keys.reader() else { return };
    let (defs, names) = (&reader.defs, &reader.defs.names);
    let mut faults = Vec::new();
    let attack = kind.loadout.attack.filter(|_| reader.trusts(&ABILITY_KEYS));
    if let Some(attack) = attack.map(|id| &defs.abilities[id]) {
        let plain = attack.cast == 0 && attack.channel.is_none() && attack.cost.is_empty();
        faults.extend(
            (attack.cooldown < 100)
                .then(|| ("attack", "an auto-attack needs a `cooldown` of at least 100ms".into())),
        );
        faults.extend((!plain).then(|| {
            ("attack", "an auto-attack cannot have a `cast`, a `channel` or a `cost`".into())
        }));
    }
    for &id in &kind.loadout.abilities {
        for (resource, _) in defs.abilities[id]
            .cost
            .iter()
            .filter(|cost| kind.loadout.resources.iter().all(|own| own.0 != cost.0))
        {
            let (ability, resource) = (&names.abilities[id], &names.resources[*resource]);
            faults.push(("", format!("`{ability}` costs {resource}, and this unit has none; add `resources = {{ {resource} = 100 }}`")));
        }
    }
    for (&id, (resource, cost)) in kind
        .loadout
        .abilities
        .iter()
        .flat_map(|id| defs.abilities[*id].cost.iter().map(move |cost| (id, cost)))
    {
        if kind.loadout.resources.iter().any(|own| {
            own.0 == *resource && matches!(cost, Expr::Number(cost) if *cost > f64::from(own.1))
        }) {
            faults.push((
                "resources",
                format!(
                    "`{}` costs more {} than this unit can have",
                    names.abilities[id], names.resources[*resource]
                ),
            ));
        }
    }
    for phase in kind
        .triggers
        .iter()
        .filter_map(|trigger| trigger.phase)
        .filter(|phase| !kind.phases.contains(phase))
    {
        faults.push((
            "triggers",
            format!("`{}` is not one of this unit's `phases`", names.phases[phase]),
        ));
    }
    faults.extend((!keys.has("health")).then(|| ("", "this unit needs `health`".into())));
    faults.into_iter().for_each(|(key, message): (_, String)| keys.ensure(false, key, message));
}

fn threshold(trigger: &Trigger) -> f64 {
    if let TriggerCondition::Health(share) = trigger.condition { share } else { 2.0 }
}

const TRIGGER: Record<Trigger> = Record::new("trigger", "a trigger", |keys, trigger| {
    let health = keys.get(
        "health",
        SHARE,
        "Fires once a fight, when the unit's health falls to this share.",
    );
    let death = keys.get(
        "death",
        KIND,
        "Fires whenever a teammate, a summon or an opponent of this kind dies.",
    );
    let after = keys.get("after", TIME, "Fires this long into the fight, or into its `phase`.");
    let every = keys.get(
        "every",
        PERIOD,
        "Fires again and again, first `after` its own time if that is set.",
    );
    trigger.phase = keys.get("phase", PHASE, "The phase in which alone it runs.");
    keys.need("effects", &mut trigger.effects, Effects, "What it does, to the unit itself.");
    keys.one_of(&["health", "death", if keys.has("after") { "after" } else { "every" }], "a cue");
    keys.ensure(
        health != Some(0.0),
        "health",
        "the dead run no triggers; use a proc with `on = \"death\"`",
    );
    let timed = after.or(every).map(|first| TriggerCondition::Time(first, every));
    trigger.condition = health
        .map(TriggerCondition::Health)
        .or(death.map(TriggerCondition::Death))
        .or(timed)
        .unwrap_or(trigger.condition);
});
