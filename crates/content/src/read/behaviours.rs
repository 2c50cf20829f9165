//! Behaviours.

use holdthreat_engine::Heading;
use holdthreat_engine::defs::Behaviour;

use super::compound::list;
use super::form::{Keys, Record};
use super::numbers::{METRES, Metres, Number, SHARE, TIME, Time, Whole};
use super::words::{Among, Flag, Text, word};

pub(crate) const BEHAVIOUR_KEYS: Record<Behaviour> = Record::new(
    "behaviour",
    "a behaviour",
    |keys, b| {
        keys.get("about", Text, "A note for people.");
        keys.set("temper", &mut b.temper, word(), "When it becomes hostile.");
        perception_keys(keys, b);
        keys.set(
            "wander",
            &mut b.wander,
            METRES,
            "How far it strolls from its post, if its team has no route.",
        );
        keys.set("pause", &mut b.pause, TIME, "The least that it stands between two strolls.");
        set_f32(
            keys,
            "pace",
            &mut b.pace,
            Number(0.05, 0.9),
            "The share of its speed at which it strolls and patrols.",
        );
        leash_keys(keys, b);
        let reach = Among(vec![
            ("melee", true, "it closes in"),
            ("ranged", false, "it keeps to its longest range"),
        ]);
        b.melee = keys.get(
            "fights",
            reach,
            "Offence: how near it goes. Unless set, as its attack needs.",
        );
        let aim =
            Among(vec![("single", false, "areas come last"), ("area", true, "areas come first")]);
        b.area_first = keys.get(
            "prefers",
            aim,
            "Offence: the order of its default gambits. Unless set, that of its `abilities`.",
        );
        let line = Among(vec![
            ("front", false, "it stands wherever it can attack"),
            (
                "back",
                true,
                "with a ranged attack, it backs off from a foe that is busy with another",
            ),
        ]);
        keys.set("line", &mut b.back_line, line, "Offence: where it stands.");
        keys.set("defence", &mut b.defence, list(word()), "Any of `heal` and `buff` (its default gambits look after its own), `protect`, `kite` and `flee`.");
        keys.set(
            "flee_below",
            &mut b.flee_below,
            SHARE,
            "With `flee`: the share of health below which it runs.",
        );
    },
);

fn perception_keys(keys: &mut Keys, b: &mut Behaviour) {
    let (mut vision, mut level_gap) = (360.0, b.level_gap as u32);
    keys.set("social", &mut b.social, Metres(1.0), "How far it notices others that it can see.");
    keys.set(
        "assist",
        &mut b.assist,
        METRES,
        "How near a teammate's fight must be for it to answer.",
    );
    keys.set(
        "vision",
        &mut vision,
        Number(1.0, 360.0),
        "Its field of vision at peace, in degrees. It notices all round within melee reach.",
    );
    keys.set(
        "level_gap",
        &mut level_gap,
        Whole(1, 100_000),
        "It does not attack on sight one who is this many levels above it.",
    );
    keys.set(
        "ambush",
        &mut b.ambush,
        Flag,
        "Whether it lies in wait for an opponent that is out of range, rather than going to look.",
    );
    set_f32(
        keys,
        "search_range",
        &mut b.search_range,
        Number(1.0, 10.0),
        "The factor on `social` while it searches or lies in wait.",
    );
    keys.set("search_time", &mut b.search_time, Time(1), "How long a search lasts.");
    keys.set("search_distance", &mut b.search_distance, METRES, "How far a search goes.");
    b.vision =
        if vision < 360.0 { Heading::from_degrees(vision as f32 / 2.0).vector().0 } else { -1.0 };
    b.level_gap = level_gap as i32;
}

fn leash_keys(keys: &mut Keys, b: &mut Behaviour) {
    keys.set(
        "tolerance",
        &mut b.tolerance,
        Metres(1.0),
        "The gap to an opponent at which it gives up, while it is at its post or on its route.",
    );
    b.least_tolerance = b.least_tolerance.min(b.tolerance);
    keys.set(
        "least_tolerance",
        &mut b.least_tolerance,
        Metres(1.0),
        "The same once it has strayed by `leash`.",
    );
    keys.set("leash", &mut b.leash, Metres(1.0), "The distance over which its tolerance falls.");
    keys.ensure(
        b.least_tolerance <= b.tolerance,
        "least_tolerance",
        "`least_tolerance` is more than `tolerance`",
    );
    b.territory = keys.get(
        "territory",
        Metres(1.0),
        "A radius around its post, or the middle of its route, that it never chases beyond.",
    );
    keys.ensure(
        b.territory.is_none_or(|radius| radius >= b.wander),
        "territory",
        "it would `wander` out of its territory",
    );
    keys.set(
        "unreachable",
        &mut b.unreachable,
        TIME,
        "How long it bears with opponents that it cannot reach.",
    );
    b.pursuit = keys.get("pursuit", Time(1), "How long it fights on without being hit on purpose.");
    keys.set(
        "evade",
        &mut b.evade,
        Flag,
        "Whether it is immune on its way home, and arrives whole.",
    );
}

fn set_f32(keys: &mut Keys, key: &'static str, slot: &mut f32, form: Number, about: &str) {
    let mut wide = f64::from(*slot);
    keys.set(key, &mut wide, form, about);
    *slot = wide as f32;
}
