//! The raw totals of a batch or a sweep.

use serde::{Deserialize, Serialize};

use super::summary::Summary;
use super::tally::Tally;
use crate::recipe::Recipe;

/// The totals of a batch or a sweep, from which every table, file and report is made. The serde
/// form is only for shard files, and may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub(crate) recipe: Recipe,
    pub(crate) about: String,
    pub(crate) seed: u64,
    pub(crate) interrupted: bool,
    /// For a sweep, the path and values of each varied setting. Empty for a plain batch.
    pub(crate) axes: Vec<(String, Vec<String>)>,
    /// The totals of each variant, the baseline first.
    pub(crate) tallies: Vec<Tally>,
}

impl Results {
    /// Computes the statistics of each variant, and compares them with the baseline's.
    pub fn summary(&self) -> Summary {
        let variants =
            self.tallies.iter().enumerate().map(|(index, tally)| tally.row(index > 0)).collect();
        Summary { seed: self.seed, interrupted: self.interrupted, variants }
    }

    /// How many fights were played of each variant.
    pub fn fights(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::fights)
    }

    pub(crate) fn merge(&mut self, tallies: &[Tally]) {
        self.tallies.iter_mut().zip(tallies).for_each(|(own, other)| own.merge(other));
    }
}
