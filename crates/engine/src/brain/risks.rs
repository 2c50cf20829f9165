//! Weighs what a cast would cost: whom else its area or chain would hit, and who would go unhealed
//! meanwhile.

use smallvec::SmallVec;

use super::think_context::ThinkContext;
use super::{hold_attacks, idle_packs, taunts};
use crate::command::Intent;
use crate::defs::{Ability, Rank, Role};
use crate::explanation::Scruple;
use crate::id::Millis;
use crate::query::formula::seconds;
use crate::query::{areas, cast_checks, chains};
use crate::state::Unit;

/// A cast that takes at least this long is weighed against the healing that it holds up.
const LONG_CAST: Millis = 2500;
/// The time that a healer allows for landing a heal after a long cast.
const HEAL_TIME: Millis = 2000;
/// A long cast is not started if it would leave a teammate below this fraction of its health.
const SAFE_HEALTH: f64 = 0.25;
/// With another healer free, a long cast is started while everyone has this fraction of their health.
const COVERED_HEALTH: f64 = 0.6;

/// The reason, if any, that a harmful area or chain would hit someone whom it should not.
/// `candidate` is the unit that the gambit chose.
#[inline(never)]
pub(super) fn splash(
    ctx: &ThinkContext,
    ability: &Ability,
    intent: Intent,
    candidate: &Unit,
) -> Option<Scruple> {
    let ThinkContext { world, state, me, .. } = *ctx;
    let (profile, is_careful) = (&ability.profile, me.party_member && ctx.kind.ai.pulls);
    let (mut wakes, mut pulls, mut steals) = (false, false, false);
    let mut weigh = |unit: &Unit| {
        let is_meant = unit.id == candidate.id || ctx.focus.is_some_and(|it| it.id == unit.id);
        wakes |= profile.damages && hold_attacks::is_crowd_controlled(ctx, unit);
        pulls |=
            is_careful && !is_meant && !unit.status.hidden && idle_packs::is_bystander(ctx, unit);
        steals |= me.is_tank()
            && unit.id != candidate.id
            && unit.rank == Rank::Boss
            && taunts::other_tank(ctx, unit).is_some_and(|tank| {
                profile.taunts || hold_attacks::would_overtake(ctx, unit, tank)
            });
    };
    match (&ability.chain, intent.target.and_then(|id| state.units.get(id))) {
        (Some(chain), Some(first)) => {
            let mut hit = SmallVec::<[_; 16]>::new();
            chains::collect_targets(world, state, me, ability, chain, first.id, &mut hit);
            hit.iter().for_each(|&id| weigh(&state.units[id]));
        }
        _ => areas::for_each_hit(world, state, me, ability, intent, weigh),
    }
    let reasons =
        [(wakes, Scruple::Sleeper), (pulls, Scruple::IdlePack), (steals, Scruple::WouldPull)];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

/// Whether a healer should not start `ability`, because a teammate could not go that long unhealed.
#[inline(always)]
pub(super) fn takes_too_long(ctx: &ThinkContext, ability: &Ability) -> bool {
    holds_up_healing(ctx, ability) && {
        let time = ctx.me.hasted(ctx.defs, length(ability)) + HEAL_TIME;
        let is_covered = ctx.team().any(|it| it.id != ctx.me.id && is_free_healer(ctx, it));
        is_anyone_below(ctx, SAFE_HEALTH, time)
            && (!is_covered || is_anyone_below(ctx, COVERED_HEALTH, 0))
    }
}

/// Whether a healer should give up its long cast, because a teammate would die before a heal after it.
#[inline(always)]
pub(super) fn must_heal_now(ctx: &ThinkContext, ability: &Ability, ends: Millis) -> bool {
    let left = ends - ctx.state.now;
    holds_up_healing(ctx, ability)
        && left > ctx.state.think_interval
        && is_anyone_below(ctx, 0.0, left.min(HEAL_TIME) + HEAL_TIME)
}

fn length(ability: &Ability) -> Millis {
    ability.cast + ability.channel.as_ref().map_or(0, |channel| channel.duration)
}

/// Whether `ability` is a long cast that heals nobody, by a healer in a fight who could heal instead.
#[inline(always)]
fn holds_up_healing(ctx: &ThinkContext, ability: &Ability) -> bool {
    let ThinkContext { defs, state, me, loadout, .. } = *ctx;
    let can_heal = || {
        ctx.stay_alert();
        let mut abilities = loadout.gambits.abilities().map(|id| ctx.ability(id));
        abilities.any(|it| {
            it.profile.heal.is_some() && cast_checks::can_pay(defs, state, me, it).is_ok()
        })
    };
    me.role == Some(Role::Healer)
        && ability.profile.heal.is_none()
        && length(ability) >= LONG_CAST
        && me.in_combat
        && can_heal()
}

fn is_free_healer(ctx: &ThinkContext, unit: &Unit) -> bool {
    let mut casts = unit.combat().intents().map(|intent| unit.ability(ctx.defs, intent.ability));
    unit.role == Some(Role::Healer)
        && cast_checks::can_act(unit).is_ok()
        && casts.all(|it| it.profile.heal.is_some() || length(it) < LONG_CAST)
}

/// Whether a member of the team will be at or below `share` of its health after `time` unhealed.
#[inline(never)]
fn is_anyone_below(ctx: &ThinkContext, share: f64, time: Millis) -> bool {
    ctx.team().filter(|it| it.is_alive() && it.owner.is_none()).any(|it| {
        let loss = it.combat().incoming.per_second(ctx.state.now) * seconds(time);
        it.health as f64 - loss <= share * it.max_health as f64
    })
}
