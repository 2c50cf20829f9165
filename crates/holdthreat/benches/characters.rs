//! The cost of changing a character and of asking about it, in a world of 100,000 units against one
//! of 100. Run it with `cargo bench -p holdthreat`.

use std::hint::black_box;
use std::time::Instant;

use holdthreat::{Change, Encounter, Intent, Item, Point, Spawn, UnitId, World};

const ROUNDS: usize = 101;
const CALLS: u32 = 200;

/// A call on the hero. Its last argument counts the calls.
type Call = fn(&mut World, UnitId, u32);

const BENCHES: [(&str, Call); 5] = [
    ("equip", |world, hero, n| {
        let loot = Item::new("loot").like("staff").adding("might", n.into());
        world.change(hero, Change::Equip(loot)).unwrap();
    }),
    ("level", |world, hero, n| world.change(hero, Change::Level(1 + n as i32 % 60)).unwrap()),
    ("can_cast", |world, hero, _| {
        let intent =
            Intent::new(world.content().find("firebolt").unwrap()).on(world.find("cub").unwrap());
        black_box(world.can_cast(hero, intent)).unwrap_err();
    }),
    ("tooltip", |world, hero, _| {
        black_box(
            world.unit(hero).unwrap().tooltip(world.content().find("firebolt").unwrap(), None),
        );
    }),
    ("export", |world, hero, _| drop(black_box(world.export(hero)))),
];

fn main() {
    let mut worlds = [100, 100_000].map(world);
    for (name, call) in BENCHES {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for ((world, hero), times) in worlds.iter_mut().zip(&mut times) {
                let start = Instant::now();
                (0..CALLS).for_each(|n| call(world, *hero, n));
                times.push(start.elapsed() / CALLS);
                world.step();
            }
        }
        let [small, large] = times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        println!(
            "{name:9} {small:>9.2?} {large:>9.2?}  {:.2} times",
            large.div_duration_f64(small)
        );
    }
}

/// A hero, and wolves of all levels in packs of five.
fn world(units: u32) -> (World, UnitId) {
    let encounter = Encounter::from_toml("rpg.toml", include_str!("../examples/rpg.toml")).unwrap();
    let (content, mut world) = (encounter.content(), World::new(encounter.content(), 1));
    let [mage, wolf] = ["mage", "wolf"].map(|name| content.find(name).unwrap());
    for pack in 0..units / 5 {
        let team = world.add_team(content.find("beasts"), &[]).unwrap();
        let at = Point::new(100.0 + (pack % 150) as f32 * 70.0, (pack / 150) as f32 * 70.0);
        (0..5).for_each(|_| {
            _ = world.spawn(Spawn::new(wolf, team, at).level(1 + pack as i32 % 60)).unwrap()
        });
    }
    let hero = world.spawn(Spawn::new(mage, content.party(), Point::new(0.0, 0.0))).unwrap();
    world.advance(1000);
    (world, hero)
}
