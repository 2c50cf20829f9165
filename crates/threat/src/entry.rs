//! The entries of a threat table: each attacker's points and running totals.

use smallvec::SmallVec;

use crate::clock::Nanos;

/// The cap on threat and on an entry's totals, which keeps them finite whatever is added.
pub const MAX_POINTS: f64 = 1e18;

/// Clamps a total to `0..=MAX_POINTS`. NaN, from zero times infinity, counts as 0.
#[inline]
pub(crate) fn clamp_points(total: f64) -> f64 {
    let total = if total > 0.0 { total } else { 0.0 };
    if total < MAX_POINTS { total } else { MAX_POINTS }
}

/// The hot part of an entry, which every tick and choice reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row<Id> {
    pub(crate) id: Id,
    pub(crate) points: f64,
}

impl<Id> Row<Id> {
    #[inline]
    pub(crate) fn add(&mut self, points: f64) {
        self.points = clamp_points(self.points + points);
    }
}

/// The cold part of an entry: its running totals, and the inputs to decay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub(crate) last_event: Nanos,
    pub(crate) affinity: f64,
    pub(crate) hits: u64,
    pub(crate) damage: f64,
    pub(crate) healing: f64,
    pub(crate) spent: f64,
}

/// What a table remembers about one attacker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry<Id> {
    pub(crate) row: Row<Id>,
    pub(crate) tally: Tally,
}

impl<Id: Copy> Entry<Id> {
    /// The attacker.
    pub fn id(self) -> Id {
        self.row.id
    }

    /// Raw threat, without temporary offsets.
    pub fn points(self) -> f64 {
        self.row.points
    }

    /// How many times the attacker has hit the monster.
    pub fn hits(self) -> u64 {
        self.tally.hits
    }

    /// The total damage that the attacker has dealt to the monster.
    pub fn damage(self) -> f64 {
        self.tally.damage
    }

    /// The attacker's total healing. Where healing is split, only this monster's share counts.
    pub fn healing(self) -> f64 {
        self.tally.healing
    }

    /// The total resources that the attacker has spent near the monster.
    pub fn spent(self) -> f64 {
        self.tally.spent
    }
}

/// How many entries are stored inline: enough for a party, so that a list of tables is contiguous
/// in memory.
const INLINE_ENTRIES: usize = 5;

/// The entries in order of arrival, as two parallel lists. A party's rows fit in two cache lines,
/// so a linear scan is faster than a hash map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entries<Id> {
    pub(crate) rows: SmallVec<[Row<Id>; INLINE_ENTRIES]>,
    pub(crate) tallies: SmallVec<[Tally; INLINE_ENTRIES]>,
}

impl<Id: Copy + PartialEq> Entries<Id> {
    pub(crate) const fn new() -> Self {
        Self { rows: SmallVec::new_const(), tallies: SmallVec::new_const() }
    }

    #[inline(always)]
    pub(crate) fn find(&self, id: Id) -> Option<usize> {
        self.rows.iter().position(|row| row.id == id)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Entry<Id>> + Clone {
        self.rows.iter().zip(&self.tallies).map(|(&row, &tally)| Entry { row, tally })
    }

    pub(crate) fn push(&mut self, entry: Entry<Id>) {
        self.rows.push(entry.row);
        self.tallies.push(entry.tally);
    }

    pub(crate) fn remove(&mut self, index: usize) -> Entry<Id> {
        Entry { row: self.rows.remove(index), tally: self.tallies.remove(index) }
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.tallies.clear();
    }
}
