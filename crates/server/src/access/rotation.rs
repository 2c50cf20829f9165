//! Keeps a login service's keys current, by reading them again from where they came.

use std::io;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::key_set::KeySet;

/// The least time between two reads, so that forged tokens cannot flood the login service.
const PAUSE: Duration = Duration::from_secs(2);

/// Gives the latest text of the keys. It may block.
pub(super) type Source = Arc<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>;

/// The keys in force, which all copies of a `Key` share.
pub(super) struct CurrentKeys {
    keys: RwLock<Arc<KeySet>>,
    /// When the source was last read. It is locked during a read, so that others wait for that one.
    last_read: Mutex<Option<Instant>>,
}

impl CurrentKeys {
    pub(super) fn new(keys: KeySet) -> Self {
        Self { keys: RwLock::new(keys.into()), last_read: Mutex::new(None) }
    }

    pub(super) fn get(&self) -> Arc<KeySet> {
        self.keys.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads `source`, unless that was done a moment ago. If it fails, the keys stay as they were.
    pub(super) async fn refresh(&self, source: Source) {
        let mut last_read = self.last_read.lock().await;
        if last_read.is_some_and(|then| then.elapsed() < PAUSE) {
            return;
        }
        let text = tokio::task::spawn_blocking(move || source())
            .await
            .unwrap_or_else(|panic| Err(panic.into()));
        match text.and_then(|text| KeySet::parse(&text).map_err(io::Error::other)) {
            // An error page in place of public keys must not become a secret that anyone knows.
            Ok(keys) if keys.secret.is_some() && self.get().secret.is_none() => {
                tracing::warn!("cannot refresh the keys: they are no longer public keys")
            }
            Ok(keys) => *self.keys.write().unwrap_or_else(PoisonError::into_inner) = keys.into(),
            Err(error) => tracing::warn!(%error, "cannot refresh the keys"),
        }
        *last_read = Some(Instant::now());
    }
}
