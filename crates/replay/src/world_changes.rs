//! What is done to a world as a whole, to names and back.

use holdthreat_engine::{
    Content, FactionId, Heading, Point, Politics, Relation, Spawn, VariableId, Word,
};

use crate::scene::{Name, Spot, WorldChange};
use crate::unit_names::{UnitNames, team_name, team_named};

/// An edict, with ids.
pub(crate) enum Resolved {
    /// A unit to add.
    Spawn(Spawn),
    /// A team to add.
    Team(Option<FactionId>, Vec<Point>),
    /// A variable to set.
    Variable(VariableId, f64),
    /// A change of sides.
    Politics(Politics),
    /// Something that was refused.
    Refused,
}

impl WorldChange {
    pub(crate) fn spawn(Spawn { kind, team, at, facing, .. }: Spawn, content: &Content) -> Self {
        let (kind, team) = (content.name(kind).into(), team_name(content, team));
        Self::Spawn { kind, team, at: at.into(), facing: Some(facing.vector()) }
    }

    pub(crate) fn team(faction: Option<FactionId>, route: &[Point], content: &Content) -> Self {
        let route = route.iter().map(|&point| point.into()).collect();
        Self::AddTeam { faction: faction.map(|id| content.name(id).into()), route }
    }

    /// A change of sides by name, unless it is one that this format cannot hold.
    pub(crate) fn politics(
        change: Politics,
        content: &Content,
        unit_names: &UnitNames,
    ) -> Option<Self> {
        let (team, faction) =
            (|id| team_name(content, id), |id: FactionId| content.name(id).into());
        Some(match change {
            Politics::Faction(id, to) => Self::Faction { team: team(id), faction: to.map(faction) },
            Politics::AllyWithTeam(id, with) => {
                Self::AllyWithTeam { team: team(id), with: team(with) }
            }
            Politics::AllyWithUnit(id, with) => {
                Self::AllyWithUnit { team: team(id), with: unit_names.name(with).clone() }
            }
            Politics::BreakAlliance(id) => Self::BreakAlliance { team: team(id) },
            Politics::Relation(a, b, relation) => {
                Self::Relation { factions: [a, b].map(faction), relation: relation.name().into() }
            }
            _ => return None,
        })
    }

    /// What it stands for, if all its names are known.
    pub(crate) fn resolve(&self, content: &Content, unit_names: &UnitNames) -> Option<Resolved> {
        let team = |name: &Name| team_named(content, name);
        let faction = |name: &Option<Name>| {
            name.as_ref().map_or(Some(None), |name| content.find(name).map(Some))
        };
        let place = |spot: &Spot| spot.point(0.0);
        Some(Resolved::Politics(match self {
            Self::Spawn { kind, team: side, at, facing } => {
                let spawn = Spawn::new(content.find(kind)?, team(side)?, place(at));
                let (east, north) = facing.unwrap_or(Heading::default().vector());
                return Some(Resolved::Spawn(spawn.facing(Heading::of(east, north)?)));
            }
            Self::AddTeam { faction: name, route } => {
                return Some(Resolved::Team(faction(name)?, route.iter().map(place).collect()));
            }
            Self::Refused => return Some(Resolved::Refused),
            Self::Variable { name, value } => {
                return Some(Resolved::Variable(content.find(name)?, *value));
            }
            Self::Faction { team: name, faction: to } => {
                Politics::Faction(team(name)?, faction(to)?)
            }
            Self::AllyWithTeam { team: name, with } => {
                Politics::AllyWithTeam(team(name)?, team(with)?)
            }
            Self::AllyWithUnit { team: name, with } => {
                Politics::AllyWithUnit(team(name)?, unit_names.id(with)?)
            }
            Self::BreakAlliance { team: name } => Politics::BreakAlliance(team(name)?),
            Self::Relation { factions: [a, b], relation } => {
                Politics::Relation(content.find(a)?, content.find(b)?, Relation::named(relation)?)
            }
        }))
    }
}
