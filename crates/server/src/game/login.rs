//! Defines `Login`, by which a game checks a client before it enters a room.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::access::{Claims, find_claim};
use crate::protocol::Denial;
use crate::room::{Identity, store_data};

/// A client that asks to join, and has passed the server's own checks. The game's
/// [`on_login`](crate::ServerBuilder::on_login) can refuse it, or add what the game's own backend knows of it.
#[doc(alias = "onAuth", alias = "join attempt")]
pub struct Login {
    pub(crate) room: String,
    pub(crate) identity: Identity,
    pub(crate) claims: Claims,
    pub(crate) character: Option<String>,
    pub(crate) is_spectator: bool,
    pub(crate) may_spectate: bool,
    pub(crate) exported: Option<String>,
    pub(crate) data: Map<String, Value>,
}

impl Login {
    /// The name of the room or the zone.
    pub fn room(&self) -> &str {
        &self.room
    }

    /// The user that the client's token names, or `None` for a guest.
    pub fn user(&self) -> Option<&str> {
        self.identity.user.as_deref()
    }

    /// The player's name, from the token or from a guest.
    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// The name of the character that the client asks for, if it names one.
    pub fn character_name(&self) -> Option<&str> {
        self.character.as_deref()
    }

    /// A claim of the client's token, if it has one that is a `T`. `a.b` is a claim within a claim.
    pub fn claim<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        T::deserialize(find_claim(&self.claims, path)?).ok()
    }

    /// Whether the client asks only to watch.
    pub fn is_spectator(&self) -> bool {
        self.is_spectator
    }

    /// Lets the client watch if it asks to, whatever [`Settings::spectators`](crate::Settings::spectators) says.
    pub fn admit_spectator(&mut self) {
        self.may_spectate = true;
    }

    /// Gives the player an [exported](holdthreat_engine::World::export) character from the game's own storage. In a
    /// room it takes the place of a seat's hero, and in a zone that of the stored character or the new one's class.
    pub fn import_character(&mut self, exported: impl Into<String>) {
        self.exported = Some(exported.into());
    }

    /// Sets some of the player's [data](crate::Player::data), in place of what is stored under that key.
    pub fn set_data(&mut self, key: &str, value: &impl Serialize) -> Result<(), Denial> {
        store_data(&mut self.data, key, value)
    }
}
