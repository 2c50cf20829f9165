//! Reads the sections that set up a fight: `rules`, `encounter`, `arena`, `factions` and `teams`.

use holdthreat_engine::defs::{Arena, CombatFormulas, Encounter, Faction, Obstacle, Rules};
use holdthreat_engine::{FactionId, KindId, Point};

use super::compound::{OneOrMany, OrOff, list, short_for};
use super::form::Record;
use super::formulas::{Condition, FRACTION};
use super::numbers::{LEVEL, METRES, Metres, Number, Place, SHARE, SIZE, TIME, Time, Whole};
use super::raid_plans::{PLAN, PlanSpec};
use super::words::{FACTION, Flag, KIND, TEAM, Text, word};
use crate::limits;
use crate::source::Span;

pub(crate) const RULES_KEYS: Record<Rules> = Record::new("rules", "the rules", |keys, rules| {
    keys.set(
        "step",
        &mut rules.step,
        Time(5),
        "The length of one simulation step (the tick). Movement and AI update in steps, but casts \
         and other timers are exact to the millisecond.",
    );
    keys.set(
        "think",
        &mut rules.think,
        Time(5),
        "How often each unit's AI makes a decision, rounded to whole steps.",
    );
    keys.ensure(rules.step <= 1000, "step", "a step can be at most 1s");
    keys.ensure(rules.think <= 5000, "think", "brains must think at least every 5s");
    keys.set(
        "sleep",
        &mut rules.sleep,
        Flag,
        "Whether idle units are skipped to save CPU time. It never changes what happens.",
    );
    keys.set(
        "global_cooldown",
        &mut rules.global_cooldown,
        TIME,
        "The length of the global cooldown (GCD).",
    );
    keys.set(
        "casts_start_global",
        &mut rules.casts_start_global,
        Flag,
        "Whether abilities with a cast time also trigger the GCD. If not, only instants do.",
    );
    keys.set(
        "queue_window",
        &mut rules.queue_window,
        OrOff(TIME),
        "The spell queue window: how long before a cast or the GCD ends the next ability can be \
         queued. With `off`, it can be queued at any time.",
    );
    keys.set(
        "cooldown_from",
        &mut rules.cooldown_from,
        word(),
        "When an ability's cooldown starts.",
    );
    keys.set(
        "melee_range",
        &mut rules.melee_range,
        Metres(0.5),
        "How far melee attacks reach. Any distance written as `melee` means this.",
    );
    keys.set(
        "default_range",
        &mut rules.default_range,
        METRES,
        "The range of an ability that has no `range` of its own.",
    );
    keys.set(
        "range_slack",
        &mut rules.range_slack,
        SHARE,
        "Range leeway: a cast still lands if its target is out of range by up to this percentage \
         when it finishes.",
    );
    keys.set(
        "armour_scale",
        &mut rules.armour_scale,
        Number(1.0, 1e9),
        "The amount of armour that halves physical damage.",
    );
    keys.set(
        "pushback",
        &mut rules.pushback,
        TIME,
        "Spell pushback: how much a direct hit delays a cast. Games that use it typically have \
         500ms.",
    );
    keys.set(
        "max_pushbacks",
        &mut rules.max_pushbacks,
        Whole(0, 100),
        "The maximum number of pushbacks on one cast.",
    );
    keys.set(
        "diminishing",
        &mut rules.diminishing,
        list(SHARE),
        "Diminishing returns: the percentage of its duration that crowd control lasts the first \
         time, the second time and so on, for auras with `diminishes`. Unless set: 100%, 50%, \
         25%, 0%.",
    );
    keys.set(
        "diminishing_reset",
        &mut rules.diminishing_reset,
        TIME,
        "How long after the crowd control ends its diminishing returns reset.",
    );
    rules.formulas = keys
        .get(
            "formulas",
            FORMULAS,
            "Your game's own formulas for armour, hit chance and level difference.",
        )
        .map(Box::new);
    keys.declare(
        "aura_types",
        list(Text),
        "Extra aura types for `dispel` to name. A type that some aura already has need not be \
         listed.",
    );
    keys.declare(
        "schools",
        list(Text),
        "Extra schools of damage, besides physical, arcane, fire, frost, holy, nature and shadow.",
    );
    keys.declare(
        "host_effects",
        list(Text),
        "The names of the custom effects that your game implements, for the `host` effect.",
    );
});

