//! The stored form of a character. It is a file format: a field may be added, with a default, but never changed.

use std::time::SystemTime;

use holdthreat_replay::scene::Name;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::access::digest;
use crate::limits;

/// All that the server keeps of a character while it is in no room.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub(crate) name: Name,
    /// The kind and the level are copied from `exported`, for listings.
    pub(crate) kind: Name,
    pub(crate) level: i32,
    /// What `World::export` gave. It is empty for a character that has yet to be spawned.
    pub(crate) exported: String,
    /// The zone that the character is in, or that it will return to from a room. It is empty until its first arrival.
    pub(crate) zone: Name,
    /// Its position in that zone.
    pub(crate) at: [f32; 3],
    /// Set while it is on its way to another zone. If it cannot arrive there, it is still in `zone`.
    pub(crate) pass: Option<Pass>,
    /// Characters with the same number are in one party when they meet.
    pub(crate) party: u64,
    /// How far it is towards its next level, from 0 to 1.
    pub(crate) experience: f64,
    /// While it is dead, the milliseconds that it must wait from each login. No other zone can shorten that.
    pub(crate) revive_ms: i64,
    /// The game's own data.
    pub(crate) data: Map<String, Value>,
    /// The digest of the player's resume token, and the Unix time in seconds until which it holds.
    resume: Option<(String, u64)>,
}

/// Leave to enter a zone, even one that is not open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub(crate) zone: Name,
    /// The place at which the character arrives, if not the zone's spawn point.
    pub(crate) place: Option<String>,
}

impl Record {
    pub(crate) fn new(name: Name) -> Self {
        Self { name, ..Self::default() }
    }

    /// Lets the holder of a resume token go on playing the character on any server for a while, or with `None` nobody.
    pub(crate) fn allow_resume(&mut self, token: Option<&str>) {
        self.resume =
            token.map(|token| (digest(token), unix_seconds() + limits::RESUME_TIME.as_secs()));
    }

    pub(crate) fn is_resumed_by(&self, token: &str) -> bool {
        self.resume
            .as_ref()
            .is_some_and(|(known, until)| *known == digest(token) && unix_seconds() < *until)
    }
}

fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
