//! Helpers for the fuzz targets. A target also simulates any input that it accepts, because bad
//! data that gets past a parser usually only fails when it is used.

use std::sync::LazyLock;

use holdthreat::{Encounter, World, bundled};

/// A world for each bundled encounter, 20 s into its fight.
pub static FIGHTS: LazyLock<Vec<World>> = LazyLock::new(|| {
    let fight = |name| {
        let mut world = World::new(Encounter::bundled(name).expect("it is bundled").content(), 1);
        world.advance(20_000);
        world
    };
    bundled::names().map(fight).collect()
});

/// Picks one of [`FIGHTS`] with a byte of fuzz input.
pub fn fight(byte: u8) -> &'static World {
    &FIGHTS[usize::from(byte) % FIGHTS.len()]
}

/// A fight of all six kits of `classes`, and the world that the stored character of the tests is from.
pub static CLASS_WORLDS: LazyLock<[World; 2]> = LazyLock::new(|| {
    let kits = ["guardian", "assassin", "pyromancer", "warlock", "shaman", "paladin"];
    let units = kits.map(|kit| format!("units.{kit}s.like = '{kit}'\n")).concat();
    let party = kits.map(|kit| format!("{kit}s"));
    let fight = format!(
        "include = 'classes'\n{units}units.ogre = {{ health = 99000, attack = 'mace_swing' }}\n\
         teams = {{ party.members = {party:?}, ogres.members = [{{ unit = 'ogre', count = 2 }}] }}"
    );
    [&*fight, include_str!("../../crates/holdthreat/tests/fixtures/character-1.toml")].map(|toml| {
        let mut world =
            World::new(Encounter::from_toml("classes", toml).expect("it is valid").content(), 1);
        world.advance(10_000);
        world
    })
});

/// Picks one of [`CLASS_WORLDS`] with a byte of fuzz input.
pub fn host_of_characters(byte: u8) -> &'static World {
    &CLASS_WORLDS[usize::from(byte) % CLASS_WORLDS.len()]
}

/// Runs up to `steps` steps, stopping early if they take too much work. It reads the events and the
/// units too, so that a panic in those accessors is found.
pub fn play(world: &mut World, steps: usize) {
    let budget = world.work() + 50_000;
    for _ in 0..steps {
        if world.work() < budget {
            world.step();
            world.events().iter().for_each(|event| drop(world.content().fields(&event.kind)));
        }
    }
    for unit in world.units().take(100) {
        std::hint::black_box((
            unit.name(),
            unit.opponents().count(),
            unit.patron(),
            unit.territory(),
            unit.walk(),
        ));
    }
}

/// Splits a save into (the line with its content and names, the lines of state), and drops its
/// first line.
pub fn split(save: &[u8]) -> (&[u8], &[u8]) {
    let mut ends = (1..).zip(save).filter(|byte| *byte.1 == b'\n').map(|byte| byte.0);
    let (first, second) = (ends.next().unwrap_or(0), ends.next().unwrap_or(0));
    (&save[first..second], &save[second..])
}
