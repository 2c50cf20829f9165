//! Generated maps, and the loading of content that uses one.

use holdthreat::Encounter;

/// A Moving AI map of rooms with doorways, in which one tile in a hundred is a pillar.
pub fn rooms(side: usize, room: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = format!("type octile\nheight {side}\nwidth {side}\nmap\n");
    for y in 0..side {
        let is_wall = |across: usize, along: usize| {
            across.is_multiple_of(room) && !(4..8).contains(&(along % room))
        };
        text.extend(
            (0..side).map(|x| {
                if is_wall(x, y) || is_wall(y, x) || rng.u8(..100) == 0 { '@' } else { '.' }
            }),
        );
        text.push('\n');
    }
    text
}

/// Loads `toml`, whose `map` can be `level.map`.
pub fn load(toml: &str, map: &str) -> Encounter {
    let read = |path: &str| Ok(if path == "level.map" { map } else { toml }.into());
    Encounter::from_assets("encounter.toml", read).unwrap_or_else(|errors| panic!("{errors}"))
}
