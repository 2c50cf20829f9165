//! The multiplayer server's HTTP routes, and their check of a request's origin.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};

use tracing::field::Empty;

use super::connection;
use super::limiter::ConnectionLimiter;
use super::lobby::{Lobby, Phase};
use crate::access::{Key, Purpose};
use crate::metrics::Metrics;
use crate::{limits, origin, pages};

/// The read buffer of a WebSocket, in bytes. Clients send small messages, and the library's default
/// would cost 128 KiB per connection.
const READ_BUFFER: usize = 1024;

/// The state that all request handlers share.
pub(super) struct AppState {
    pub(super) lobby: Arc<Lobby>,
    pub(super) limiter: Arc<ConnectionLimiter>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) key: Option<Key>,
    /// The other origins whose pages may connect.
    pub(super) origins: Vec<String>,
    pub(super) is_loopback: bool,
}

type SharedState = State<Arc<AppState>>;

pub(super) fn router(state: Arc<AppState>) -> Router {
    const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Router::new()
        .route("/ws", get(socket))
        .route("/rooms", get(rooms).options(async || StatusCode::NO_CONTENT))
        .route_layer(middleware::from_fn_with_state(state.clone(), check_origin))
        .route("/", get(async || pages::file("play.html")))
        .route("/web/{*path}", get(pages::asset))
        .route("/healthz", get(health))
        .route("/readyz", get(ready))
        .route(
            "/metrics",
            get(async |state: SharedState| {
                ([(header::CONTENT_TYPE, OPEN_METRICS)], state.metrics.text())
            }),
        )
        .with_state(state)
}

async fn check_origin(state: SharedState, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_listed = |origin: &&header::HeaderValue| {
        state.origins.iter().any(|listed| origin.as_bytes().eq_ignore_ascii_case(listed.as_bytes()))
    };
    if let Some(origin) = headers.get(header::ORIGIN).filter(is_listed).cloned() {
        let cors_headers = [
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, header::AUTHORIZATION.into()),
            (header::VARY, header::ORIGIN.into()),
        ];
        return (cors_headers, next.run(request).await).into_response();
    }
    // An allowed origin may also be a reverse proxy, which forwards its own name as the host, often without its port.
    let is_proxied =
        || state.origins.iter().any(|listed| origin::has_host_name_of(listed, headers));
    if origin::is_from_own_page(headers)
        && (!state.is_loopback || origin::is_for_loopback(headers) || is_proxied())
    {
        return next.run(request).await;
    }
    let [origin, host] = [header::ORIGIN, header::HOST].map(|name| origin::text(headers, name));
    let peer = request.extensions().get::<SocketAddr>().map(ToString::to_string);
    tracing::info!(origin, host, peer, "origin refused");
    (StatusCode::FORBIDDEN, "pages of that origin may not connect; see --allow-origin\n")
        .into_response()
}

async fn socket(
    State(state): SharedState,
    Extension(peer): Extension<SocketAddr>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let permit = state.limiter.try_acquire(peer.ip());
    let upgrade =
        upgrade.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
    upgrade
        .read_buffer_size(READ_BUFFER)
        .max_write_buffer_size(limits::WELCOME_BYTES + limits::SEND_BUFFER)
        .on_upgrade(async move |socket| {
            let serve =
                connection::serve(socket, permit, &state.lobby, state.key.as_ref(), &state.metrics);
            tracing::Instrument::instrument(
                serve,
                tracing::info_span!("client", %peer, room = Empty, player = Empty),
            )
            .await;
        })
}

async fn rooms(state: SharedState, headers: HeaderMap) -> Response {
    let bearer =
        origin::text(&headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let token =
        bearer.filter(|it| it.0.eq_ignore_ascii_case("bearer")).map_or("", |it| it.1.trim());
    if let Some(key) = &state.key
        && key.user(token, Purpose::ListRooms).await.is_err()
    {
        return (
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Bearer")],
            "this server needs a valid token\n",
        )
            .into_response();
    }
    ([(header::CACHE_CONTROL, "no-store")], Json(state.lobby.directory())).into_response()
}

async fn health(state: SharedState) -> (StatusCode, &'static str) {
    match state.lobby.is_healthy() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "a room is stuck\n"),
    }
}

async fn ready(state: SharedState) -> (StatusCode, &'static str) {
    match *state.lobby.phase.borrow() {
        Phase::Serving => (StatusCode::OK, "ready\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "draining\n"),
    }
}
