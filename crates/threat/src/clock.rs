//! A table's own time. Integers, so that a hundred ticks of 0.03 s are exactly 3 s.

pub(crate) type Nanos = i64;

/// Rounds to the nearest nanosecond and saturates. `seconds` is not negative.
#[inline]
pub(crate) fn nanos(seconds: f64) -> Nanos {
    (seconds * 1e9 + 0.5) as Nanos
}

#[inline]
pub(crate) fn seconds(nanos: Nanos) -> f64 {
    nanos as f64 / 1e9
}
