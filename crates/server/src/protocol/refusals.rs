//! Why the server refuses a message, or closes a connection.

use std::fmt::Display;

use holdthreat_engine::{Refusal, Word};

/// Why the engine, the server or a game's hook refuses something. A client is sent its name and its message.
///
/// A hook makes one from text, as in `Err("you have no gold".into())`, or passes on the engine's with `?`.
#[doc(alias = "Refusal", alias = "Error")]
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Denial {
    pub(crate) name: &'static str,
    pub(crate) message: String,
}

impl Denial {
    /// The refusal's stable name, such as `out_of_range`. It is `rejected` for one that was made from text.
    pub fn name(&self) -> &str {
        self.name
    }
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self { name: refusal.name(), message: refusal.to_string() }
    }
}

impl From<String> for Denial {
    fn from(message: String) -> Self {
        Objection::Rejected.saying(message)
    }
}

impl From<&str> for Denial {
    fn from(message: &str) -> Self {
        Objection::Rejected.saying(message)
    }
}

#[doc(hidden)]
impl From<Objection> for Denial {
    fn from(objection: Objection) -> Self {
        objection.saying(objection.meaning())
    }
}

impl Objection {
    /// This refusal, with a message in place of its usual one.
    pub(crate) fn saying(self, message: impl Into<String>) -> Denial {
        Denial { name: self.name(), message: message.into() }
    }

    /// This refusal, with its cause after its usual message.
    pub(crate) fn because(self, cause: impl Display) -> Denial {
        self.saying(format!("{}: {cause}", self.meaning()))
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
        BadName, "bad_name", "a guest's name has 1 to 32 printable characters, and a room's 1 to 128 letters, digits, dots, - and _";
        UnknownEncounter, "unknown_encounter", "this server does not host that encounter";
        OtherEncounter, "other_encounter", "that room is playing another encounter";
        UnknownSeat, "unknown_seat", "no hero has that name";
        SeatTaken, "seat_taken", "someone else has that seat";
        RoomFull, "room_full", "every seat is taken";
        BadResume, "bad_resume", "no seat is held for that token";
        TooManyRooms, "too_many_rooms", "the server has all the rooms that it can";
        Draining, "draining", "the server is stopping";
        Rejected, "rejected", "the game does not allow that";
        NoSpectators, "no_spectators", "spectators are not admitted here";
        Spectating, "spectating", "a spectator cannot do that";
        WrongRoom, "wrong_room", "that cannot be done in this kind of room";
        BadCharacterName, "bad_character_name", "a character's name has 1 to 32 letters, digits, single spaces and . _ - ' @";
        CharacterTaken, "character_taken", "another player has a character of that name";
        CharacterInUse, "character_in_use", "that character is still in play, so try again shortly";
        TooManyCharacters, "too_many_characters", "this player has all the characters allowed";
        BadCharacter, "bad_character", "the character does not fit this place";
        StorageDown, "storage_down", "characters cannot be loaded or saved just now";
        NoWayThere, "no_way_there", "no exit nearby leads there";
        InCombat, "in_combat", "that cannot be done in combat";
        TooSoon, "too_soon", "the character has only just arrived";
        UnknownRoom, "unknown_room", "no such room is open";
        UnknownPlayer, "unknown_player", "no such player is here";
        NotLeader, "not_leader", "only the party's leader can do that";
        PartyFull, "party_full", "the party is full";
        CannotInvite, "cannot_invite", "that player is in the party already, is of another faction, or has too many invitations";
        NotInvited, "not_invited", "that player's invitation has expired, or was never sent";
        TooLarge, "too_large", "the game's message or data is over the size limit";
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
        Moved = 4005, "moved", "the zone is on another server";
        Kicked = 4006, "kicked", "the game removed the player";
        StorageLost = 4007, "storage_lost", "the character could not be saved for too long, so it was taken out of play";
    }
}
