//! The components and test data that both sides of the benchmark share.

use std::hint::black_box;

use bevy::prelude::*;
use holdthreat_engine::tactics::{Heal, Patient, Triage};

pub const HEALERS: usize = 10_000;

#[derive(Component, Default)]
pub struct Vitals {
    health: f64,
    incoming: f64,
}

/// A healer's five patients. The first is the tank, and the second is the healer itself.
#[derive(Component)]
pub struct Party([Entity; 5]);

/// A healer's decision: the index of the patient in its party, and the index of the heal.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Choice(pub Option<(usize, usize)>);

/// Returns the triage settings and the two heals. `black_box` stops the compiler from treating them
/// as constants, because a real game would load them from its content.
pub fn settings() -> (Triage, [Heal; 2]) {
    black_box((Triage::default(), [Heal::new(900.0, 2.5), Heal::new(500.0, 1.0).weighing(0.6)]))
}

impl Party {
    pub fn patients<'a>(
        &'a self,
        vitals: &'a Query<&Vitals>,
    ) -> impl Iterator<Item = (usize, Patient)> + 'a {
        vitals.iter_many(self.0).enumerate().map(|(place, vitals)| {
            let patient = Patient::new(vitals.health, 3000.0).taking(vitals.incoming);
            match place {
                0 => (place, patient.tank()),
                1 => (place, patient.oneself()),
                _ => (place, patient),
            }
        })
    }
}

/// Spawns every healer and its party. `brain` creates any extra components that a healer needs.
pub fn spawn_parties<B: Bundle>(world: &mut World, brain: impl Fn() -> B) {
    for _ in 0..HEALERS {
        let party = [(); 5].map(|()| world.spawn(Vitals { health: 3000.0, incoming: 0.0 }).id());
        world.spawn((Party(party), Choice::default(), brain()));
    }
}

/// Gives about a fifth of all party members a new health, which may be full, and a new rate of
/// incoming damage. The values depend only on `round`, so both sides get the same ones.
pub fn apply_damage(world: &mut World, round: u64) {
    for (mut vitals, number) in world.query::<&mut Vitals>().iter_mut(world).zip(round << 20..) {
        let roll = (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as f64;
        if roll % 5.0 == 0.0 {
            *vitals = Vitals {
                health: (600.0 + roll % 4001.0).min(3000.0),
                incoming: (roll % 601.0 - 300.0).max(0.0),
            };
        }
    }
}