const FORMULAS: Record<CombatFormulas> = Record::new(
    "formulas",
    "the combat formulas, each for one hit by `self` on `target`",
    |keys, formulas| {
        for (key, formula, about) in [
            ("armour", &mut formulas.armour, "The fraction of physical damage that armour stops."),
            ("miss", &mut formulas.miss, "The chance to miss."),
            ("dodge", &mut formulas.dodge, "The chance that a physical ability is dodged."),
            (
                "parry",
                &mut formulas.parry,
                "The chance that a melee blow from the front is parried.",
            ),
            (
                "block",
                &mut formulas.block,
                "The chance that a melee blow from the front is blocked.",
            ),
            ("crit", &mut formulas.crit, "The chance that damage or healing is critical."),
            (
                "damage",
                &mut formulas.damage,
                "A further multiplier on all damage, as for a difference in level.",
            ),
        ] {
            *formula = keys.get(key, FRACTION, about);
        }
    },
);

pub(crate) const ENCOUNTER_KEYS: Record<Encounter> =
    Record::new("encounter", "the encounter", |keys, encounter| {
        keys.set("about", &mut encounter.about, Text, "A one-line description of the encounter.");
        keys.set(
            "party",
            &mut encounter.party,
            TEAM,
            "The players' team: wins and wipes are reported from its side. Unless set, the first \
             team.",
        );
        keys.set("start", &mut encounter.start, word(), "How the fight starts.");
        keys.set(
            "time_limit",
            &mut encounter.time_limit,
            Time(1),
            "The fight ends in a timeout after this long.",
        );
        encounter.win = keys.get(
            "win",
            Condition,
            "The win condition, such as `dead(boss)`. Unless set, a fight that starts with \
             `whistle` is won when all the members of the opposing teams are dead.",
        );
        encounter.lose = keys.get(
            "lose",
            Condition,
            "A condition on which the party loses. It also loses when all its members are dead, \
             unless `start` is `idle` and there is no `win`.",
        );
    });

pub(crate) const ARENA_KEYS: Record<Arena> = Record::new("arena", "the arena", |keys, arena| {
    const WALL: Record<Obstacle> = Record::new("wall", "a wall or a pit", |keys, wall| {
        let mut thickness = 1.0;
        keys.need("from", &mut wall.from, Place, "The position of one end.");
        keys.need("to", &mut wall.to, Place, "The position of the other end.");
        keys.set(
            "thickness",
            &mut thickness,
            SIZE,
            "The thickness of the wall or pit. Its ends are rounded.",
        );
        wall.radius = thickness / 2.0;
    });
    const PILLAR: Record<Obstacle> = Record::new("pillar", "a pillar", |keys, pillar| {
        pillar.radius = 1.0;
        keys.need("at", &mut pillar.from, Place, "The position of the pillar's centre.");
        keys.set("radius", &mut pillar.radius, SIZE, "The pillar's radius.");
        pillar.to = pillar.from;
    });
    keys.set(
        "min",
        &mut arena.min,
        Place,
        "The south-west corner of the walkable ground. Unless set, the ground has no edge.",
    );
    keys.set("max", &mut arena.max, Place, "The north-east corner of the walkable ground.");
    keys.ensure(
        arena.min.x < arena.max.x && arena.min.y < arena.max.y,
        "min",
        "`min` must be south-west of `max`",
    );
    let radius = keys.get("radius", Metres(1.0), "Makes the arena a circle of this radius.");
    let centre =
        keys.get("centre", Place, "With `radius`: the circle's centre. Unless set, `[0, 0]`.");
    keys.ensure(radius.is_some() || centre.is_none(), "centre", "`centre` needs a `radius`");
    arena.circle = radius.map(|radius| (centre.unwrap_or_default(), radius));
    if let Some((Point { x, y, .. }, radius)) = arena.circle {
        arena.min = Point::new(arena.min.x.max(x - radius), arena.min.y.max(y - radius));
        arena.max = Point::new(arena.max.x.min(x + radius), arena.max.y.min(y + radius));
        keys.ensure(
            arena.is_walkable(Point::new(x, y)),
            "centre",
            "the circle's centre is outside `min` and `max`",
        );
    }
    keys.set(
        "falls",
        &mut arena.falls,
        Flag,
        "Whether a unit that is thrown or marched over the edge, or into a pit, dies. Nobody walks \
         off by choice.",
    );
    let walls = keys.get(
        "walls",
        OneOrMany(WALL, limits::OBSTACLES),
        "Walls, which block movement and line of sight.",
    );
    let pillars = keys.get(
        "pillars",
        OneOrMany(PILLAR, limits::OBSTACLES),
        "Round pillars, which block movement and line of sight.",
    );
    let pits = keys.get(
        "pits",
        OneOrMany(WALL, limits::OBSTACLES),
        "Pits, which block movement but not line of sight.",
    );
    let pits = pits.into_iter().flatten().map(|pit| Obstacle { see_through: true, ..pit });
    arena.obstacles = walls.into_iter().chain(pillars).flatten().chain(pits).collect();
    keys.ensure(
        arena.obstacles.len() <= limits::OBSTACLES,
        "",
        format!("an arena can have at most {} walls, pillars and pits", limits::OBSTACLES),
    );
});

