//! Dirty tracking for `World::changed_units`.
//!
//! Awake units count as changed in every step, so only sleeping units are tracked here. One changes
//! either when a rule or the host writes to it, or through time alone, as when it walks a patrol.

use fixedbitset::FixedBitSet;

use super::unit::Unit;
use crate::id::{Millis, UnitId};

/// The sleeping units that have been written to, or that can change through time alone.
#[derive(Clone, Debug, Default)]
pub(super) struct ChangeList {
    /// The units written to since the end of the last call that advanced time.
    pub(super) pending: Vec<UnitId>,
    /// The units written to between `since` and the end of that call.
    pub(super) reported: Vec<UnitId>,
    /// The world time at which the current report begins.
    pub(super) since: Millis,
    /// The slots of the sleeping units that can change through time alone.
    pub(super) drifting: FixedBitSet,
}

impl ChangeList {
    /// Returns `unit` for writing, having listed it as changed if it is asleep.
    #[inline(always)]
    pub(super) fn note_write<'a>(&mut self, unit: &'a mut Unit) -> &'a mut Unit {
        if !unit.awake {
            self.touch(unit);
        }
        unit
    }

    /// Records a write to a unit that is not awake.
    #[cold]
    #[inline(never)]
    pub(super) fn touch(&mut self, unit: &mut Unit) {
        if !std::mem::replace(&mut unit.listed_as_changed, true) {
            self.pending.push(unit.id);
        }
    }

    /// Starts a new report at `now`.
    #[inline]
    pub(super) fn forget_reported(&mut self, now: Millis) {
        // Populating a world touches every unit once. Free that capacity, which is not needed
        // again.
        const KEPT_CAPACITY: usize = 1 << 10;
        if self.reported.capacity() > 4 * KEPT_CAPACITY && self.reported.len() < KEPT_CAPACITY {
            self.reported.shrink_to(KEPT_CAPACITY);
            self.pending.shrink_to(KEPT_CAPACITY);
        }
        self.reported.clear();
        self.since = now;
    }
}
