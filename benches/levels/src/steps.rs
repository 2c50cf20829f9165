//! Times the same fights on a map of 2,048 by 2,048 tiles and on open ground.

use std::fmt::Write;

use holdthreat::{Content, World};

use crate::{maps, medians};

/// The fights' units cannot die, so that they fight throughout on either ground.
const UNITS: &str = r#"
include = ["heroes"]
encounter = { start = "idle", time_limit = "1h" }
factions = { heroes = { enemies = ["orcs"] }, orcs = {} }
templates.hero.health = 1_000_000
units.orc = { health = 100_000_000, attack = "club", behaviour = "aggressive" }
abilities.club = { range = "melee", cooldown = "2s", effects = [{ damage = 50 }] }
"#;

pub fn run() {
    for (room, fights) in [(32, 1), (32, 100), (16, 100)] {
        let mut toml = String::from(UNITS);
        for fight in 0..fights {
            let [x, y] = [fight % 10, fight / 10].map(|it| 128 + 192 * it + room / 2);
            _ = writeln!(
                toml,
                "teams.p{fight} = {{ faction = 'heroes', at = [{x}, {}], members = ['warrior', 'priest', 'rogue', 'mage', 'hunter'] }}",
                y - 3
            );
            _ = writeln!(
                toml,
                "teams.o{fight} = {{ faction = 'orcs', at = [{x}, {}], members = {{ unit = 'orc', count = 3 }} }}",
                y + 3
            );
        }
        toml += &["warrior", "priest", "rogue", "mage", "hunter"]
            .map(|it| format!("units.{it}.like = '{it}'\n"))
            .concat();
        let map = maps::rooms(2048, room);
        let [open, walled] =
            ["", "arena.map = 'level.map'"].map(|arena| maps::load(&(toml.clone() + arena), &map));
        let time = if fights == 1 { 3_000_000 } else { 60_000 };
        let play = |content: &Content| {
            let mut world = World::new(content, 1);
            (0..time / 100).map(|_| world.advance(100).len()).sum::<usize>()
        };
        let [on_map, in_open] =
            medians([&mut || _ = play(walled.content()), &mut || _ = play(open.content())]);
        let events = play(walled.content()) as f64 / play(open.content()) as f64;
        println!(
            "{fights} fights in rooms of {room} m: {:.2} times the cost on open ground, with {events:.2} times the events",
            on_map / in_open
        );
    }
}
