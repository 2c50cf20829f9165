//! Reads the sections that set up a fight: `rules`, `encounter` and `factions`.

use holdthreat_engine::defs::{CombatFormulas, Encounter, Faction, Rules};

use super::compound::{OrOff, list};
use super::form::Record;
use super::formulas::{Condition, FRACTION};
use super::numbers::{METRES, Metres, Number, SHARE, TIME, Time, Whole};
use super::words::{FACTION, Flag, TEAM, Text, word};

pub(crate) const RULES_KEYS: Record<Rules> = Record::new("rules", "the rules", |keys, rules| {
    keys.set(
        "step",
        &mut rules.step,
        Time(5),
        "The length of one simulation step (the tick): how often a game, a recording or a client sees the world. \
         It does not decide a fight, as timers are exact to the millisecond, and the AI keeps its own time.",
    );
    keys.set(
        "think",
        &mut rules.think,
        Time(5),
        "How often each unit's AI makes a decision, rounded to a multiple of 30 ms.",
    );
    keys.ensure(rules.step <= 1000, "step", "a step can be at most 1s");
    keys.ensure(rules.think <= 5000, "think", "brains must think at least every 5s");
    keys.set(
        "sleep",
        &mut rules.sleep,
        Flag,
        "Whether units that are idle, or have nothing to decide, are skipped to save CPU time. It never changes what happens.",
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
