//! What there is to tell of a step, worked out once for all the players of a room.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdthreat_engine::{AbilityId, Event, EventKind, Footprint, UnitId, World};
use holdthreat_replay::scene::{Name, NamedEvent, Unit, UnitPatch, Value};
use holdthreat_replay::snapshot;
use holdthreat_replay::unit_names::UnitNames;

/// An event, and what decides who hears of it.
pub(super) struct Report {
    pub(super) event: Arc<NamedEvent>,
    pub(super) audience: Audience,
    /// The units that it names. Their players are told at once.
    pub(super) involves: [Option<UnitId>; 3],
}

pub(super) enum Audience {
    Everyone,
    /// The player of this unit alone.
    Player(UnitId),
    /// Those who see this unit.
    Witnesses(UnitId),
    /// Those who see this area, of this unit and ability.
    Ground(UnitId, AbilityId, Footprint),
}

impl Report {
    pub(super) fn of(world: &World, unit_names: &UnitNames, event: &Event) -> Self {
        let named = unit_names.named_event(world, event);
        let involves @ [unit, target, source] =
            ["unit", "target", "source"].map(|field| match named.get(field) {
                Some(Value::Text(name)) => unit_names.id(name),
                _ => None,
            });
        let audience = match event.kind {
            EventKind::Refused { unit, .. }
            | EventKind::Queued { unit, .. }
            | EventKind::ResourceChanged { unit, .. } => Audience::Player(unit),
            EventKind::Telegraph { source, ability, area, .. } => {
                Audience::Ground(source, ability, area)
            }
            _ => unit.or(target).or(source).map_or(Audience::Everyone, Audience::Witnesses),
        };
        Self { event: named.into(), audience, involves }
    }
}

/// Every unit as of the last sync.
#[derive(Default)]
pub(super) struct Snapshots(pub(super) BTreeMap<UnitId, Snapshot>);

pub(super) struct Snapshot {
    pub(super) name: Name,
    pub(super) unit: Unit,
    /// What changed since the sync before.
    pub(super) patch: Option<Arc<UnitPatch>>,
}

impl Snapshots {
    pub(super) fn refresh(&mut self, world: &World, unit_names: &UnitNames) {
        let mut present = 0;
        for view in world.units() {
            let (unit, before) =
                (snapshot::unit(world.content(), unit_names, view), self.0.get(&view.id()));
            let patch = unit.since(before.map(|before| &before.unit)).map(Arc::new);
            self.0.insert(
                view.id(),
                Snapshot { name: unit_names.name(view.id()).clone(), unit, patch },
            );
            present += 1;
        }
        if present < self.0.len() {
            let mut ids: Vec<_> = world.units().map(|view| view.id()).collect();
            ids.sort_unstable();
            self.0.retain(|id, _| ids.binary_search(id).is_ok());
        }
    }
}
