//! The multiplayer server, over real loopback sockets.

mod access;
mod cheating;
mod client;
mod lag;
mod operation;
mod playing;
