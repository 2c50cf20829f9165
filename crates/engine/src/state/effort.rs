//! A count of work that a query can add to, though it may change nothing else.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many units formulas have looked at. Atomic only so that a world can be shared for reading.
#[derive(Debug, Default)]
pub(crate) struct Glances {
    count: AtomicU64,
    limit: u64,
}

impl Glances {
    pub(crate) fn total(&self) -> u64 {
        self.count.load(Relaxed)
    }

    pub(crate) fn add(&self, more: u64) {
        self.count.store(self.total() + more, Relaxed);
    }

    pub(crate) fn allow(&mut self, more: u64) {
        self.limit = self.total() + more;
    }

    pub(crate) fn are_spent(&self) -> bool {
        self.total() > self.limit
    }
}

impl Clone for Glances {
    fn clone(&self) -> Self {
        Self { count: self.total().into(), limit: self.limit }
    }
}
