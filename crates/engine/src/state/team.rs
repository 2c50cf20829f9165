//! Teams, alliances between teams, and relations between factions.

use std::collections::BTreeSet;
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
    /// How many of its members are away in other teams, under a charm.
    pub(crate) charmed: u32,
    /// The number of teams that had this one's slot before it.
    pub(crate) generation: u32,
    /// Whether the game has removed the team, so that its slot is free.
    pub(crate) is_removed: bool,
    /// Whether the team has ever had a member.
    pub(crate) has_had_members: bool,
    /// The direction from the enemy to the back line, fixed at the start of each fight.
    pub(crate) back_line: Heading,
    /// The team's plan for boss mechanics. `None` until it first meets one.
    pub(crate) plan: Option<Box<Plan>>,
}

impl Team {
    /// How many members are alive, those under a charm included.
    pub(crate) fn survivors(&self) -> u32 {
        self.alive + self.charmed
    }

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
    /// The places in `all` of the removed teams whose slots can be used again.
    free: BTreeSet<usize>,
}

impl Teams {
    /// The last generation that fits in an id. A slot is never used again after it.
    const LAST_GENERATION: u32 = u32::MAX >> TeamId::SLOT_BITS;

    pub(crate) fn new(named: Vec<Team>) -> Self {
        Self { named: named.len() as u32, all: named, free: BTreeSet::new() }
    }

    pub(crate) fn add(&mut self, team: Team) -> TeamId {
        if let Some(place) = self.free.pop_first() {
            self.all[place] = Team { generation: self.all[place].generation + 1, ..team };
            return self.id_at(place);
        }
        capacity::reserve_one(&mut self.all);
        self.all.push(team);
        self.id_at(self.all.len() - 1)
    }

    /// Frees the slot of a team that the host added.
    pub(crate) fn remove(&mut self, id: TeamId) {
        let generation = self[id].generation;
        self[id] = Team { generation, is_removed: true, ..Team::default() };
        self.free.extend((generation < Self::LAST_GENERATION).then_some(self.place(id)));
    }

    /// Makes the generations and the list of free slots agree with the teams, after a save is read.
    pub(crate) fn repair(&mut self) {
        self.free.clear();
        for (place, team) in self.all.iter_mut().enumerate() {
            let last = if place < self.named as usize { 0 } else { Self::LAST_GENERATION };
            (team.generation, team.is_removed) =
                (team.generation.min(last), team.is_removed && last > 0);
            self.free.extend((team.is_removed && team.generation < last).then_some(place));
        }
    }

    /// The number of slots for teams that the host has added.
    pub(crate) fn added(&self) -> u32 {
        self.all.len() as u32 - self.named
    }

    pub(crate) fn has_free_slot(&self) -> bool {
        !self.free.is_empty()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        let places = (0..self.all.len()).filter(|&place| !self.all[place].is_removed);
        places.map(|place| self.id_at(place)).collect::<Vec<_>>().into_iter()
    }

    pub(crate) fn has(&self, id: TeamId) -> bool {
        let place = self.place(id);
        self.all.get(place).is_some_and(|team| !team.is_removed && self.id_at(place) == id)
    }

    /// The id of the team that now has the slot of `id`.
    pub(crate) fn in_slot_of(&self, id: TeamId) -> TeamId {
        self.id_at(self.place(id))
    }

    fn id_at(&self, place: usize) -> TeamId {
        let slot = place.checked_sub(self.named as usize);
        slot.map_or(TeamId::at(place), |slot| TeamId::added(slot, self.all[place].generation))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Team> {
        self.all.iter()
    }

    #[inline(always)]
    fn place(&self, id: TeamId) -> usize {
        match id.index() {
            usize::MAX => (self.named + id.added_slot().unwrap_or(0)) as usize,
            index => index,
        }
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
