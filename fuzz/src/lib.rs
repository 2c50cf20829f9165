//! What the targets share. Whatever a reader accepts is then played, as that is where it would hurt.

use std::sync::LazyLock;

use holdthreat::{Encounter, World, bundled};

/// Each bundled encounter, some way into its fight.
pub static FIGHTS: LazyLock<Vec<World>> = LazyLock::new(|| {
    let fight = |name| {
        let mut world = World::new(Encounter::bundled(name).expect("it is bundled").content(), 1);
        world.advance(20_000);
        world
    };
    bundled::names().map(fight).collect()
});

/// The fight that a byte picks.
pub fn fight(byte: u8) -> &'static World {
    &FIGHTS[usize::from(byte) % FIGHTS.len()]
}

/// Plays some steps, or fewer if they are heavy, and looks at all that they leave.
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

/// A save without its first line, as its content and names, and then its state.
pub fn split(save: &[u8]) -> (&[u8], &[u8]) {
    let mut ends = (1..).zip(save).filter(|byte| *byte.1 == b'\n').map(|byte| byte.0);
    let (first, second) = (ends.next().unwrap_or(0), ends.next().unwrap_or(0));
    (&save[first..second], &save[second..])
}
