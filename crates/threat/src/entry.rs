//! The rows of a table.

use smallvec::SmallVec;

use crate::clock::Nanos;

/// Threat and tallies stop here, so that they stay finite whatever is added to them.
pub const MAX_POINTS: f64 = 1e18;

/// Brings a total into `0..=MAX_POINTS`. NaN, from zero times infinity, counts as 0.
#[inline]
pub(crate) fn clamp_points(total: f64) -> f64 {
    let total = if total > 0.0 { total } else { 0.0 };
    if total < MAX_POINTS { total } else { MAX_POINTS }
}

/// The part of an entry that every tick and choice reads.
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

/// The rest of an entry.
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

    /// How many times it has hit the monster.
    pub fn hits(self) -> u64 {
        self.tally.hits
    }

    /// The damage it has dealt to the monster.
    pub fn damage(self) -> f64 {
        self.tally.damage
    }

    /// Its healing, or this monster's share where healing is split.
    pub fn healing(self) -> f64 {
        self.tally.healing
    }

    /// The resources it has spent near the monster.
    pub fn spent(self) -> f64 {
        self.tally.spent
    }
}

/// This many entries live inside the table, so that a list of tables is one run of memory.
const INLINE_ENTRIES: usize = 5;

/// Entries in order of arrival, as two parallel lists: a party's rows fit in two cache lines, and
/// scanning them beats hashing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entries<Id> {
    pub(crate) rows: SmallVec<[Row<Id>; INLINE_ENTRIES]>,
    pub(crate) tallies: SmallVec<[Tally; INLINE_ENTRIES]>,
}

impl<Id: Copy + PartialEq> Entries<Id> {
    pub(crate) const fn new() -> Self {
        Self { rows: SmallVec::new_const(), tallies: SmallVec::new_const() }
    }

    #[inline]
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
