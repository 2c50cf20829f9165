//! The AI's checks on a cast: whether the rules allow it, and whether it is useful and safe.

use super::think_context::ThinkContext;
use super::{hold_attacks, risks, taunts, usefulness};
use crate::command::{Intent, Order, Refusal};
use crate::defs::{Ability, Gambit, Stance, TargetType};
use crate::explanation::{Hitch, Scruple};
use crate::id::{AbilityId, Millis};
use crate::query::cast_checks;
use crate::state::{BrainState, Cooldown, Unit};

/// The reason that a cast was rejected. Unlike a [`Hitch`] it holds no text, so it is cheap to
/// copy.
#[derive(Clone, Copy)]
enum Blocker {
    Refusal(Refusal),
    Scruple(Scruple),
}

impl From<Refusal> for Blocker {
    fn from(refusal: Refusal) -> Self {
        Self::Refusal(refusal)
    }
}

impl From<Scruple> for Blocker {
    fn from(scruple: Scruple) -> Self {
        Self::Scruple(scruple)
    }
}

impl From<Blocker> for Hitch {
    fn from(blocker: Blocker) -> Self {
        match blocker {
            Blocker::Refusal(refusal) => refusal.into(),
            Blocker::Scruple(scruple) => scruple.into(),
        }
    }
}

fn require(holds: bool, otherwise: impl Into<Blocker>) -> Result<(), Blocker> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Whether the caster can start the ability now, or soon enough to queue it.
#[inline(always)]
pub(super) fn is_ready(ctx: &ThinkContext, id: AbilityId, busy: bool, moving: bool) -> bool {
    // Most abilities are on cooldown most of the time. Only a trace needs the exact reason.
    if let Some(until) = cooling_until(ctx, id).filter(|_| !ctx.trace.is_on()) {
        ctx.wait_to_queue_for(until);
        return false;
    }
    let report = |blocker| {
        if !matches!(blocker, Blocker::Refusal(Refusal::Busy)) {
            ctx.stay_alert();
        }
        ctx.trace.blocked(None, Some(id), blocker)
    };
    readiness(ctx, id, busy, moving).map_err(report).is_ok()
}

/// The end of a cooldown that rules the ability out until after the next thought, if one does.
#[inline(always)]
fn cooling_until(ctx: &ThinkContext, id: AbilityId) -> Option<Millis> {
    let (ability, horizon) = (ctx.ability(id), ctx.queue_horizon);
    let rules_out = |&(lock, until): &(Cooldown, Millis)| match lock {
        _ if until <= horizon => None,
        Cooldown::Ability(own) if own == id => {
            Some(ability.next_charge(until)).filter(|&it| it > horizon)
        }
        Cooldown::Group(group) if ability.shared.iter().any(|shared| shared.0 == group) => {
            Some(until)
        }
        _ => None,
    };
    let global = Some(ctx.combat.gcd_ends).filter(|&ends| ability.obeys_global() && ends > horizon);
    global.or_else(|| ctx.combat.cooldowns.iter().find_map(rules_out))
}

#[inline(always)]
fn readiness(ctx: &ThinkContext, id: AbilityId, busy: bool, moving: bool) -> Result<(), Blocker> {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let (ability, combat) = (ctx.ability(id), ctx.combat);
    let start = if ability.is_urgent() {
        // An urgent ability (a taunt or an interrupt) cancels the current cast instead of queueing,
        // because its moment may pass while it waits.
        require(!ability.obeys_global() || combat.gcd_ends <= state.now, Refusal::GlobalCooldown)?;
        state.now
    } else {
        require(!busy, Refusal::Busy)?;
        cast_checks::free_at(me, ability).max(state.now)
    };
    require(start <= ctx.queue_horizon, Refusal::GlobalCooldown)?;
    cast_checks::ready(defs, me, id, start)?;
    require(!(moving && ability.needs_stillness()), Scruple::Moving)?;
    cast_checks::can_pay(defs, state, me, ability)?;
    cast_checks::combat_state_allows(me, ability)?;
    let repeats = match ability.next_swing {
        true => combat.next_swing.is_some(),
        false => {
            ability.profile.lasting
                && combat.cast.as_ref().is_some_and(|cast| cast.intent.ability == id)
        }
    };
    require(!repeats, Scruple::Repeat)?;
    require(!risks::takes_too_long(ctx, ability), Scruple::TooSlow)
}

/// Whether only the global cooldown, the present cast or the unit's walking keeps it from an ability.
pub(super) fn will_be_ready(ctx: &ThinkContext, id: AbilityId) -> bool {
    let (ThinkContext { defs, state, me, .. }, ability) = (*ctx, ctx.ability(id));
    cast_checks::ready(defs, me, id, state.now).is_ok()
        && cast_checks::can_pay(defs, state, me, ability).is_ok()
        && cast_checks::combat_state_allows(me, ability).is_ok()
        && !risks::takes_too_long(ctx, ability)
}

