//! Auto-attacks and the swing timer. A swing costs nothing, ignores the GCD, and waits for a cast.

use crate::command::Intent;
use crate::context::Context;
use crate::id::{Millis, UnitId};
use crate::query::cast_checks;
use crate::state::{Cooldown, State, Timer};
use crate::systems::{delivery, movement};

/// The delay before retrying a swing that was not possible, such as when the target is out of
/// range.
const RETRY: Millis = 100;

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
    let (unit, now) = (&state.units[id], state.now);
    let target = unit
        .target
        .and_then(|target| state.units.living(target))
        .filter(|_| unit.combat().attacking);
    let (Some(attack), Some(target)) = (unit.loadout(ctx).attack, target) else {
        let combat = state.units.combat(id);
        (combat.attacking, combat.swing_pending) = (false, false);
        return;
    };
    let (intent, place) = (Intent::new(attack).on(target.id), target.at(state.now));
    let busy_until = unit.combat().cast.as_ref().map_or(0, |cast| cast.ends);
    let mut next = unit.combat().locked_until(Cooldown::Ability(attack)).max(busy_until);
    if next <= now {
        next = now + RETRY;
        if cast_checks::can_act(unit)
            .and_then(|()| cast_checks::check_reach(ctx, state, unit, intent, 1.0))
            .is_ok()
        {
            next = now + unit.hasted(ctx, unit.ability(ctx, attack).cooldown);
            state.units.combat(id).cooldown_ends(Cooldown::Ability(attack), next);
            movement::face(state, id, place);
            delivery::deliver(ctx, state, id, intent, None, 0);
        }
    } else if busy_until > now {
        // Check again before the cast is due to end, because it may be cancelled or interrupted.
        next = next.min(now + 5 * RETRY);
    }
    state.timers.set(next, id, Timer::Swing);
}
