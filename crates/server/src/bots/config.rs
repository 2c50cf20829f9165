//! What a load test is to do, and what came of it.

use std::time::Duration;

use serde::Serialize;

/// A load test. Start from [`Bots::new`], and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bots {
    /// The server, as `ws://host:port/ws` or as the address of its page.
    pub url: String,
    /// How many clients.
    pub clients: u32,
    /// How many of them share a room.
    pub per_room: u32,
    /// How long they play, once the last has arrived.
    pub time: Duration,
    /// What they play, if not the server's first encounter.
    pub encounter: Option<String>,
    /// A JWT, if the server needs one.
    pub token: Option<String>,
    /// Whether they speak JSON rather than MessagePack.
    pub json: bool,
}

/// What the bots saw.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Load {
    /// How many got a seat.
    pub connected: u32,
    /// How many of those lost it before the end.
    pub dropped: u32,
    /// The casts that they finished.
    pub casts: u64,
    /// The commands that were answered.
    pub commands: u64,
    /// Those of them that were refused.
    pub refused: u64,
    /// The frames that they received.
    pub frames: u64,
    /// The bytes in those.
    pub bytes: u64,
    /// The median time from a command to its answer, in milliseconds.
    pub ack_ms_p50: f64,
    /// The 99th percentile. A command that was never answered counts with its wait so far.
    pub ack_ms_p99: f64,
    /// The first thing that went wrong, if anything did.
    pub error: Option<String>,
}
