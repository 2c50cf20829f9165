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
    /// The port of the Agones sidecar. If it is set, the server also stops when its last room
    /// closes.
    pub agones: Option<u16>,
    /// Whether SIGTERM and Ctrl-C drain the server. A second signal stops it at once.
    pub signals: bool,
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
}

impl Settings {
    pub(super) fn is_loopback(&self) -> bool {
        self.address.ip().to_canonical().is_loopback()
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
