//! holdthreat's multiplayer [`Server`] and its web client. The crate also holds the viewer and the
//! load-test bots, for the `holdthreat` program.

mod access;
mod bots;
mod client_socket;
#[doc(hidden)]
pub mod codec;
mod host;
#[doc(hidden)]
pub mod limits;
mod log;
mod metrics;
mod origin;
mod pages;
#[doc(hidden)]
pub mod protocol;
mod room;
mod viewer;

pub use access::{Key, KeyError};
#[doc(hidden)]
pub use bots::{Bots, Load};
pub use host::{ServeError, Server, Settings};
#[doc(hidden)]
pub use log::Log;
#[doc(hidden)]
pub use viewer::{Viewer, ViewerError};
