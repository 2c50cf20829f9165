//! The awake set: a dense list of the units that think, with constant-time insertion and removal.
//!
//! A large world has a few thousand awake units among a hundred thousand sleeping ones, and whatever
//! runs every step walks this list and never the whole world. The units themselves stay in their
//! slots, so that looking one up by id remains a single index.

use crate::capacity;
use crate::id::UnitId;
use crate::invariant::{Validation, check};

/// A sparse set of unit ids.
#[derive(Clone, Debug, Default)]
pub(super) struct AwakeSet {
    dense: Vec<UnitId>,
    /// For the slot of each member, its index in `dense`.
    index_of: Vec<u32>,
}

impl AwakeSet {
    /// The members, in an order that a save does not keep, so no rule may depend on it.
    pub(super) fn ids(&self) -> &[UnitId] {
        &self.dense
    }

    /// Adds a unit that is not a member.
    pub(super) fn insert(&mut self, id: UnitId) {
        let slot = id.slot() as usize;
        if slot >= self.index_of.len() {
            capacity::reserve_one(&mut self.index_of);
            self.index_of.resize(slot + 1, 0);
        }
        self.index_of[slot] = self.dense.len() as u32;
        self.dense.push(id);
    }

    /// Removes a member. The last one fills the gap.
    pub(super) fn remove(&mut self, id: UnitId) {
        let index = self.index_of[id.slot() as usize];
        self.dense.swap_remove(index as usize);
        if let Some(moved) = self.dense.get(index as usize) {
            self.index_of[moved.slot() as usize] = index;
        }
        // Every unit of a new world is awake at first. Free that capacity as they fall asleep.
        if self.dense.capacity() > 4 * self.dense.len().max(256) {
            self.dense.shrink_to(2 * self.dense.len());
        }
    }

    pub(super) fn validate(&self) -> Validation {
        for (index, id) in (0..).zip(&self.dense) {
            check!(self.index_of[id.slot() as usize] == index, "{id:?} is lost in the awake set");
        }
        Ok(())
    }
}
