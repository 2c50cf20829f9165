//! Maps the ids of units and teams to their names, and back.

use std::collections::BTreeMap;

use holdthreat_engine::{Content, Event, EventKind, TeamId, UnitId, World};

/// The name of a unit, or of something in content.
pub type Name = smol_str::SmolStr;

/// A two-way map between unit ids and names. It keeps despawned units until they are explicitly
/// removed, because events and explanations can still mention them.
#[derive(Clone, Debug, Default)]
pub struct UnitNames {
    names: BTreeMap<UnitId, Name>,
    ids: BTreeMap<Name, UnitId>,
}

impl UnitNames {
    /// Creates a map of the units that are in `world` now.
    pub fn of(world: &World) -> Self {
        let names: BTreeMap<_, Name> =
            world.units().map(|unit| (unit.id(), unit.name().into())).collect();
        Self { ids: names.iter().map(|(&id, name)| (name.clone(), id)).collect(), names }
    }

    /// Removes the units that despawn in `events`.
    pub fn remove_despawned(&mut self, events: &[Event]) {
        for event in events {
            if let EventKind::Despawned { unit, .. } = event.kind {
                self.remove(unit);
            }
        }
    }

    /// Adds the units that spawn in `events`, and follows those that are renamed.
    pub fn add_spawned(&mut self, world: &World, events: &[Event]) {
        for event in events {
            let view = match event.kind {
                EventKind::Spawned { unit, .. } if !self.names.contains_key(&unit) => {
                    world.unit(unit)
                }
                EventKind::Renamed { unit, .. } => world.unit(unit),
                _ => None,
            };
            let Some(view) = view else { continue };
            let (unit, name) = (view.id(), Name::from(view.name()));
            self.remove(unit);
            // A unit that has logged out leaves its name to one that logs in under it.
            if !view.is_despawned() || !self.ids.contains_key(&name) {
                self.ids.insert(name.clone(), unit);
            }
            self.names.insert(unit, name);
        }
    }

    fn remove(&mut self, unit: UnitId) {
        if let Some(name) = self.names.remove(&unit).filter(|name| self.id(name) == Some(unit)) {
            self.ids.remove(&name);
        }
    }

    /// The name of a unit, or `someone gone` if the id is not in the map.
    pub fn name(&self, id: UnitId) -> &Name {
        static GONE: Name = Name::new_static("someone gone");
        self.names.get(&id).unwrap_or(&GONE)
    }

    /// The id of the unit with this name. The unit may have despawned since.
    pub fn id(&self, name: &str) -> Option<UnitId> {
        self.ids.get(name).copied()
    }
}

/// A team's name in the content. A team that the game added is named by its id, as in `team#1000`.
pub fn team_name(content: &Content, team: TeamId) -> Name {
    match content.name(team) {
        "" => format!("team#{}", team.to_bits()).into(),
        name => name.into(),
    }
}

/// Looks up a team by a name that [`team_name`] returned.
pub fn team_named(content: &Content, name: &str) -> Option<TeamId> {
    content.find(name).or_else(|| name.strip_prefix("team#")?.parse().ok().map(TeamId::from_bits))
}
