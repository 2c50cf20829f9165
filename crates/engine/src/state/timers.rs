//! Deadlines. Each is plain data, so that it can be saved, and none is ever cancelled: whoever it
//! wakes checks that it is still wanted.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::id::{AbilityId, Millis, UnitId};

/// What a deadline is for. Each belongs to one unit, and lapses if that unit is gone.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Timer {
    /// A cast finishes, or a channel ticks.
    Cast,
    /// The queued cast may start.
    Queue,
    Swing,
    /// The unit's aura with this serial ticks or runs out.
    Aura(u32),
    /// Its zone in this slot strikes, if it still has this serial.
    Zone(u32, u32),
    /// Its projectile arrives, this deep in a chain and after so many milliseconds.
    Projectile(AbilityId, UnitId, u8, u32),
    /// This trigger fires, if the fight or phase with this serial still runs.
    Trigger(u8, u32),
    Regen,
    Despawn,
    Respawn,
    /// It wakes, to give back its combat state.
    Wake,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    at: Millis,
    order: u64,
    unit: UnitId,
    timer: Timer,
}

/// Deadlines in order of time, and those of one millisecond in the order in which they were set.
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

    /// Every deadline, in the order in which they will run.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (Millis, UnitId, Timer)> {
        let entries = self.heap.clone().into_sorted_vec();
        entries.into_iter().rev().map(|entry| (entry.at, entry.unit, entry.timer))
    }

    /// The time of the first deadline if it is at or before `time`, and a mark of those set so far.
    pub(crate) fn next_due(&self, time: Millis) -> Option<(Millis, u64)> {
        self.heap.peek().filter(|first| first.at <= time).map(|first| (first.at, self.count))
    }

    /// Takes the first deadline, if it is at `time` and was set before the mark was made.
    pub(crate) fn pop(&mut self, time: Millis, mark: u64) -> Option<(UnitId, Timer)> {
        self.heap.peek().filter(|first| first.at == time && first.order <= mark)?;
        self.heap.pop().map(|entry| (entry.unit, entry.timer))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| (entry.at as u128) << 64 | u128::from(entry.order);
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
