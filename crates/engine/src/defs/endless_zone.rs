//! Defines how a server runs an encounter as an endless zone. No rule of the engine reads these settings.

use crate::id::Millis;
use crate::space::Point;

definition! {
    /// The settings of an endless zone: a world that players come and go in, with their own characters.
    EndlessZone {
        /// Where characters arrive, and return to after death. With `None`, where the party's first member stands.
        spawn: Option<Point>,
        /// How long a character lies dead before it returns.
        revive: Millis = 15_000,
        /// How long a monster that has no `respawn` of its own lies dead. With `None`, for ever.
        respawn: Option<Millis> = Some(300_000),
        /// The most players in a party.
        party_size: u32 = 5,
        /// Whether a character can come here from anywhere, and not only through an exit.
        open: bool = true,
        /// How many kills of its own level give a character a level. With `None`, kills give none.
        kills_per_level: Option<u32>,
        /// The highest level that kills give.
        max_level: u32 = 60,
        /// The ways to other zones and to rooms.
        exits: Vec<Exit>,
    }
}

definition! {
    /// A place from which a character can travel to another zone, or into a room.
    Exit {
        /// The name of the zone, or of the room's encounter.
        to: String,
        /// The middle of the exit.
        at: Point,
        /// How near a character must be, in metres.
        radius: f32 = 5.0,
        /// The name of the place in the other zone at which the character arrives.
        arrive: Option<String>,
    }
}
