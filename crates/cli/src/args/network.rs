//! The arguments of `serve`, `token` and `bots`.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, value_parser};

/// The longest time that a flag takes, in seconds: a year.
const MAX_SECONDS: u64 = 366 * 86_400;

#[derive(Args)]
#[command(after_help = "\
Examples:
  holdthreat serve
  holdthreat serve --world vale
  holdthreat serve my-fight --host 0.0.0.0 --jwt-key-file secret --record fights")]
#[command(group = clap::ArgGroup::new("content").multiple(true))]
pub(crate) struct Serve {
    /// The encounters for rooms to play: bundled names, files or folders [default: every bundled encounter
    /// that has heroes, or with --world those that its exits lead to]
    #[arg(value_name = "ENCOUNTER", group = "content")]
    pub(crate) encounters: Vec<PathBuf>,
    /// Run these encounters as endless zones, each a room of its own name
    #[arg(long = "world", value_name = "ENCOUNTER", num_args = 1.., group = "content", help_heading = "Zones")]
    pub(crate) worlds: Vec<PathBuf>,
    /// Where characters are kept: an SQLite file, or a postgres:// URL, which several servers can share
    /// [default: characters.db]
    #[arg(
        long,
        value_name = "FILE|URL",
        env = "HOLDTHREAT_STORE",
        hide_env_values = true,
        help_heading = "Zones"
    )]
    pub(crate) store: Option<String>,
    /// The WebSocket URL at which clients reach this server, for others that share its store [default: from
    /// --host and --port]
    #[arg(long, value_name = "URL", requires = "worlds", help_heading = "Zones")]
    pub(crate) public_url: Option<String>,
    /// With PostgreSQL, how long play goes on without it, and a crashed server's characters stay locked [default: 30]
    #[arg(long, value_name = "N", help_heading = "Zones", value_parser = value_parser!(u64).range(3..=MAX_SECONDS))]
    pub(crate) lease_seconds: Option<u64>,
    /// The most characters that one player can have [default: 50]
    #[arg(long, value_name = "N", help_heading = "Zones")]
    pub(crate) max_characters: Option<usize>,
    /// The most players from outside the party that one player is shown [default: 50]
    #[arg(long, value_name = "N", help_heading = "Zones")]
    pub(crate) max_players_in_view: Option<usize>,
    /// Apply a variant to every encounter
    #[arg(long = "variant", value_name = "NAME", requires = "content")]
    pub(crate) variants: Vec<String>,
    /// Override a setting of every encounter
    #[arg(long = "set", value_name = "PATH=VALUE", requires = "content")]
    pub(crate) settings: Vec<String>,
    /// Play every fight on this seed [default: a random one each]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The address to listen on. Any address other than loopback needs a JWT key or --guests
    #[arg(long, default_value = "127.0.0.1", value_name = "IP")]
    pub(crate) host: IpAddr,
    /// The port to listen on. 0 picks a free one
    #[arg(long, default_value_t = 7878, value_name = "N")]
    pub(crate) port: u16,
    /// Write a recording of each fight into this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) record: Option<PathBuf>,
    /// POST the result of each fight to this URL, as JSON
    #[arg(long, value_name = "URL")]
    pub(crate) webhook: Option<String>,
    /// Sign each result with this secret. Prefer the environment variable, which other users cannot see
    #[arg(long, value_name = "TEXT", env = "HOLDTHREAT_WEBHOOK_SECRET", hide_env_values = true)]
    pub(crate) webhook_secret: Option<String>,
    /// Serve /metrics on this port, and not on the one that players reach
    #[arg(long, value_name = "N")]
    pub(crate) metrics_port: Option<u16>,
    /// Report to the Agones sidecar, and stop when the match is over
    #[arg(long)]
    pub(crate) agones: bool,
    /// How long an allocated server waits for players while it has none [default: 60]
    #[arg(long, value_name = "N", requires = "agones", value_parser = value_parser!(u64).range(..=MAX_SECONDS))]
    pub(crate) agones_wait_seconds: Option<u64>,
    /// Let any client that may join watch instead
    #[arg(long, help_heading = "Access")]
    pub(crate) spectators: bool,
    /// Let anyone play without a token, even on an address that is not loopback
    #[arg(long, conflicts_with_all = ["jwt_key_file", "jwt_key", "jwt_jwks_url"], help_heading = "Access")]
    pub(crate) guests: bool,
    /// Let pages from another origin connect: https://game.example
    #[arg(long = "allow-origin", value_name = "ORIGIN", help_heading = "Access")]
    pub(crate) origins: Vec<String>,
    /// The most WebSocket connections open at once [default: 4096]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(crate) max_connections: Option<usize>,
    /// The most WebSocket connections from one address, except loopback [default: 64]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(crate) max_per_address: Option<u32>,
    /// The most rooms open at once [default: 1024]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(crate) max_rooms: Option<usize>,
    /// How long a disconnected player's seat is reserved, with the AI playing it [default: 60]
    #[arg(long, value_name = "N", help_heading = "Limits", value_parser = value_parser!(u64).range(..=MAX_SECONDS))]
    pub(crate) hold_seconds: Option<u64>,
    /// How long fights may go on after SIGTERM [default: 25]
    #[arg(long, value_name = "N", help_heading = "Limits", value_parser = value_parser!(u64).range(..=MAX_SECONDS))]
    pub(crate) drain_seconds: Option<u64>,
    #[command(flatten)]
    pub(crate) jwt: JwtArgs,
}

