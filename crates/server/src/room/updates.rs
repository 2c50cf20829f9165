//! A step's events, converted once for all the players of a room, each with its audience.

use std::sync::Arc;

use holdthreat_engine::{AbilityId, Event, EventKind, Footprint, UnitId, World};
use holdthreat_replay::scene::{NamedEvent, Value};
use holdthreat_replay::unit_names::UnitNames;

/// An event, with the data that decides which clients receive it and when.
pub(super) struct RoomEvent {
    pub(super) event: Arc<NamedEvent>,
    pub(super) audience: Audience,
    /// The event's `unit`, `target` and `source`. Their players get the event in this step, without
    /// waiting for a sync.
    pub(super) involves: [Option<UnitId>; 3],
}

/// The players who may receive an event.
pub(super) enum Audience {
    Everyone,
    /// Only the player who controls this unit.
    Player(UnitId),
    /// The players who can see this unit.
    Witnesses(UnitId),
    /// The players who can see a ground area: (its caster, its ability, its footprint).
    Ground(UnitId, AbilityId, Footprint),
}

impl RoomEvent {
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
            EventKind::Credited { to, .. } => Audience::Player(to),
            EventKind::Telegraph { source, ability, area, .. } => {
                Audience::Ground(source, ability, area)
            }
            _ => unit.or(target).or(source).map_or(Audience::Everyone, Audience::Witnesses),
        };
        Self { event: named.into(), audience, involves }
    }
}
