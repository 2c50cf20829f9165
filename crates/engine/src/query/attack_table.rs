//! The attack table: the chances that an ability misses, or is dodged, parried or blocked. One roll
//! decides among them, so the chances add up, and the later are the first to be crowded out.

use crate::defs::{Ability, Definitions, Id, Quarter, StatId};
use crate::id::SchoolId;
use crate::query::cast_checks;
use crate::query::formula::Scope;
use crate::query::potency::own_formula;
use crate::state::{State, Unit};

/// The chance of each way in which an ability can fail to land in full.
#[derive(Clone, Copy)]
pub(crate) struct AttackTable {
    /// The chance that it misses or is dodged.
    pub(crate) miss: f64,
    pub(crate) parry: f64,
    pub(crate) block: f64,
}

impl AttackTable {
    #[inline(always)]
    pub(crate) fn of(
        defs: &Definitions,
        state: &State,
        source: &Unit,
        target: &Unit,
        ability: &Ability,
    ) -> Self {
        let stats = target.stats(defs);
        let mut chances = [StatId::DODGE, StatId::PARRY, StatId::BLOCK].map(|id| stats[id.index()]);
        let mut miss = source.stat(defs, StatId::MISS);
        if defs.rules.formulas.is_some() {
            let scope = &Scope::of(defs, state, source, Some(target));
            miss = own_formula(scope, |it| &it.miss).unwrap_or(miss);
            chances = [
                own_formula(scope, |it| &it.dodge).map_or(chances[0], |it| it.max(0.0)),
                own_formula(scope, |it| &it.parry).unwrap_or(chances[1]),
                own_formula(scope, |it| &it.block).unwrap_or(chances[2]),
            ];
        }
        let ([dodge, parry, block], can_act) = (chances, cast_checks::can_act(target).is_ok());
        miss += if can_act && ability.school == SchoolId::PHYSICAL { dodge } else { 0.0 };
        let is_seen = || {
            let way = target.at(state.now).heading_to(source.at(state.now));
            way.is_none_or(|way| Quarter::of(target.heading(state.now), way) != Quarter::Behind)
        };
        if (parry > 0.0 || block > 0.0) && ability.profile.melee && can_act && is_seen() {
            Self { miss: miss.max(0.0), parry: parry.max(0.0), block: block.max(0.0) }
        } else {
            Self { miss, parry: 0.0, block: 0.0 }
        }
    }
}
