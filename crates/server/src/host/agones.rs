//! Agones integration, through the sidecar's REST API: readiness, health, allocation and shutdown.

use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{Method, Request, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use super::lobby::{Lobby, Phase};
use crate::limits;

/// The time between calls to the sidecar, which is also the timeout of each call.
const CALL_INTERVAL: Duration = Duration::from_secs(1);
const SHUTDOWN_TRIES: u32 = 3;

/// A client of the Agones sidecar at this port on loopback.
#[derive(Clone, Copy)]
pub(super) struct Sidecar(pub(super) u16);

impl Sidecar {
    /// Keeps Agones and the server in step, for one match.
    ///
    /// A server that a player has joined allocates itself, so that it is neither scaled down nor given to another
    /// match. An allocated one with no rooms drains: at once if a fight has been finished, and otherwise after `wait`,
    /// as the match's players may still be on their way.
    pub(super) async fn follow(self, lobby: Arc<Lobby>, wait: Duration) {
        // The sidecar may start after the server.
        while !self.post("/ready").await {
            sleep(CALL_INTERVAL).await;
        }
        let (metrics, mut is_allocated, mut last_used) =
            (&lobby.shared.metrics, false, Instant::now());
        loop {
            if lobby.is_healthy() {
                self.post("/health").await;
            }
            if !is_allocated || *lobby.open.borrow() > 0 {
                last_used = Instant::now();
            } else if metrics.finished_fights.get() > 0 || last_used.elapsed() >= wait {
                lobby.advance_phase(Phase::Draining);
            }
            is_allocated = is_allocated
                || self.is_allocated().await
                || (metrics.joins.get() > 0 && self.post("/allocate").await);
            sleep(CALL_INTERVAL).await;
        }
    }

    pub(super) async fn shut_down(self) {
        for _ in 0..SHUTDOWN_TRIES {
            if self.post("/shutdown").await {
                return;
            }
            sleep(CALL_INTERVAL).await;
        }
    }

    async fn is_allocated(self) -> bool {
        let answer = self.call(Method::GET, "/gameserver", "").await.unwrap_or_default();
        serde_json::from_slice::<serde_json::Value>(&answer)
            .is_ok_and(|server| server["status"]["state"] == "Allocated")
    }

    async fn post(self, path: &str) -> bool {
        self.call(Method::POST, path, "{}").await.is_some()
    }

    /// The body of a successful answer.
    async fn call(self, method: Method, path: &str, body: &str) -> Option<Bytes> {
        let result = timeout(CALL_INTERVAL, self.send(method, path, body))
            .await
            .unwrap_or_else(|late| Err(late.into()));
        result
            .map_err(|error| tracing::warn!(path, %error, "no answer from the Agones sidecar"))
            .ok()
    }

    async fn send(
        self,
        method: Method,
        path: &str,
        body: &str,
    ) -> Result<Bytes, Box<dyn Error + Send + Sync>> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.0)).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(header::HOST, format!("localhost:{}", self.0));
        let response = sender
            .send_request(
                request.header(header::CONTENT_TYPE, "application/json").body(body.to_string())?,
            )
            .await?;
        if !response.status().is_success() {
            return Err(response.status().to_string().into());
        }
        Ok(axum::body::to_bytes(Body::new(response.into_body()), limits::BODY_BYTES).await?)
    }
}
