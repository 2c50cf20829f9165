//! The TCP listener. It limits how many connections may stay plain HTTP, and for how long.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;

use crate::limits;

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows, SO_REUSEADDR would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

pub(super) async fn accept(listener: TcpListener, router: Router) {
    let permits = Arc::new(Semaphore::new(limits::HTTP_CONNECTIONS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                // Usually the process is out of file descriptors, so retrying at once would not
                // help.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        // These options only cut latency, so a failure to set them is ignored.
        stream.set_nodelay(true).ok();
        SockRef::from(&stream).set_send_buffer_size(limits::SEND_BUFFER).ok();
        let service = TowerToHyperService::new(router.clone().layer(Extension(peer)));
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new())
                .header_read_timeout(limits::JOIN_TIME)
                .max_buf_size(limits::HEADER_BYTES);
            tokio::time::timeout(
                limits::HTTP_TIME,
                http.serve_connection(TokioIo::new(stream), service).with_upgrades(),
            )
            .await
            .ok();
            drop(permit);
        });
    }
}
