//! Health and resources outside of blows: regeneration, gains and costs.

use crate::defs::Definitions;
use crate::event::EventKind;
use crate::id::{Millis, ResourceId, UnitId};
use crate::state::{ResourcePool, State, Timer};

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

/// Sets the next pulse of regeneration, if the unit needs one and has none coming.
pub(crate) fn keep_regenerating(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let hurt = unit.is_alive() && unit.health < unit.max_health;
    if hurt && !unit.regenerating && unit.loadout(defs).regen.of(unit.max_health) > 0.0 {
        unit.regenerating = true;
        state.timers.set(state.now + REGEN_INTERVAL, id, Timer::Regen);
    }
}

pub(crate) fn regenerate(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    unit.regenerating = false;
    if unit.is_alive() {
        let loadout = unit.loadout(defs);
        let factor = if unit.combat().engaged.is_some() { loadout.hostile_regen } else { 1.0 };
        let rate = loadout.regen.of(unit.max_health) * factor;
        // Fractions carry over from second to second, so that half a point a second is not none.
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

/// Gives a unit what its resources gain from a hit that it dealt or took.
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

/// Sets each resource's drift to suit the unit's state: fighting, at peace or dead.
pub(crate) fn set_rates(defs: &Definitions, state: &mut State, id: UnitId) {
    let unit = &mut state.units[id];
    let (alive, in_combat) = (unit.is_alive(), unit.in_combat);
    for pool in &mut unit.pools {
        let rule = &defs.resources[pool.resource];
        let rate = rule.peace_regen.filter(|_| !in_combat).unwrap_or(rule.regen);
        pool.set_rate(state.now, if alive { rate.of(pool.max.into()) } else { 0.0 });
    }
}

/// Sets each resource to what the unit starts with.
pub(crate) fn refill(defs: &Definitions, state: &mut State, id: UnitId) {
    let (now, unit) = (state.now, &mut state.units[id]);
    let full = |&(resource, max): &(ResourceId, u32)| {
        ResourcePool::holding(resource, max, defs.resources[resource].start, now)
    };
    unit.pools.clear();
    unit.pools.extend(unit.resolved_loadout(defs).resources.iter().map(full));
    set_rates(defs, state, id);
}
