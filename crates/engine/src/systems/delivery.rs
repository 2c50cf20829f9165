//! Delivers an ability to the units that it hits: directly, by projectile, along a chain or
//! as an area. Each hit is queued as an `Impact` for `effects` to resolve.

use crate::command::Intent;
use crate::context::Context;
use crate::defs::{Ability, TargetType};
use crate::event::{EventKind, Origin};
use crate::id::{AbilityId, Millis, UnitId};
use crate::query::{areas, chains, leftovers};
use crate::state::{Cast, Impact, Part, State, Timer, Unit};
use crate::systems::{snapshots, zones};

/// Delivers an ability that needs no cast: an auto-attack, or one that an effect triggers. `depth`
/// counts the effects that led to this, and `spent` is what the cast that began them spent.
#[inline]
pub(crate) fn trigger(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    intent: Intent,
    depth: u8,
    spent: i64,
) {
    let ability = state.units[source].resolved_ability(ctx, intent.ability);
    let snapshot = snapshots::of_cast(state, source, &ability, spent);
    deliver(ctx, state, source, intent, None, (depth, snapshot));
}

/// Delivers a cast that has finished, or one tick of a channel.
pub(crate) fn complete(ctx: &Context, state: &mut State, source: UnitId, cast: &Cast) {
    deliver(ctx, state, source, cast.intent, Some(cast), (0, cast.snapshot));
}

/// What each impact of one delivery inherits: its depth in a chain of effects, and its snapshot.
type Inherited = (u8, u32);

/// Delivers an ability now, or sets the timer for its projectile or delayed area. `cast` is the cast
/// that this completes or ticks, if any.
fn deliver(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    intent: Intent,
    cast: Option<&Cast>,
    inherited: Inherited,
) {
    let id = intent.ability;
    let ability = &*state.units[source].resolved_ability(ctx, id);
    let target = intent.target.filter(|&target| state.units.get(target).is_some());
    // Effects that name their own recipient, such as the caster, run once and not once per victim.
    if ability.profile.side_effects && (ability.area.is_some() || ability.chain.is_some()) {
        let impact = impact(ability, id, source, target.unwrap_or(source), inherited);
        state.queue_impact(Impact { part: Part::SideEffects, point: intent.point, ..impact });
    }
    let flight =
        ability.projectile.zip(areas::aim_point(state, intent)).map_or(0, |(speed, place)| {
            let flight =
                (state.units[source].at(state.now).distance(place) / speed * 1000.0) as Millis;
            state.emit(EventKind::Launched {
                source,
                target,
                ability: id,
                lands_ms: state.now + flight,
            });
            flight
        });
    if let Some(area) = &ability.area {
        let lands = state.now + flight + area.delay;
        match cast.filter(|cast| cast.telegraph.is_some()) {
            Some(cast) => zones::land_telegraphs(ctx, state, source, cast, lands),
            None => zones::land_new(ctx, state, source, intent, lands, inherited),
        }
    } else if let Some(target) = target.filter(|_| flight > 0) {
        // The AI counts heals and auras in flight as landed, so as not to cast them twice.
        if ability.profile.heal.is_some() || ability.profile.lasting {
            let now = state.now;
            let in_flight = &mut state.units.combat(source).in_flight;
            in_flight.retain(|flight| flight.1 > now);
            in_flight.push((intent, now + flight));
        }
        state.timers.set(
            state.now + flight,
            source,
            Timer::Projectile(id, target, inherited.0, flight as u32, inherited.1),
        );
    } else if ability.profile.aim == TargetType::Ground {
        let point = areas::aim_point(state, intent);
        state.queue_impact(Impact { point, ..impact(ability, id, source, source, inherited) });
    } else if let Some(target) = target {
        hit(ctx, state, source, id, target, inherited);
    }
}

/// Handles `Timer::Projectile`: hits the target. A harmful projectile is discarded if the fight that
/// it was launched in has ended.
pub(crate) fn land_projectile(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    id: AbilityId,
    target: UnitId,
    inherited: Inherited,
    flight: u32,
) {
    let (caster, launched) = (&state.units[source], state.now - Millis::from(flight));
    let is_left_over = |victim: &Unit| {
        leftovers::spares(caster, victim, launched)
            || leftovers::is_from_earlier_fight(victim, caster, launched)
    };
    if !caster.ability(ctx, id).profile.harmful || !state.units.get(target).is_none_or(is_left_over)
    {
        hit(ctx, state, source, id, target, inherited);
    }
}

/// Lands an ability on its target, and on those that its chain jumps to.
fn hit(
    ctx: &Context,
    state: &mut State,
    source: UnitId,
    id: AbilityId,
    target: UnitId,
    inherited: Inherited,
) {
    let ability = &*state.units[source].resolved_ability(ctx, id);
    let first = impact(ability, id, source, target, inherited);
    let Some(chain) = &ability.chain else { return state.queue_impact(first) };
    let mut scale = 1.0;
    state.for_each(
        |state, list| {
            chains::collect_targets(ctx, state, &state.units[source], ability, chain, target, list)
        },
        |state, target| {
            state.queue_impact(Impact { target, scale, part: Part::Hit, ..first });
            scale *= chain.falloff;
        },
    );
}

fn impact(
    ability: &Ability,
    id: AbilityId,
    source: UnitId,
    target: UnitId,
    (depth, snapshot): Inherited,
) -> Impact {
    Impact { depth, snapshot, ..Impact::new(source, target, ability.effects, Origin::Ability(id)) }
}
