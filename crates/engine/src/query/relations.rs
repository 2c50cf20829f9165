//! Friend, neutral or enemy: the relation between two units, and look-ups of a unit's target, tanks
//! and opponents.

use crate::defs::{Rank, Relation, Side};
use crate::id::FactionId;
use crate::query::alliances;
use crate::state::{State, Unit};

/// The relation between two units. Teammates and allies are friends. Otherwise their factions
/// decide, and if those are neutral, their creature types.
#[inline(always)]
pub(crate) fn relation(state: &State, a: &Unit, b: &Unit) -> Relation {
    let between = |a: Option<FactionId>, b| {
        a.zip(b).map_or(Relation::Neutral, |(a, b)| state.relations.get(a, b))
    };
    match alliances::links_between(state, a, b)
        .map_or_else(|| between(a.faction, b.faction), |_| Relation::Friend)
    {
        Relation::Neutral => between(a.creature, b.creature),
        relation => relation,
    }
}

pub(crate) fn are_friends(state: &State, a: &Unit, b: &Unit) -> bool {
    relation(state, a, b) == Relation::Friend
}

/// Whether `other` is on the given `side` as seen by the unit `of`. Neutral units count as foes.
pub(crate) fn is_on_side(state: &State, side: Side, of: &Unit, other: &Unit) -> bool {
    are_friends(state, of, other) == (side == Side::Allies)
}

/// `unit`'s current target, if that target is alive.
pub(crate) fn living_target<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    state.units.living(unit.target?)
}

/// The living tanks of `unit`'s team.
pub(crate) fn tanks<'a>(
    state: &'a State,
    unit: &Unit,
) -> impl Iterator<Item = &'a Unit> + Clone + use<'a> {
    state.teams[unit.team].tanks.iter().filter_map(|&id| state.units.living(id))
}

/// The main tank of `unit`'s team: the one that is targeting a boss and has its aggro, or else the
/// first living tank.
#[inline]
pub(crate) fn main_tank<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    let holds_boss = |tank: &&Unit| {
        living_target(state, tank)
            .is_some_and(|foe| foe.rank == Rank::Boss && foe.target == Some(tank.id))
    };
    match state.teams[unit.team].tanks[..] {
        [only] => state.units.living(only),
        _ => tanks(state, unit).find(holds_boss).or_else(|| tanks(state, unit).next()),
    }
}

/// The living units that `unit` is hostile to.
pub(crate) fn opponents<'a>(
    state: &'a State,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Unit> + Clone {
    unit.combat().opponents.iter().map(|opponent| &state.units[opponent.id])
}
