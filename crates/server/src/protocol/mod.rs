//! The messages between client and server. `docs/protocol.md` describes how they are used.

mod character;
mod listings;
mod refusals;
mod replies;
mod requests;

pub use character::*;
pub use listings::*;
pub use refusals::*;
pub use replies::*;
pub use requests::*;

/// The version of the protocol.
pub const VERSION: u32 = 1;
