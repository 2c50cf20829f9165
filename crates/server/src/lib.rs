//! holdthreat's multiplayer [`Server`], for rooms with one fight each and for endless zones with stored characters.
//!
//! A game builds on it through [`ServerBuilder`]: its [`Game`] hooks run in each [`Room`], and it can check each
//! [`Login`] and add routes. The crate also holds the web client, and the viewer and the load-test bots of the
//! `holdthreat` program.

mod access;
mod bots;
mod client_socket;
#[doc(hidden)]
pub mod codec;
mod game;
mod host;
#[doc(hidden)]
pub mod limits;
mod log;
mod metrics;
mod origin;
mod pages;
#[doc(hidden)]
pub mod protocol;
mod replication;
mod room;
mod store;
mod viewer;

pub use access::{Key, KeyError};
#[doc(hidden)]
pub use bots::{Bots, Load};
pub use game::{Credit, Death, Game, HostEffect, HttpRequest, HttpResponse, Login};
pub use host::{Rooms, ServeError, Server, ServerBuilder, Settings};
pub use log::Log;
pub use protocol::{Denial, Message};
pub use room::{FightResult, HeroResult, Player, PlayerId, Room};
#[doc(hidden)]
pub use viewer::{Viewer, ViewerError};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/hooks.md")]
struct HooksGuide;
