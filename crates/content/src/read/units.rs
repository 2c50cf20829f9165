//! Reads units, templates and the triggers of their scripts.

use holdthreat_engine::defs::{
    Ability, BUILT_IN_STATS, Definitions, Expr, Gambit, Id, Kind, Role, StatId,
};
use holdthreat_engine::{Gambits, limits};

use super::abilities::ABILITY_KEYS;
use super::ai::{AI_KEYS, Line};
use super::auras::{Equipment, Immunities, check_resistances};
use super::compound::{Anything, ByName, OneOrMany, OrOff, list, short_for};
use super::effects::PROC;
use super::form::{Keys, Record};
use super::formulas::PerSecond;
use super::numbers::{FACTOR, Number, Points, SHARE, SIGNED, Time, Whole};
use super::roles::default_gambits;
use super::scripts::{TRIGGER, Timeline, threshold};
use super::threat::{Model, THREAT_KEYS, presets};
use super::words::{ABILITY, AURA, BEHAVIOUR, FACTION, Flag, PHASE, RESOURCE, STAT, Text, word};
use crate::language;
use crate::source::Span;
use crate::tree::Node;

/// The default `threat_multiplier` of a tank.
const TANK_THREAT: f64 = 2.5;

/// A unit as read from the file, before default stats and equipment are applied.
#[derive(Default)]
pub(crate) struct Draft {
    kind: Kind,
    /// The stats that override the content's defaults.
    stats: Vec<(StatId, f64)>,
    /// The `threat.melee_range` key, if it is given.
    melee_range: Option<f32>,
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
        kind.threat.switch.melee_range =
            self.melee_range.unwrap_or_else(|| melee_reach(defs, &kind));
        kind
    }
}

/// The range of a unit's auto-attack if that is a melee attack, and otherwise the usual melee range.
fn melee_reach(defs: &Definitions, kind: &Kind) -> f32 {
    /// An attack that reaches more than this many times the usual melee range counts as a ranged one.
    const LONGEST: f32 = 4.0;
    let (usual, style) = (defs.rules.melee_range, kind.style(&defs.rules, &defs.behaviours));
    let is_melee = |attack: &&Ability| {
        attack.projectile.is_none()
            && attack.min_range == 0.0
            && attack.profile.range <= LONGEST * usual
            && style.melee != Some(false)
    };
    let attack = kind.loadout.attack.and_then(|id| defs.abilities.get(id.index()));
    attack.filter(is_melee).map_or(usual, |attack| attack.profile.range)
}

pub(crate) const UNIT_KEYS: Record<Draft> = Record::new("unit", "a unit", |keys, draft| {
    unit(keys, draft);
    check_whole(keys, &draft.kind);
});

/// Reads a template. It may be only part of a unit, so its keys are not checked against each other.
pub(crate) const TEMPLATE_KEYS: Record<Draft> = Record::new("unit", "a unit", unit);

