//! Content as an asset.

use std::collections::BTreeMap;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use holdthreat::{Content, Encounter};

/// A content file with all that it includes. A change to any of them reloads it.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct ContentAsset(pub Content);

#[derive(TypePath)]
pub(crate) struct ContentLoader;

impl AssetLoader for ContentLoader {
    type Asset = ContentAsset;
    type Settings = ();
    type Error = BevyError;

    /// Reading is asynchronous and compiling is not, so each try finds more files to fetch.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ContentAsset> {
        let (own, mut bytes) =
            (context.path().path().to_string_lossy().replace('\\', "/"), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = BTreeMap::from([(own.clone(), Ok(bytes))]);
        loop {
            let mut wanted = Vec::new();
            let encounter = Encounter::from_assets(&own, |path| {
                wanted.extend((!files.contains_key(path)).then(|| path.to_string()));
                files.get(path).cloned().unwrap_or(Err(String::new()))
            });
            if wanted.is_empty() {
                return Ok(ContentAsset(encounter?.content().clone()));
            }
            for path in wanted {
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
