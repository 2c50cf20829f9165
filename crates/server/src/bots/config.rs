//! The settings and the results of a load test.

use std::time::Duration;

use serde::Serialize;

/// The settings of a load test. Start from [`Bots::new`], and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bots {
    /// The server, as `ws://host:port/ws` or as the address of its page.
    pub url: String,
    /// How many bots to connect.
    pub clients: u32,
    /// How many bots share a room.
    pub per_room: u32,
    /// How long the bots play, once the last has joined.
    pub time: Duration,
    /// The encounter to play. `None` is the server's first.
    pub encounter: Option<String>,
    /// The room or the zone that all the bots join, in place of rooms of their own.
    pub room: Option<String>,
    /// The seats or the classes that the bots take in turn. With none, the server chooses.
    pub seats: Vec<String>,
    /// What the bots' names start with. With `None` that is random, so that their characters are new.
    pub name: Option<String>,
    /// A JWT, if the server needs one.
    pub token: Option<String>,
    /// Whether the bots use JSON rather than MessagePack.
    pub json: bool,
}

/// The results of a load test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Load {
    /// How many bots got a seat.
    pub connected: u32,
    /// How many connected bots were disconnected before the end.
    pub dropped: u32,
    /// The casts that the bots finished.
    pub casts: u64,
    /// The commands that were answered.
    pub commands: u64,
    /// The answered commands that were refused.
    pub refused: u64,
    /// The frames that the bots received.
    pub frames: u64,
    /// The bytes that the bots received.
    pub bytes: u64,
    /// The bytes of frames that one bot received in a second, on average.
    pub bytes_per_client_second: u64,
    /// The median time from a command to its answer, in milliseconds.
    pub ack_ms_p50: f64,
    /// The 99th percentile of that time. An unanswered command counts with its wait so far.
    pub ack_ms_p99: f64,
    /// The first thing that went wrong, if anything did.
    pub error: Option<String>,
}
