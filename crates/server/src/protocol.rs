//! What goes over the wire. `docs/protocol.md` tells how it is used.

use std::sync::Arc;

use holdthreat_engine::{Refusal, Word};
use holdthreat_replay::calls::Action;
use holdthreat_replay::described;
use holdthreat_replay::scene::{Name, NamedEvent, Place, Stage, UnitPatch, Zone};
use serde::{Deserialize, Serialize};

/// The version of the protocol.
pub const VERSION: u32 = 1;

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientMessage {
    /// The message's number, which must be higher than that of the message before.
    pub seq: u32,
    /// What the client asks for.
    #[serde(flatten)]
    pub request: Request,
}

/// What a client can ask for. No request names who acts: that is always the client's own seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Request {
    /// A command for its unit.
    Unit(Action),
    /// A request to the room.
    Room(RoomRequest),
}

described! {
    /// What a client can ask of a room.
    #[serde(tag = "do", rename_all = "snake_case")]
    pub enum RoomRequest {
        /// The first message, and only that.
        Join(Join),
        /// The fight starts, or starts again, when every connected player is ready.
        Ready {
            /// False takes it back.
            on: bool,
        },
    }

    /// Takes a seat, and opens the room if there is none of that name.
    #[derive(Default)]
    #[cfg_attr(feature = "typescript", ts(optional_fields = nullable))]
    pub struct Join {
        /// The version that the client speaks.
        pub protocol: u32,
        /// Up to 32 letters, digits, hyphens and underscores.
        pub room: String,
        /// What the room must be playing. A new room plays the server's first, if this is left out.
        pub encounter: Option<String>,
        /// A hero, if not the first that is free.
        pub seat: Option<String>,
        /// What others call a guest.
        pub name: Option<String>,
        /// A JWT, if the server asks for one.
        pub token: Option<String>,
        /// The `resume` of an earlier welcome, to take that seat back.
        pub resume: Option<String>,
    }

    /// A message from the server.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum ServerMessage {
        /// The join is accepted.
        Welcome(Welcome),
        /// The join is refused, and the connection closes.
        Refused(Answer),
        /// News. There is at most one a step.
        Frame(Update),
    }

    /// All that a player needs to know once.
    pub struct Welcome {
        /// That of the join.
        pub seq: u32,
        /// The version that the server will speak.
        pub protocol: u32,
        /// What the room plays.
        pub encounter: Name,
        /// The player's unit.
        pub seat: Name,
        /// Its load-out.
        pub abilities: Vec<Name>,
        /// Its auto-attack.
        pub attack: Option<Name>,
        /// The gambits that each hero of its team starts a fight with.
        pub gambits: Vec<(Name, Vec<String>)>,
        /// A secret that takes the seat back after a drop.
        pub resume: String,
        /// The time between two reports of units.
        pub sync_ms: i64,
        /// The ground and the abilities.
        pub stage: Arc<Stage>,
    }

    /// What became of a message.
    #[cfg_attr(feature = "typescript", ts(optional_fields))]
    pub struct Answer {
        /// Its number.
        pub seq: u32,
        /// Why it was refused. Without this, it was accepted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub refusal: Option<Name>,
        /// The same, in words for a player.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
    }

    /// What is new near one player. What is left out is empty, or has not changed.
    #[derive(Default)]
    pub struct Update {
        /// The time in the fight.
        pub ms: i64,
        /// Forget every unit and zone: this frame has them all afresh.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub reset: bool,
        /// Answers, in the order of asking.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub answers: Vec<Answer>,
        /// What has happened since the last frame.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Happening>"))]
        pub events: Vec<Arc<NamedEvent>>,
        /// The units that changed, or came into sight.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub units: Vec<(Name, Arc<UnitPatch>)>,
        /// Those that left, or went out of sight.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub gone: Vec<Name>,
        /// Every ground area in sight.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub zones: Option<Vec<Zone>>,
        /// What only the player knows of its unit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub own: Option<Own>,
        /// The room and its seats.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub room: Option<Arc<Listing>>,
    }

    /// The private state of a player's unit.
    pub struct Own {
        /// Metres a second: 0 while it cannot walk.
        pub speed: f32,
        /// Where it is walking to.
        pub destination: Option<Place>,
        /// Whether its auto-attack is on.
        pub attacking: bool,
        /// What is in its queue slot.
        pub queued: Option<Name>,
        /// When the global cooldown ends, if it is running.
        pub global_ms: Option<i64>,
        /// Each ability that is not ready, and when it will be.
        pub cooldowns: Vec<(Name, i64)>,
    }

    /// A room, as its players and the lobby see it.
    pub struct Listing {
        /// Its name.
        pub name: Name,
        /// What it plays.
        pub encounter: Name,
        /// Counts its fights, from 0 before the first.
        pub fight: u32,
        /// `waiting`, `running`, or the outcome: `win`, `wipe` or `timeout`.
        pub state: Name,
        /// Whether the server is stopping, so that no further fight will start.
        pub closing: bool,
        /// Its seats.
        pub seats: Vec<SeatListing>,
    }

    /// A hero that a player can have.
    pub struct SeatListing {
        /// The unit.
        pub unit: Name,
        /// Its team.
        pub team: Name,
        /// Its role.
        pub role: Option<Name>,
        /// Whose it is. With nobody, the AI plays it.
        pub player: Option<Name>,
        /// Whether that player has dropped, and the AI holds the seat meanwhile.
        pub away: bool,
        /// Whether that player is ready for a fight to start.
        pub ready: bool,
    }

    /// An encounter that a new room can play.
    pub struct Offer {
        /// Its name.
        pub name: Name,
        /// What it is.
        pub about: String,
        /// Its seats, all empty.
        pub seats: Vec<SeatListing>,
    }

    /// The answer to `GET /rooms`.
    pub struct Directory {
        /// The version that the server speaks.
        pub protocol: u32,
        /// What a new room can play.
        pub encounters: Vec<Offer>,
        /// The first rooms by name.
        pub rooms: Vec<Arc<Listing>>,
    }
}

