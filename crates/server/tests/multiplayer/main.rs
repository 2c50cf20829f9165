//! Tests of the multiplayer server, over real loopback sockets.

mod access;
mod agones;
mod cheating;
mod client;
mod hooks;
mod lag;
mod limits;
mod operation;
mod playing;
mod stored;
mod timeouts;
mod visibility;
mod world;
mod zones;
