//! Stored characters, in SQLite or PostgreSQL. Rooms only queue their saves, and one thread talks to the database.
//!
//! A server must claim a character to play it, and its claims hold only while it keeps renewing its lease in the
//! database. A server whose lease has run out stops playing them, so no character is ever in two places.

mod database;
mod handle;
mod migrations;
#[cfg(feature = "postgres")]
mod postgres;
mod queries;
mod queue;
mod record;
mod sqlite;
mod writer;

pub(crate) use handle::{Claim, Claimed, Store};
pub(crate) use record::{Pass, Record};
pub(crate) use writer::{StoreSettings, Writer};
