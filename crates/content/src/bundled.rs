//! The encounters that come with the library.

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../encounters/", $name, ".toml")))),*]
    };
}

const ENCOUNTERS: &[(&str, &str)] = files![
    "warchief",
    "aggro-models",
    "lich",
    "dragon",
    "duel",
    "clash",
    "dungeon",
    "colossus",
    "twins",
    "plague"
];
/// Bundled files that are only for other files to include, and are not encounters themselves.
const LIBRARIES: &[(&str, &str)] = files!["heroes", "classes"];

/// The names of the bundled encounters.
pub fn names() -> impl Iterator<Item = &'static str> {
    ENCOUNTERS.iter().map(|file| file.0)
}

/// The name and text of a bundled file, asked for with or without its `.toml`.
pub(crate) fn file(name: &str) -> Option<(&'static str, &'static str)> {
    let name = name.strip_suffix(".toml").unwrap_or(name);
    ENCOUNTERS.iter().chain(LIBRARIES).find(|file| file.0 == name).copied()
}
