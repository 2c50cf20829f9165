//! Who is on whose side.

use crate::defs::{Rank, Relation, Side};
use crate::id::FactionId;
use crate::query::alliances;
use crate::state::{State, Unit};

/// Alliances decide first, then factions, and between neutral ones creature types.
#[inline]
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

pub(crate) fn is_on(state: &State, side: Side, of: &Unit, other: &Unit) -> bool {
    are_friends(state, of, other) == (side == Side::Allies)
}

/// Whom `unit` is attacking, if that one lives.
pub(crate) fn victim<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    state.units.living(unit.target?)
}

/// The living tanks of `unit`'s team.
pub(crate) fn tanks<'a>(
    state: &'a State,
    unit: &Unit,
) -> impl Iterator<Item = &'a Unit> + Clone + use<'a> {
    state.teams[unit.team].tanks.iter().filter_map(|&id| state.units.living(id))
}

/// The tank that holds a boss, or else the first that lives.
#[inline]
pub(crate) fn main_tank<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    let holds_boss = |tank: &&Unit| {
        victim(state, tank).is_some_and(|foe| foe.rank == Rank::Boss && foe.target == Some(tank.id))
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
