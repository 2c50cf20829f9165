//! The timer queue: a priority queue of deadlines for casts, swings, auras, zones and respawns.
//!
//! A timer is plain data, so that it can be saved. Timers are never cancelled: the handler checks
//! whether its timer is still wanted.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::id::{AbilityId, Millis, UnitId};

/// What happens when a timer fires. Each timer belongs to one unit, and is ignored if that is gone.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Timer {
    /// A cast finishes, or a channel ticks.
    Cast,
    /// The queued cast may start.
    Queue,
    /// The next auto-attack is due.
    Swing,
    /// The unit's aura with this serial number ticks or expires.
    Aura(u32),
    /// A zone strikes: (slot, serial). The serial detects that the slot has been reused.
    Zone(u32, u32),
    /// A projectile arrives: (ability, target, effect chain depth, flight time in milliseconds,
    /// serial of its snapshot).
    Projectile(AbilityId, UnitId, u8, u32, u32),
    /// A script trigger fires: (index, serial of its fight or phase). It is ignored if that fight
    /// or phase has ended.
    Trigger(u8, u32),
    /// The trigger with this index, which runs at peace too, may be due.
    PeaceTrigger(u8),
    /// The next step of a timeline may be due: (whether it is the phase's, serial of the fight or phase).
    Timeline(bool, u32),
    /// The next landing of a repeating area is shown: (slot, serial).
    ShowZone(u32, u32),
    Regen,
    Despawn,
    Respawn,
    /// A sleeping unit wakes, so that it can return its combat state to the pool.
    Wake,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    at: Millis,
    order: u64,
    unit: UnitId,
    timer: Timer,
}

/// The pending timers, ordered by time. Timers with equal times fire in the order they were set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    heap: BinaryHeap<Entry>,
    count: u64,
}

impl Timers {
    pub(crate) fn set(&mut self, at: Millis, unit: UnitId, timer: Timer) {
        self.count += 1;
        self.heap.push(Entry { at, order: self.count, unit, timer });
    }

    /// Every pending timer, in firing order.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (Millis, UnitId, Timer)> {
        let entries = self.heap.clone().into_sorted_vec();
        entries.into_iter().rev().map(|entry| (entry.at, entry.unit, entry.timer))
    }

    /// The time of the earliest timer, if it is due by `time`, and a mark for [`pop`](Self::pop)
    /// that covers the timers set so far.
    pub(crate) fn next_due(&self, time: Millis) -> Option<(Millis, u64)> {
        self.heap.peek().filter(|first| first.at <= time).map(|first| (first.at, self.count))
    }

    /// Lists the units of timers that are due by `time`, as a hint for prefetching.
    pub(super) fn owners_due(&self, time: Millis, owners: &mut impl Extend<UnitId>) {
        // In a binary heap, nothing below an entry that is not due can be due.
        fn visit(heap: &[Entry], index: usize, time: Millis, owners: &mut impl Extend<UnitId>) {
            if let Some(entry) = heap.get(index).filter(|entry| entry.at <= time) {
                owners.extend([entry.unit]);
                (1..=2).for_each(|child| visit(heap, 2 * index + child, time, owners));
            }
        }
        visit(self.heap.as_slice(), 0, time, owners);
    }

    /// Removes the earliest timer, if it is due exactly at `time` and was set before `mark` was
    /// taken.
    pub(crate) fn pop(&mut self, time: Millis, mark: u64) -> Option<(UnitId, Timer)> {
        self.heap.peek().filter(|first| first.at == time && first.order <= mark)?;
        self.heap.pop().map(|entry| (entry.unit, entry.timer))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| (entry.at as u128) << 64 | u128::from(entry.order);
        // Reversed, because `BinaryHeap` is a max-heap and the earliest timer must come first.
        key(other).cmp(&key(self))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl Eq for Entry {}
