//! Reads abilities, and the resources that they cost.

use holdthreat_engine::defs::{Ability, Chain, Channel, Expr, Resource, TargetType, profile};

use super::areas::AREA;
use super::compound::{ByName, list};
use super::effects::Effects;
use super::form::{Keys, Record};
use super::formulas::{COST, Condition, PerSecond, TimeOrFormula};
use super::looks::look;
use super::numbers::{FACTOR, METRES, Number, PERIOD, SHARE, SIGNED, TIME, Whole};
use super::words::{Flag, GROUP, SCHOOL, TAG, Text, word};

pub(crate) const ABILITY_KEYS: Record<Ability> = Record::new("ability", "an ability", |keys, a| {
    keys.get("about", Text, "A note for designers. It has no effect on play.");
    a.look = look(keys);
    keys.declare(
        "like",
        list(Text),
        "Other abilities to inherit keys from, as a higher rank of a spell does.",
    );
    keys.set(
        "tags",
        &mut a.tags,
        list(TAG),
        "Any names, by which a `modify` or a proc can pick the ability.",
    );
    a.target = keys.get(
        "target",
        word(),
        "What the ability can target. Unless set, this is inferred from its first effect.",
    );
    a.range = keys.get(
        "range",
        METRES,
        "The maximum range. Unless set, the length of the ability's cone or line, or else \
         `rules.default_range`.",
    );
    keys.set(
        "min_range",
        &mut a.min_range,
        METRES,
        "The minimum range: the ability cannot be used on a closer target.",
    );
    keys.set(
        "needs_sight",
        &mut a.needs_sight,
        Flag,
        "Whether the ability needs line of sight. If so, walls also shelter units from \
         its area.",
    );
    keys.set(
        "school",
        &mut a.school,
        SCHOOL,
        "The ability's school. Unless set, `physical`, which armour reduces and silence \
         does not block.",
    );
    let (mut cast, mut cooldown) = Default::default();
    keys.set(
        "cast",
        &mut cast,
        TimeOrFormula(TIME),
        "The cast time. With 0, the ability is instant.",
    );
    a.channel = keys.get(
        "channel",
        CHANNEL,
        "Makes the ability a channel: its effects repeat while the caster keeps \
         channelling.",
    );
    keys.set(
        "while_moving",
        &mut a.while_moving,
        Flag,
        "Whether the caster may walk while casting.",
    );
    keys.set(
        "interruptible",
        &mut a.interruptible,
        Flag,
        "Whether interrupts and pushback affect the cast.",
    );
    keys.set(
        "cooldown",
        &mut cooldown,
        TimeOrFormula(TIME),
        "The cooldown, or with `charges` the time for one to come back. For an \
         auto-attack, the time between swings.",
    );
    ((a.cast, a.cast_formula), (a.cooldown, a.cooldown_formula)) = (cast, cooldown);
    a.cooldown_from = keys.get(
        "cooldown_from",
        word(),
        "When the ability's cooldowns start. Unless set, `rules.cooldown_from` decides.",
    );
    keys.set("charges", &mut a.charges, Whole(1, 100), "How many uses can be stored.");
    keys.set(
        "shared_cooldown",
        &mut a.shared,
        ByName(GROUP, TIME),
        "Cooldowns that are shared with other abilities, such as `{ potion = \"60s\" }`. \
         The ability waits for each one and starts it. You can use any name.",
    );
    a.global_cooldown = keys.get(
        "global_cooldown",
        Flag,
        "`true` always starts the global cooldown; `false` neither starts it nor waits for it.",
    );
    cost(keys, a);
    a.requires = keys.get("requires", Condition, "A condition, such as `target.health < 20%`. Unless it holds, the cast is refused as `requirement`.");
    a.melee = keys.get("melee", Flag, "Whether the ability is a melee blow, which can be parried and blocked. Unless set, it is one \
         if it has melee range (or up to twice that, if physical), and no `area` or `projectile`.");
    keys.set("next_swing", &mut a.next_swing, Flag, "Whether the ability waits for the caster's next auto-attack and replaces it. It is paid for \
         then, and ignores the global cooldown.");
    a.only = keys.get("only", word(), "Restricts the ability to use in combat, or out of combat.");
    a.projectile = keys
        .get(
            "projectile",
            Number(0.1, 1e4),
            "Makes the ability a projectile that flies at this many metres per second.",
        )
        .map(|speed| speed as f32);
    a.chain = keys.get(
        "chain",
        CHAIN,
        "Makes the ability jump on from its target: to the nearest foe, or to the most \
         injured friend.",
    );
    a.area = keys.get("area", AREA, "Makes the ability an area effect (AoE).");
    keys.set(
        "threat",
        &mut a.threat,
        FACTOR,
        "The multiplier on the threat that the ability generates.",
    );
    keys.set(
        "triage_weight",
        &mut a.weight,
        FACTOR,
        "The multiplier on this heal's score when an AI healer chooses a spell. Lower it \
         for a heal that is less mana-efficient.",
    );
    a.low_mana_weight = keys.get(
        "low_mana_weight",
        FACTOR,
        "Replaces `triage_weight` while the healer is low on mana.",
    );
    keys.set(
        "effects",
        &mut a.effects,
        Effects,
        "What the ability does to each unit that it hits, in order.",
    );
    keys.ensure(
        a.chain.is_none() || a.area.is_none(),
        "chain",
        "an ability has a `chain` or an `area`, not both",
    );
    keys.ensure(
        !a.next_swing || (a.cast == 0 && a.cast_formula.is_none() && a.channel.is_none()),
        "next_swing",
        "an ability that replaces a swing cannot have a `cast` or a `channel`",
    );
    keys.ensure(
        a.charges == 1 || a.cooldown_formula.iter().all(Expr::reads_only_stats),
        "cooldown",
        "with `charges`, this formula can read only `level`, statistics and attributes",
    );
    keys.ensure(
        a.charges == 1 || a.cooldown > 0 || a.cooldown_formula.is_some(),
        "charges",
        "charges need a `cooldown` to come back on",
    );
    keys.ensure(
        a.range.is_none_or(|range| range >= a.min_range),
        "min_range",
        "`min_range` is beyond `range`",
    );
    if let Some(defs) = keys.reader().map(|reader| &reader.defs) {
        a.profile = profile(a, defs);
    }
    let hurts_caster = a.profile.damages_directly && a.area.is_none();
    keys.ensure(
        !hurts_caster || a.profile.aim != TargetType::Ground,
        "target",
        "damage on the ground needs an `area` to land in",
    );
    keys.ensure(
        !hurts_caster || a.profile.aim != TargetType::Ally,
        "target",
        "friends cannot be damaged; for damage to the caster, add `on = \"self\"` to the effect",
    );
});

