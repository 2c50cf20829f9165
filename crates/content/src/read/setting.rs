//! The setting of a fight: its rules, its ground, its sides and how it ends.

use holdthreat_engine::defs::{Arena, Encounter, Faction, Obstacle, Rules};
use holdthreat_engine::{FactionId, KindId, Point};

use super::compound::{OrOff, Several, list, short_for};
use super::form::Record;
use super::formulas::Condition;
use super::numbers::{METRES, Metres, Number, Place, SHARE, SIZE, TIME, Time, Whole};
use super::words::{FACTION, Flag, KIND, TEAM, Text, word};
use crate::limits;
use crate::source::Span;

pub(crate) const RULES_KEYS: Record<Rules> = Record::new("rules", "the rules", |keys, rules| {
    keys.set("step", &mut rules.step, Time(5), "The length of a step. Movement and thought go by steps; deadlines keep their own millisecond.");
    keys.set(
        "think",
        &mut rules.think,
        Time(5),
        "How often each brain thinks, rounded to whole steps.",
    );
    keys.ensure(rules.step <= 1000, "step", "a step can be at most 1s");
    keys.ensure(rules.think <= 5000, "think", "brains must think at least every 5s");
    keys.set(
        "sleep",
        &mut rules.sleep,
        Flag,
        "Whether idle units sleep. Only the cost of a step depends on it.",
    );
    keys.set(
        "global_cooldown",
        &mut rules.global_cooldown,
        TIME,
        "The length of the global cooldown.",
    );
    keys.set(
        "casts_start_global",
        &mut rules.casts_start_global,
        Flag,
        "Whether every ability starts it, rather than instants alone.",
    );
    keys.set(
        "queue_window",
        &mut rules.queue_window,
        OrOff(TIME),
        "How long before the caster is free a request is held. With `off`, at any time.",
    );
    keys.set("cooldown_from", &mut rules.cooldown_from, word(), "When cooldowns start.");
    keys.set("melee_range", &mut rules.melee_range, Metres(0.5), "Melee reach.");
    keys.set(
        "default_range",
        &mut rules.default_range,
        METRES,
        "The range of an ability that states none.",
    );
    keys.set(
        "range_slack",
        &mut rules.range_slack,
        SHARE,
        "The share by which a target may be out of range when a cast finishes.",
    );
    keys.set(
        "armour_scale",
        &mut rules.armour_scale,
        Number(1.0, 1e9),
        "The armour that halves physical damage.",
    );
    keys.set(
        "pushback",
        &mut rules.pushback,
        TIME,
        "How far a direct hit sets a cast back. 500ms is usual where it is used.",
    );
    keys.set(
        "max_pushbacks",
        &mut rules.max_pushbacks,
        Whole(0, 100),
        "How many hits can set one cast back.",
    );
    keys.set("diminishing", &mut rules.diminishing, list(SHARE), "The share of its duration that each repeat of a diminishing control lasts. Unless set: 100%, 50%, 25%, 0%.");
    keys.set(
        "diminishing_reset",
        &mut rules.diminishing_reset,
        TIME,
        "How long after such a control ends the repeats are forgotten.",
    );
    keys.mention(
        "aura_types",
        list(Text),
        "Types that dispels can name though no aura here is of them.",
    );
    keys.mention(
        "schools",
        list(Text),
        "More schools, besides physical, arcane, fire, frost, holy, nature and shadow.",
    );
    keys.mention(
        "host_effects",
        list(Text),
        "Declares the effects that a game carries out itself.",
    );
});

pub(crate) const ENCOUNTER_KEYS: Record<Encounter> = Record::new(
    "encounter",
    "the encounter",
    |keys, encounter| {
        keys.set("about", &mut encounter.about, Text, "What it is, in a line.");
        keys.set(
            "party",
            &mut encounter.party,
            TEAM,
            "The team whose outcome is reported. Unless set, the first.",
        );
        keys.set("start", &mut encounter.start, word(), "How it starts.");
        keys.set("time_limit", &mut encounter.time_limit, Time(1), "When it ends in a timeout.");
        encounter.win = keys.get("win", Condition, "When the party has won, as in `dead(boss)`. Unless set, from the `whistle`: when the members of all opposing teams are dead.");
        encounter.lose =
            keys.get("lose", Condition, "When it has lost, besides when all its members are dead.");
    },
);

