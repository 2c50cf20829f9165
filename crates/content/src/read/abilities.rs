//! Abilities, and the resources that they cost.

use holdthreat_engine::defs::{Ability, Area, Chain, Channel, Resource, TargetType, profile};
use holdthreat_engine::{Shape, limits};

use super::compound::{ByName, short_for};
use super::effects::Effects;
use super::form::{Keys, Record};
use super::formulas::{COST, PerSecond};
use super::numbers::{FACTOR, METRES, Number, PERIOD, SHARE, SIGNED, SIZE, TIME, Whole};
use super::words::{Flag, GROUP, SCHOOL, Text, word};

pub(crate) const ABILITY_KEYS: Record<Ability> = Record::new("ability", "an ability", |keys, a| {
    keys.get("about", Text, "A note for people.");
    a.target = keys.get(
        "target",
        word(),
        "What it can be aimed at. Unless set, that follows from its first effect.",
    );
    a.range = keys.get(
        "range",
        METRES,
        "How far it reaches. Unless set: the length of its cone or line, or `rules.default_range`.",
    );
    keys.set("min_range", &mut a.min_range, METRES, "How near is too near.");
    keys.set(
        "needs_sight",
        &mut a.needs_sight,
        Flag,
        "Whether walls stop it, and shelter units from its area.",
    );
    keys.set(
        "school",
        &mut a.school,
        SCHOOL,
        "Its school. Unless set it is `physical`, which armour stops and silence allows.",
    );
    keys.set("cast", &mut a.cast, TIME, "The time before it takes effect.");
    a.channel =
        keys.get("channel", CHANNEL, "Makes its effects repeat while the caster keeps at it.");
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
        "Whether interrupts and pushback affect it.",
    );
    keys.set(
        "cooldown",
        &mut a.cooldown,
        TIME,
        "The time for one charge to come back. For an auto-attack, the time between swings.",
    );
    a.cooldown_from =
        keys.get("cooldown_from", word(), "When its cooldowns start, if not when the rules say.");
    keys.set("charges", &mut a.charges, Whole(1, 100), "How many uses can be stored.");
    keys.set(
        "shared_cooldown",
        &mut a.shared,
        ByName(GROUP, TIME),
        "Starts each named cooldown, and waits for it. Any name will do.",
    );
    a.global_cooldown = keys.get(
        "global_cooldown",
        Flag,
        "`true` always starts the global cooldown; `false` neither starts it nor waits for it.",
    );
    keys.set(
        "cost",
        &mut a.cost,
        COST,
        "What it takes when the cast finishes. A bare percentage is of the most.",
    );
    a.only = keys.get("only", word(), "When alone it can be used.");
    a.projectile = keys
        .get("projectile", Number(0.1, 1e4), "Gives it a flight, at this many metres a second.")
        .map(|speed| speed as f32);
    a.chain =
        keys.get("chain", CHAIN, "Makes it jump: to the nearest foe, or the most hurt friend.");
    a.area = keys.get("area", AREA, "Makes it hit everyone on some ground.");
    keys.set("threat", &mut a.threat, FACTOR, "The factor on the threat that it causes.");
    keys.set(
        "triage_weight",
        &mut a.weight,
        FACTOR,
        "Triage's factor on this heal: lower for one that costs more a point.",
    );
    a.low_mana_weight =
        keys.get("low_mana_weight", FACTOR, "The same while the healer is low on mana.");
    keys.set(
        "effects",
        &mut a.effects,
        Effects,
        "What it does to each unit that it hits, in order.",
    );
    keys.ensure(
        a.chain.is_none() || a.area.is_none(),
        "chain",
        "an ability has a `chain` or an `area`, not both",
    );
    keys.ensure(
        a.charges == 1 || a.cooldown > 0,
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

const CHANNEL: Record<Channel> = Record::new("channel", "a channel", |keys, channel| {
    keys.need("duration", &mut channel.duration, PERIOD, "How long it lasts, before haste.");
    keys.need(
        "ticks",
        &mut channel.ticks,
        Whole(1, 1000),
        "How many times its effects apply: evenly, and the last at the end.",
    );
});

const CHAIN: Record<Chain> = Record::new("chain", "a chain", |keys, chain| {
    keys.set(
        "targets",
        &mut chain.targets,
        Whole(1, 32),
        "The most units hit, the first included.",
    );
    keys.set("range", &mut chain.range, METRES, "The longest jump.");
    keys.set(
        "falloff",
        &mut chain.falloff,
        Number(0.0, 2.0),
        "The share of its strength that each jump keeps.",
    );
});

const AREA: Record<Area> = Record::new("area", "an area", |keys, area| {
    area.shape = shape(keys).unwrap_or(area.shape);
    area.hits =
        keys.get("hits", word(), "Whom it hits. Unless set, that follows from the first effect.");
    keys.set(
        "max_targets",
        &mut area.max_targets,
        Whole(1, limits::AREA_TARGETS),
        "The most units hit: the nearest to its centre.",
    );
    keys.set(
        "telegraph",
        &mut area.telegraph,
        Flag,
        "Whether a harmful area is fixed and shown from the start of its cast.",
    );
    keys.set(
        "delay",
        &mut area.delay,
        TIME,
        "How long it is shown after the cast, before it lands.",
    );
    keys.set("lingers", &mut area.lingers, TIME, "How long it stays after it lands.");
    keys.set(
        "trap",
        &mut area.trap,
        Flag,
        "Whether it lingers unseen, and is gone once it has struck someone.",
    );
    keys.ensure(
        !area.trap || area.lingers > 0,
        "trap",
        "a trap needs `lingers`, to say how long it lies in wait",
    );
    area.every = if area.trap { 100 } else { area.every };
    keys.set("every", &mut area.every, PERIOD, "How often it strikes while it stays.");
    keys.ensure(
        !keys.has("every") || area.lingers > 0,
        "every",
        "`every` does nothing unless the area `lingers`",
    );
    keys.ensure(
        area.lingers == 0 || area.lingers >= area.every,
        "lingers",
        "it would be gone before it struck again; shorten `every`",
    );
});

fn shape(keys: &mut Keys) -> Option<Shape> {
    const CIRCLE: Record<f32> = Record::new("circle", "a circle", |keys, radius| {
        keys.need("radius", radius, SIZE, "Its radius.")
    });
    const RING: Record<(f32, f32)> = Record::new("ring", "a ring", |keys, (inner, outer)| {
        keys.need("inner", inner, METRES, "The radius of the safe middle.");
        keys.need("outer", outer, SIZE, "The radius of the whole.");
        keys.ensure(inner < outer, "inner", "`inner` must be less than `outer`");
    });
    const CONE: Record<(f32, f64)> = Record::new("cone", "a cone", |keys, (radius, angle)| {
        keys.need("radius", radius, SIZE, "Its length.");
        keys.need("angle", angle, Number(1.0, 359.0), "Its whole angle, in degrees.");
    });
    const LINE: Record<(f32, f32)> = Record::new("line", "a line", |keys, (length, width)| {
        keys.need("length", length, SIZE, "Its length.");
        keys.need("width", width, SIZE, "Its whole width.");
    });
    let circle = keys.get(
        "circle",
        short_for(SIZE, |radius| radius, CIRCLE),
        "A disc of this radius around the target.",
    );
    let ring = keys.get("ring", RING, "A band around the target.");
    let cone = keys.get("cone", CONE, "A wedge from the caster towards the target.");
    let line = keys.get("line", LINE, "A strip from the caster towards the target.");
    keys.one_of(&["circle", "ring", "cone", "line"], "a shape");
    (circle.map(|radius| Shape::Circle { radius }))
        .or(ring.map(|(inner, outer)| Shape::Ring { inner, outer }))
        .or(cone.map(|(radius, angle)| Shape::cone(radius, angle as f32)))
        .or(line.map(|(length, width)| Shape::Line { length, width }))
}

pub(crate) const RESOURCE_KEYS: Record<Resource> =
    Record::new("resource", "a resource", |keys, resource| {
        keys.set(
            "start",
            &mut resource.start,
            SHARE,
            "The share of the most that a unit starts with.",
        );
        keys.set(
            "regen",
            &mut resource.regen,
            PerSecond(-1e9),
            "Its change each second: a number, or a percentage of the most.",
        );
        resource.peace_regen =
            keys.get("peace_regen", PerSecond(-1e9), "The same out of combat, if that differs.");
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
            "The gain for each such hit that it takes.",
        );
    });
