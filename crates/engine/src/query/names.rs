//! Units' names: what each is called, and whether a name is free.

use crate::defs::{Definitions, Id};
use crate::id::{KindId, TeamId, UnitId};
use crate::state::{Label, State, Unit};

pub(crate) fn of(defs: &Definitions, state: &State, unit: &Unit) -> String {
    match unit.label {
        Label::Member(index) => defs.teams[unit.team].members[index as usize].name.clone(),
        Label::Number(number) => format!("{}#{number}", defs.names.kinds[unit.kind]),
        Label::Given => state.names.name(unit.id).into(),
    }
}

/// The kind and the number in a name such as `archer#2`.
pub(crate) fn as_numbered(defs: &Definitions, name: &str) -> Option<(KindId, u32)> {
    let (kind, number) = name.rsplit_once('#')?;
    Some((
        defs.names.kinds.find(kind)?,
        number.parse().ok().filter(|it: &u32| it.to_string() == number)?,
    ))
}

/// The index of the member that the content lists for `team` under this name.
pub(crate) fn as_member(defs: &Definitions, team: TeamId, name: &str) -> Option<u32> {
    let members = &defs.teams.get(team.index())?.members;
    members.iter().position(|member| member.name == name).map(|index| index as u32)
}

/// The unit in play that has this name. Only a numbered name needs a search of the whole world.
pub(crate) fn find(defs: &Definitions, state: &State, name: &str) -> Option<UnitId> {
    let member = |team| {
        let index = as_member(defs, team, name)?;
        let is_it =
            |&id: &UnitId| matches!(state.units[id].label, Label::Member(own) if own == index);
        state.teams[team].members.iter().copied().find(is_it)
    };
    let numbered = || {
        let (kind, number) = as_numbered(defs, name)?;
        let is_it =
            |it: &&Unit| it.kind == kind && matches!(it.label, Label::Number(own) if own == number);
        state.units.iter().find(is_it).map(|unit| unit.id)
    };
    state.names.unit(name).or_else(|| defs.teams.ids().find_map(member)).or_else(numbered)
}
