//! The per-step budget that limits how many units formulas may scan.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts the units that formulas have scanned. Queries hold only a shared reference, so the count
/// needs interior mutability. It is atomic only so that threads can share a world for reading.
#[derive(Debug, Default)]
pub(crate) struct QueryBudget {
    count: AtomicU64,
    limit: u64,
}

impl QueryBudget {
    pub(crate) fn total(&self) -> u64 {
        self.count.load(Relaxed)
    }

    pub(crate) fn add(&self, more: u64) {
        self.count.store(self.total() + more, Relaxed);
    }

    /// Sets the limit to `more` above the current count.
    pub(crate) fn allow(&mut self, more: u64) {
        self.limit = self.total() + more;
    }

    /// The remaining budget. It is negative once the limit has been exceeded.
    pub(crate) fn left(&self) -> i64 {
        self.limit as i64 - self.total() as i64
    }

    /// Resets the count so that [`left`](Self::left) returns `left`, when a save is loaded.
    pub(crate) fn set_left(&mut self, left: i64) {
        *self = Self { count: left.min(0).unsigned_abs().into(), limit: left.max(0) as u64 };
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.total() > self.limit
    }
}

impl Clone for QueryBudget {
    fn clone(&self) -> Self {
        Self { count: self.total().into(), limit: self.limit }
    }
}