fn cost(keys: &mut Keys, ability: &mut Ability) {
    let costs = keys.get(
        "cost",
        COST,
        "The resource cost, which is paid when the cast finishes. A plain percentage is of the caster's \
         maximum. With a range, the cast needs `min` and takes all that the caster has up to `max`, \
         which its formulas read as `spent`.",
    );
    for (resource, amount) in costs.into_iter().flatten() {
        ability.cost.push((resource, amount.min));
        if let Some(most) = amount.max {
            keys.ensure(
                ability.spends_up_to.is_none(),
                "cost",
                "only one of the costs can be a range",
            );
            ability.spends_up_to = Some((resource, most));
        }
    }
}

const CHANNEL: Record<Channel> = Record::new("channel", "a channel", |keys, channel| {
    keys.need(
        "duration",
        &mut channel.duration,
        PERIOD,
        "The length of the channel, before haste.",
    );
    keys.need(
        "ticks",
        &mut channel.ticks,
        Whole(1, 1000),
        "How many times the ability's effects apply. The ticks are evenly spaced, and the \
         last is at the end.",
    );
    keys.set(
        "needs_sight",
        &mut channel.needs_sight,
        Flag,
        "Whether each tick needs line of sight. If not, only the start of the channel does.",
    );
});

const CHAIN: Record<Chain> = Record::new("chain", "a chain", |keys, chain| {
    keys.set(
        "targets",
        &mut chain.targets,
        Whole(1, 32),
        "The maximum number of units hit, including the first.",
    );
    keys.set("range", &mut chain.range, METRES, "The maximum length of one jump.");
    keys.set(
        "falloff",
        &mut chain.falloff,
        Number(0.0, 2.0),
        "The multiplier on the ability's strength at each jump: with 70%, each hit is 70% \
         of the one before.",
    );
});

pub(crate) const RESOURCE_KEYS: Record<Resource> = Record::new(
    "resource",
    "a resource",
    |keys, resource| {
        keys.set(
            "start",
            &mut resource.start,
            SHARE,
            "The percentage of its maximum that a unit starts with.",
        );
        keys.set(
            "regen",
            &mut resource.regen,
            PerSecond(-1e9),
            "Regeneration per second: a number, or a percentage of the maximum. If negative, \
             the resource decays.",
        );
        resource.peace_regen = keys.get(
            "peace_regen",
            PerSecond(-1e9),
            "Regeneration per second out of combat. Unless set, the same as `regen`, but 5% for `mana` and -5 for `rage`.",
        );
        keys.set(
            "per_hit",
            &mut resource.per_hit,
            SIGNED,
            "The gain for each hit that the unit deals with an ability.",
        );
        keys.set(
            "per_hit_taken",
            &mut resource.per_hit_taken,
            SIGNED,
            "The gain for each hit that the unit takes from an ability.",
        );
    },
);
