//! Compiles content from the files of a Godot project.

use godot::classes::FileAccess;
use godot::prelude::*;
use holdthreat::{Content, ContentErrors, Encounter, bundled};
use holdthreat_bindings::content::LoadedContent;

use crate::convert::{from_json, texts};

/// The result of compiling a content file: its rules, or its errors. Games use `CombatContent`, which holds one.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted, tool)]
pub(crate) struct CompiledCombatContent {
    loaded: Result<LoadedContent, ContentErrors>,
    /// Every path that the compiler asked for, even if there was no such file.
    files: Vec<String>,
}

impl CompiledCombatContent {
    pub(crate) fn content(&self) -> Result<&Content, &ContentErrors> {
        self.loaded.as_ref().map(|loaded| &loaded.content)
    }
}

#[godot_api]
impl CompiledCombatContent {
    /// Compiles the file at `path`, such as `res://boss.toml`, and all that it includes. A bare name, such as
    /// `warchief`, is a bundled encounter.
    #[func]
    fn compile(path: String) -> Gd<Self> {
        let mut files = Vec::new();
        let (root, within) = path.split_at(path.find("://").map_or(0, |scheme| scheme + 3));
        let encounter = match bundled::names().any(|name| name == path) {
            true => Encounter::bundled(&path),
            false => Encounter::from_assets(within, |path| {
                let path = format!("{root}{path}");
                let bytes =
                    FileAccess::file_exists(&path).then(|| FileAccess::get_file_as_bytes(&path));
                files.push(path);
                bytes.map(|bytes| bytes.to_vec()).ok_or("there is no such file".into())
            }),
        };
        Gd::from_object(Self { loaded: encounter.map(LoadedContent::from), files })
    }

    /// The names of the bundled encounters.
    #[func]
    fn get_bundled_names() -> PackedStringArray {
        texts(bundled::names())
    }

    /// A copy with variants and settings applied, as `--variant` and `--set` do. A setting is `PATH=VALUE`.
    #[func]
    fn with_changes(&self, variants: PackedStringArray, settings: PackedStringArray) -> Gd<Self> {
        let [variants, settings] = [variants, settings]
            .map(|list| list.as_slice().iter().map(String::from).collect::<Vec<_>>());
        let loaded = self.loaded.clone().and_then(|loaded| loaded.with(&variants, &settings));
        Gd::from_object(Self { loaded, files: self.files.clone() })
    }

    /// The errors, each with its file, its line and the text that is wrong. It is empty if there are none.
    #[func]
    fn get_errors(&self) -> String {
        self.content().err().map(ContentErrors::to_string).unwrap_or_default()
    }

    /// The paths of the files whose change would change the result.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        texts(&self.files)
    }

    /// The content's `about`, `kinds`, `abilities`, `auras`, `variants`, `warnings` and more. It is null if there are errors.
    #[func]
    fn describe(&self) -> Variant {
        self.loaded.as_ref().map_or(Variant::nil(), |loaded| from_json(&loaded.describe()))
    }
}
