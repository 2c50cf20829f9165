//! Loads content files as Bevy assets.

use std::collections::BTreeMap;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use holdthreat::{Content, Encounter};

use crate::failed_loads::FailedLoads;

/// The content compiled from one file and the files that it includes. A change to any of them
/// reloads the asset.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct ContentAsset(pub Content);

#[derive(TypePath)]
pub(crate) struct ContentLoader(pub(crate) FailedLoads);

impl AssetLoader for ContentLoader {
    type Asset = ContentAsset;
    type Settings = ();
    type Error = BevyError;

    /// Bevy reads files asynchronously, but the content compiler asks for includes synchronously.
    /// So this compiles, reads the files that were missing, and repeats until none is missing.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ContentAsset> {
        let (root_path, mut bytes) =
            (context.path().path().to_string_lossy().replace('\\', "/"), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = BTreeMap::from([(root_path.clone(), Ok(bytes))]);
        loop {
            let mut missing = Vec::new();
            let encounter = Encounter::from_assets(&root_path, |path| {
                missing.extend((!files.contains_key(path)).then(|| path.to_string()));
                files.get(path).cloned().unwrap_or(Err(String::new()))
            });
            if missing.is_empty() {
                self.0.note(context.path().clone(), encounter.is_err().then_some(files));
                return Ok(ContentAsset(encounter?.content().clone()));
            }
            for path in missing {
                let source = context.path().source().clone_owned();
                let asset = AssetPath::from_path_buf(path.as_str().into()).with_source(source);
                files.insert(
                    path,
                    context.read_asset_bytes(asset).await.map_err(|cause| cause.to_string()),
                );
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["combat.toml"]
    }
}
