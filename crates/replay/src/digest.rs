//! Hashes of exact state. A frame rounds positions and threat, so a replay compares these hashes to
//! detect differences that the rounding would hide.

use std::fmt;

use holdthreat_engine::{Point, UnitView, World};

/// A 64-bit FNV-1a hash, which is the same on every platform and in every version. It displays in
/// hex.
#[derive(Clone, Copy, Debug)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }
}

impl Digest {
    /// Adds bytes to the hash.
    pub fn add(&mut self, bytes: &[u8]) {
        let add = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        self.0 = bytes.iter().fold(self.0, add);
    }

    /// Adds a point to the hash. `-0.0` and `0.0` hash the same.
    pub fn add_point(&mut self, Point { x, y, z }: Point) {
        [x, y, z].iter().for_each(|metres| self.add(&(metres + 0.0).to_le_bytes()));
    }

    /// Adds a unit's position, resources, health and threat table to the hash.
    pub fn add_unit(&mut self, unit: UnitView) {
        self.add_point(unit.position());
        let amounts = unit.resources().map(|pool| pool.amount).chain([unit.health()]);
        amounts.for_each(|amount| self.add(&amount.to_le_bytes()));
        unit.opponents().for_each(|opponent| self.add(&opponent.threat.to_le_bytes()));
    }

    /// Adds every unit to the hash, in the order of [`World::units`].
    pub fn add_world(&mut self, world: &World) {
        world.units().for_each(|unit| self.add_unit(unit));
    }
}

/// A wrapping sum of digests, so that one unit's digest can be replaced without hashing the other
/// units again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DigestSum(u64);

impl DigestSum {
    pub(crate) fn add(&mut self, digest: Digest) {
        self.0 = self.0.wrapping_add(digest.0);
    }

    pub(crate) fn remove(&mut self, digest: Digest) {
        self.0 = self.0.wrapping_sub(digest.0);
    }

    pub(crate) fn total(self) -> Digest {
        Digest(self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
