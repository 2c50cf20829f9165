//! Auto-attacks and the swing timer. A swing costs nothing, ignores the GCD, and waits for a cast.

use crate::command::Intent;
use crate::context::Context;
use crate::id::{Millis, UnitId};
use crate::query::cast_checks;
use crate::state::{Cooldown, State, Timer};
use crate::systems::{casting, delivery, movement};

/// The delay before retrying a swing that was not possible, such as when the target is out of
/// range.
const RETRY: Millis = 100;
/// The least time between two swings before haste, whatever a formula or a modifier says.
const FASTEST: Millis = 100;

pub(crate) fn set_attacking(state: &mut State, id: UnitId, attacking: bool) {
    let combat = state.units.combat(id);
    combat.attacking = attacking;
    if attacking && !std::mem::replace(&mut combat.swing_pending, true) {
        state.timers.set(state.now, id, Timer::Swing);
    }
}

/// Handles `Timer::Swing`: attacks the unit's target if possible, and sets the next timer. Turns
/// auto-attack off if the unit has no attack or no living target.
pub(crate) fn swing(ctx: &Context, state: &mut State, id: UnitId) {
    let unit = &state.units[id];
    let target = unit
        .target
        .and_then(|target| state.units.living(target))
        .filter(|_| unit.combat().attacking);
    let (Some(attack), Some(target)) = (unit.loadout(ctx).attack, target) else {
        let combat = state.units.combat(id);
        (combat.attacking, combat.swing_pending, combat.next_swing) = (false, false, None);
        return;
    };
    let (offhand, target) = (unit.loadout(ctx).offhand, target.id);
    let mut next =
        swing_weapon(ctx, state, id, Intent::new(attack).on(target), Cooldown::Ability(attack));
    if let Some(offhand) = offhand {
        next = next.min(swing_offhand(ctx, state, id, Intent::new(offhand).on(target)));
    }
    state.timers.set(next, id, Timer::Swing);
}

#[inline(never)]
fn swing_offhand(ctx: &Context, state: &mut State, id: UnitId, intent: Intent) -> Millis {
    swing_weapon(ctx, state, id, intent, Cooldown::Offhand)
}

/// Swings one weapon, whose timer is `lock`, if it is due and can reach. Returns when to try again.
#[inline(always)]
fn swing_weapon(
    ctx: &Context,
    state: &mut State,
    id: UnitId,
    intent: Intent,
    lock: Cooldown,
) -> Millis {
    let (unit, now) = (&state.units[id], state.now);
    let busy_until = unit.combat().cast.as_ref().map_or(0, |cast| cast.ends);
    let due = unit.combat().locked_until(lock).max(busy_until);
    if due > now {
        // Check again before a cast is due to end, because it may be cancelled or interrupted.
        return if busy_until > now { due.min(now + 5 * RETRY) } else { due };
    }
    let has_special = lock != Cooldown::Offhand && unit.combat().next_swing.is_some();
    if has_special && unit.combat().cast.is_some() {
        // The cast ends in this very millisecond, and starting another would lose it.
        return now + 1;
    }
    let reaches = cast_checks::can_act(unit)
        .and_then(|()| cast_checks::check_reach(ctx, state, unit, intent, 1.0));
    let Some(target) = intent.target.filter(|_| reaches.is_ok()) else { return now + RETRY };
    let interval =
        cast_checks::cooldown(ctx, state, unit, unit.ability(ctx, intent.ability), intent);
    let next = now + unit.hasted(ctx, interval.max(FASTEST));
    state.units.combat(id).cooldown_ends(lock, next);
    movement::face(state, id, state.units[target].at(now));
    if !(has_special && casting::start_with_swing(ctx, state, id, target)) {
        delivery::trigger(ctx, state, id, intent, 0, 0);
    }
    next
}
