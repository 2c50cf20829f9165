//! Alliances. Each team, and each summon as a team of its own, is allied with at most one other,
//! so the links form trees.

use crate::id::{TeamId, UnitId};
use crate::state::{Ally, State, Unit};

/// The units that count as one team.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AllianceGroup {
    Team(TeamId),
    Summon(UnitId),
}

pub(crate) fn alliance_group(unit: &Unit) -> AllianceGroup {
    if unit.owner.is_some() {
        AllianceGroup::Summon(unit.id)
    } else {
        AllianceGroup::Team(unit.team)
    }
}

/// The first living member of a team.
pub(crate) fn leader(state: &State, team: TeamId) -> Option<&Unit> {
    state.teams[team].members.iter().find_map(|&id| state.units.living(id))
}

/// Whom a band is allied with: its owner, one member of its main team, or that team's leader. A
/// death breaks the link.
pub(crate) fn patron(state: &State, alliance_group: AllianceGroup) -> Option<&Unit> {
    match alliance_group {
        AllianceGroup::Summon(id) => {
            state.units.living(state.units.get(id).filter(|summon| !summon.orphan)?.owner?)
        }
        AllianceGroup::Team(team) => match state.teams[team].ally? {
            Ally::Team(main) => leader(state, main),
            Ally::Member(id) => state.units.living(id),
        },
    }
}

/// A unit's band, that band's main team, and the one above that.
fn ancestors(state: &State, unit: &Unit) -> [Option<AllianceGroup>; 3] {
    let above = |below: AllianceGroup| {
        // A link also needs someone alive at its lower end.
        let holds = matches!(below, AllianceGroup::Summon(_))
            || below == alliance_group(unit)
            || matches!(below, AllianceGroup::Team(team) if state.teams[team].alive > 0);
        patron(state, below).filter(|_| holds).map(alliance_group)
    };
    let main = above(alliance_group(unit));
    [Some(alliance_group(unit)), main, main.and_then(above)]
}

/// How many links lie between two units, if at most two.
#[inline]
pub(crate) fn links_between(state: &State, a: &Unit, b: &Unit) -> Option<usize> {
    let is_free = |unit: &Unit| !state.has_had_alliances || state.teams[unit.team].ally.is_none();
    match a.team == b.team {
        true if a.owner.is_none() && b.owner.is_none() => Some(0),
        false if is_free(a) && is_free(b) => None,
        _ => links_through_patrons(state, a, b),
    }
}

#[cold]
#[inline(never)]
fn links_through_patrons(state: &State, a: &Unit, b: &Unit) -> Option<usize> {
    let (a, b) = (ancestors(state, a), ancestors(state, b));
    let meets = |links: usize| (0..=links).any(|up| a[up].is_some() && a[up] == b[links - up]);
    (0..=2).find(|&links| meets(links))
}

/// Whether `other` is fighting someone whom `unit`'s alliances bind it to.
pub(crate) fn fights_an_ally(state: &State, unit: &Unit, other: &Unit) -> bool {
    other.team != unit.team
        && links_between(state, unit, other).is_none()
        && other
            .combat()
            .enemies()
            .any(|enemy| links_between(state, unit, &state.units[enemy]).is_some())
}

/// The members of the teams that are allied with `unit`'s, above it or below.
pub(crate) fn allies<'a>(
    state: &'a State,
    unit: &Unit,
) -> impl Iterator<Item = &'a Unit> + use<'a> {
    let (team, own) = (&state.teams[unit.team], unit.team);
    let main = patron(state, AllianceGroup::Team(own))
        .map(|patron| patron.team)
        .filter(|&main| main != own);
    let linked = move |other: &TeamId| {
        patron(state, AllianceGroup::Team(*other)).is_some_and(|patron| patron.team == own)
    };
    let teams = main.into_iter().chain(team.allies.iter().copied().filter(linked));
    teams.flat_map(|team| &state.teams[team].members).filter_map(|&id| state.units.living(id))
}

/// Whom a unit with a behaviour keeps up with, if it does not keep to a post or a route.
pub(crate) fn guide<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    let patron = patron(state, alliance_group(unit));
    let leader =
        leader(state, unit.team).filter(|leader| unit.owner.is_none() && leader.id != unit.id);
    leader
        .filter(|leader| patron.is_some() || leader.behaviour.is_none() && leader.free_roaming)
        .or(patron)
}

/// Whether more than half of the living members of a band are such.
pub(crate) fn most_of(
    state: &State,
    alliance_group: AllianceGroup,
    is_such: impl Fn(&Unit) -> bool,
) -> bool {
    match alliance_group {
        AllianceGroup::Summon(id) => state.units.living(id).is_some_and(is_such),
        AllianceGroup::Team(team) => {
            let mut such = state.teams[team]
                .members
                .iter()
                .filter_map(|&id| state.units.living(id))
                .filter(|unit| is_such(unit));
            such.nth(state.teams[team].alive as usize / 2).is_some()
        }
    }
}

/// Whether two share a faction or a creature type.
pub(crate) fn are_kin(a: &Unit, b: &Unit) -> bool {
    (a.faction.is_some() && a.faction == b.faction)
        || (a.creature.is_some() && a.creature == b.creature)
}
