//! What an entity has. The game writes [`Fighter`] and `Transform`, and only reads the rest.

use bevy::prelude::*;
use holdthreat::{AbilityId, Footprint, Millis, Reason, UnitId};

/// Makes an entity a unit, once the content has loaded. Its `Transform` is taken as its place in the
/// world, so it should have no parent that moves. A summon gets an entity, and this, by itself.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Fighter {
    /// One of the content's `[units]`.
    pub kind: String,
    /// One of the content's teams, or any other name for a team of the game's own.
    pub team: String,
    /// The faction of such a team, if this is its first member.
    pub faction: Option<String>,
}

impl Fighter {
    /// One of a kind, for a team.
    pub fn new(kind: impl Into<String>, team: impl Into<String>) -> Self {
        Self { kind: kind.into(), team: team.into(), faction: None }
    }

    /// The same, for a team of the game's own that is of this faction.
    #[must_use]
    pub fn of(self, faction: impl Into<String>) -> Self {
        Self { faction: Some(faction.into()), ..self }
    }
}

/// A fighter's id in the world. Despawning the entity, or removing its [`Fighter`], takes the unit out
/// of the world. A unit that leaves the world in any other way takes its entity along.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref)]
#[component(immutable)]
pub struct Unit(pub(crate) UnitId);

/// Its health.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Health {
    /// 0 for the dead.
    pub current: i64,
    /// The most that it can have now.
    pub max: i64,
}

/// Its job in its party, if it has one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref)]
pub struct Role(pub holdthreat::Role);

/// Whom it is hostile to, and whom it attacks.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ThreatTable {
    /// Its target.
    pub target: Option<Entity>,
    /// Why the table chose that one, if the table has the say.
    pub reason: Option<Reason>,
    /// Highest first.
    pub entries: Vec<Threat>,
}

/// An entry of a [`ThreatTable`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// Who.
    pub entity: Entity,
    /// How much.
    pub threat: f64,
    /// That as a share of what would pull.
    pub meter: Option<f64>,
}

/// There while it casts or channels.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// What.
    pub ability: AbilityId,
    /// On whom.
    pub target: Option<Entity>,
    /// From 0 to 1.
    pub progress: f32,
}

/// There while it wishes to walk. The game moves it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// Where to.
    pub to: Vec3,
    /// How far in a second.
    pub speed: f32,
}

/// Ground that is about to be struck, or keeps being. Each has an entity of its own, whose
/// `Transform` is at its origin and faces its way.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telegraph {
    /// Whose it is.
    pub source: Entity,
    /// Of what ability.
    pub ability: AbilityId,
    /// Its ground, in the engine's metres.
    pub footprint: Footprint,
    /// When it appeared, by the world's clock.
    pub since: Millis,
    /// When it first strikes.
    pub lands: Millis,
    /// When it last strikes.
    pub ends: Millis,
}
