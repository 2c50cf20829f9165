//! Change tracking: detects sleeping units whose view can change with no write to them, such as by
//! patrolling, regenerating a resource or waiting out a cooldown.

use crate::id::Millis;
use crate::state::{IdleMovement, State, Unit};

/// Whether what a `UnitView` shows of `unit` can change after `time` with no write to the unit.
pub(crate) fn drifts_after(state: &State, unit: &Unit, time: Millis) -> bool {
    let walks = unit.position_from_routine && !matches!(unit.routine.movement, IdleMovement::Stand);
    let combat = unit.combat();
    let cools_down = combat.gcd_ends > time || combat.cooldowns.iter().any(|lock| lock.1 > time);
    // The view of a unit's target, ally or territory reads another unit, which may die or despawn.
    let depends_on_others =
        unit.target.is_some() || unit.owner.is_some() || state.teams[unit.team].ally.is_some();
    walks
        || cools_down
        || depends_on_others
        || unit.pools.iter().any(|pool| pool.changes_after(time))
}
