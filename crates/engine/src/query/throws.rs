//! Where a knockback or a pull takes a unit.

use crate::defs::Definitions;
use crate::space::{Heading, Point};

/// The distance at which a pull or a charge stops, as a fraction of melee range.
const PULL_STOP_SHARE: f32 = 0.7;

/// Where a unit at `from` is thrown, if nothing is in the way: up to `metres` towards `anchor`, or
/// away from it if `metres` is negative. A unit on the anchor itself is thrown along `facing`.
pub(crate) fn destination(
    defs: &Definitions,
    from: Point,
    facing: Heading,
    anchor: Point,
    metres: f32,
) -> Point {
    from.ahead(from.heading_to(anchor).unwrap_or(facing), metres.min(gap(defs, from, anchor)))
}

/// The furthest that a unit at `from` can be pulled towards `anchor`.
pub(crate) fn gap(defs: &Definitions, from: Point, anchor: Point) -> f32 {
    (from.ground_distance(anchor) - defs.rules.melee_range * PULL_STOP_SHARE).max(0.0)
}

/// Shortens a pull or a charge of `metres` so that it also leaves room for bodies with these `radii`.
pub(crate) fn short_of_body(
    defs: &Definitions,
    from: Point,
    anchor: Point,
    metres: f32,
    radii: f32,
) -> f32 {
    metres.min((gap(defs, from, anchor) - radii).max(0.0))
}
