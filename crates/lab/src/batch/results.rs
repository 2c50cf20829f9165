//! All that a batch has counted.

use serde::{Deserialize, Serialize};

use super::summary::Summary;
use super::tally::Tally;
use crate::recipe::Recipe;

/// The sums of a batch or a sweep, from which every table, file and report is made. Their
/// serde form is for shards alone, and may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub(crate) recipe: Recipe,
    pub(crate) about: String,
    pub(crate) seed: u64,
    pub(crate) interrupted: bool,
    /// For a sweep: each setting, with its values.
    pub(crate) axes: Vec<(String, Vec<String>)>,
    pub(crate) tallies: Vec<Tally>,
}

impl Results {
    /// Each variant, compared with the first.
    pub fn summary(&self) -> Summary {
        let variants =
            self.tallies.iter().enumerate().map(|(index, tally)| tally.row(index > 0)).collect();
        Summary { seed: self.seed, interrupted: self.interrupted, variants }
    }

    /// How many fights each variant has had.
    pub fn fights(&self) -> u64 {
        self.tallies.first().map_or(0, Tally::fights)
    }

    pub(crate) fn merge(&mut self, tallies: &[Tally]) {
        self.tallies.iter_mut().zip(tallies).for_each(|(own, other)| own.merge(other));
    }
}
