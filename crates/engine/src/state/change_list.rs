//! The bookkeeping behind `World::changed_units`.
//!
//! Awake units count as changed in every step, so only sleepers are tracked here. A sleeper changes
//! in two ways: a rule or the host writes to it, or time alone does, as when it walks a patrol.

use fixedbitset::FixedBitSet;

use super::unit::Unit;
use crate::id::{Millis, UnitId};

/// The sleepers that have changed, or may change by themselves.
#[derive(Clone, Debug, Default)]
pub(super) struct ChangeList {
    /// The sleepers written to since the last call that passed time ended.
    pub(super) pending: Vec<UnitId>,
    /// Those written to between that moment and `since`.
    pub(super) reported: Vec<UnitId>,
    /// When the call before the last one ended.
    pub(super) since: Millis,
    /// The slots of the sleepers that can change with no write.
    pub(super) drifting: FixedBitSet,
}

impl ChangeList {
    /// Notes a write to a unit that is not awake.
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
        // Filling a world touches every unit once, and that room is never needed again.
        const USUAL: usize = 1 << 10;
        if self.reported.capacity() > 4 * USUAL && self.reported.len() < USUAL {
            self.reported.shrink_to(USUAL);
            self.pending.shrink_to(USUAL);
        }
        self.reported.clear();
        self.since = now;
    }
}
