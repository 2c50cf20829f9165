//! The state that all request handlers share.

use std::sync::Arc;

use axum::http::{HeaderMap, header};

use super::limiter::ConnectionLimiter;
use super::lobby::Lobby;
use super::rooms::Rooms;
use super::settings::Settings;
use crate::access::{Purpose, User};
use crate::game::{HttpRequest, HttpResponse, Login};
use crate::metrics::Metrics;
use crate::origin;
use crate::protocol::Denial;

pub(super) type LoginHook = Arc<dyn Fn(&mut Login) -> Result<(), Denial> + Send + Sync>;
pub(super) type RouteHandler = Arc<dyn Fn(&HttpRequest, &Rooms) -> HttpResponse + Send + Sync>;

pub(super) struct AppState {
    pub(super) settings: Settings,
    pub(super) lobby: Arc<Lobby>,
    pub(super) limiter: Arc<ConnectionLimiter>,
    pub(super) metrics: Arc<Metrics>,
    /// The other origins whose pages may connect, in the form that browsers send.
    pub(super) origins: Vec<String>,
    pub(super) on_login: Option<LoginHook>,
    /// The game's own routes, by path.
    pub(super) routes: Vec<(String, RouteHandler)>,
}

impl AppState {
    /// The user that a request's bearer token names, or why it is refused. A server with no key has no users.
    pub(super) async fn bearer_user(&self, headers: &HeaderMap) -> Result<Option<User>, String> {
        match (&self.settings.key, bearer_token(headers)) {
            (Some(key), Some(token)) => key.user(token, Purpose::Http).await.map(Some),
            (Some(_), None) => Err("none was given".into()),
            (None, _) => Ok(None),
        }
    }
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = origin::text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
