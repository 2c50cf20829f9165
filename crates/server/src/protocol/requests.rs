//! The messages that a client sends.

use holdthreat_replay::calls::Action;
use holdthreat_replay::described;
use holdthreat_replay::scene::Name;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::refusals::{Denial, Objection};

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
            /// True to have a countdown of 3 s once everyone is ready.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[cfg_attr(feature = "typescript", ts(optional = nullable))]
            countdown: Option<bool>,
        },
        /// Asks for the gambits that a teammate has at this moment. They come as `gambits`, in the frame with the answer.
        ShowGambits {
            /// The teammate.
            companion: Name,
        },
        /// Sends one of the game's own messages to its hooks.
        Message(Message),
        /// Invites a player in the zone to the sender's party.
        Invite {
            /// The unit of the player to invite.
            player: Name,
        },
        /// Accepts or declines an invitation to a party.
        AnswerInvite {
            /// The unit of the player who sent the invitation.
            player: Name,
            /// True to join that player's party.
            accept: bool,
        },
        /// Takes a player out of the sender's party. Only the leader can name another.
        LeaveParty {
            /// The unit of the player who is to leave. If this is left out, it is the sender.
            #[cfg_attr(feature = "typescript", ts(optional = nullable))]
            player: Option<Name>,
        },
        /// Takes the player's character to another zone, or into its party's room.
        Travel {
            /// The zone or the encounter. If this is left out, the character returns from a room to its zone.
            #[cfg_attr(feature = "typescript", ts(optional = nullable))]
            to: Option<Name>,
        },
        /// Makes a spectator see what another hero sees.
        Spectate {
            /// The hero to follow.
            player: Name,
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
        /// The name of the hero to play. If this is left out, the first free seat is taken. In a zone, it is
        /// the class of a new character.
        pub seat: Option<String>,
        /// A guest's display name. An authenticated player is named by the token instead.
        pub name: Option<String>,
        /// A JWT, if the server requires authentication. If it does not, any secret text, which keeps other
        /// guests from playing this one's characters.
        pub token: Option<String>,
        /// The `resume` token from an earlier welcome, to take that seat back.
        pub resume: Option<String>,
        /// In a zone, the character to play, which is created if it is new. If this is left out, it has the
        /// player's name.
        pub character: Option<String>,
        /// True to watch, and not to play.
        pub spectate: Option<bool>,
    }

    /// One of the game's own messages, in either direction.
    pub struct Message {
        /// What kind of message it is, such as `chat`.
        pub(crate) name: Name,
        /// Whatever the game puts in it.
        #[serde(default)]
        #[cfg_attr(feature = "typescript", ts(type = "any", optional = false))]
        pub(crate) data: serde_json::Value,
    }
}

impl Message {
    /// What kind of message it is, such as `chat`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads the message's `data`. It comes from a client, so it can be anything.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Denial> {
        T::deserialize(&self.data).map_err(|error| Objection::Malformed.because(error))
    }
}
