//! A player in a room: who they are, what they play, and whether they are connected.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use holdthreat_engine::{Millis, UnitId};
use holdthreat_replay::scene::Name;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::client::Client;
use crate::limits;
use crate::protocol::{Closing, Denial, Objection};
use crate::store::{Claim, Record};

/// Identifies a [`Player`] for one stay in one room. It is never used again, in any room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u64);

/// Who a client is.
#[derive(Clone)]
pub(crate) struct Identity {
    /// The display name that other players see.
    pub(crate) name: Name,
    /// The authenticated user from the player's token. `None` for a guest.
    pub(crate) user: Option<String>,
}

/// A character that a player brings, in place of taking over one of the content's heroes.
pub(crate) struct Character {
    pub(crate) record: Record,
    /// `None` if the game supplied the character, and stores it itself.
    pub(crate) claim: Option<Claim>,
}

#[allow(clippy::large_enum_variant)] // Nearly every player is `Here`, so boxing saves nothing.
pub(super) enum Presence {
    Here(Client),
    /// The player is disconnected, and their place is kept for a while.
    Away {
        since: Instant,
        /// Whether they logged out. A stored character then stays only until its fight is over.
        has_quit: bool,
    },
}

/// Why a player is about to be removed from the room.
pub(super) enum Departure {
    /// They logged out, or did not come back in time.
    Quit,
    Closed(Closing),
    Kicked(String),
    Travel(Destination),
}

/// Where a character travels to.
pub(crate) enum Destination {
    /// A zone on this server, or with a URL on another.
    Zone(Name, Option<String>),
    /// The party's own room for this encounter.
    Room(Name),
}

/// Someone in a [`Room`](crate::Room), who plays a unit or watches.
#[doc(alias = "Client", alias = "Session", alias = "Presence")]
pub struct Player {
    pub(super) id: PlayerId,
    pub(super) identity: Identity,
    /// The secret token with which the player can take their place back after a disconnect.
    pub(super) resume: String,
    pub(super) presence: Presence,
    pub(super) departure: Option<Departure>,
    /// The unit that they play, or for a spectator the one that they follow.
    pub(super) unit: UnitId,
    pub(super) is_spectator: bool,
    /// Whether the AI has the unit, because the player is away.
    pub(super) is_autopiloted: bool,
    /// The index of their seat. A zone has no seats, and a spectator takes none.
    pub(super) seat: Option<usize>,
    /// The index of the room's replicator that serves them.
    pub(super) lane: usize,
    pub(super) ready: bool,
    pub(super) wants_countdown: bool,
    pub(super) character: Option<Character>,
    pub(super) data: Map<String, Value>,
    pub(super) arrived: Instant,
    /// When the character is next to be saved.
    pub(super) save_at: Instant,
    /// The world time at which a dead character returns.
    pub(super) revives: Option<Millis>,
    /// Who has invited this player to a party, and when.
    pub(super) invitations: Vec<(PlayerId, Instant)>,
}

impl Player {
    pub(super) fn new(
        identity: Identity,
        client: Client,
        resume: String,
        unit: UnitId,
        now: Instant,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: PlayerId(NEXT_ID.fetch_add(1, Relaxed)),
            identity,
            resume,
            presence: Presence::Here(client),
            departure: None,
            unit,
            is_spectator: false,
            is_autopiloted: false,
            seat: None,
            lane: 0,
            ready: false,
            wants_countdown: false,
            character: None,
            data: Map::new(),
            arrived: now,
            save_at: now,
            revives: None,
            invitations: Vec::new(),
        }
    }

    /// The id by which the room knows this player.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// The name that other players see: the character's, or else the player's own.
    pub fn name(&self) -> &str {
        self.character.as_ref().map_or(&self.identity.name, |character| &character.record.name)
    }

    /// The user that the player's token names, or `None` for a guest.
    pub fn user(&self) -> Option<&str> {
        self.identity.user.as_deref()
    }

    /// The unit that the player controls, or `None` for a spectator. It can change when a fight starts.
    pub fn unit(&self) -> Option<UnitId> {
        (!self.is_spectator).then_some(self.unit)
    }

    /// Whether the player is connected. One who has dropped stays in the room for a while, and may resume.
    pub fn is_connected(&self) -> bool {
        matches!(self.presence, Presence::Here(_))
    }

    /// What the game has [kept](crate::Room::set_data) with this player under `key`, or `None` if there is nothing.
    /// It is an error if that is not a `T`, so that data in an older form is not silently written over.
    pub fn data<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Denial> {
        let read = self.data.get(key).map(T::deserialize).transpose();
        read.map_err(|error| format!("the stored `{key}` cannot be read: {error}").into())
    }

    pub(super) fn client(&mut self) -> Option<&mut Client> {
        if let Presence::Here(client) = &mut self.presence { Some(client) } else { None }
    }

    /// Has the player removed in the next step, unless they are leaving already.
    pub(super) fn depart(&mut self, departure: Departure) {
        self.departure.get_or_insert(departure);
    }
}

/// Converts something of the game's to JSON, if that is at most `most` bytes.
pub(super) fn to_json(value: &impl Serialize, most: usize) -> Result<Value, Denial> {
    let text = serde_json::to_string(value).map_err(|error| error.to_string())?;
    if text.len() > most {
        return Err(
            Objection::TooLarge.because(format_args!("{} bytes, of at most {most}", text.len()))
        );
    }
    // Reading it back, as from a list of such values, also refuses what is nested too deep to load again.
    let [[value]] =
        serde_json::from_str(&format!("[[{text}]]")).map_err(|error| error.to_string())?;
    Ok(value)
}

/// Sets one key of a player's data. `null` removes the key.
pub(crate) fn store_data(
    data: &mut Map<String, Value>,
    key: &str,
    value: &impl Serialize,
) -> Result<(), Denial> {
    match to_json(value, limits::PLAYER_DATA_BYTES)? {
        Value::Null => data.shift_remove(key),
        value => data.insert(key.into(), value),
    };
    Ok(())
}