/// Whether a helpful ability would be of use on `ally`, if the unit were near enough.
pub(super) fn would_help(ctx: &ThinkContext, line: &Gambit, id: AbilityId, ally: &Unit) -> bool {
    let (ability, intent) = (ctx.ability(id), Intent::new(id).on(ally.id));
    cast_checks::is_valid_target(ctx.state, ctx.me, ability.profile.aim, ally)
        && cast_checks::meets_requirement(ctx.defs, ctx.state, ctx.me, ability, intent).is_ok()
        && usefulness::check(ctx, line, intent, ally).is_ok()
}

/// Builds the cast of an ability for a gambit's candidate, if it is allowed and useful. Otherwise
/// records the reason in the trace.
pub(super) fn intent(
    ctx: &ThinkContext,
    brain: &BrainState,
    line: &Gambit,
    id: AbilityId,
    candidate: &Unit,
) -> Option<Intent> {
    aimed(ctx, brain, line, id, candidate)
        .map_err(|blocker| ctx.trace.blocked(Some(candidate.id), Some(id), blocker))
        .ok()
}

/// Picks the cast's target and checks it. A candidate that the ability cannot target serves only as
/// the gambit's condition: an attack then goes to the unit's focus, and a friendly ability to the
/// unit itself.
fn aimed(
    ctx: &ThinkContext,
    brain: &BrainState,
    line: &Gambit,
    id: AbilityId,
    candidate: &Unit,
) -> Result<Intent, Blocker> {
    let ThinkContext { state, me, .. } = *ctx;
    let ability = ctx.ability(id);
    let aim = ability.profile.aim;
    require(candidate.is_alive() || aim == TargetType::DeadAlly, Refusal::WrongTarget)?;
    let own_ground = aim == TargetType::Ground && ability.profile.harmful && candidate.id == me.id;
    let target = match aim {
        _ if !own_ground && cast_checks::is_valid_target(state, me, aim, candidate) => candidate,
        TargetType::Foe | TargetType::Ground => ctx.focus.ok_or(Refusal::NoTarget)?,
        TargetType::Ally | TargetType::Caster => me,
        TargetType::DeadAlly => return Err(Refusal::WrongTarget.into()),
    };
    let intent = Intent::new(id).on(target.id);
    cast_checks::check_reach(ctx.world, state, me, intent, 1.0)?;
    cast_checks::meets_requirement(ctx.defs, state, me, ability, intent)?;
    usefulness::check(ctx, line, intent, target)?;
    if !ability.profile.harmful {
        return Ok(intent);
    }
    let chosen = if target.id == me.id { candidate } else { target };
    require(!(ability.profile.taunts && taunts::would_steal(ctx, line, chosen)), Scruple::Taken)?;
    let spreads = ability.area.is_some() || ability.chain.is_some();
    reason_not_to_attack(ctx, brain, ability, target)
        .or_else(|| spreads.then(|| risks::splash(ctx, ability, intent, chosen)).flatten())
        .map_or(Ok(intent), |scruple| Err(scruple.into()))
}

/// The reason, if any, not to use a harmful ability on `target`: the unit is passive, retreating or
/// sneaking up, would break crowd control, or would pull aggro from a tank.
fn reason_not_to_attack(
    ctx: &ThinkContext,
    brain: &BrainState,
    ability: &Ability,
    target: &Unit,
) -> Option<Scruple> {
    if brain.order == Order::Passive || brain.returning || ctx.me.stance == Stance::Fleeing {
        Some(Scruple::Withdrawn)
    } else if ability.is_urgent() {
        None
    } else if ctx.holding == Some(Scruple::Sneaking) {
        ctx.holding
    } else if !ability.profile.damages {
        None
    } else if target.id == ctx.me.id || ctx.focus.is_some_and(|focus| focus.id == target.id) {
        ctx.holding
    } else {
        hold_attacks::hold_reason(ctx, brain, target)
    }
}

/// Whether a companion should cancel the cast in progress: it has been ordered to be passive, the hit
/// would now break crowd control, or a teammate cannot wait for a heal.
#[inline(always)]
pub(super) fn should_cancel(ctx: &ThinkContext, brain: &BrainState) -> bool {
    let Some(cast) = ctx.combat.cast.as_ref().filter(|_| ctx.me.companion) else {
        return false;
    };
    let ability = ctx.ability(cast.intent.ability);
    let profile = &ability.profile;
    let target = || cast.intent.target.and_then(|id| ctx.state.units.living(id));
    let wakes = |foe: &Unit| {
        profile.damages
            && brain.order != Order::Focus(foe.id)
            && hold_attacks::is_crowd_controlled(ctx, foe)
    };
    (profile.harmful && (brain.order == Order::Passive || target().is_some_and(wakes)))
        || risks::must_heal_now(ctx, ability, cast.ends)
}
