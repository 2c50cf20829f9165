//! A table's clock. It counts whole nanoseconds, so that 100 ticks of 0.03 s are exactly 3 s.

pub(crate) type Nanos = i64;

/// Converts to the nearest nanosecond, saturating. `seconds` must not be negative.
#[inline]
pub(crate) fn nanos(seconds: f64) -> Nanos {
    (seconds * 1e9 + 0.5) as Nanos
}

#[inline]
pub(crate) fn seconds(nanos: Nanos) -> f64 {
    nanos as f64 / 1e9
}
