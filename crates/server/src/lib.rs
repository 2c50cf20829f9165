//! What holdthreat does over a network: the [`Viewer`], the multiplayer [`Server`], [`Bots`] to
//! load it with, and the web pages that the first two serve.

mod access;
mod bots;
#[doc(hidden)]
pub mod codec;
mod host;
pub mod limits;
mod metrics;
mod origin;
mod pages;
#[doc(hidden)]
pub mod protocol;
mod room;
mod viewer;
mod wire;

pub use access::{Key, KeyError};
pub use bots::{Bots, Load};
pub use host::{ServeError, Server, Settings};
pub use viewer::{Viewer, ViewerError};
