//! The AI's checks on a cast: whether the rules allow it, and whether it is useful and safe.

use super::hold_attacks;
use super::think_context::ThinkContext;
use crate::command::{Intent, Order, Refusal};
use crate::defs::{Ability, Stance, TargetType};
use crate::explanation::{Hitch, Scruple};
use crate::id::AbilityId;
use crate::id::Millis;
use crate::query::areas;
use crate::state::Cooldown;

use crate::query::tanking;
use crate::query::{cast_checks, relations};
use crate::state::{ActiveAura, BrainState, Unit};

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
    if !ctx.trace.is_on() && is_plainly_cooling(ctx, id) {
        return false;
    }
    readiness(ctx, id, busy, moving)
        .map_err(|blocker| ctx.trace.blocked(None, Some(id), blocker))
        .is_ok()
}

/// Whether some cooldown rules the ability out until after the next thought.
#[inline(always)]
fn is_plainly_cooling(ctx: &ThinkContext, id: AbilityId) -> bool {
    let (ability, horizon) = (ctx.ability(id), ctx.queue_horizon);
    let rules_out = |&(lock, until): &(Cooldown, Millis)| {
        until > horizon
            && match lock {
                Cooldown::Ability(own) => own == id && ability.next_charge(until) > horizon,
                Cooldown::Group(group) => ability.shared.iter().any(|shared| shared.0 == group),
                Cooldown::School(_) | Cooldown::Proc(_) => false,
            }
    };
    (ability.obeys_global() && ctx.combat.gcd_ends > horizon)
        || ctx.combat.cooldowns.iter().any(rules_out)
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
    let repeats = ability.profile.lasting
        && combat.cast.as_ref().is_some_and(|cast| cast.intent.ability == id);
    require(!repeats, Scruple::Repeat)
}

/// Builds the cast of an ability for a gambit's candidate, if it is allowed and useful. Otherwise
/// records the reason in the trace.
pub(super) fn intent(
    ctx: &ThinkContext,
    brain: &BrainState,
    id: AbilityId,
    candidate: &Unit,
) -> Option<Intent> {
    aimed(ctx, brain, id, candidate)
        .map_err(|blocker| ctx.trace.blocked(Some(candidate.id), Some(id), blocker))
        .ok()
}

/// Picks the cast's target and checks it. A candidate that the ability cannot target serves only as
/// the gambit's condition: an attack then goes to the unit's focus, and a friendly ability to the
/// unit itself.
fn aimed(
    ctx: &ThinkContext,
    brain: &BrainState,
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
    usefulness(ctx, ability, intent, target)?;
    reason_not_to_attack(ctx, brain, ability, intent, target)
        .map_or(Ok(intent), |scruple| Err(scruple.into()))
}

/// Rejects a taunt, interrupt, dispel or crowd control that would do nothing, and a dispel or
/// resurrection that a teammate is already casting on the same target.
fn usefulness(
    ctx: &ThinkContext,
    ability: &Ability,
    intent: Intent,
    target: &Unit,
) -> Result<(), Blocker> {
    let ThinkContext { defs, state, me, .. } = *ctx;
    let profile = &ability.profile;
    if profile.damages || profile.heal.is_some() || ability.area.is_some() {
        return Ok(());
    }
    let scope = ctx.scope(target, 0);
    let taken = || {
        let same_cure = |other: &Ability| {
            other.profile.aim == profile.aim
                && other.profile.dispels == profile.dispels
                && other.profile.heal.is_none()
        };
        ctx.team().any(|ally| {
            ally.combat().intents().any(|other| {
                other.target == intent.target && same_cure(ally.ability(defs, other.ability))
            })
        })
    };
    if profile.taunts {
        require(target.target != Some(me.id), Scruple::HasIt)?;
        require(tanking::is_next_tank(defs, state, me, target), Scruple::Taken)?;
        require(!target.status.immune.taunt, Scruple::Immune)
    } else if profile.interrupts {
        let cast = scope.cast_of(target);
        require(
            cast.is_some_and(|cast| target.ability(defs, cast.intent.ability).interruptible),
            Scruple::Pointless,
        )
    } else if !profile.dispels.is_empty() {
        let friend = relations::are_friends(state, me, target);
        let is_dispellable = |applied: &ActiveAura| {
            defs.auras[applied.aura].is_dispelled_by(&profile.dispels, friend)
        };
        require(scope.auras_of(target).any(is_dispellable), Scruple::Pointless)?;
        require(!taken(), Scruple::Taken)
    } else if let Some(control) = profile.control {
        require(!target.status.immune.controls.has(control), Scruple::Immune)
    } else {
        require(profile.aim != TargetType::DeadAlly || !taken(), Scruple::Taken)
    }
}

/// The reason, if any, not to use a harmful ability: the unit is passive or retreating, would break
/// crowd control, or would pull aggro from a tank.
fn reason_not_to_attack(
    ctx: &ThinkContext,
    brain: &BrainState,
    ability: &Ability,
    intent: Intent,
    target: &Unit,
) -> Option<Scruple> {
    if !ability.profile.harmful {
        return None;
    } else if brain.order == Order::Passive || brain.returning || ctx.me.stance == Stance::Fleeing {
        return Some(Scruple::Withdrawn);
    } else if !ability.profile.damages || ability.is_urgent() {
        return None;
    }
    let on_focus = target.id == ctx.me.id || ctx.focus.is_some_and(|focus| focus.id == target.id);
    let held = if on_focus { ctx.holding } else { hold_attacks::hold_reason(ctx, brain, target) };
    let splashes_a_sleeper = || {
        let footprints = || {
            ability.area.iter().flat_map(|area| areas::footprints(ctx.state, ctx.me, area, intent))
        };
        let jump = ability.chain.as_ref().map(|chain| chain.range * (chain.targets - 1) as f32);
        ctx.foes().filter(|foe| hold_attacks::is_crowd_controlled(ctx, foe)).any(|sleeper| {
            footprints().any(|(area, _)| area.covers(ctx.position_of(sleeper)))
                || jump.is_some_and(|range| {
                    ctx.position_of(sleeper).within(range, ctx.position_of(target))
                })
        })
    };
    let spreads = ability.area.is_some() || ability.chain.is_some();
    held.or_else(|| (spreads && splashes_a_sleeper()).then_some(Scruple::Sleeper))
}

/// Whether a companion should cancel the harmful cast in progress, because it has been ordered to
/// be passive or the hit would now break crowd control.
#[inline(always)]
pub(super) fn should_cancel(ctx: &ThinkContext, brain: &BrainState) -> bool {
    let Some(cast) = ctx.combat.cast.as_ref().filter(|_| ctx.me.companion) else {
        return false;
    };
    let profile = &ctx.ability(cast.intent.ability).profile;
    let target = || cast.intent.target.and_then(|id| ctx.state.units.living(id));
    let wakes = |foe: &Unit| {
        profile.damages
            && brain.order != Order::Focus(foe.id)
            && hold_attacks::is_crowd_controlled(ctx, foe)
    };
    profile.harmful && (brain.order == Order::Passive || target().is_some_and(wakes))
}
