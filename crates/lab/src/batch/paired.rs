//! The running totals of one measure in one variant, beside the baseline's on the same seeds.

use serde::{Deserialize, Serialize};

use super::summary::Figure;
use crate::stats::{Interval, Sample};

/// A measure's values, and their differences from the baseline's, seed by seed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Paired {
    pub(super) own: Sample,
    pub(super) difference: Sample,
}

impl Paired {
    pub(super) fn add(&mut self, own: i64, baseline: Option<i64>) {
        self.own.add(own);
        baseline.into_iter().for_each(|baseline| self.difference.add(own - baseline));
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.own.merge(&other.own);
        self.difference.merge(&other.difference);
    }

    /// The figure with this `value`. If it is `compared` with the baseline, it has the difference, divided by `unit`.
    pub(super) fn figure(&self, value: Interval, unit: f64, compared: bool) -> Figure {
        let (change, count) = (self.difference.mean(unit), self.difference.count());
        Figure {
            value: Interval { low: value.low.max(0.0), ..value },
            within_noise: compared.then_some(count < 2 || !change.excludes_zero()),
            difference: (compared && count > 0).then_some(change),
        }
    }
}
