//! The server's settings, and the errors that can stop it from starting.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use axum::http::Uri;

use crate::access::Key;

/// The settings of a [`Server`](crate::Server). Start from the default, which serves guests on
/// loopback, and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The address to listen on. Port 0 picks a free port.
    pub address: SocketAddr,
    /// The key that validates players' tokens. With `None`, everyone joins as a guest.
    pub key: Option<Key>,
    /// Allows guests on an address that is not loopback. Without this, such an address needs a key.
    pub public_guests: bool,
    /// The other origins whose pages may connect, such as `https://game.example`.
    pub origins: Vec<String>,
    /// The most WebSocket connections open at once.
    pub max_connections: usize,
    /// The most WebSocket connections from one address. Loopback is exempt.
    pub max_connections_per_address: u32,
    /// The most rooms open at once.
    pub max_rooms: usize,
    /// How long a disconnected player's seat is reserved, with the AI playing it.
    pub hold: Duration,
    /// How long fights may go on once the server is told to stop.
    pub drain: Duration,
    /// The folder to write a recording of each fight into. With `None`, nothing is recorded.
    pub recordings: Option<PathBuf>,
    /// The seed of every fight. With `None`, each fight gets a random seed that players cannot
    /// know.
    pub seed: Option<u64>,
    /// The port of the Agones sidecar. If it is set, a server with no zones also stops once its match is over.
    pub agones: Option<u16>,
    /// Whether SIGTERM and Ctrl-C drain the server. A second signal stops it at once.
    pub signals: bool,
    /// How long an allocated Agones server waits for players while it has none, and no fight has been finished.
    pub agones_wait: Duration,
    /// An address of its own for `/metrics`, which the main one then does not answer.
    pub metrics_address: Option<SocketAddr>,
    /// Whether any client that may join may also watch.
    pub spectators: bool,
    /// Where zones store their characters: the path of an SQLite file, which is created if need be, or a
    /// `postgres://` URL. Several servers can share only PostgreSQL.
    pub store: String,
    /// The WebSocket URL at which clients reach this server, for the others that share its store to send them on.
    /// With `None`, it is made from the address.
    pub public_url: Option<String>,
    /// With PostgreSQL, how long play goes on while the database cannot be reached. It is also how long the
    /// characters of a server that has crashed stay locked, unless it starts again. Less than 3 s counts as 3 s.
    pub lease: Duration,
    /// The most characters that one player can have.
    pub max_characters: usize,
    /// The most players from outside the party that a zone shows one player. They are the nearest, and their summons
    /// count too.
    pub max_players_in_view: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            key: None,
            public_guests: false,
            origins: Vec::new(),
            max_connections: 4096,
            max_connections_per_address: 64,
            max_rooms: 1024,
            hold: Duration::from_secs(60),
            drain: Duration::from_secs(25),
            recordings: None,
            seed: None,
            agones: None,
            signals: false,
            agones_wait: Duration::from_secs(60),
            metrics_address: None,
            spectators: false,
            store: "characters.db".into(),
            public_url: None,
            lease: Duration::from_secs(30),
            max_characters: 50,
            max_players_in_view: 50,
        }
    }
}

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The address is not loopback, and neither a key nor `public_guests` was set.
    #[error(
        "{0} can be reached from other machines: give a key with --jwt-key-file, or let anyone in with --guests"
    )]
    Unguarded(SocketAddr),
    /// No encounter was given.
    #[error("there is nothing to serve")]
    Nothing,
    /// The named encounter has no unit that a player could control.
    #[error("`{0}` has no seat: none of its units has a role, or is a player")]
    NoSeats(String),
    /// Two encounters have this name.
    #[error("two encounters are called `{0}`")]
    Twice(String),
    /// This entry of `origins` is not a valid origin.
    #[error(
        "`{0}` is no origin: write one as https://game.example, with a port if it has one and no path"
    )]
    Origin(String),
    /// The folder for recordings cannot be written to.
    #[error("cannot write recordings to {}: {}", .0.display(), .1)]
    Recordings(PathBuf, io::Error),
    /// The operating system refused the address, or the server's threads or signal handlers.
    #[error("cannot serve on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The store of characters cannot be opened, for this reason.
    #[error("cannot open the store of characters: {0}")]
    Store(String),
    /// A route of the game's has this path, which does not start with `/` or is taken.
    #[error(
        "`{0}` cannot be a route: its path must start with /, and differ from every other and the server's own"
    )]
    Route(String),
    /// The store is shared, and other servers could not tell clients how to reach this one.
    #[error(
        "a server that shares its store needs the URL at which clients reach it: give --public-url, as ws://host:port/ws or wss://…"
    )]
    PublicUrl,
    /// An exit of one zone leads to a place that another does not have.
    #[error("an exit of `{from}` arrives at `{place}`, and `{to}` has no such place")]
    #[non_exhaustive]
    Arrival {
        /// The zone that has the exit.
        from: String,
        /// The zone that it leads to.
        to: String,
        /// The exit's `arrive`.
        place: String,
    },
}

impl Settings {
    pub(super) fn is_loopback(&self) -> bool {
        self.address.ip().to_canonical().is_loopback()
    }

    /// The URL at which clients reach a server that listens on `address`.
    pub(super) fn checked_url(&self, address: SocketAddr) -> Result<String, ServeError> {
        match &self.public_url {
            Some(url)
                if url
                    .parse::<Uri>()
                    .is_ok_and(|uri| matches!(uri.scheme_str(), Some("ws" | "wss"))) =>
            {
                Ok(url.clone())
            }
            None if !address.ip().is_unspecified() || !self.store.contains("://") => {
                Ok(format!("ws://{address}/ws"))
            }
            _ => Err(ServeError::PublicUrl),
        }
    }

    /// Validates the access settings, and returns the allowed origins in the form that browsers
    /// send.
    pub(super) fn checked_origins(&self) -> Result<Vec<String>, ServeError> {
        if !self.is_loopback() && self.key.is_none() && !self.public_guests {
            return Err(ServeError::Unguarded(self.address));
        }
        let origin = |text: &str| {
            let uri = text
                .parse::<Uri>()
                .ok()
                .filter(|uri| uri.path() == "/" && uri.query().is_none())?;
            let (scheme, authority) = (uri.scheme_str()?, uri.authority()?.as_str());
            let usual_port = if scheme == "https" { ":443" } else { ":80" };
            Some(format!("{scheme}://{}", authority.strip_suffix(usual_port).unwrap_or(authority)))
                .filter(|_| !text.contains('*'))
        };
        self.origins
            .iter()
            .map(|text| origin(text).ok_or_else(|| ServeError::Origin(text.clone())))
            .collect()
    }
}
