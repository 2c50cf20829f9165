//! A set of indices that is emptied in constant time, so that a search costs only what it visits.

#[derive(Default)]
pub(crate) struct Marks {
    /// For each index, the last round in which it was marked.
    rounds: Vec<u32>,
    round: u32,
}

impl Marks {
    /// Empties the set, and makes room for the indices below `len`.
    pub(crate) fn reset(&mut self, len: usize) {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        self.rounds.resize(len.max(self.rounds.len()), 0);
    }

    /// Marks `index`, and returns whether it was unmarked.
    pub(crate) fn insert(&mut self, index: u32) -> bool {
        std::mem::replace(&mut self.rounds[index as usize], self.round) != self.round
    }

    pub(crate) fn contains(&self, index: u32) -> bool {
        self.rounds[index as usize] == self.round
    }
}
