//! Defines `Server`: the tasks that run beside the rooms, and the graceful shutdown.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use super::agones::Sidecar;
use super::app_state::AppState;
use super::lobby::{Lobby, Phase};
use super::rooms::Rooms;
use crate::access::Key;
use crate::store::Writer;

/// How long shutdown waits for the last connections to close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(60);

/// A running multiplayer server, on threads of its own. It logs through `tracing`.
///
/// Dropping it stops it at once. For a graceful shutdown, call [`drain`](Self::drain) and then
/// [`wait`](Self::wait). To add zones or code of your own, start from [`builder`](Self::builder).
///
/// ```no_run
/// use holdthreat_content::Encounter;
/// use holdthreat_server::{Server, Settings};
///
/// let content = Encounter::bundled("warchief")?.content().clone();
/// let mut settings = Settings::default();
/// settings.signals = true; // Ctrl-C drains the server.
///
/// let server = Server::start(&[("warchief".to_string(), content)], settings)?;
/// println!("Play at http://{}/", server.address());
/// server.wait();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    runtime: Runtime,
    address: SocketAddr,
    state: Arc<AppState>,
    recordings: Option<JoinHandle<()>>,
    /// It is dropped after the runtime, whose rooms give up their characters as they are dropped.
    store_writer: Option<Writer>,
}

impl Server {
    /// Starts the tasks that look after a server whose rooms and routes are running.
    pub(super) fn run(
        runtime: Runtime,
        address: SocketAddr,
        state: Arc<AppState>,
        recordings: Option<JoinHandle<()>>,
        store_writer: Option<Writer>,
    ) -> std::io::Result<Self> {
        let (context, settings) = (runtime.enter(), &state.settings);
        runtime.spawn(maintain(state.clone()));
        if settings.signals {
            runtime.spawn(handle_signals(state.lobby.clone())?);
        }
        if let Some(port) = settings.agones {
            runtime.spawn(Sidecar(port).follow(state.lobby.clone(), settings.agones_wait));
        }
        drop(context);
        tracing::info!(%address, guests = settings.key.is_none(), algorithms = settings.key.as_ref().map(Key::algorithms), "serving");
        Ok(Self { runtime, address, state, recordings, store_writer })
    }

    /// The address that the server listens on, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A handle by which other threads reach into the rooms.
    pub fn rooms(&self) -> Rooms {
        Rooms::of(&self.state.lobby)
    }

    /// Begins a graceful shutdown: fights under way may finish, but no new player or fight is
    /// accepted.
    pub fn drain(&self) {
        self.state.lobby.advance_phase(Phase::Draining);
    }

    /// Blocks until the server has been drained and has stopped, and every recording and character is stored.
    pub fn wait(self) {
        let Self { runtime, state, recordings, store_writer, .. } = self;
        runtime.block_on(async {
            let (mut phase, mut open) =
                (state.lobby.phase.subscribe(), state.lobby.open.subscribe());
            phase.wait_for(|&phase| phase > Phase::Serving).await.ok();
            timeout(state.settings.drain, open.wait_for(|&rooms| rooms == 0)).await.ok();
            state.lobby.advance_phase(Phase::Stopping);
            let all_closed = async {
                while *open.borrow() > 0 || !state.limiter.is_empty() {
                    sleep(Duration::from_millis(10)).await;
                }
            };
            timeout(CLOSE_TIMEOUT, all_closed).await.ok();
            if let Some(port) = state.settings.agones {
                Sidecar(port).shut_down().await;
            }
        });
        // A route or a login of the game's that never returns must not keep the server from stopping.
        runtime.shutdown_timeout(CLOSE_TIMEOUT);
        // Dropping the state closes the recording writer's channel, which ends its thread.
        drop((state, store_writer));
        recordings.map(JoinHandle::join);
        tracing::info!("stopped");
    }
}

/// Now and then forgets idle addresses, and reads the keys again, so that one that was withdrawn stops working.
async fn maintain(state: Arc<AppState>) {
    loop {
        sleep(MAINTENANCE_INTERVAL).await;
        state.limiter.prune();
        if let Some(key) = &state.settings.key {
            key.refresh().await;
        }
    }
}

/// Drains the server on the first signal, and stops it on the second. The handlers are installed
/// before this returns, so that no early signal is missed.
fn handle_signals(lobby: Arc<Lobby>) -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut one, mut other) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let (mut one, mut other) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
    Ok(async move {
        for phase in [Phase::Draining, Phase::Stopping] {
            tokio::select! { _ = one.recv() => {}, _ = other.recv() => {} }
            lobby.advance_phase(phase);
        }
    })
}