pub(crate) const ARENA_KEYS: Record<Arena> = Record::new("arena", "the arena", |keys, arena| {
    const WALL: Record<Obstacle> = Record::new("wall", "a wall or a pit", |keys, wall| {
        let mut thickness = 1.0;
        keys.need("from", &mut wall.from, Place, "One end.");
        keys.need("to", &mut wall.to, Place, "The other end.");
        keys.set("thickness", &mut thickness, SIZE, "How thick it is. Its ends are round.");
        wall.radius = thickness / 2.0;
    });
    const PILLAR: Record<Obstacle> = Record::new("pillar", "a pillar", |keys, pillar| {
        pillar.radius = 1.0;
        keys.need("at", &mut pillar.from, Place, "Its centre.");
        keys.set("radius", &mut pillar.radius, SIZE, "Its radius.");
        pillar.to = pillar.from;
    });
    keys.set(
        "min",
        &mut arena.min,
        Place,
        "The south-west corner of the walkable ground. Unless set, it has no edge.",
    );
    keys.set("max", &mut arena.max, Place, "The north-east corner.");
    keys.ensure(
        arena.min.x < arena.max.x && arena.min.y < arena.max.y,
        "min",
        "`min` must be south-west of `max`",
    );
    let walls =
        keys.get("walls", Several(WALL, limits::OBSTACLES), "These block sight and walking.");
    let pillars = keys.get("pillars", Several(PILLAR, limits::OBSTACLES), "Round walls.");
    let pits = keys.get("pits", Several(WALL, limits::OBSTACLES), "These block walking alone.");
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
            "Those that it conflicts with, and so they with it.",
        );
        keys.set(
            "friends",
            &mut faction.friends,
            list(FACTION),
            "Those that it cannot harm, nor they it. All others are neutral.",
        );
    });

/// A team as it is written.
#[derive(Default)]
pub(crate) struct TeamSpec {
    pub(crate) faction: Option<FactionId>,
    pub(crate) at: Option<Point>,
    pub(crate) members: Vec<MemberSpec>,
    pub(crate) route: Option<(Vec<Point>, Span)>,
    pub(crate) ally: Option<(String, Span)>,
}

/// One or more members of one kind, as they are written.
#[derive(Default)]
pub(crate) struct MemberSpec {
    pub(crate) kind: Option<KindId>,
    pub(crate) name: Option<(String, Span)>,
    pub(crate) count: Option<u32>,
    pub(crate) at: Option<(Point, Span)>,
    pub(crate) facing: Option<f64>,
}

pub(crate) const TEAM_KEYS: Record<TeamSpec> = Record::new("team", "a team", |keys, team| {
    let member =
        short_for(KIND, |kind| MemberSpec { kind: Some(kind), ..MemberSpec::default() }, MEMBER);
    team.faction = keys.get(
        "faction",
        FACTION,
        "Its faction. If the content declares none, every team opposes every other.",
    );
    team.at = keys.get("at", Place, "Where those members gather that have no place of their own.");
    let route = keys.get("route", list(Place), "Waypoints, walked in a loop. Members with a behaviour patrol it, each as far from the first as it is placed; a party of companions marches along it.");
    team.route = route.zip(keys.node("route").map(|node| node.span.clone()));
    let ally = keys.get(
        "ally_of",
        Text,
        "The team, or the one member of another team, that it is allied with and follows.",
    );
    team.ally = ally.zip(keys.node("ally_of").map(|node| node.span.clone()));
    keys.set(
        "members",
        &mut team.members,
        Several(member, limits::ENTRIES),
        "Who is there at the start. The first that lives leads.",
    );
});

const MEMBER: Record<MemberSpec> = Record::new("member", "a member", |keys, member| {
    member.kind = keys.get("unit", KIND, "Its kind.");
    let name = keys.get(
        "name",
        Text,
        "Its name. Unless set: its kind, with a number if there are several, as in `archer#2`.",
    );
    member.name = name.zip(keys.node("name").map(|node| node.span.clone()));
    member.count = keys.get(
        "count",
        Whole(0, limits::ENTRIES as u32),
        "How many. They stand in rows around their place.",
    );
    member.at = keys
        .get("at", Place, "Where it stands.")
        .zip(keys.node("at").map(|node| node.span.clone()));
    member.facing = keys.get(
        "facing",
        Number(-360.0, 360.0),
        "Where it looks, in degrees anticlockwise from east.",
    );
    keys.ensure(keys.has("unit"), "", "a member needs a `unit`");
});
