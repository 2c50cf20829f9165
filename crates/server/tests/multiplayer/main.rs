//! Tests of the multiplayer server, over real loopback sockets.

mod access;
mod cheating;
mod client;
mod lag;
mod limits;
mod operation;
mod playing;
mod timeouts;