fn unit(keys: &mut Keys, draft: &mut Draft) {
    let kind = &mut draft.kind;
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    keys.declare(
        "like",
        list(Text),
        "Templates or units to inherit from, such as a race and a class. Later ones \
         override earlier ones: tables are merged, and lists are replaced.",
    );
    kind.role = keys.get("role", word(), "The unit's role in a party. Leave it out for a monster.");
    kind.rank = keys.get(
        "rank",
        word(),
        "Whether the unit is a boss or an add, which the party's AI uses to choose \
         targets. Unless set, a summon that is not a pet is an `add`.",
    );
    let mut level = 1;
    keys.set("level", &mut level, Whole(0, 10_000), "The unit's level.");
    kind.loadout.level = level as i32;
    keys.set(
        "player",
        &mut kind.player,
        Flag,
        "Whether a player controls the unit. It then has no AI, and acts only on commands \
         from your game or from a test.",
    );
    kind.behaviour = keys.get(
        "behaviour",
        BEHAVIOUR,
        "The unit's open-world AI settings, such as its aggro radius and leash. Without \
         one, it never aggroes on sight and never gives up a fight. A summon without one \
         uses its owner's.",
    );
    kind.creature = keys.get("type", FACTION, "The unit's creature type, from `[creature_types]`.");
    kind.faction = keys.get(
        "faction",
        OrOff(FACTION),
        "The unit's faction, or `none`. It overrides that of the unit's team or owner.",
    );
    kind.respawn = keys.get(
        "respawn",
        Time(100),
        "How long after its death the unit respawns at its spawn point. Unless set, it \
         stays dead.",
    );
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
        "The unit's resources, each with its maximum, such as `{ mana = 2400 }`.",
    );
    keys.set(
        "regen",
        &mut kind.loadout.regen,
        PerSecond(0.0),
        "Health regeneration per second: a number, or a percentage of maximum health.",
    );
    keys.set(
        "hostile_regen",
        &mut kind.loadout.hostile_regen,
        FACTOR,
        "The multiplier on `regen` while the unit has anyone on its threat table.",
    );
    keys.set(
        "equipment",
        &mut draft.equipment,
        list(Anything),
        "The items that the unit has equipped, from `[equipment]`.",
    );
    keys.set("auras", &mut kind.loadout.auras, list(AURA), "The auras that the unit starts with.");
    keys.set(
        "procs",
        &mut kind.loadout.procs,
        list(PROC),
        "The unit's procs: effects that combat events can trigger.",
    );
    keys.set("immune", &mut kind.loadout.immune, Immunities, "What the unit is always immune to.");
    let model = keys.get(
        "threat",
        short_for(presets(), |rules| Model { rules, ..Model::default() }, THREAT_KEYS),
        "The rules of the unit's threat table, or the name of a preset. Unless set, \
         `classic`.",
    );
    let Model { rules, attribute, melee_range, stops_while_immune } = model.unwrap_or_default();
    (kind.threat, kind.threat_attribute) = (rules, attribute);
    (kind.threat_while_immune, draft.melee_range) = (!stops_while_immune, melee_range);
    keys.set("ai", &mut kind.ai, AI_KEYS, "The settings of the unit's combat AI.");
    kind.loadout.attack = keys.get(
        "attack",
        ABILITY,
        "The unit's auto-attack: an ability whose `cooldown` is the time between swings.",
    );
    keys.set(
        "abilities",
        &mut kind.loadout.abilities,
        list(ABILITY),
        "The abilities that the unit can cast. Any that its gambits name are added \
         automatically.",
    );
    let lines = keys.get(
        "gambits",
        OneOrMany(Line, limits::LINES),
        "The unit's AI priority list, which decides what it casts. Unless set, it is \
         generated from the unit's role and `abilities`. The line `defaults` inserts \
         those generated lines.",
    );
    keys.set(
        "phases",
        &mut kind.phases,
        list(PHASE),
        "The names of the unit's phases. It starts each fight in the first.",
    );
    keys.set(
        "triggers",
        &mut kind.triggers,
        OneOrMany(TRIGGER, limits::LINES),
        "The unit's script: effects that fire at a health threshold, on a timer, on a \
         death or on a condition.",
    );
    keys.set(
        "timeline",
        &mut kind.timeline,
        Timeline,
        "The unit's scripted casts and effects, in order of time. It can loop and branch.",
    );
    kind.health_pool = keys.get(
        "health_pool",
        Text,
        "Any name. Units of one team with the same pool share their health: damage to one comes \
         off all, and they die together.",
    );
    kind.triggers.sort_by(|a, b| threshold(b).total_cmp(&threshold(a)));
    if let Some(reader) = keys.reader() {
        build_gambits(&reader.defs, kind, lines.unwrap_or_else(|| vec![None]));
    }
}

fn stats(keys: &mut Keys, role: Option<Role>) -> Vec<(StatId, f64)> {
    let health = keys.get(
        "health",
        Points(1),
        "The unit's maximum health. Formulas and modifiers call it `max_health`.",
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
    let about = "The unit's values for the attributes in `[attributes]`. Each school also has \
         `SCHOOL_damage`, `SCHOOL_resistance` and `SCHOOL_threat`, such as \
         `fire_resistance`.";
    let attributes = keys.get("attributes", ByName(STAT, SIGNED), about).unwrap_or_default();
    check_resistances(keys, "attributes", attributes.iter().copied());
    stats.extend(attributes);
    stats
}

/// Builds a unit's gambits, and adds the abilities that they name to its loadout. Each `None` in
/// `written` expands to the default gambits for the abilities that no written line names.
fn build_gambits(defs: &Definitions, kind: &mut Kind, written: Vec<Option<Gambit>>) {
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

/// Reports the errors that only a complete unit can show, such as a cost that it can never pay.
fn check_whole(keys: &mut Keys, kind: &Kind) {
    let Some(reader) = keys.reader() else { return };
    let (defs, names) = (&reader.defs, &reader.defs.names);
    let mut faults = Vec::new();
    let attack = kind.loadout.attack.filter(|_| reader.is_error_free(&ABILITY_KEYS));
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
    let triggers = kind.triggers.iter().filter_map(|trigger| Some(("triggers", trigger.phase?)));
    let steps = kind.timeline.iter().filter_map(|step| Some(("timeline", step.phase?)));
    for (key, phase) in triggers.chain(steps).filter(|(_, phase)| !kind.phases.contains(phase)) {
        faults.push((key, format!("`{}` is not one of this unit's `phases`", names.phases[phase])));
    }
    faults.extend((!keys.has("health")).then(|| ("", "this unit needs `health`".into())));
    faults.into_iter().for_each(|(key, message): (_, String)| keys.ensure(false, key, message));
}
