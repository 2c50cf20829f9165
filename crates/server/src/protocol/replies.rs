//! The messages that the server sends.

use std::sync::Arc;

use holdthreat_replay::described;
use holdthreat_replay::scene::{Name, NamedEvent, Place, Stage, UnitPatch, Zone};

use super::character::{LoadoutAbility, Party, Sheet};
use super::listings::Listing;
use super::refusals::Denial;
use super::requests::Message;

described! {
    /// A message from the server.
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum ServerMessage {
        /// The join is accepted, or the player's character has arrived in another room.
        Welcome(Box<Welcome>),
        /// The join is refused, and the connection closes.
        Refused(Answer),
        /// An update of the fight and the room. There is at most one in each step.
        Frame(Box<Update>),
        /// The zone is on another server, where the client must now join it. The connection closes.
        Redirect {
            /// The other server's WebSocket URL.
            url: String,
            /// The zone.
            room: Name,
        },
        /// The game has removed the player. The connection closes.
        Kicked {
            /// The game's reason, to show to the player.
            message: String,
        },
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
        // The server adds it already encoded, as it can hold a whole map.
        #[serde(skip_serializing)]
        pub stage: Arc<Stage>,
        /// The room's name.
        pub room: Name,
        /// The auto-attack and the abilities of the player's unit, with that unit's own numbers.
        pub loadout: Vec<LoadoutAbility>,
        /// The factions that are friends of the unit's own, which is among them.
        pub friends: Vec<Name>,
        /// The factions that are its enemies.
        pub enemies: Vec<Name>,
        /// Whether the client only watches. It is then sent what the player of `seat` would be.
        pub spectator: bool,
        /// The name of the player's character, if it plays one.
        pub character: Option<Name>,
        /// Present if the room is an endless zone.
        pub zone: Option<ZoneInfo>,
        /// What the player should be told on arriving, such as gear that the content no longer has.
        pub notes: Vec<String>,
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
        /// The game's own messages to this player.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub messages: Vec<Message>,
        /// The unit's abilities, if its level, gear, talents or abilities have changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub loadout: Option<Vec<LoadoutAbility>>,
        /// The level, gear and experience of the player's unit, if they have changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub sheet: Option<Sheet>,
        /// In a zone, the player's party and invitations, if they have changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub party: Option<Party>,
        /// The lines that a `show_gambits` asked for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub gambits: Option<Vec<String>>,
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

    /// What a client needs to know of the endless zone that it is in.
    pub struct ZoneInfo {
        /// Where characters arrive, and return to after death.
        pub spawn: Place,
        /// The most players in a party.
        pub party_size: u32,
        /// Each exit: (where it leads, its middle, its radius).
        pub exits: Vec<(Name, Place, f32)>,
    }
}

impl Answer {
    pub(crate) fn new(seq: u32, result: Result<(), Denial>) -> Self {
        let (refusal, message) =
            result.err().map(|Denial { name, message }| (Name::new_static(name), message)).unzip();
        Self { seq, refusal, message }
    }
}
