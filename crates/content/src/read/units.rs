//! Reads units, templates and the triggers of their scripts.

use holdthreat_engine::defs::{
    Ability, BUILT_IN_STATS, Basics, Definitions, Expr, Gambit, Id, Kind, Role, StatId,
    build_shared_loadout,
};
use holdthreat_engine::{KindId, limits};

use super::ai::{AI_KEYS, Line};
use super::compound::{ByName, OneOrMany, OrOff, list, short_for};
use super::effects::PROC;
use super::equipment::check_attacks;
use super::form::{Keys, Record};
use super::formulas::{PerSecond, or_stat_formula};
use super::looks::look;
use super::modifiers::{Immunities, STAT_VALUE, check_resistances};
use super::numbers::{FACTOR, LEVEL, METRES, Number, Points, SHARE, Time, Whole};
use super::scripts::{TRIGGER, Timeline, threshold};
use super::threat::{Model, THREAT_KEYS, presets};
use super::words::{
    ABILITY, AURA, BEHAVIOUR, EQUIPMENT, FACTION, Flag, PHASE, RESOURCE, STAT, TALENT, Text, word,
};

/// The default `threat_multiplier` of a tank.
pub(crate) const TANK_THREAT: f64 = 2.5;

/// A unit as read from the file, before default stats and equipment are applied.
#[derive(Default)]
pub(crate) struct Draft {
    kind: Kind,
    /// The stats that override the content's defaults.
    stats: Vec<(StatId, Expr)>,
    /// The `threat.melee_range` key, if it is given.
    melee_range: Option<f32>,
}

impl Draft {
    /// Gives the kind its statistics. Also returns its `threat.melee_range`, for [`complete`].
    pub(crate) fn into_kind(self, default_stats: &[Expr]) -> (Kind, Option<f32>) {
        let (mut kind, mut stats) = (self.kind, default_stats.to_vec());
        self.stats.into_iter().for_each(|(stat, value)| stats[stat.index()] = value);
        for (index, value) in stats.into_iter().enumerate() {
            if let Expr::Number(number) = value {
                kind.basics.stats.push(number);
            } else {
                kind.basics.stats.push(0.0);
                kind.basics.stat_formulas.push((StatId::at(index), value));
            }
        }
        (kind, self.melee_range)
    }
}

/// Adds up the loadout of a kind. Every kind must be in `defs` first, as default gambits look at those
/// that it summons. Returns a statistic that depends on itself, if any does.
pub(crate) fn complete(
    defs: &mut Definitions,
    id: KindId,
    melee_range: Option<f32>,
) -> Option<StatId> {
    let mut kind = defs.kinds[id].clone();
    let cycle = build_shared_loadout(defs, &mut kind);
    kind.threat.switch.melee_range = melee_range.unwrap_or_else(|| melee_reach(defs, &kind));
    defs.kinds[id] = kind;
    cycle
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
    check_whole(keys, draft);
});

/// Reads a template. It may be only part of a unit, so its keys are not checked against each other.
pub(crate) const TEMPLATE_KEYS: Record<Draft> = Record::new("unit", "a unit", unit);

