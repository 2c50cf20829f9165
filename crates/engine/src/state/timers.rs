//! The timer queue: a priority queue of deadlines for casts, swings, auras, zones and respawns.
//!
//! A timer is plain data, so that it can be saved. Timers are never cancelled: the handler checks
//! whether its timer is still wanted.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::timing_wheel::TimingWheel;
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
#[derive(Clone, Debug)]
pub(crate) struct Timers {
    /// The timers of the next few seconds, which are nearly all.
    wheel: TimingWheel<Entry>,
    /// The timers that were outside the wheel's span when they were set. The span only moves on, so
    /// each is older than any timer of the same time in the wheel.
    heap: BinaryHeap<Entry>,
    /// The time of the earliest timer, or `Millis::MAX`.
    earliest: Millis,
    count: u64,
}

impl Default for Timers {
    fn default() -> Self {
        Self { wheel: TimingWheel::new(), heap: BinaryHeap::new(), earliest: Millis::MAX, count: 0 }
    }
}

impl Timers {
    pub(crate) fn set(&mut self, at: Millis, unit: UnitId, timer: Timer) {
        self.count += 1;
        self.earliest = self.earliest.min(at);
        let entry = Entry { at, order: self.count, unit, timer };
        if self.wheel.spans(at) { self.wheel.push(at, entry) } else { self.heap.push(entry) }
    }

    /// Every pending timer, in firing order.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (Millis, UnitId, Timer)> {
        let mut entries = self.heap.clone();
        self.wheel.visit_until(Millis::MAX, |entry| entries.push(*entry));
        entries.into_sorted_vec().into_iter().rev().map(|entry| (entry.at, entry.unit, entry.timer))
    }

    /// The time of the earliest timer, if it is due by `time`, and a mark for [`pop`](Self::pop)
    /// that covers the timers set so far.
    pub(crate) fn next_due(&self, time: Millis) -> Option<(Millis, u64)> {
        (self.earliest <= time).then_some((self.earliest, self.count))
    }

    /// Visits most timers that are due by `time`, as a hint for prefetching.
    pub(super) fn visit_due(&self, time: Millis, mut visit: impl FnMut(UnitId, Timer)) {
        self.wheel.visit_until(time, |entry| visit(entry.unit, entry.timer));
    }

    /// Removes the earliest timer, if it is due exactly at `time` and was set before `mark` was
    /// taken.
    pub(crate) fn pop(&mut self, time: Millis, mark: u64) -> Option<(UnitId, Timer)> {
        if self.earliest != time {
            return None;
        }
        self.wheel.advance_to(time);
        let entry = match self.heap.peek().filter(|first| first.at == time) {
            Some(first) if first.order > mark => None,
            Some(_) => self.heap.pop(),
            None => self.wheel.pop_if(|first| first.order <= mark),
        }?;
        let in_heap = self.heap.peek().map_or(Millis::MAX, |first| first.at);
        self.earliest = self.wheel.earliest().map_or(in_heap, |at| at.min(in_heap));
        Some((entry.unit, entry.timer))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |entry: &Self| i128::from(entry.at) << 64 | i128::from(entry.order);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::mix;

    #[test]
    fn timers_fire_by_time_and_then_in_the_order_they_were_set() {
        const DELAYS: [Millis; 10] = [-40, 0, 1, 63, 64, 2000, 4095, 4096, 4097, 9000];
        for seed in 0..20 {
            let (mut timers, mut expected, mut now) = (Timers::default(), Vec::new(), 0);
            let serial_of = |timer| if let Timer::Aura(serial) = timer { serial } else { 0 };
            for serial in 1..2000 {
                let roll = mix(seed, serial.into()) as usize;
                let at = now + DELAYS[roll % 10];
                timers.set(at, UnitId::VACANT, Timer::Aura(serial));
                expected.push((at, serial));
                expected.sort();
                let listed = timers.in_order().map(|(at, _, timer)| (at, serial_of(timer)));
                assert_eq!(listed.collect::<Vec<_>>(), expected);

                now += [0, 0, 0, 0, 1, 1, 63, 64, 1999, 4096][roll / 10 % 10];
                while let Some((due, mark)) = timers.next_due(now) {
                    let (_, timer) = timers.pop(due, mark).unwrap();
                    assert_eq!((due, serial_of(timer)), expected.remove(0));
                }
                assert!(expected.first().is_none_or(|next| next.0 > now));
            }
        }
    }

    #[test]
    fn a_timer_set_after_the_mark_waits_for_the_next_one() {
        for at in [10, 100_000] {
            let mut timers = Timers::default();
            timers.set(at, UnitId::VACANT, Timer::Cast);
            let (_, mark) = timers.next_due(at).unwrap();
            timers.set(at, UnitId::VACANT, Timer::Swing);
            assert!(matches!(timers.pop(at, mark), Some((_, Timer::Cast))));
            assert!(timers.pop(at, mark).is_none());
            let (_, mark) = timers.next_due(at).unwrap();
            assert!(matches!(timers.pop(at, mark), Some((_, Timer::Swing))));
        }
    }
}
