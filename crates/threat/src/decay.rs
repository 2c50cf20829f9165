//! Threat decay over time. One long tick removes as much threat as many short ones.

use crate::clock::{Nanos, nanos, seconds};
use crate::entry::Entries;
use crate::rules::Decay;

/// Whether time changes a table's entries under these rules.
#[inline]
pub(crate) fn is_on(decay: &Decay) -> bool {
    decay.per_second != 0.0 || decay.k != 0.0 || decay.forget_after.is_some()
}

/// Decays `entries` over the time from `from` to `to`, which is `elapsed` seconds. Returns whether
/// any entry is left with no points, and so could be removed.
#[inline]
pub(crate) fn apply<Id>(
    decay: &Decay,
    entries: &mut Entries<Id>,
    (from, to): (Nanos, Nanos),
    elapsed: f64,
) -> bool {
    if !is_on(decay) {
        return false;
    }
    let mut loss = decay.per_second * elapsed;
    if decay.k > 0.0 || decay.grace > 0.0 {
        apply_per_entry(decay, entries, from, to);
        loss = 0.0;
    }
    let mut emptied = false;
    for row in &mut entries.rows {
        let left = row.points - loss;
        row.points = if left > 0.0 { left } else { 0.0 };
        emptied |= left <= 0.0;
    }
    emptied
}

/// The slow path, for proportional decay and grace periods, where each entry loses a different
/// amount.
#[inline(never)]
fn apply_per_entry<Id>(decay: &Decay, entries: &mut Entries<Id>, from: Nanos, to: Nanos) {
    let (grace, interval) = (nanos(decay.grace), nanos(decay.interval));
    for (row, tally) in entries.rows.iter_mut().zip(&entries.tallies) {
        let start = tally.last_event.saturating_add(grace).clamp(from, to);
        let intervals = to / interval - start / interval;
        if decay.k > 0.0 && intervals > 0 {
            // At affinity 0 the division gives infinity, so the entry loses everything.
            let share_lost = (decay.k * decay.k / (10_000.0 * tally.affinity)).min(1.0);
            row.points -= row.points * share_lost;
            row.points *= power(1.0 - share_lost, intervals - 1);
        }
        row.add(-decay.per_second * seconds(to - start));
    }
}

/// Raises `base` to a power by repeated squaring, which gives the same bits on every platform and
/// is quick for any exponent.
fn power(mut base: f64, mut exponent: i64) -> f64 {
    let mut result = 1.0;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result *= base;
        }
        base *= base;
        exponent /= 2;
    }
    result
}
