//! A timing wheel: a queue for each millisecond of the next few seconds.
//!
//! Adding and removing take constant time, where a binary heap of a large world's timers misses the
//! cache at each of its levels. The queues are linked lists in one array, so a warm wheel allocates nothing.

use crate::id::Millis;

/// The milliseconds that the wheel spans. One word then says which words of `occupied` have a bit set.
const SPAN: usize = 64 * 64;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    item: T,
    next: u32,
}

/// Items that are due within [`SPAN`] of the wheel's start. Those of one time keep their order.
#[derive(Clone, Debug)]
pub(super) struct TimingWheel<T> {
    start: Millis,
    /// The first and last node of each queue, at its time modulo [`SPAN`]. Stale unless it is occupied.
    queues: Box<[(u32, u32); SPAN]>,
    /// One bit for each queue that holds an item.
    occupied: [u64; 64],
    occupied_words: u64,
    nodes: Vec<Node<T>>,
    /// The first of a linked list of unused nodes.
    free: u32,
}

impl<T: Copy> TimingWheel<T> {
    pub(super) fn new() -> Self {
        let queues = Box::new([(0, 0); SPAN]);
        Self { start: 0, queues, occupied: [0; 64], occupied_words: 0, nodes: vec![], free: NONE }
    }

    pub(super) fn spans(&self, time: Millis) -> bool {
        (self.start..self.start + SPAN as Millis).contains(&time)
    }

    /// Moves the start on to `time`, if that is later. No item may be due before it.
    pub(super) fn advance_to(&mut self, time: Millis) {
        self.start = self.start.max(time);
    }

    /// Adds an item at a time that the wheel [spans](Self::spans).
    pub(super) fn push(&mut self, time: Millis, item: T) {
        let (slot, node) = (slot_of(time), Node { item, next: NONE });
        let index = if self.free == NONE {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        } else {
            let unused = self.free;
            self.free = self.nodes[unused as usize].next;
            self.nodes[unused as usize] = node;
            unused
        };
        if self.is_occupied(slot) {
            let last = std::mem::replace(&mut self.queues[slot].1, index);
            self.nodes[last as usize].next = index;
        } else {
            self.queues[slot] = (index, index);
            self.occupied[slot / 64] |= 1 << (slot % 64);
            self.occupied_words |= 1 << (slot / 64);
        }
    }

    /// Removes the first item that is due at the wheel's start, if it `suits`.
    pub(super) fn pop_if(&mut self, suits: impl FnOnce(&T) -> bool) -> Option<T> {
        let slot = Some(slot_of(self.start)).filter(|&slot| self.is_occupied(slot))?;
        let index = self.queues[slot].0;
        let node = Some(&mut self.nodes[index as usize]).filter(|node| suits(&node.item))?;
        let next = node.next;
        node.next = self.free;
        self.free = index;
        self.queues[slot].0 = next;
        // An emptied queue loses its bit, and so does an emptied word.
        self.occupied[slot / 64] &= !(u64::from(next == NONE) << (slot % 64));
        self.occupied_words &= !(u64::from(self.occupied[slot / 64] == 0) << (slot / 64));
        Some(node.item)
    }

    /// The time of the earliest item.
    pub(super) fn earliest(&self) -> Option<Millis> {
        let slot = slot_of(self.start);
        let (word, bit) = (slot / 64, slot % 64);
        let rest_of_word = self.occupied[word] >> bit;
        if rest_of_word != 0 {
            return Some(self.start + Millis::from(rest_of_word.trailing_zeros()));
        }
        // The search goes round the wheel, and ends with the part of this word that lies before the start.
        let later =
            Some(self.occupied_words.rotate_right(word as u32 + 1)).filter(|&it| it != 0)?;
        let words_on = later.trailing_zeros() as usize + 1;
        let first_bit = self.occupied[(word + words_on) % 64].trailing_zeros() as usize;
        Some(self.start + (words_on * 64 + first_bit - bit) as Millis)
    }

    /// Visits the items that are due by `time`, in order.
    pub(super) fn visit_until(&self, time: Millis, mut visit: impl FnMut(&T)) {
        let slots = (self.start..=time).take(SPAN).map(slot_of);
        for slot in slots.filter(|&slot| self.is_occupied(slot)) {
            let mut index = self.queues[slot].0;
            while let Some(node) = self.nodes.get(index as usize) {
                visit(&node.item);
                index = node.next;
            }
        }
    }

    fn is_occupied(&self, slot: usize) -> bool {
        self.occupied[slot / 64] >> (slot % 64) & 1 == 1
    }
}

fn slot_of(time: Millis) -> usize {
    time as usize % SPAN
}
