//! Chooses the recipients of an effect whose `on` is a selector, such as `foe: is healer, random`.

use crate::defs::{GambitTarget, Preference, Selector};
use crate::id::UnitId;
use crate::query::formula::Scope;
use crate::query::relations;
use crate::rng::mix;
use crate::state::Unit;

/// Fills `ranking` with the living units that `selector` chooses for the caster of `scope`, best
/// first. Each comes with the key that it was sorted by.
pub(crate) fn select(scope: Scope, selector: &Selector, ranking: &mut Vec<(u64, UnitId)>) {
    let (Some(me), state) = (scope.me, scope.state) else { return };
    let mut consider = |unit: &Unit| {
        let random_bits = mix(scope.random_bits, unit.rng.tie_break().into());
        let scope = Scope { it: Some(unit), random_bits, ..scope };
        if unit.is_alive() && selector.condition.iter().all(|clause| scope.holds(&clause.expr)) {
            let rank = match &selector.preference {
                Preference::Highest(value) => descending(scope.known(value).unwrap_or(f64::MIN)),
                Preference::Random => (random_bits >> 32) as u32,
                Preference::Usual | Preference::Triage => {
                    descending(-f64::from(me.at(state.now).distance(unit.at(state.now))))
                }
            };
            ranking.push((u64::from(rank) << 32 | u64::from(unit.rng.tie_break()), unit.id));
        }
    };
    let living = |id: Option<UnitId>| id.and_then(|id| state.units.living(id));
    match selector.who {
        GambitTarget::Me => consider(me),
        GambitTarget::Target => living(me.target).into_iter().for_each(consider),
        GambitTarget::Pet => living(me.combat().pet).into_iter().for_each(consider),
        GambitTarget::Owner => living(me.owner).into_iter().for_each(consider),
        GambitTarget::Tank => relations::tanks(state, me).for_each(consider),
        GambitTarget::Ally => {
            state.teams[me.team].everyone().for_each(|id| consider(&state.units[id]))
        }
        // The dead have no opponents, so what a death sets off chooses among those of their team.
        GambitTarget::Foe if !me.is_alive() => {
            let foes = state.teams[me.team].foes.iter().filter_map(|foe| state.units.living(foe.0));
            foes.filter(|foe| !foe.status.cannot_be_targeted()).for_each(consider)
        }
        GambitTarget::Foe => relations::opponents(state, me)
            .filter(|foe| !foe.status.cannot_be_targeted())
            .for_each(consider),
    }
    state.query_budget.add(ranking.len() as u64);
    ranking.sort_unstable();
    ranking.truncate(selector.most as usize);
    if selector.pairs {
        ranking.truncate(ranking.len() / 2 * 2);
    }
}

/// A key that sorts higher values first.
fn descending(value: f64) -> u32 {
    let bits = (value as f32).to_bits();
    // The bits of a negative float grow as it falls. Those of a positive one must be inverted.
    if bits >> 31 == 1 { bits } else { !bits & (u32::MAX >> 1) }
}
