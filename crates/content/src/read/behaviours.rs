//! Reads behaviours: an NPC's aggro radius, wandering, leash and style of fighting.

use holdthreat_engine::Heading;
use holdthreat_engine::defs::Behaviour;

use super::compound::list;
use super::form::{Keys, Record};
use super::numbers::{METRES, Metres, Number, SHARE, TIME, Time, Whole};
use super::words::{Flag, Keywords, Text, word};

pub(crate) const BEHAVIOUR_KEYS: Record<Behaviour> =
    Record::new("behaviour", "a behaviour", |keys, b| {
        keys.get("about", Text, "A note for designers. It has no effect on play.");
        keys.set("temper", &mut b.temper, word(), "What makes the unit attack.");
        perception_keys(keys, b);
        keys.set(
            "wander",
            &mut b.wander,
            METRES,
            "The wander radius: how far the unit strolls from its spawn point, if its team has no \
             `route`.",
        );
        keys.set(
            "pause",
            &mut b.pause,
            TIME,
            "The minimum time that the unit stands still between two strolls.",
        );
        set_f32(
            keys,
            "pace",
            &mut b.pace,
            Number(0.05, 0.9),
            "The unit's walking speed while it wanders or patrols, as a percentage of its full \
             speed.",
        );
        leash_keys(keys, b);
        let reach = Keywords(vec![
            ("melee", true, "it closes to melee range"),
            ("ranged", false, "it stays at the range of its longest attack"),
        ]);
        b.melee = keys.get(
            "fights",
            reach,
            "The distance at which the unit fights. Unless set, as close as its attack needs.",
        );
        let aim = Keywords(vec![
            ("single", false, "single-target abilities first"),
            ("area", true, "area (AoE) abilities first"),
        ]);
        b.area_first = keys.get(
            "prefers",
            aim,
            "Which abilities the unit's default gambits try first. Unless set, they go in the \
             order of its `abilities`.",
        );
        let line = Keywords(vec![
            ("front", false, "it stands wherever it can attack"),
            (
                "back",
                true,
                "if it has a ranged attack, it backs away from a foe that is busy with someone \
                 else",
            ),
        ]);
        keys.set(
            "line",
            &mut b.back_line,
            line,
            "Whether the unit fights in the front line or the back line.",
        );
        keys.set(
            "defence",
            &mut b.defence,
            list(word()),
            "The unit's defensive tactics. `heal` and `buff`: its default gambits heal or buff \
             its own side. `protect`: it goes for whoever attacks a teammate below half health. \
             `kite`: it backs away from a foe that comes for it. `flee`: it runs away at low \
             health.",
        );
        keys.set(
            "flee_below",
            &mut b.flee_below,
            SHARE,
            "With `flee` in `defence`: the unit runs away below this percentage of its health.",
        );
        keys.set(
            "flee_time",
            &mut b.flee_time,
            TIME,
            "With `flee` in `defence`: how long the unit runs before it turns and fights again.",
        );
    });

fn perception_keys(keys: &mut Keys, b: &mut Behaviour) {
    let (mut vision, mut level_gap) = (360.0, b.level_gap as u32);
    keys.set(
        "social",
        &mut b.social,
        Metres(1.0),
        "The aggro radius: how far away the unit notices others that are in its line of sight.",
    );
    keys.set(
        "assist",
        &mut b.assist,
        METRES,
        "The assist radius (social aggro): the unit joins the fight of a teammate this close to \
         it.",
    );
    keys.set(
        "vision",
        &mut vision,
        Number(1.0, 360.0),
        "The unit's field of view out of combat, in degrees. Within melee range it notices others \
         in any direction.",
    );
    keys.set(
        "level_gap",
        &mut level_gap,
        Whole(1, 100_000),
        "The unit does not aggro on sight on anyone who is at least this many levels above it.",
    );
    keys.set(
        "ambush",
        &mut b.ambush,
        Flag,
        "Whether the unit waits in ambush for an opponent that is out of range. If not, it goes \
         searching.",
    );
    set_f32(
        keys,
        "search_range",
        &mut b.search_range,
        Number(1.0, 10.0),
        "The multiplier on the aggro radius (`social`) while the unit searches or waits in \
         ambush.",
    );
    keys.set(
        "search_time",
        &mut b.search_time,
        Time(1),
        "How long the unit searches for an opponent before it gives up.",
    );
    keys.set(
        "search_distance",
        &mut b.search_distance,
        METRES,
        "How far the unit travels in a search before it gives up.",
    );
    // The engine stores the cosine of half the field of view, to compare with a dot product.
    b.vision =
        if vision < 360.0 { Heading::from_degrees(vision as f32 / 2.0).vector().0 } else { -1.0 };
    b.level_gap = level_gap as i32;
}

fn leash_keys(keys: &mut Keys, b: &mut Behaviour) {
    keys.set(
        "tolerance",
        &mut b.tolerance,
        Metres(1.0),
        "The unit drops aggro on an opponent that is further away than this. This value applies \
         at its spawn point or on its route, and shrinks as it is drawn away: see `leash`.",
    );
    b.least_tolerance = b.least_tolerance.min(b.tolerance);
    keys.set(
        "least_tolerance",
        &mut b.least_tolerance,
        Metres(1.0),
        "What `tolerance` shrinks to once the unit is `leash` metres from its spawn point or \
         route.",
    );
    keys.set(
        "leash",
        &mut b.leash,
        Metres(1.0),
        "A soft leash: over this distance from its spawn point or route, the unit's `tolerance` \
         shrinks to `least_tolerance`. For a hard leash, use `territory`.",
    );
    keys.ensure(
        b.least_tolerance <= b.tolerance,
        "least_tolerance",
        "`least_tolerance` is more than `tolerance`",
    );
    b.territory = keys.get(
        "territory",
        Metres(1.0),
        "A hard leash: the unit never chases beyond this radius from its spawn point, or from the \
         middle of its route.",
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
        "The unit gives up after this long without being able to reach any opponent.",
    );
    b.pursuit = keys.get(
        "pursuit",
        Time(1),
        "A leash timer: the unit gives up after this long without an ability being cast at it or \
         its pack. DoT ticks and procs do not reset the timer.",
    );
    keys.set(
        "evade",
        &mut b.evade,
        Flag,
        "Whether the unit evades when it gives up: it is immune on its way home, and arrives at \
         full health.",
    );
}

/// [`Keys::set`] for a number that the engine stores as an `f32`.
fn set_f32(keys: &mut Keys, key: &'static str, slot: &mut f32, form: Number, about: &str) {
    let mut wide = f64::from(*slot);
    keys.set(key, &mut wide, form, about);
    *slot = wide as f32;
}
