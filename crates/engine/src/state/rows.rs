//! The memory layout of units: one array of rows, with the awake units packed at the front.
//!
//! A large world has a few thousand awake units among a hundred thousand sleeping ones. Packing
//! keeps the data that a step reads within a few megabytes. A unit's id gives its slot, which never
//! changes, and `row_of` maps that slot to its current row.

use super::unit::Unit;
use crate::capacity;
use crate::invariant::{Validation, check};

/// The units of every slot, vacant ones too. Rows `0..awake` are the awake set.
#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    rows: Vec<Unit>,
    row_of: Vec<u32>,
    slot_of: Vec<u32>,
    awake: usize,
}

impl Rows {
    /// The number of slots.
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Adds a slot for `unit`, outside the awake set.
    pub(super) fn push(&mut self, unit: Unit) {
        let next = self.rows.len() as u32;
        for list in [&mut self.row_of, &mut self.slot_of] {
            capacity::reserve_one(list);
            list.push(next);
        }
        capacity::reserve_one(&mut self.rows);
        self.rows.push(unit);
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: u32) -> Option<&Unit> {
        self.rows.get(*self.row_of.get(slot as usize)? as usize)
    }

    /// The unit in a slot that is known to exist.
    #[inline(always)]
    pub(super) fn at(&self, slot: u32) -> &Unit {
        &self.rows[self.row_of[slot as usize] as usize]
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, slot: u32) -> &mut Unit {
        &mut self.rows[self.row_of[slot as usize] as usize]
    }

    /// Every unit in slot order. Rules must not depend on row order, which a save does not keep.
    pub(super) fn by_slot(&self) -> impl Iterator<Item = &Unit> {
        self.row_of.iter().map(|&row| &self.rows[row as usize])
    }

    /// The awake units, in an order that depends on when they woke and slept.
    pub(super) fn awake(&self) -> &[Unit] {
        &self.rows[..self.awake]
    }

    /// Moves a slot that is outside the awake set into it.
    pub(super) fn add_to_awake(&mut self, slot: u32) {
        self.swap(self.row_of[slot as usize] as usize, self.awake);
        self.awake += 1;
    }

    /// Moves a slot that is in the awake set out of it. The last awake unit fills the gap.
    pub(super) fn remove_from_awake(&mut self, slot: u32) {
        self.awake -= 1;
        self.swap(self.row_of[slot as usize] as usize, self.awake);
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.rows.swap(a, b);
        self.slot_of.swap(a, b);
        self.row_of[self.slot_of[a] as usize] = a as u32;
        self.row_of[self.slot_of[b] as usize] = b as u32;
    }

    pub(super) fn validate(&self) -> Validation {
        for (row, (unit, &slot)) in self.rows.iter().zip(&self.slot_of).enumerate() {
            check!(self.row_of[slot as usize] as usize == row, "slot {slot} has lost its row");
            check!(unit.is_vacant() || unit.id.slot() == slot, "{:?} is in slot {slot}", unit.id);
            check!(unit.awake == (row < self.awake), "the awake set is wrong for {:?}", unit.id);
        }
        Ok(())
    }
}
