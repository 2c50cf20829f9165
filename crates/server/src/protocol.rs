//! The messages between client and server. `docs/protocol.md` describes how they are used.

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
    /// A command for the client's own unit.
    Unit(Action),
    /// A request to the room.
    Room(RoomRequest),
}

described! {
    /// What a client can ask of a room.
    #[serde(tag = "do", rename_all = "snake_case")]
    pub enum RoomRequest {
        /// Joins a room. It must be the first message, and cannot be sent again.
        Join(Join),
        /// Votes to start the fight. It starts, or restarts, when every connected player is ready.
        Ready {
            /// True to be ready, and false to withdraw the vote.
            on: bool,
        },
    }

    /// A request for a seat in a room. The room is created if it does not exist.
    #[derive(Default)]
    #[cfg_attr(feature = "typescript", ts(optional_fields = nullable))]
    pub struct Join {
        /// The protocol version that the client uses.
        pub protocol: u32,
        /// The room's name: up to 128 ASCII letters, digits, hyphens, underscores and dots.
        pub room: String,
        /// The encounter that the room must be playing. If this is left out, any existing room is
        /// accepted, and a new room plays the server's first encounter.
        pub encounter: Option<String>,
        /// The name of the hero to play. If this is left out, the first free seat is taken.
        pub seat: Option<String>,
        /// A guest's display name. An authenticated player is named by the token instead.
        pub name: Option<String>,
        /// A JWT, if the server requires authentication.
        pub token: Option<String>,
        /// The `resume` token from an earlier welcome, to take that seat back.
        pub resume: Option<String>,
    }

    /// A message from the server.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum ServerMessage {
        /// The join is accepted.
        Welcome(Welcome),
        /// The join is refused, and the connection closes.
        Refused(Answer),
        /// An update of the fight and the room. There is at most one in each step.
        Frame(Update),
    }

    /// The reply to an accepted join, with the data that is sent only once.
    pub struct Welcome {
        /// The `seq` of the join message.
        pub seq: u32,
        /// The protocol version that the server will use.
        pub protocol: u32,
        /// The name of the room's encounter.
        pub encounter: Name,
        /// The player's unit.
        pub seat: Name,
        /// The abilities of the player's unit.
        pub abilities: Vec<Name>,
        /// The auto-attack of the player's unit, if it has one.
        pub attack: Option<Name>,
        /// The gambits that each hero of the player's team starts a fight with.
        pub gambits: Vec<(Name, Vec<String>)>,
        /// A secret token. A later join can pass it to take the seat back after a disconnect.
        pub resume: String,
        /// The time between two updates of the units' state, in milliseconds.
        pub sync_ms: i64,
        /// The fixed data of the fight: the arena, and descriptions of abilities and auras.
        pub stage: Arc<Stage>,
    }

    /// The server's answer to one client message: accepted or refused.
    #[cfg_attr(feature = "typescript", ts(optional_fields))]
    pub struct Answer {
        /// The `seq` of the message that this answers.
        pub seq: u32,
        /// The name of the refusal, such as `out_of_range`. Absent if the message was accepted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub refusal: Option<Name>,
        /// A description of the refusal, to show to the player.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
    }

    /// The changes that one player can see since the previous frame. A field that is left out is
    /// empty, or has not changed.
    #[derive(Default)]
    pub struct Update {
        /// The world time of the fight, in milliseconds.
        pub ms: i64,
        /// Whether this frame is a full snapshot. If so, the client must first discard all its
        /// units and zones.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub reset: bool,
        /// The answers to the client's messages, in the order that those were sent.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub answers: Vec<Answer>,
        /// The events since the previous frame.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Happening>"))]
        pub events: Vec<Arc<NamedEvent>>,
        /// A patch for each unit that changed or came into sight.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub units: Vec<(Name, Arc<UnitPatch>)>,
        /// The units that despawned or went out of sight.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub gone: Vec<Name>,
        /// Every ground area in sight, if that list has changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub zones: Option<Vec<Zone>>,
        /// Every door that is open, if that list has changed. After a `reset` it is empty.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub open_doors: Option<Vec<Name>>,
        /// The private state of the player's unit, if it has changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub own: Option<Own>,
        /// The state of the room and its seats, if it has changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub room: Option<Arc<Listing>>,
    }

    /// The private state of a player's unit.
    pub struct Own {
        /// The unit's movement speed in metres per second, or 0 while it cannot walk.
        pub speed: f32,
        /// The point that the unit is walking to.
        pub destination: Option<Place>,
        /// Whether the unit's auto-attack is on.
        pub attacking: bool,
        /// The ability in the unit's spell queue.
        pub queued: Option<Name>,
        /// When the global cooldown ends, if it is running.
        pub global_ms: Option<i64>,
        /// Each ability that is on cooldown, with the world time at which it will be ready.
        pub cooldowns: Vec<(Name, i64)>,
    }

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
        /// The room's seats.
        pub seats: Vec<SeatListing>,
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
    }
}

/// A refusal from the engine or the server: (its stable name, a message for the player).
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

/// Declares an enum that implements `Word`. Each row is a variant, an optional numeric code, its
/// name and its meaning.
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
    /// The reasons for which the server itself refuses a message. An engine `Refusal` is passed on
    /// under its own name.
    Objection {
        Malformed, "malformed", "that is no command, or a field of it is missing or of the wrong type";
        OutOfOrder, "out_of_order", "`seq` must be higher than that of the message before";
        NotRunning, "not_running", "no fight is under way";
        BadContent, "bad_gambits", "the gambits have errors, or are past a limit";
        AlreadyJoined, "already_joined", "this connection has a seat already";
        JoinFirst, "join_first", "the first message must be a join";
        Protocol, "protocol", "this server speaks version 1 of the protocol";
        Unauthorised, "unauthorised", "this server needs a valid token";
        BadName, "bad_name", "a guest's name has 1 to 32 characters, and a room's 1 to 128 letters, digits, dots, - and _";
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
    /// Why the server closes a connection. The discriminant is the WebSocket close code, and the
    /// name is sent as the close reason.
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
