//! Exact arithmetic on points and directions.

/// A point or a direction, in millimetres east and north.
pub type Vector = [i32; 2];

/// The largest coordinate that any input may have. Products of differences then fit in an `i64`.
pub const MAX_COORDINATE: i32 = 1 << 28;

/// The direction from `from` to `to`.
pub(crate) fn between(from: Vector, to: Vector) -> Vector {
    [to[0] - from[0], to[1] - from[1]]
}

/// The cross product: positive if `b` points to the left of `a`, and negative if to the right.
pub(crate) fn cross(a: Vector, b: Vector) -> i64 {
    i64::from(a[0]) * i64::from(b[1]) - i64::from(a[1]) * i64::from(b[0])
}

/// Positive if `point` is to the left of the line from `from` to `to`, and negative if to the right.
pub(crate) fn side(from: Vector, to: Vector, point: Vector) -> i64 {
    cross(between(from, to), between(from, point))
}

pub(crate) fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

pub(crate) fn distance(from: Vector, to: Vector) -> f64 {
    length(between(from, to).map(f64::from))
}
