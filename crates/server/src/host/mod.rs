//! Hosts the rooms: start-up and shutdown, the routes, and everything between a socket and a room.

mod agones;
mod app_state;
mod builder;
mod connection;
mod game_routes;
mod journeys;
mod limiter;
mod listener;
mod lobby;
mod login;
mod room_loop;
mod rooms;
mod routes;
mod runtime;
mod server;
mod settings;

pub use builder::ServerBuilder;
pub use rooms::Rooms;
pub use server::Server;
pub use settings::{ServeError, Settings};
