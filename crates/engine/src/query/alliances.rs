//! Alliance queries: team leaders, who is allied with whom, and whom a unit follows.
//!
//! Each team is allied with at most one other, called its main team, so the links form trees. A
//! summon counts as a team of its own that is allied with its owner.

use crate::id::{TeamId, UnitId};
use crate::state::{Ally, State, Unit};

/// A node of an alliance tree: the members of a team, or a single summon.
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

/// The living unit that a group is allied with: a summon's owner, a particular member of the main
/// team, or the main team's leader. `None` if there is no alliance, or no such unit is alive.
pub(crate) fn allied_unit(state: &State, alliance_group: AllianceGroup) -> Option<&Unit> {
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

/// A unit's own group, and its parent and grandparent in the alliance tree.
fn ancestors(state: &State, unit: &Unit) -> [Option<AllianceGroup>; 3] {
    let above = |below: AllianceGroup| {
        // A link from another team counts only while that team has a living member.
        let holds = matches!(below, AllianceGroup::Summon(_))
            || below == alliance_group(unit)
            || matches!(below, AllianceGroup::Team(team) if state.teams[team].alive > 0);
        allied_unit(state, below).filter(|_| holds).map(alliance_group)
    };
    let main = above(alliance_group(unit));
    [Some(alliance_group(unit)), main, main.and_then(above)]
}

/// The number of alliance links between two units: 0 for members of one team. `None` if they are
/// more than two links apart, in which case they are not allies.
#[inline]
pub(crate) fn links_between(state: &State, a: &Unit, b: &Unit) -> Option<usize> {
    let has_no_main_team =
        |unit: &Unit| !state.has_had_alliances || state.teams[unit.team].ally.is_none();
    match a.team == b.team {
        true if a.owner.is_none() && b.owner.is_none() => Some(0),
        false if has_no_main_team(a) && has_no_main_team(b) => None,
        _ => links_through_alliances(state, a, b),
    }
}

#[cold]
#[inline(never)]
fn links_through_alliances(state: &State, a: &Unit, b: &Unit) -> Option<usize> {
    let (a, b) = (ancestors(state, a), ancestors(state, b));
    let meets = |links: usize| (0..=links).any(|up| a[up].is_some() && a[up] == b[links - up]);
    (0..=2).find(|&links| meets(links))
}

/// Whether `other` is outside `unit`'s team and alliances, and is fighting a unit inside them.
pub(crate) fn fights_an_ally(state: &State, unit: &Unit, other: &Unit) -> bool {
    other.team != unit.team
        && links_between(state, unit, other).is_none()
        && other
            .combat()
            .enemies()
            .any(|enemy| links_between(state, unit, &state.units[enemy]).is_some())
}

/// The living members of the teams directly allied with `unit`'s: its main team, and the teams
/// whose main team it is.
pub(crate) fn allies<'a>(
    state: &'a State,
    unit: &Unit,
) -> impl Iterator<Item = &'a Unit> + use<'a> {
    let (team, own) = (&state.teams[unit.team], unit.team);
    let main = allied_unit(state, AllianceGroup::Team(own))
        .map(|ally| ally.team)
        .filter(|&main| main != own);
    let linked = move |other: &TeamId| {
        allied_unit(state, AllianceGroup::Team(*other)).is_some_and(|ally| ally.team == own)
    };
    let teams = main.into_iter().chain(team.allies.iter().copied().filter(linked));
    teams.flat_map(|team| &state.teams[team].members).filter_map(|&id| state.units.living(id))
}

/// The unit that a unit with a behaviour follows, or `None` if it keeps to its post or patrol. It
/// follows its team's leader if the team has an [`allied_unit`], or if that leader is a player or a party
/// member. Otherwise it follows its patron.
pub(crate) fn unit_to_follow<'a>(state: &'a State, unit: &Unit) -> Option<&'a Unit> {
    let ally = allied_unit(state, alliance_group(unit));
    let leader =
        leader(state, unit.team).filter(|leader| unit.owner.is_none() && leader.id != unit.id);
    leader
        .filter(|leader| ally.is_some() || leader.behaviour.is_none() && leader.free_roaming)
        .or(ally)
}

/// Whether `predicate` is true of more than half of a group's living members.
pub(crate) fn majority(
    state: &State,
    alliance_group: AllianceGroup,
    predicate: impl Fn(&Unit) -> bool,
) -> bool {
    match alliance_group {
        AllianceGroup::Summon(id) => state.units.living(id).is_some_and(predicate),
        AllianceGroup::Team(team) => {
            let mut matching = state.teams[team]
                .members
                .iter()
                .filter_map(|&id| state.units.living(id))
                .filter(|unit| predicate(unit));
            matching.nth(state.teams[team].alive as usize / 2).is_some()
        }
    }
}

/// Whether two units share a faction or a creature type.
pub(crate) fn share_faction_or_creature_type(a: &Unit, b: &Unit) -> bool {
    (a.faction.is_some() && a.faction == b.faction)
        || (a.creature.is_some() && a.creature == b.creature)
}