/// How tokens (JWTs) are validated.
#[derive(Args)]
#[command(next_help_heading = "Access")]
pub(crate) struct JwtArgs {
    /// A file with public keys, in PEM or as JWKS, or a shared secret of at least 32 bytes. It is read again
    /// while the server runs
    #[arg(long, value_name = "FILE")]
    pub(crate) jwt_key_file: Option<PathBuf>,
    /// The URL of the login service's JWKS document, which is fetched again while the server runs
    #[arg(long, value_name = "URL", conflicts_with_all = ["jwt_key_file", "jwt_key"])]
    pub(crate) jwt_jwks_url: Option<String>,
    /// The key as text. Prefer the environment variable, which other users cannot see
    #[arg(
        long,
        value_name = "KEY",
        env = "HOLDTHREAT_JWT_KEY",
        hide_env_values = true,
        conflicts_with = "jwt_key_file"
    )]
    pub(crate) jwt_key: Option<String>,
    /// The claim that identifies the user. a.b is one within another [default: sub]
    #[arg(long, value_name = "CLAIM")]
    pub(crate) jwt_user_claim: Option<String>,
    /// The claim with the name that other players see [default: the user's claim]
    #[arg(long, value_name = "CLAIM")]
    pub(crate) jwt_name_claim: Option<String>,
    /// A claim that must name the room, for a matchmaker to assign one
    #[arg(long, value_name = "CLAIM")]
    pub(crate) jwt_room_claim: Option<String>,
    /// The audience (`aud`) that a token must have
    #[arg(long, value_name = "TEXT")]
    pub(crate) jwt_audience: Option<String>,
    /// The issuer (`iss`) that a token must have
    #[arg(long, value_name = "TEXT")]
    pub(crate) jwt_issuer: Option<String>,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat token --jwt-key-file secret --user tester")]
pub(crate) struct Token {
    /// The user that the token names
    #[arg(long, default_value = "player", value_name = "NAME")]
    pub(crate) user: String,
    /// The room that the token is valid for. Needs --jwt-room-claim
    #[arg(long, value_name = "NAME", requires = "jwt_room_claim")]
    pub(crate) room: Option<String>,
    /// How long the token is valid
    #[arg(long, default_value_t = 3600, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_SECONDS))]
    pub(crate) seconds: u64,
    #[command(flatten)]
    pub(crate) jwt: JwtArgs,
}

#[derive(Args)]
#[command(after_help = "\
Example:
  holdthreat bots --clients 500 --seconds 30")]
pub(crate) struct Bots {
    /// The server's WebSocket URL
    #[arg(long, default_value = "ws://127.0.0.1:7878/ws", value_name = "URL")]
    pub(crate) url: String,
    /// How many bots to connect
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = value_parser!(u32).range(1..=60_000))]
    pub(crate) clients: u32,
    /// How long the bots play, once all have joined
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_SECONDS))]
    pub(crate) seconds: u64,
    /// How many bots share a room
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) per_room: u32,
    /// The encounter to play [default: the server's first encounter]
    #[arg(long, value_name = "NAME")]
    pub(crate) encounter: Option<String>,
    /// The zone or the room that all the bots join [default: rooms of their own]
    #[arg(long, value_name = "NAME")]
    pub(crate) room: Option<String>,
    /// The classes, or the seats, that the bots take in turn: tank,healer [default: the server's choice]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub(crate) seats: Vec<String>,
    /// What the bots' names start with, to play the same characters again [default: random]
    #[arg(long, value_name = "TEXT")]
    pub(crate) name: Option<String>,
    /// A JWT, if the server needs one
    #[arg(long, value_name = "JWT", env = "HOLDTHREAT_TOKEN", hide_env_values = true)]
    pub(crate) token: Option<String>,
    /// The encoding of messages
    #[arg(long, default_value = "msgpack", value_parser = ["msgpack", "json"])]
    pub(crate) wire: String,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}
