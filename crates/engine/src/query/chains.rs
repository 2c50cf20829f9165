//! Whom a chain, such as chain lightning, jumps to.

use std::ops::Deref;

use crate::context::Context;
use crate::defs::{Ability, Chain};
use crate::id::UnitId;
use crate::query::cast_checks;
use crate::state::{State, Unit};

/// Fills `list` with a chain's targets in order, starting with `first`. A harmful chain jumps to
/// the nearest foe, and a helpful one to the friend with the lowest health percentage.
pub(crate) fn collect_targets(
    ctx: &Context,
    state: &State,
    source: &Unit,
    ability: &Ability,
    chain: &Chain,
    first: UnitId,
    list: &mut (impl Extend<UnitId> + Deref<Target = [UnitId]>),
) {
    let mut next = state.units.get(first);
    while let Some(last) = next.take().filter(|_| list.len() < chain.targets as usize) {
        list.extend([last.id]);
        let key = |unit: &Unit| {
            let health = if ability.profile.harmful { 0.0 } else { unit.health_share() };
            (health, unit.at(state.now).distance_squared(last.at(state.now)), unit.tie_break())
        };
        state.units.near(last.at(state.now), chain.range, state.now, |other| {
            if !list.contains(&other.id)
                && cast_checks::is_valid_target(state, source, ability.profile.aim, other)
                && (!ability.needs_sight
                    || ctx.terrain.sees(last.at(state.now), other.at(state.now)))
                && next.is_none_or(|best| key(other) < key(best))
            {
                next = Some(other);
            }
        });
    }
}
