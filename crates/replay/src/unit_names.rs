//! The names of a world's units.

use std::collections::BTreeMap;

use holdthreat_engine::{Content, Event, EventKind, TeamId, UnitId, World};

/// The name of a unit, or of something in content.
pub type Name = smol_str::SmolStr;

/// The name of every unit that has been in a world, as units outlive their ids in what is told.
#[derive(Clone, Debug, Default)]
pub struct UnitNames {
    names: BTreeMap<UnitId, Name>,
    ids: BTreeMap<Name, UnitId>,
}

impl UnitNames {
    /// The names of all who are in a world.
    pub fn of(world: &World) -> Self {
        let names: BTreeMap<_, Name> =
            world.units().map(|unit| (unit.id(), unit.name().into())).collect();
        Self { ids: names.iter().map(|(&id, name)| (name.clone(), id)).collect(), names }
    }

    /// Forgets the units that `events` take away.
    pub fn remove_despawned(&mut self, events: &[Event]) {
        for event in events {
            if let EventKind::Despawned { unit, .. } = event.kind {
                self.names.remove(&unit).and_then(|name| self.ids.remove(&name));
            }
        }
    }

    /// Notes the units that `events` bring in.
    pub fn add_spawned(&mut self, world: &World, events: &[Event]) {
        for event in events {
            if let EventKind::Spawned { unit, .. } = event.kind
                && !self.names.contains_key(&unit)
                && let Some(name) = world.unit(unit).map(|view| Name::from(view.name()))
            {
                self.ids.insert(name.clone(), unit);
                self.names.insert(unit, name);
            }
        }
    }

    /// What a unit is or was called.
    pub fn name(&self, id: UnitId) -> &Name {
        static GONE: Name = Name::new_static("someone gone");
        self.names.get(&id).unwrap_or(&GONE)
    }

    /// The unit that is or was so called.
    pub fn id(&self, name: &str) -> Option<UnitId> {
        self.ids.get(name).copied()
    }
}

/// A team's name in the content, or for one that the host added, its number: `team#1000`.
pub fn team_name(content: &Content, team: TeamId) -> Name {
    match content.name(team) {
        "" => format!("team#{}", team.to_bits()).into(),
        name => name.into(),
    }
}

/// The team that has such a name.
pub fn team_named(content: &Content, name: &str) -> Option<TeamId> {
    content.find(name).or_else(|| name.strip_prefix("team#")?.parse().ok().map(TeamId::from_bits))
}
