//! The threads that the server runs on.

use std::io;
use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use tokio::runtime::{Builder, Runtime};

/// With this many connections, a message arrives every millisecond or so.
const BUSY: i64 = 250;
/// How long a busy server's thread rests when it has run out of work.
const REST: Duration = Duration::from_millis(4);

/// Waking a thread for one message costs more than reading it, and a command waits for its room's next step in any
/// case. So a busy server's threads rest a moment before they listen again, and then read several messages at once.
pub(super) fn start(connections: Gauge) -> io::Result<Runtime> {
    let rest = move || {
        if connections.get() >= BUSY {
            std::thread::sleep(REST);
        }
    };
    Builder::new_multi_thread().enable_all().on_thread_park(rest).build()
}
