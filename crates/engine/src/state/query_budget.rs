//! A count of work that a query can add to, though it may change nothing else.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many units formulas have looked at. Atomic only so that a world can be shared for reading.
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

    pub(crate) fn allow(&mut self, more: u64) {
        self.limit = self.total() + more;
    }

    /// What is left of the allowance. Below 0 once it is spent.
    pub(crate) fn left(&self) -> i64 {
        self.limit as i64 - self.total() as i64
    }

    /// Starts the count again, with so much left.
    pub(crate) fn leave(&mut self, left: i64) {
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
