//! The names of a world's units.

use std::collections::BTreeMap;

use holdthreat_engine::{Content, Event, EventKind, Field, TeamId, UnitId, World};

use crate::scene::{Name, NamedEvent, Value};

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

    /// An event, by name.
    pub fn named_event(&self, world: &World, event: &Event) -> NamedEvent {
        let value = |field| match field {
            Field::Unit(id) => Value::Text(self.name(id).clone()),
            Field::Text(text) => Value::Text(text.into()),
            Field::Integer(number) => Value::Integer(number),
            Field::Number(number) => Value::Number(number),
            Field::Flag(flag) => Value::Flag(flag),
            Field::Point(point) => Value::Point(
                [point.x, point.y, point.z]
                    .map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0),
            ),
            _ => Value::Nothing,
        };
        let head = [("ms", Field::Integer(event.at)), ("event", Field::Text(event.kind.name()))];
        let fields = head.into_iter().chain(world.content().fields(&event.kind));
        NamedEvent(fields.map(|(name, field)| (Name::new_static(name), value(field))).collect())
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
