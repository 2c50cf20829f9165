//! The multiplayer server's HTTP routes, and their check of a request's origin.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};

use tracing::field::Empty;

use super::app_state::{AppState, bearer_token};
use super::lobby::Phase;
use super::{connection, game_routes, login};
use crate::{limits, origin, pages};

/// The read buffer of a WebSocket, in bytes. Clients send small messages, and the library's default
/// would cost 128 KiB per connection.
const READ_BUFFER: usize = 1024;

/// The paths that a game's routes cannot have. One that ends in `/` stands for all under it too.
pub(super) const OWN_PATHS: [&str; 7] =
    ["/ws", "/rooms", "/characters", "/web/", "/healthz", "/readyz", "/metrics"];

type SharedState = State<Arc<AppState>>;

/// The routes of the server's main address.
pub(super) fn router(state: Arc<AppState>) -> Router {
    let preflight = async || StatusCode::NO_CONTENT;
    let has_own_page = state.routes.iter().any(|route| route.0 == "/");
    let mut router = Router::new()
        .route("/ws", get(socket))
        .route("/rooms", get(rooms).options(preflight))
        .route("/characters", get(characters).options(preflight))
        .fallback(game_routes::answer)
        .layer(middleware::from_fn_with_state(state.clone(), check_origin))
        .route("/web/{*path}", get(pages::asset))
        .route("/healthz", get(health))
        .route("/readyz", get(ready));
    if !has_own_page {
        router = router.route("/", get(async || pages::file("play.html")));
    }
    if state.settings.metrics_address.is_none() {
        router = router.route("/metrics", get(metrics));
    }
    router.with_state(state)
}

/// The routes of the address for metrics, if they have their own.
pub(super) fn metrics_router(state: Arc<AppState>) -> Router {
    Router::new().route("/metrics", get(metrics)).with_state(state)
}

async fn metrics(state: SharedState) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        state.metrics.text(),
    )
}

async fn check_origin(state: SharedState, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_listed = |origin: &&HeaderValue| {
        state.origins.iter().any(|listed| origin.as_bytes().eq_ignore_ascii_case(listed.as_bytes()))
    };
    if let Some(origin) = headers.get(header::ORIGIN).filter(is_listed).cloned() {
        let cors_headers = [
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
            (
                header::ACCESS_CONTROL_ALLOW_HEADERS,
                HeaderValue::from_static("authorization, content-type"),
            ),
            (header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("*")),
            (header::VARY, header::ORIGIN.into()),
        ];
        return (cors_headers, next.run(request).await).into_response();
    }
    // An allowed origin may also be a reverse proxy, which forwards its own name as the host, often without its port.
    let is_proxied =
        || state.origins.iter().any(|listed| origin::has_host_name_of(listed, headers));
    if origin::is_from_own_page(headers)
        && (!state.settings.is_loopback() || origin::is_for_loopback(headers) || is_proxied())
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
            let serve = connection::serve(socket, permit, &state);
            tracing::Instrument::instrument(
                serve,
                tracing::info_span!("client", %peer, room = Empty, player = Empty),
            )
            .await;
        })
}

async fn rooms(state: SharedState, headers: HeaderMap) -> Response {
    match state.bearer_user(&headers).await {
        Ok(user) => uncached(state.lobby.directory(user.and_then(|user| user.room))),
        Err(why) => unauthorised(&why),
    }
}

async fn characters(state: SharedState, headers: HeaderMap) -> Response {
    let account = match state.bearer_user(&headers).await {
        Ok(user) => {
            login::account(user.as_ref().map(|user| user.id.as_str()), bearer_token(&headers))
        }
        Err(why) => return unauthorised(&why),
    };
    let Some(store) = &state.lobby.shared.store else { return uncached([(); 0]) };
    match store.list(account).await {
        Ok(characters) => uncached(characters),
        Err(denial) => (StatusCode::SERVICE_UNAVAILABLE, format!("{denial}\n")).into_response(),
    }
}

fn uncached(value: impl serde::Serialize) -> Response {
    ([(header::CACHE_CONTROL, "no-store")], Json(value)).into_response()
}

fn unauthorised(why: &str) -> Response {
    let text = format!("this server needs a valid token: {why}\n");
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], text).into_response()
}

async fn health(state: SharedState) -> (StatusCode, &'static str) {
    match state.lobby.is_healthy() {
        true => (StatusCode::OK, "ok\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "a room is stuck\n"),
    }
}

async fn ready(state: SharedState) -> (StatusCode, &'static str) {
    match *state.lobby.phase.borrow() {
        Phase::Serving if state.lobby.shared.store.as_ref().is_some_and(|store| !store.is_up()) => {
            (StatusCode::SERVICE_UNAVAILABLE, "the store is down\n")
        }
        Phase::Serving => (StatusCode::OK, "ready\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "draining\n"),
    }
}
