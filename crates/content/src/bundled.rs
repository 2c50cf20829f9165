//! The encounters that come with the library.

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../encounters/", $name)))),*]
    };
}

const ENCOUNTERS: &[(&str, &str)] = files![
    "warchief.toml",
    "aggro-models.toml",
    "lich.toml",
    "dragon.toml",
    "duel.toml",
    "clash.toml",
    "dungeon.toml",
    "colossus.toml",
    "twins.toml",
    "plague.toml",
    "vale.toml",
    "barrow.toml",
    "dummy.toml"
];
/// Bundled files that are only for other files to use, and are not encounters themselves.
const LIBRARIES: &[(&str, &str)] =
    files!["heroes.toml", "classes.toml", "vale-heroes.toml", "vale.tmx"];

/// The names of the bundled encounters.
pub fn names() -> impl Iterator<Item = &'static str> {
    ENCOUNTERS.iter().map(|file| file.0.trim_end_matches(".toml"))
}

/// The full name and the text of a bundled file. A `.toml` file can be asked for without its extension.
pub(crate) fn file(name: &str) -> Option<(&'static str, &'static str)> {
    let is_it = |file: &(&str, &str)| file.0 == name || file.0.strip_suffix(".toml") == Some(name);
    ENCOUNTERS.iter().chain(LIBRARIES).copied().find(is_it)
}
