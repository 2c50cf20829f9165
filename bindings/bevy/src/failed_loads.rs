//! Loads content again when a file changes that an earlier, failed load had asked for. Bevy watches only the
//! includes of a load that succeeded, and never a file that is missing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::asset::AssetPath;
use bevy::asset::io::Reader;
use bevy::platform::collections::HashMap;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::IoTaskPool;

/// The time between two looks at the files.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The bytes of each file that a load asked for, or why it could not be read.
type Files = BTreeMap<String, Result<Vec<u8>, String>>;

/// The content assets whose last load failed, with the files as they were then.
#[derive(Resource, Clone, Default)]
pub(crate) struct FailedLoads(Arc<Mutex<HashMap<AssetPath<'static>, Arc<Files>>>>);

impl FailedLoads {
    /// Takes note of a load: of its `files` if it failed, or else that it needs no watching.
    pub(crate) fn note(&self, asset: AssetPath<'static>, files: Option<Files>) {
        match files {
            Some(files) => self.lock().insert(asset, files.into()),
            None => self.lock().remove(&asset),
        };
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, Arc<Files>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn retry(
    failed: Res<FailedLoads>,
    server: Res<AssetServer>,
    mut looked_at: Local<Option<Instant>>,
) {
    if !server.watching_for_changes() || looked_at.is_some_and(|then| then.elapsed() < LOOK_EVERY) {
        return;
    }
    *looked_at = Some(Instant::now());
    // The lock must be let go first: with no threads, a task can run as it is spawned, and the loader takes the lock too.
    let loads = failed.lock().clone();
    for (asset, files) in loads {
        let server = server.clone();
        let look = async move {
            for (path, before) in files.iter() {
                if read(&server, &asset, path).await.as_ref() != before.as_ref().ok() {
                    return server.reload(asset);
                }
            }
        };
        IoTaskPool::get().spawn(look).detach();
    }
}

/// Reads the file at `path` from the source of `asset`.
async fn read(server: &AssetServer, asset: &AssetPath<'_>, path: &str) -> Option<Vec<u8>> {
    let (source, mut bytes) = (server.get_source(asset.source()).ok()?, Vec::new());
    source.reader().read(Path::new(path)).await.ok()?.read_to_end(&mut bytes).await.ok()?;
    Some(bytes)
}
