//! What the server says of its rooms, its zones and a player's stored characters.

use std::sync::Arc;

use holdthreat_replay::described;
use holdthreat_replay::scene::Name;

described! {
    /// A room, as its players and the lobby see it.
    pub struct Listing {
        /// The room's name.
        pub name: Name,
        /// The name of the room's encounter.
        pub encounter: Name,
        /// The number of fights that the room has started, which is 0 before the first.
        pub fight: u32,
        /// `waiting`, `running`, or the outcome: `win`, `wipe` or `timeout`.
        pub state: Name,
        /// Whether the server is stopping, so that no further fight will start.
        pub closing: bool,
        /// The room's seats. A zone has none.
        pub seats: Vec<SeatListing>,
        /// Whether characters cannot be saved at the moment.
        pub storage_down: bool,
        /// During a countdown, the milliseconds that were left of it when this listing was made.
        pub starts_in_ms: Option<u32>,
    }

    /// A seat: a hero that a player can control.
    pub struct SeatListing {
        /// The hero's unit name.
        pub unit: Name,
        /// The hero's team.
        pub team: Name,
        /// The hero's role, such as `tank`.
        pub role: Option<Name>,
        /// The name of the player in the seat. If there is none, the AI plays the hero.
        pub player: Option<Name>,
        /// Whether that player is disconnected. The seat stays reserved, and the AI plays the hero.
        pub away: bool,
        /// Whether that player is ready for a fight to start.
        pub ready: bool,
    }

    /// An encounter that a new room can play.
    pub struct Offer {
        /// The encounter's name.
        pub name: Name,
        /// A one-line description of the encounter.
        pub about: String,
        /// The encounter's seats, with no players in them.
        pub seats: Vec<SeatListing>,
    }

    /// The answer to `GET /rooms`.
    pub struct Directory {
        /// The protocol version that the server uses.
        pub protocol: u32,
        /// The encounters that a new room can play.
        pub encounters: Vec<Offer>,
        /// The open rooms, sorted by name. A long list is truncated.
        pub rooms: Vec<Arc<Listing>>,
        /// The endless zones. Their seats are the classes that a new character can have.
        pub zones: Vec<Offer>,
        /// The only room that the request's token is for, if it names one. No other is then listed.
        pub assigned_room: Option<String>,
    }

    /// One item of the answer to `GET /characters`.
    pub struct CharacterListing {
        /// The character's name.
        pub name: String,
        /// Its kind of unit.
        pub kind: String,
        /// Its level.
        pub level: i32,
        /// The zone that it is in, which is the room to join.
        pub zone: String,
    }
}

impl Listing {
    /// The listing of a room that has only a name so far.
    pub(crate) fn empty(name: Name) -> Self {
        Self {
            name,
            encounter: Name::default(),
            fight: 0,
            state: Name::default(),
            closing: false,
            seats: Vec::new(),
            storage_down: false,
            starts_in_ms: None,
        }
    }
}
