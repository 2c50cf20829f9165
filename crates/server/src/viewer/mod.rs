//! The viewer's server: simulates fights into recordings, which its web page plays back.

mod catalog;
mod routes;
mod selection;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

use catalog::Catalog;
use holdthreat_content::Errors;
use holdthreat_replay::{Reader, Unreadable};
use routes::{RECORDING_BYTES, Source};

/// The browser viewer, for one person on this machine.
pub struct Viewer {
    source: Source,
    notice: Option<String>,
}

/// Why the viewer cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewerError {
    /// The recording cannot be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),

    /// The recording is too large for the page.
    #[error("it is over the viewer's limit of {RECORDING_BYTES} bytes")]
    TooLarge,
}

impl Viewer {
    /// Creates a viewer of an encounter, which reloads its files when they are saved. The page
    /// starts on `seed` with `variants` switched on, and `settings` apply to every fight of that
    /// encounter.
    pub fn of_encounter(
        encounter: &Path,
        variants: &[String],
        settings: &[String],
        seed: u64,
    ) -> Result<Self, Errors> {
        let catalog = Catalog::open(encounter, variants, settings, seed)?;
        Ok(Self { source: Source::Encounters(catalog.into()), notice: None })
    }

    /// Creates a viewer that plays back a recording, without simulating.
    pub fn of_recording(path: &Path) -> Result<Self, ViewerError> {
        let file = File::open(path).map_err(Unreadable::from)?;
        if file.metadata().map_err(Unreadable::from)?.len() > RECORDING_BYTES as u64 {
            return Err(ViewerError::TooLarge);
        }
        // Parse and serialise each frame again, so that the page can rely on every field's type.
        let mut reader = Reader::new(BufReader::new(file.take(RECORDING_BYTES as u64)))?;
        let mut lines = serde_json::json!(reader.header()).to_string().into_bytes();
        while let Some(frame) = reader.next_frame()? {
            lines.push(b'\n');
            serde_json::to_writer(&mut lines, &frame)
                .map_err(|error| Unreadable::Io(error.into()))?;
        }
        let seconds = reader.reached().unwrap_or(0) as f64 / 1000.0;
        let notice = (!reader.is_whole()).then(|| {
            format!(
                "the recording is cut short, and plays up to its last whole step, at {seconds:.2} s"
            )
        });
        Ok(Self { source: Source::Recording(lines.into()), notice })
    }

    /// A warning to show the user, if the recording is truncated.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Serves on loopback until the process ends. `ready` receives the address. Port 0 picks a free
    /// port.
    pub fn serve(self, port: u16, ready: impl FnOnce(SocketAddr)) -> io::Result<()> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        ready(listener.local_addr()?);
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, routes::router(self.source))
                .await
        })
    }
}
