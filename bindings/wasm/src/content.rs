//! Loads content from bundled encounters or from TOML text.

use std::collections::BTreeMap;

use holdthreat::{ContentErrors, Encounter};
use holdthreat_bindings::content::LoadedContent;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, failure, from_js, to_js};

/// Loaded game data: abilities, auras, units, teams and rules. Many worlds can share it.
#[wasm_bindgen]
pub struct Content(pub(crate) LoadedContent);

#[wasm_bindgen]
impl Content {
    /// The names of the bundled encounters.
    #[wasm_bindgen(js_name = bundledNames)]
    pub fn bundled_names() -> Vec<String> {
        holdthreat::bundled::names().map(String::from).collect()
    }

    /// Loads a bundled encounter by name.
    pub fn bundled(name: &str) -> JsResult<Content> {
        Self::of(Encounter::bundled(name))
    }

    /// Loads content from TOML text. `includes` maps the path of each file that it includes to that
    /// file's text.
    pub fn parse(
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Record<string, string>")] includes: JsValue,
    ) -> JsResult<Content> {
        const OWN: &str = "content";
        let includes = from_js::<Option<BTreeMap<String, String>>>(includes)?.unwrap_or_default();
        Self::of(Encounter::from_assets(OWN, |path| {
            let text =
                if path == OWN { Some(text) } else { includes.get(path).map(String::as_str) };
            text.map(Vec::from).ok_or("it is not among the includes".into())
        }))
    }

    /// Returns a copy with variants and settings applied, as `--variant` and `--set` do. A setting is `PATH=VALUE`.
    pub fn with(&self, variants: Vec<String>, settings: Option<Vec<String>>) -> JsResult<Content> {
        Self::of(self.0.with(&variants, &settings.unwrap_or_default()))
    }

    /// The answer to the question `content`, with the encounter's `variants`, `files` and `warnings`.
    pub fn describe(&self) -> JsResult<JsValue> {
        to_js(&self.0.describe())
    }

    fn of(loaded: Result<impl Into<LoadedContent>, ContentErrors>) -> JsResult<Content> {
        loaded.map(|it| Self(it.into())).map_err(|errors| failure("bad_content", errors))
    }
}