/// A refusal, and its words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Denial(pub(crate) &'static str, pub(crate) String);

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.name(), refusal.to_string())
    }
}

impl From<Objection> for Denial {
    fn from(objection: Objection) -> Self {
        Self(objection.name(), objection.meaning().into())
    }
}

impl Answer {
    pub(crate) fn new(seq: u32, result: Result<(), Denial>) -> Self {
        let (refusal, message) =
            result.err().map(|Denial(name, words)| (Name::new_static(name), words)).unzip();
        Self { seq, refusal, message }
    }
}

macro_rules! vocabulary {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $(= $code:literal)?, $name:literal, $meaning:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $type { $(#[doc = $meaning] $variant $(= $code)?,)* }

        impl holdthreat_engine::Sealed for $type {}

        impl Word for $type {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

vocabulary! {
    /// The server's own refusals. The engine's are passed on as they are.
    Objection {
        Malformed, "malformed", "that is no command, or a field of it is missing or of the wrong type";
        OutOfOrder, "out_of_order", "`seq` must be higher than that of the message before";
        NotRunning, "not_running", "no fight is under way";
        BadGambits, "bad_gambits", "the gambits have errors, or are past a limit";
        AlreadyJoined, "already_joined", "this connection has a seat already";
        JoinFirst, "join_first", "the first message must be a join";
        Protocol, "protocol", "this server speaks version 1 of the protocol";
        Unauthorised, "unauthorised", "this server needs a valid token";
        BadName, "bad_name", "a name has 1 to 32 characters; a room's are letters, digits, - and _";
        UnknownEncounter, "unknown_encounter", "this server does not host that encounter";
        OtherEncounter, "other_encounter", "that room is playing another encounter";
        UnknownSeat, "unknown_seat", "no hero has that name";
        SeatTaken, "seat_taken", "someone else has that seat";
        RoomFull, "room_full", "every seat is taken";
        BadResume, "bad_resume", "no seat is held for that token";
        TooManyRooms, "too_many_rooms", "the server has all the rooms that it can";
        Draining, "draining", "the server is stopping";
    }
}

vocabulary! {
    /// Why the server closes a connection. The number is the close code, and the name the reason.
    Closing {
        Stopping = 1001, "stopping", "the server is stopping";
        Unreadable = 1007, "unreadable", "a message could not be decoded, or had no `seq`";
        TooLarge = 1009, "too_large", "a message was over the size limit";
        RoomFailed = 1011, "room_failed", "the room failed, and was closed";
        Full = 1013, "full", "the server, or this address, has all the connections that it may";
        Refused = 4000, "refused", "the join was refused";
        NoJoin = 4001, "no_join", "no join came in time";
        TooFast = 4002, "too_fast", "messages came faster than the limit";
        Stalled = 4003, "stalled", "the client stopped reading, or answering pings";
        Replaced = 4004, "replaced", "the seat was resumed from another connection";
    }
}