fn unit(keys: &mut Keys, draft: &mut Draft) {
    let kind = &mut draft.kind;
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    kind.look = look(keys);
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
    keys.set("level", &mut level, LEVEL, "The unit's level.");
    kind.basics.level = level as i32;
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
    keys.set(
        "radius",
        &mut kind.radius,
        METRES,
        "The radius of the unit's body. Ranges count from its edge, both to it and from it.",
    );
    keys.set(
        "keep_apart",
        &mut kind.keeps_apart,
        Flag,
        "Whether the unit avoids standing on others in a fight. On a patrol it also flocks: it goes \
         around walls, and falls into single file where the way is narrow.",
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
    let resources = keys.get(
        "resources",
        ByName(RESOURCE, or_stat_formula(Whole(1, 1_000_000_000), f64::from)),
        "The unit's resources, each with its maximum, such as `{ mana = 2400 }`.",
    );
    if let Some((resources, reader)) = resources.zip(keys.reader()) {
        kind.basics.resources = resources.iter().map(|it| it.0).collect();
        draft.stats.extend(
            resources.into_iter().map(|(id, most)| (reader.defs.names.maximum_of(id), most)),
        );
    }
    keys.set(
        "regen",
        &mut kind.basics.regen,
        PerSecond(0.0),
        "Health regeneration per second: a number, or a percentage of maximum health.",
    );
    keys.set(
        "hostile_regen",
        &mut kind.basics.hostile_regen,
        FACTOR,
        "The multiplier on `regen` while the unit has anyone on its threat table.",
    );
    keys.set(
        "equipment",
        &mut kind.basics.equipment,
        list(EQUIPMENT),
        "The items that the unit has equipped, from `[equipment]`.",
    );
    keys.set(
        "talents",
        &mut kind.basics.talents,
        list(TALENT),
        "The unit's talents, each listed once for each rank.",
    );
    keys.set("auras", &mut kind.basics.auras, list(AURA), "The auras that the unit starts with.");
    keys.set(
        "procs",
        &mut kind.basics.procs,
        list(PROC),
        "The unit's procs: effects that combat events can trigger.",
    );
    keys.set("immune", &mut kind.basics.immune, Immunities, "What the unit is always immune to.");
    let model = keys.get(
        "threat",
        short_for(presets(), |rules| Model { rules, ..Model::default() }, THREAT_KEYS),
        "The rules of the unit's threat table, or the name of a preset. Unless set, \
         `classic`.",
    );
    let Model { rules, attribute, melee_range, stops_while_immune, has_capacity } =
        model.unwrap_or_default();
    (kind.threat, kind.threat_attribute, kind.most_engaged) =
        (rules, attribute, rules.capacity as usize);
    if !has_capacity {
        kind.threat.capacity = holdthreat_threat::MAX_CAPACITY;
    }
    (kind.threat_while_immune, draft.melee_range) = (!stops_while_immune, melee_range);
    keys.set("ai", &mut kind.ai, AI_KEYS, "The settings of the unit's combat AI.");
    kind.basics.attack = keys.get(
        "attack",
        ABILITY,
        "The unit's auto-attack: an ability whose `cooldown` is the time between swings.",
    );
    kind.basics.offhand = keys.get(
        "offhand",
        ABILITY,
        "The auto-attack of a second weapon, which swings by its own timer.",
    );
    keys.set(
        "abilities",
        &mut kind.basics.abilities,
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
    kind.basics.gambits = lines.unwrap_or_else(|| vec![None]);
    add_named_abilities(&mut kind.basics);
}

fn stats(keys: &mut Keys, role: Option<Role>) -> Vec<(StatId, Expr)> {
    let health = keys.get(
        "health",
        or_stat_formula(Points(1), |points| points as f64),
        "The unit's maximum health. Formulas and modifiers call it `max_health`.",
    );
    let mut stats: Vec<_> = health.map(|health| (StatId::MAX_HEALTH, health)).into_iter().collect();
    for (index, &(name, default, about)) in BUILT_IN_STATS.iter().enumerate().skip(1) {
        let stat = StatId::at(index);
        let form = match stat {
            StatId::CRIT
            | StatId::MISS
            | StatId::DODGE
            | StatId::PARRY
            | StatId::BLOCK
            | StatId::AFFINITY => SHARE,
            StatId::HASTE => Number(-0.9, 9.0),
            StatId::SPEED => Number(0.0, 1000.0),
            _ => Number(0.0, 1e9),
        };
        let is_tanks_threat = stat == StatId::THREAT && role == Some(Role::Tank);
        let mut value = Expr::Number(if is_tanks_threat { TANK_THREAT } else { default });
        keys.set(name, &mut value, or_stat_formula(form, |value| value), about);
        stats.push((stat, value));
    }
    let about = "The unit's values for the attributes in `[attributes]`. Each school also has \
         `SCHOOL_damage`, `SCHOOL_resistance` and `SCHOOL_threat`, such as \
         `fire_resistance`.";
    let attributes = keys.get("attributes", ByName(STAT, STAT_VALUE), about).unwrap_or_default();
    check_resistances(keys, "attributes", &attributes);
    stats.extend(attributes);
    stats
}

/// Gives a unit the abilities that its written gambits name.
fn add_named_abilities(basics: &mut Basics) {
    for id in basics.gambits.iter().flatten().flat_map(Gambit::abilities) {
        if !basics.abilities.contains(id) {
            basics.abilities.push(*id);
        }
    }
}

/// Reports the errors that only a complete unit can show, such as a cost that it can never pay.
fn check_whole(keys: &mut Keys, draft: &Draft) {
    let (kind, basics) = (&draft.kind, &draft.kind.basics);
    check_attacks(keys, basics.attack, basics.offhand);
    let Some(reader) = keys.reader() else { return };
    let (defs, names) = (&reader.defs, &reader.defs.names);
    let mut faults = Vec::new();
    // Equipment and talents can raise a maximum or lower a cost.
    let is_unmodified = basics.equipment.is_empty() && basics.talents.is_empty();
    for &id in &basics.abilities {
        if defs.abilities[id].next_swing && basics.attack.is_none() && is_unmodified {
            faults.push((
                "abilities",
                format!(
                    "`{}` replaces a swing, and this unit has no `attack`",
                    names.abilities[id]
                ),
            ));
        }
        for (resource, cost) in &defs.abilities[id].cost {
            let most = draft.stats.iter().rfind(|it| it.0 == names.maximum_of(*resource));
            let is_dear = matches!((cost, most), (Expr::Number(cost), Some((_, Expr::Number(most)))) if cost > most);
            let (ability, name) = (&names.abilities[id], &names.resources[*resource]);
            if !basics.resources.contains(resource) {
                faults.push(("", format!("`{ability}` costs {name}, and this unit has none; add `resources = {{ {name} = 100 }}`")));
            } else if is_dear && is_unmodified {
                faults.push((
                    "resources",
                    format!("`{ability}` costs more {name} than this unit can have"),
                ));
            }
        }
    }
    for &id in &basics.talents {
        let ranks = defs.talents[id].ranks as usize;
        if basics.talents.iter().filter(|&&it| it == id).count() > ranks {
            faults.push((
                "talents",
                format!("`{}` is listed more often than its `ranks`, {ranks}", names.talents[id]),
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
