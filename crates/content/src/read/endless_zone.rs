//! Reads the `zone` section, which says how a server runs the encounter as an endless zone.

use holdthreat_engine::defs::{EndlessZone, Exit};

use super::compound::{OrOff, list};
use super::form::Record;
use super::numbers::{LEVEL, Place, SIZE, TIME, Time, Whole};
use super::words::{Flag, Text};

pub(crate) const ZONE_KEYS: Record<EndlessZone> = Record::new(
    "zone",
    "an endless zone",
    |keys, zone| {
        zone.spawn = keys.get(
        "spawn",
        Place,
        "Where characters arrive, and return to after death. Unless set, where the party's first member stands.",
    );
        keys.set(
            "revive",
            &mut zone.revive,
            TIME,
            "How long a character lies dead before it returns.",
        );
        keys.set(
            "respawn",
            &mut zone.respawn,
            OrOff(Time(100)),
            "How long a monster lies dead if neither its kind nor its team has a `respawn`.",
        );
        keys.set("party_size", &mut zone.party_size, Whole(1, 200), "The most players in a party.");
        keys.set(
        "open",
        &mut zone.open,
        Flag,
        "Whether a character can come here from anywhere. If not, it must use an exit that leads here.",
    );
        keys.set(
        "kills_per_level",
        &mut zone.kills_per_level,
        OrOff(Whole(1, 1_000_000)),
        "How many kills of its own level give a character a level. A kill counts by the ratio of the two levels, \
         and at most twice.",
    );
        keys.set("max_level", &mut zone.max_level, LEVEL, "The highest level that kills give.");
        keys.set("exits", &mut zone.exits, list(EXIT), "The ways to other zones, and into rooms.");
    },
);

const EXIT: Record<Exit> = Record::new("exit", "an exit of a zone", |keys, exit| {
    exit.to = keys
        .get("to", Text, "The name of the zone, or of the encounter that the party's room plays.")
        .unwrap_or_default();
    exit.at = keys.get("at", Place, "The middle of the exit.").unwrap_or_default();
    keys.set("radius", &mut exit.radius, SIZE, "How near a character must be.");
    exit.arrive = keys.get(
        "arrive",
        Text,
        "The name of one of the other zone's `places`, at which the character arrives. Unless set, its `spawn`.",
    );
    keys.ensure(keys.has("to") && keys.has("at"), "", "an exit needs `to` and `at`");
});
