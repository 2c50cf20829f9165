//! Answers the requests for a game's own routes.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};

use super::app_state::AppState;
use super::rooms::Rooms;
use crate::game::{HttpRequest, guarded};
use crate::limits;

/// Whether a route's path is `path`, or ends in `/` and so covers it.
pub(super) fn covers(route: &str, path: &str) -> bool {
    route == path || (route.ends_with('/') && path.starts_with(route))
}

/// Runs the route with the longest path that covers the request's, on a thread where it can block.
pub(super) async fn answer(State(state): State<Arc<AppState>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let routes = state.routes.iter().filter(|route| covers(&route.0, head.uri.path()));
    let Some((_, handler)) = routes.max_by_key(|route| route.0.len()).cloned() else {
        return StatusCode::NOT_FOUND.into_response();
    };
    if head.method == Method::OPTIONS {
        return StatusCode::NO_CONTENT.into_response();
    }
    let Ok(body) = axum::body::to_bytes(body, limits::BODY_BYTES).await else {
        return (StatusCode::PAYLOAD_TOO_LARGE, "the body is cut short, or over the size limit\n")
            .into_response();
    };
    let user = state.bearer_user(&head.headers).await.ok().flatten().map(|user| user.id);
    let (request, rooms, metrics) =
        (HttpRequest { head, body, user }, Rooms::of(&state.lobby), state.metrics.clone());
    match tokio::task::spawn_blocking(move || guarded(&metrics, || Ok(handler(&request, &rooms))))
        .await
    {
        Ok(Ok(response)) => response.0,
        _ => (StatusCode::INTERNAL_SERVER_ERROR, "the game's code failed\n").into_response(),
    }
}
