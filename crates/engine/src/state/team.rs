//! Teams, alliances between teams, and relations between factions.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::plan::Plan;
use crate::capacity;
use crate::defs::{Faction, Relation};
use crate::id::{FactionId, Id, List, TeamId, UnitId};
use crate::space::{Heading, Route};

/// Units that fight together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Team {
    pub(crate) faction: Option<FactionId>,
    pub(crate) route: Option<Arc<Route>>,
    /// The team or unit that this team is allied with, if any.
    pub(crate) ally: Option<Ally>,
    /// The teams that have ever been allied with this one.
    pub(crate) allies: Vec<TeamId>,
    /// The members, living or dead, in order of joining. Summons are not members.
    pub(crate) members: Vec<UnitId>,
    /// The members' summons, including the summons of summons.
    pub(crate) summons: Vec<UnitId>,
    /// The members who are tanks.
    pub(crate) tanks: Vec<UnitId>,
    /// The units hostile to any member or summon, each with how many of those it is hostile to.
    pub(crate) foes: Vec<(UnitId, u32)>,
    pub(crate) alive: u32,
    /// Whether the team has ever had a member.
    pub(crate) has_had_members: bool,
    /// The direction from the enemy to the back line, fixed at the start of each fight.
    pub(crate) back_line: Heading,
    /// The team's plan for boss mechanics. `None` until it first meets one.
    pub(crate) plan: Option<Box<Plan>>,
}

impl Team {
    pub(crate) fn is_allied(&self) -> bool {
        self.ally.is_some() || !self.allies.is_empty()
    }

    pub(crate) fn everyone(&self) -> impl Iterator<Item = UnitId> + Clone {
        self.members.iter().chain(&self.summons).copied()
    }
}

/// Every team: first those defined in the content, and then those that the host added.
#[derive(Clone, Debug)]
pub(crate) struct Teams {
    all: Vec<Team>,
    named: u32,
}

impl Teams {
    pub(crate) fn new(named: Vec<Team>) -> Self {
        Self { named: named.len() as u32, all: named }
    }

    pub(crate) fn add(&mut self, team: Team) -> TeamId {
        capacity::reserve_one(&mut self.all);
        self.all.push(team);
        TeamId(TeamId::FIRST_ADDED + self.added() - 1)
    }

    /// The number of teams that the host has added.
    pub(crate) fn added(&self) -> u32 {
        self.all.len() as u32 - self.named
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.named).chain(TeamId::FIRST_ADDED..TeamId::FIRST_ADDED + self.added()).map(TeamId)
    }

    pub(crate) fn has(&self, id: TeamId) -> bool {
        id.0.checked_sub(TeamId::FIRST_ADDED).map_or(id.0 < self.named, |nth| nth < self.added())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Team> {
        self.all.iter()
    }

    fn place(&self, id: TeamId) -> usize {
        id.0.checked_sub(TeamId::FIRST_ADDED).map_or(id.0, |nth| self.named + nth) as usize
    }
}

impl Index<TeamId> for Teams {
    type Output = Team;

    #[inline(always)]
    fn index(&self, id: TeamId) -> &Team {
        &self.all[self.place(id)]
    }
}

impl IndexMut<TeamId> for Teams {
    fn index_mut(&mut self, id: TeamId) -> &mut Team {
        let place = self.place(id);
        &mut self.all[place]
    }
}

/// What a team is allied with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ally {
    Team(TeamId),
    Member(UnitId),
}

/// Records that `unit` took on aggro against the team `against` in support of the team `from`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BorrowedHostility {
    pub(crate) unit: UnitId,
    pub(crate) from: TeamId,
    pub(crate) against: TeamId,
}

/// Counters for one kind of unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KindCounts {
    pub(crate) spawned: u32,
    pub(crate) alive: u32,
    /// One bit for each of the kind's gambits that has ever fired.
    pub(crate) fired: u64,
}

/// The relation (friend, neutral or enemy) between each pair of factions, as a symmetric matrix.
#[derive(Clone, Debug)]
pub(crate) struct Relations {
    count: usize,
    matrix: Vec<Relation>,
}

impl Relations {
    pub(crate) fn new(factions: &List<FactionId, Faction>) -> Self {
        let count = factions.len();
        let mut relations = Self { count, matrix: vec![Relation::Neutral; count * count] };
        for id in factions.ids() {
            relations.set(
                id,
                id,
                if factions[id].is_type { Relation::Neutral } else { Relation::Friend },
            );
            factions[id]
                .friends
                .iter()
                .for_each(|&other| relations.set(id, other, Relation::Friend));
            factions[id]
                .enemies
                .iter()
                .for_each(|&other| relations.set(id, other, Relation::Enemy));
        }
        relations
    }

    pub(crate) fn get(&self, a: FactionId, b: FactionId) -> Relation {
        self.matrix[a.index() * self.count + b.index()]
    }

    pub(crate) fn set(&mut self, a: FactionId, b: FactionId, relation: Relation) {
        self.matrix[a.index() * self.count + b.index()] = relation;
        self.matrix[b.index() * self.count + a.index()] = relation;
    }
}
