//! What there is to tell of a step, worked out once for all the players of a room.

use std::sync::Arc;

use holdthreat_engine::{AbilityId, Event, EventKind, Footprint, UnitId, World};
use holdthreat_replay::scene::{NamedEvent, Value};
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
        let named = NamedEvent::of(event, world.content(), unit_names);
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
