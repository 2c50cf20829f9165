//! Agones integration: reports ready, health and shutdown to the sidecar's REST API.

use std::error::Error;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::http::{Request, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

/// The time between calls to the sidecar, which is also the timeout of each call.
const CALL_INTERVAL: Duration = Duration::from_secs(1);
const SHUTDOWN_TRIES: u32 = 3;

/// A client of the Agones sidecar at this port on loopback.
#[derive(Clone, Copy)]
pub(super) struct Sidecar(pub(super) u16);

impl Sidecar {
    /// Reports ready, then sends a health ping whenever `is_healthy`. The sidecar may start after the server, so
    /// ready is retried until it succeeds.
    pub(super) async fn report(self, is_healthy: impl Fn() -> bool) {
        let mut ready = false;
        loop {
            ready = ready || self.call("/ready").await;
            if ready && is_healthy() {
                self.call("/health").await;
            }
            tokio::time::sleep(CALL_INTERVAL).await;
        }
    }

    pub(super) async fn shut_down(self) {
        for _ in 0..SHUTDOWN_TRIES {
            if self.call("/shutdown").await {
                return;
            }
            tokio::time::sleep(CALL_INTERVAL).await;
        }
    }

    async fn call(self, path: &str) -> bool {
        let result = tokio::time::timeout(CALL_INTERVAL, self.post(path))
            .await
            .unwrap_or_else(|late| Err(late.into()));
        result
            .map_err(|error| tracing::warn!(path, %error, "no answer from the Agones sidecar"))
            .is_ok()
    }

    async fn post(self, path: &str) -> Result<(), Box<dyn Error + Send + Sync>> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.0)).await?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let request = Request::post(path).header(header::HOST, format!("localhost:{}", self.0));
        let status = sender
            .send_request(
                request.header(header::CONTENT_TYPE, "application/json").body("{}".to_string())?,
            )
            .await?
            .status();
        if status.is_success() { Ok(()) } else { Err(status.to_string().into()) }
    }
}