pub(crate) const FACTION_KEYS: Record<Faction> =
    Record::new("faction", "a faction or a creature type", |keys, faction| {
        keys.set(
            "enemies",
            &mut faction.enemies,
            list(FACTION),
            "The factions or creature types that are its enemies. This works both ways, so only \
             one side needs to list it.",
        );
        keys.set(
            "friends",
            &mut faction.friends,
            list(FACTION),
            "The factions or creature types that are its friends. Friends cannot harm each other. \
             Any that are neither enemies nor friends are neutral.",
        );
    });

/// A team as the file describes it, before its members are named and placed.
#[derive(Default)]
pub(crate) struct TeamSpec {
    pub(crate) faction: Option<FactionId>,
    pub(crate) at: Option<Point>,
    pub(crate) members: Vec<MemberSpec>,
    pub(crate) route: Option<(Vec<Point>, Span)>,
    pub(crate) ally: Option<(String, Span)>,
    pub(crate) plan: PlanSpec,
}

/// One item of a team's `members`: one or more units of the same kind.
#[derive(Default)]
pub(crate) struct MemberSpec {
    pub(crate) kind: Option<KindId>,
    pub(crate) name: Option<(String, Span)>,
    pub(crate) count: Option<u32>,
    pub(crate) at: Option<(Point, Span)>,
    pub(crate) facing: Option<f64>,
    pub(crate) level: Option<u32>,
}

pub(crate) const TEAM_KEYS: Record<TeamSpec> = Record::new("team", "a team", |keys, team| {
    let member =
        short_for(KIND, |kind| MemberSpec { kind: Some(kind), ..MemberSpec::default() }, MEMBER);
    team.faction = keys.get(
        "faction",
        FACTION,
        "The team's faction. If the content declares no factions, every team is an enemy of every \
         other.",
    );
    team.at = keys.get("at", Place, "The spawn point for members that have no `at` of their own.");
    let route = keys.get(
        "route",
        list(Place),
        "A patrol route: waypoints that are walked in a loop. Members with a `behaviour` patrol \
         it, each keeping the offset from the first waypoint that it starts with. A party of \
         companions marches along it.",
    );
    team.route = route.zip(keys.node("route").map(|node| node.span.clone()));
    let ally = keys.get(
        "ally_of",
        Text,
        "The team, or one member of another team, that this team is allied with and follows.",
    );
    team.ally = ally.zip(keys.node("ally_of").map(|node| node.span.clone()));
    keys.set(
        "plan",
        &mut team.plan,
        PLAN,
        "The team's raid plan, which overrides what its AI would work out by itself.",
    );
    keys.set(
        "members",
        &mut team.members,
        OneOrMany(member, limits::ENTRIES),
        "The units in the team at the start. The first living member is the leader.",
    );
});

const MEMBER: Record<MemberSpec> = Record::new("member", "a member", |keys, member| {
    member.kind = keys.get("unit", KIND, "The kind of unit, from `[units]`.");
    let name = keys.get(
        "name",
        Text,
        "The member's name. Unless set, the name of its kind, with a number if there are several, \
         as in `archer#2`.",
    );
    member.name = name.zip(keys.node("name").map(|node| node.span.clone()));
    member.count = keys.get(
        "count",
        Whole(0, limits::ENTRIES as u32),
        "How many of this unit to spawn. They stand in rows around the spawn point.",
    );
    member.at = keys
        .get("at", Place, "The member's spawn point.")
        .zip(keys.node("at").map(|node| node.span.clone()));
    member.facing = keys.get(
        "facing",
        Number(-360.0, 360.0),
        "The direction that the member faces, in degrees anticlockwise from east.",
    );
    member.level = keys.get("level", LEVEL, "The member's level. Unless set, that of its kind.");
    keys.ensure(keys.has("unit"), "", "a member needs a `unit`");
});
