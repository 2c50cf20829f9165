//! The multiplayer server's start-up and graceful shutdown, and everything between a socket and a
//! room.

mod agones;
mod connection;
mod limiter;
mod listener;
mod lobby;
mod routes;
mod settings;

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use agones::Sidecar;
use holdthreat_engine::Content;
use limiter::ConnectionLimiter;
use lobby::{Lobby, Phase};
use routes::AppState;
pub use settings::{ServeError, Settings};
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use crate::access::Key;
use crate::metrics::Metrics;
use crate::room::{HostedEncounter, RecordingWriter, SharedSettings};

/// How long shutdown waits for the last connections to close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(60);

/// A running multiplayer server, on threads of its own. It logs through `tracing`.
///
/// Dropping it stops it at once. For a graceful shutdown, call [`drain`](Self::drain) and then
/// [`wait`](Self::wait).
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
    settings: Settings,
    recordings: Option<JoinHandle<()>>,
}

impl Server {
    /// Starts a server that hosts `encounters`, each under a name. A new room plays the first,
    /// unless its first player asks for another.
    pub fn start(encounters: &[(String, Content)], settings: Settings) -> Result<Self, ServeError> {
        let (origins, hosted_encounters, metrics) =
            (settings.checked_origins()?, hosted_encounters(encounters)?, Arc::new(Metrics::new()));
        let recording_writer = settings.recordings.as_ref().map(|folder| {
            RecordingWriter::start(folder.clone())
                .map_err(|error| ServeError::Recordings(folder.clone(), error))
        });
        let (recording_writer, recordings) = recording_writer.transpose()?.unzip();
        let shared = SharedSettings {
            metrics: metrics.clone(),
            recording_writer,
            hold: settings.hold,
            seed: settings.seed,
        };
        let state = Arc::new(AppState {
            lobby: Lobby::new(hosted_encounters, shared, settings.max_rooms).into(),
            limiter: ConnectionLimiter::new(
                settings.max_connections,
                settings.max_connections_per_address,
                metrics.connections.clone(),
            )
            .into(),
            key: settings.key.clone(),
            is_loopback: settings.is_loopback(),
            metrics,
            origins,
        });
        // The usual limit of 1,024 file descriptors is below the default limit on connections.
        rlimit::increase_nofile_limit(u64::MAX).ok();

        let refused = |error| ServeError::Listen(settings.address, error);
        let runtime = Runtime::new().map_err(refused)?;
        let context = runtime.enter();
        let listener = listener::bind(settings.address).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        runtime.spawn(listener::accept(listener, routes::router(state.clone())));
        runtime.spawn(maintain(state.clone()));
        if settings.signals {
            runtime.spawn(handle_signals(state.lobby.clone()).map_err(refused)?);
        }
        if let Some(port) = settings.agones {
            let lobby = state.lobby.clone();
            runtime.spawn(Sidecar(port).report(move || lobby.is_healthy()));
            runtime.spawn(drain_after_last_room(state.lobby.clone()));
        }
        drop(context);
        tracing::info!(%address, guests = settings.key.is_none(), algorithms = settings.key.as_ref().map(Key::algorithms), "serving");
        Ok(Self { runtime, address, state, settings, recordings })
    }

    /// The address that the server listens on, with the real port if port 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Begins a graceful shutdown: fights under way may finish, but no new player or fight is
    /// accepted.
    pub fn drain(&self) {
        advance_phase(&self.state.lobby, Phase::Draining);
    }

    /// Blocks until the server has been drained and has stopped, and every recording is on disk.
    pub fn wait(self) {
        let Self { runtime, state, settings, recordings, .. } = self;
        runtime.block_on(async {
            let (mut phase, mut open) =
                (state.lobby.phase.subscribe(), state.lobby.open.subscribe());
            phase.wait_for(|&phase| phase > Phase::Serving).await.ok();
            timeout(settings.drain, open.wait_for(|&rooms| rooms == 0)).await.ok();
            advance_phase(&state.lobby, Phase::Stopping);
            let all_closed = async {
                while *open.borrow() > 0 || !state.limiter.is_empty() {
                    sleep(Duration::from_millis(10)).await;
                }
            };
            timeout(CLOSE_TIMEOUT, all_closed).await.ok();
            if let Some(port) = settings.agones {
                Sidecar(port).shut_down().await;
            }
        });
        // Dropping these closes the recording writer's channel, which ends its thread.
        drop((runtime, state));
        recordings.map(JoinHandle::join);
        tracing::info!("stopped");
    }
}

fn hosted_encounters(
    encounters: &[(String, Content)],
) -> Result<Vec<Arc<HostedEncounter>>, ServeError> {
    let mut hosted_encounters: Vec<Arc<HostedEncounter>> = Vec::new();
    for (name, content) in encounters {
        let hosted = HostedEncounter::new(name, content.clone());
        if hosted.seats.is_empty() {
            return Err(ServeError::NoSeats(name.clone()));
        } else if hosted_encounters.iter().any(|other| other.name == name) {
            return Err(ServeError::Twice(name.clone()));
        }
        hosted_encounters.push(hosted.into());
    }
    if hosted_encounters.is_empty() { Err(ServeError::Nothing) } else { Ok(hosted_encounters) }
}

fn advance_phase(lobby: &Lobby, to: Phase) {
    if lobby.phase.send_if_modified(|phase| *phase < to && std::mem::replace(phase, to) != to) {
        tracing::info!(
            rooms = *lobby.open.borrow(),
            "{}",
            if to == Phase::Draining { "draining" } else { "stopping" }
        );
    }
}

/// Now and then forgets idle addresses, and reads the keys again, so that one that was withdrawn stops working.
async fn maintain(state: Arc<AppState>) {
    loop {
        sleep(MAINTENANCE_INTERVAL).await;
        state.limiter.prune();
        if let Some(key) = &state.key {
            key.refresh().await;
        }
    }
}

/// Drains the server once its last room closes. Agones allocates a server to one match, and expects
/// it to shut itself down afterwards.
fn drain_after_last_room(lobby: Arc<Lobby>) -> impl Future<Output = ()> {
    let mut open = lobby.open.subscribe();
    async move {
        open.changed().await.ok();
        open.wait_for(|&rooms| rooms == 0).await.ok();
        advance_phase(&lobby, Phase::Draining);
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
            advance_phase(&lobby, phase);
        }
    })
}
