//! Health regeneration, and the regeneration, gain and spending of resources such as mana and rage.

use smallvec::SmallVec;

use crate::defs::Definitions;
use crate::event::EventKind;
use crate::id::{Millis, ResourceId, UnitId};
use crate::state::{ResourcePool, State, Timer, Unit};

const REGEN_INTERVAL: Millis = 1000;

/// Sets a living unit's health, within `1..=max`, and reports the change.
pub(crate) fn set_health(defs: &Definitions, state: &mut State, id: UnitId, health: i64) {
    let unit = &mut state.units[id];
    let amount = health.clamp(1, unit.max_health) - unit.health;
    if amount != 0 {
        unit.health += amount;
        state.emit(EventKind::HealthChanged { unit: id, amount });
    }
    keep_regenerating(defs, state, id);
}

/// Schedules a health regeneration tick, if the unit is hurt, regenerates, and has none scheduled.
pub(crate) fn keep_regenerating(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let hurt = unit.is_alive() && unit.health < unit.max_health;
    if hurt && !unit.regenerating && unit.loadout(defs).regen.of(unit.max_health) > 0.0 {
        unit.regenerating = true;
        state.timers.set(state.now + REGEN_INTERVAL, id, Timer::Regen);
    }
}

/// Handles `Timer::Regen`: restores one second's health, and schedules the next tick if needed.
pub(crate) fn regenerate(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    unit.regenerating = false;
    if unit.is_alive() {
        let loadout = unit.loadout(defs);
        let factor =
            if unit.combat().engaged_since.is_some() { loadout.hostile_regen } else { 1.0 };
        let rate = loadout.regen.of(unit.max_health) * factor;
        // Take the difference of two running totals, so that fractions are not lost: a rate of 0.5
        // restores one point every other second.
        let second = (state.now / REGEN_INTERVAL) as f64;
        let gain = ((rate * (second + 1.0)) as i64).saturating_sub((rate * second) as i64);
        let health = unit.health.saturating_add(if rate >= 1000.0 { rate as i64 } else { gain });
        set_health(defs, state, id, health);
    }
}

/// Adds to a resource, or takes from it, and reports the change.
pub(crate) fn gain(state: &mut State, id: UnitId, resource: ResourceId, amount: f64) {
    let now = state.now;
    let amount = state.units[id].pool_mut(resource).map_or(0, |pool| pool.add(now, amount));
    if amount != 0 {
        state.emit(EventKind::ResourceChanged { unit: id, resource, amount });
    }
}

/// Gives a unit its per-hit resource gains, such as rage, for a hit that it dealt or has `taken`.
pub(crate) fn gain_from_hit(defs: &Definitions, state: &mut State, id: UnitId, taken: bool) {
    for pool in 0..state.units[id].pools.len() {
        let resource = state.units[id].pools[pool].resource;
        let rule = &defs.resources[resource];
        let amount = if taken { rule.per_hit_taken } else { rule.per_hit };
        if amount != 0.0 && state.units.is_alive(id) {
            gain(state, id, resource, amount);
        }
    }
}

/// Sets the regeneration rate of each of a unit's resources, by whether the unit is in combat, out
/// of combat or dead.
pub(crate) fn set_rates(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let (alive, in_combat) = (unit.is_alive(), unit.in_combat);
    for pool in &mut unit.pools {
        let rule = &defs.resources[pool.resource];
        let rate = rule.peace_regen.filter(|_| !in_combat).unwrap_or(rule.regen);
        pool.set_rate(state.now, if alive { rate.of(pool.max.into()) } else { 0.0 });
    }
}

/// Resets each of a unit's resources to its starting amount, which need not be its maximum.
pub(crate) fn refill(defs: &Definitions, state: &mut State, id: UnitId) {
    state.units[id].pools.clear();
    fit_pools(defs, state, id, false);
}

/// Gives a unit the resources of its loadout, with their present maxima. If `keeps_share`, one that
/// starts full keeps its fraction of the maximum, and otherwise each keeps its amount.
#[inline]
pub(crate) fn fit_pools(defs: &Definitions, state: &mut State, id: UnitId, keeps_share: bool) {
    let unit = &state.units[id];
    let wanted = unit.loadout(defs).resources.iter().map(|&it| (it, unit.maximum_of(defs, it)));
    if !wanted.eq(unit.pools.iter().map(|pool| (pool.resource, pool.max))) {
        state.units[id].pools = fitted_pools(defs, unit, state.now, keeps_share);
        set_rates(defs, state, id);
    }
}

/// The pools that [`fit_pools`] gives a unit, with their rates as they were.
pub(crate) fn fitted_pools(
    defs: &Definitions,
    unit: &Unit,
    now: Millis,
    keeps_share: bool,
) -> SmallVec<[ResourcePool; 1]> {
    let pool = |&resource: &ResourceId| {
        let (max, start) = (unit.maximum_of(defs, resource), defs.resources[resource].start);
        let kept = unit.pool(resource).copied();
        let mut pool = kept.unwrap_or_else(|| ResourcePool::filled_to(resource, max, start, now));
        if pool.max != max {
            pool.set_max(now, max, keeps_share && start == 1.0);
        }
        pool
    };
    unit.loadout(defs).resources.iter().map(pool).collect()
}
