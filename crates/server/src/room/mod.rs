//! A room: one world and its players. It is a fight with seats, or an endless zone. It never waits for anything.
//!
//! `state` has the `Room`, and most other files add the methods for one of its jobs.

mod api;
mod catalog;
mod characters;
mod client;
mod commands;
mod fight;
mod fights;
mod frames;
mod joining;
mod leaving;
mod parties;
mod player;
mod recording_writer;
mod requests;
mod results;
mod state;
mod travel;
mod zone;

pub(crate) use catalog::{Catalog, HostedEncounter};
pub(crate) use client::Client;
pub(crate) use fight::WorkLimitExceeded;
pub(crate) use joining::{Entry, JoinRequest, Refused};
pub(crate) use leaving::Journey;
pub(crate) use player::{Character, Destination, Identity, store_data};
pub use player::{Player, PlayerId};
pub(crate) use recording_writer::RecordingWriter;
pub use results::{FightResult, HeroResult};
pub use state::Room;
pub(crate) use state::SharedSettings;
