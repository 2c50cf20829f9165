//! Units' bodies. A unit is a disc of its kind's `radius`, and ranges count from edge to edge.

use crate::defs::Definitions;
use crate::space::{Footprint, Point};
use crate::state::Unit;

/// The metres between the bodies of two units that keep apart.
const GAP: f32 = 1.0;

#[inline(always)]
pub(crate) fn radius(defs: &Definitions, unit: &Unit) -> f32 {
    if defs.largest_radius == 0.0 { 0.0 } else { defs.kinds[unit.kind].radius }
}

/// How far apart the centres of two units are when their bodies touch.
#[inline(always)]
pub(crate) fn radii(defs: &Definitions, one: &Unit, other: &Unit) -> f32 {
    radius(defs, one) + radius(defs, other)
}

/// The distance between the edges of two units whose centres are `centres` metres apart.
#[inline(always)]
pub(crate) fn gap(defs: &Definitions, one: &Unit, other: &Unit, centres: f32) -> f32 {
    if defs.largest_radius == 0.0 { centres } else { (centres - radii(defs, one, other)).max(0.0) }
}

/// How far apart the centres of two units are to be, if one of them keeps apart.
pub(crate) fn spacing(defs: &Definitions, one: &Unit, other: &Unit) -> f32 {
    radii(defs, one, other) + GAP
}

/// Whether an area hits `unit` at `at`. Touching a monster's body is enough. A player, or a unit that
/// dodges, is hit only at its centre, so that it is safe just outside the telegraph that it is shown.
#[inline(always)]
pub(crate) fn is_hit(defs: &Definitions, footprint: &Footprint, unit: &Unit, at: Point) -> bool {
    let depth = footprint.depth(at);
    depth >= 0.0 || (depth >= -radius(defs, unit) && !unit.free_roaming && !unit.dodges(defs))
}
