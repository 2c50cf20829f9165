//! What a game adds to the server: hooks in each room, a check of each login, and routes.

mod hooks;
mod http;
mod login;
mod runner;

pub use hooks::{Credit, Death, Game, HostEffect};
pub use http::{HttpRequest, HttpResponse};
pub use login::Login;
pub(crate) use runner::{Runner, guarded};
