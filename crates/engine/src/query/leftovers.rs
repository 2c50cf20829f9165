//! Tells when a projectile, a ground area or a debuff is left over from a fight that has ended, so
//! that it cannot start that fight again.

use crate::id::Millis;
use crate::state::Unit;

/// Whether something harmful that `source` set going at `since` must spare `target`: the two have
/// stopped fighting since then, or `source` has come back from a death or a reset and is not
/// fighting `target` again. What a dead unit left behind goes on, as the dead start no fights,
/// but it spares a monster that has reset.
#[inline]
pub(crate) fn spares(source: &Unit, target: &Unit, since: Millis) -> bool {
    source.combat().parted.iter().any(|&(other, at)| other == target.id && at >= since)
        || is_from_earlier_fight(source, target, since)
        || (!source.is_alive()
            && !target.free_roaming
            && is_from_earlier_fight(target, source, since))
}

/// Whether `unit` has died or reset since `since`, is alive, and is not fighting `other`.
#[inline]
pub(crate) fn is_from_earlier_fight(unit: &Unit, other: &Unit, since: Millis) -> bool {
    unit.disengaged_at >= since
        && unit.is_alive()
        && unit.id != other.id
        && unit.combat().enemies().all(|enemy| enemy != other.id)
}
