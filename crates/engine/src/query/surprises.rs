//! The ground around a foe that an experienced raider keeps off, because what hits it gives no warning.

use super::{areas, cast_checks};
use crate::command::Intent;
use crate::defs::Definitions;
use crate::defs::Protections;
use crate::space::Point;
use crate::state::{State, Unit};

/// The distance to keep from the edge of such ground, in metres.
const MARGIN: f32 = 0.4;

/// Whether any ground around `foe` is [unsafe](is_unsafe).
#[inline]
pub(crate) fn has_any(defs: &Definitions, foe: &Unit) -> bool {
    foe.status.immune.protections.has(Protections::SHIELDED_SIDE)
        || !defs.kinds[foe.kind].profile.surprises.is_empty()
}

/// Whether `foe` can hit `point` without warning, as with its tail, or cannot be hurt from there.
#[cold]
pub(crate) fn is_unsafe(defs: &Definitions, state: &State, foe: &Unit, point: Point) -> bool {
    areas::is_shielded(defs, state, foe, point)
        || defs.kinds[foe.kind].profile.surprises.iter().any(|&id| {
            let ability = foe.ability(defs, id);
            let intent = cast_checks::with_default_target(state, foe, ability, Intent::new(id));
            let mut footprints =
                ability.area.iter().flat_map(|area| areas::footprints(state, foe, area, intent));
            footprints.any(|(footprint, _)| footprint.depth(point) > -MARGIN)
        })
}
