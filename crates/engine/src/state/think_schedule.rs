//! Time-slices the AI: each awake unit is in one bucket, and one bucket thinks in each time slice.
//!
//! Within a bucket, units think in the order of their tie-break keys. Joins and leaves are only
//! recorded, and are applied when the bucket next runs, so a whole world can wake or fall asleep at
//! once for the cost of one sort.

use crate::id::UnitId;

/// A unit's `Unit::tie_break` key, which decides both its bucket and its order in that bucket.
type Turn = (u32, UnitId);

#[derive(Clone, Debug, Default)]
struct Bucket {
    /// Sorted. While `has_leavers` is set, it may include units that have gone to sleep.
    turns: Vec<Turn>,
    joining: Vec<Turn>,
    has_leavers: bool,
}

/// One bucket for each time slice of the think interval.
#[derive(Clone, Debug)]
pub(crate) struct ThinkSchedule(Vec<Bucket>);

impl ThinkSchedule {
    pub(crate) fn new(count: usize) -> Self {
        Self(vec![Bucket::default(); count])
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn join(&mut self, turn: Turn) {
        self.bucket_of(turn).joining.push(turn);
    }

    /// Whether the unit with this key is scheduled.
    pub(crate) fn has(&self, turn: Turn) -> bool {
        let bucket = &self.0[turn.0 as usize % self.count()];
        bucket.turns.binary_search(&turn).is_ok() || bucket.joining.contains(&turn)
    }

    pub(crate) fn leave(&mut self, turn: Turn) {
        self.bucket_of(turn).has_leavers = true;
    }

    /// The next unit to think in `bucket`, where `taken` is the caller's cursor into it. A unit
    /// that wakes while its bucket is running gets the same turn as if it had never slept, so
    /// sleeping does not change the outcome.
    #[inline]
    pub(crate) fn next(
        &mut self,
        bucket: usize,
        taken: &mut usize,
        is_awake: impl Fn(UnitId) -> bool,
    ) -> Option<UnitId> {
        let bucket = &mut self.0[bucket];
        if !bucket.joining.is_empty() {
            bucket.merge_joiners(taken);
        }
        while let Some(&(_, id)) = bucket.turns.get(*taken) {
            *taken += 1;
            if !bucket.has_leavers || is_awake(id) {
                return Some(id);
            }
        }
        if bucket.has_leavers {
            bucket.remove_leavers(is_awake);
        }
        None
    }

    /// The units that are likely to think next in `bucket`. Joins and leaves are not counted.
    pub(crate) fn upcoming(&self, bucket: usize, taken: usize) -> impl Iterator<Item = UnitId> {
        self.0[bucket].turns.iter().skip(taken).map(|turn| turn.1)
    }

    fn bucket_of(&mut self, turn: Turn) -> &mut Bucket {
        let count = self.count();
        &mut self.0[turn.0 as usize % count]
    }
}

impl Bucket {
    /// Merges `joining` into `turns` in place, from the back. `taken` advances past any new entry
    /// that sorts before the cursor, because its turn has already passed.
    #[inline(never)]
    fn merge_joiners(&mut self, taken: &mut usize) {
        let Self { turns, joining, .. } = self;
        joining.sort_unstable();
        joining.dedup();
        joining.retain(|turn| turns.binary_search(turn).is_err());
        if let Some(last) = turns[..*taken].last() {
            *taken += joining.partition_point(|turn| turn < last);
        }
        let mut unmoved = turns.len();
        turns.extend_from_slice(joining);
        while let Some(turn) = joining.pop() {
            let place = turns[..unmoved].partition_point(|other| *other < turn);
            turns.copy_within(place..unmoved, place + joining.len() + 1);
            turns[place + joining.len()] = turn;
            unmoved = place;
        }
    }

    /// Removes the units that are no longer awake.
    #[inline(never)]
    fn remove_leavers(&mut self, is_awake: impl Fn(UnitId) -> bool) {
        self.turns.retain(|turn| is_awake(turn.1));
        self.has_leavers = false;
        // Populating a world wakes every unit once. Free that capacity, which is rarely needed
        // again.
        let room = 1024.max(2 * self.turns.len());
        for list in [&mut self.turns, &mut self.joining] {
            if list.capacity() > 4 * room {
                list.shrink_to(room);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::rng::{Purpose, Rng};

    #[test]
    fn turns_come_in_order_of_lot_whoever_joins_or_leaves_meanwhile() {
        let mut rng = Rng::new(1, 1);
        let turn_of = |slot: u32| (slot * 7 % 23, UnitId::first_in(slot));
        let (mut buckets, mut awake, mut turns) = (ThinkSchedule::new(1), BTreeSet::new(), 0);
        for _ in 0..500 {
            let (mut taken, mut last) = (0, None);
            loop {
                for _ in 0..rng.bits(Purpose::Amount) % 4 {
                    let turn = turn_of((rng.bits(Purpose::Amount) % 40) as u32);
                    if awake.insert(turn) {
                        buckets.join(turn);
                    } else {
                        awake.remove(&turn);
                        buckets.leave(turn);
                    }
                }
                last = awake.iter().copied().find(|&turn| Some(turn) > last);
                let next = buckets.next(0, &mut taken, |id| awake.contains(&turn_of(id.slot())));
                assert_eq!(next, last.map(|turn| turn.1));
                turns += 1;
                if next.is_none() {
                    break;
                }
            }
        }
        assert!(turns > 5000);
    }
}
