//! The program's log: lines of JSON on stderr, which never hold up a room. Those that cannot be written are counted.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};

/// The most lines that wait for a slow reader.
const QUEUE: usize = 8192;
/// How long the last lines get when the program ends.
const FLUSH_TIME: Duration = Duration::from_secs(2);

/// The lines for which the queue had no room.
static DROPPED: OnceLock<ErrorCounter> = OnceLock::new();
/// The lines that stderr refused.
static REFUSED: AtomicU64 = AtomicU64::new(0);

/// How many lines of the log have been lost.
pub(crate) fn lost_lines() -> u64 {
    DROPPED.get().map_or(0, ErrorCounter::dropped_lines) as u64 + REFUSED.load(Relaxed)
}

/// Takes one line at a time, and never fails.
struct Stderr;

impl Write for Stderr {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        REFUSED.fetch_add(io::stderr().write_all(line).is_err().into(), Relaxed);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The log of `holdthreat serve`, for a game that has no `tracing` subscriber of its own: lines of JSON on stderr,
/// which never hold up a room. Dropping it writes the last lines, if their reader takes them soon.
#[must_use = "the log stops when this is dropped"]
pub struct Log(Option<WorkerGuard>);

impl Log {
    /// Sends everything that is logged through `tracing`, and every panic, to stderr.
    pub fn start() -> Self {
        let (writer, guard) =
            NonBlockingBuilder::default().lossy(true).buffered_lines_limit(QUEUE).finish(Stderr);
        DROPPED.get_or_init(|| writer.error_counter());
        let format = tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .with_target(false);
        format.log_internal_errors(false).with_writer(writer).try_init().ok();
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "panicked")));
        Self(Some(guard))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // A guard that cannot flush says so on a stream that may be just as full, so it gets a thread of its own.
        let (guard, (done, is_done)) = (self.0.take(), mpsc::channel::<()>());
        std::thread::spawn(move || drop((guard, done)));
        is_done.recv_timeout(FLUSH_TIME).ok();
    }
}
