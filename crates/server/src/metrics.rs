//! The Prometheus metrics that `/metrics` serves.

use std::sync::atomic::Ordering::Relaxed;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::log;

/// A family of counters with one label, whose values come from a fixed set.
type LabelledCounter = Family<[(&'static str, &'static str); 1], Counter>;

macro_rules! metrics {
    ($($name:ident: $type:ty $(= $new:expr)?, $help:literal;)*) => {
        pub(crate) struct Metrics {
            $(pub(crate) $name: $type,)*
            registry: Registry,
        }

        impl Metrics {
            pub(crate) fn new() -> Self {
                let mut registry = Registry::with_prefix("holdthreat");
                $(let $name: $type = metrics!(@new $($new)?); registry.register(stringify!($name), $help, $name.clone());)*
                Self { $($name,)* registry }
            }
        }
    };
    (@new) => { Default::default() };
    (@new $new:expr) => { $new };
}

metrics! {
    connections: Gauge, "Open WebSockets";
    rooms: Gauge, "Open rooms";
    fights: Counter, "Fights started";
    commands: Counter, "Commands answered";
    refusals: LabelledCounter, "Joins and commands refused";
    closings: LabelledCounter, "Connections that the server closed";
    frames: Counter, "Frames sent";
    sent_bytes: Counter, "Bytes in those frames";
    resyncs: Counter, "Times that a slow client was skipped, to be sent everything afresh";
    room_failures: Counter, "Rooms that failed";
    lost_recordings: Counter, "Recordings that could not be written to their end";
    lost_log_lines: Counter, "Lines of the log that its reader did not take";
    joins: Counter, "Players who have joined a room or a zone";
    finished_fights: Counter, "Fights played to their end";
    hook_failures: Counter, "Calls of the game's hooks that panicked";
    storage_errors: Counter, "Attempts to reach the store of characters that failed";
    unsaved_characters: Gauge, "Characters whose latest save has not reached the store";
    lost_saves: Counter, "Saves of characters that never reached the store, and are in the log instead";
    step_lateness_seconds: Histogram = Histogram::new(exponential_buckets(0.002, 2.0, 10)), "How long after its deadline a room's step began";
}

impl Metrics {
    pub(crate) fn text(&self) -> String {
        self.lost_log_lines.inner().fetch_max(log::lost_lines(), Relaxed);
        let mut text = String::new();
        // Writing to a string cannot fail.
        prometheus_client::encoding::text::encode(&mut text, &self.registry).ok();
        text
    }
}
