//! A short stand-in for a lot of exact state.

use std::fmt;

use holdthreat_engine::{Point, World};

/// FNV-1a, which is the same on every platform and in every version. It displays in hex.
#[derive(Clone, Copy, Debug)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }
}

impl Digest {
    /// Takes in some bytes.
    pub fn add(&mut self, bytes: &[u8]) {
        let add = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        self.0 = bytes.iter().fold(self.0, add);
    }

    /// Takes in a place.
    pub fn add_point(&mut self, Point { x, y, z }: Point) {
        [x, y, z].iter().for_each(|metres| self.add(&(metres + 0.0).to_le_bytes()));
    }

    /// Takes in every unit's position, resources, health and threat.
    pub fn add_world(&mut self, world: &World) {
        for unit in world.units() {
            self.add_point(unit.position());
            let amounts = unit.resources().map(|pool| pool.amount).chain([unit.health()]);
            amounts.for_each(|amount| self.add(&amount.to_le_bytes()));
            unit.opponents().for_each(|opponent| self.add(&opponent.threat.to_le_bytes()));
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
