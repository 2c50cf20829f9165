//! Defines the plugin's components. The game writes [`Fighter`] and `Transform`, and only reads the
//! rest.

use bevy::prelude::*;
use holdthreat::{AbilityId, Character, Footprint, Millis, Reason, UnitId};

/// Add this to an entity to make it a combat unit, once the content has loaded. The entity's local
/// `Transform` is used as its world position, so it should have no parent that moves. The plugin
/// spawns an entity with this component for each summon.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Fighter {
    /// The unit's kind: the name of an entry of `[units]` in the content.
    pub kind: String,
    /// The name of the unit's team. If the content has no such team, the plugin creates one.
    pub team: String,
    /// The faction for a team that the plugin creates. It is read only from the first member.
    pub faction: Option<String>,
    /// The level that the unit is spawned at, in place of its kind's.
    pub level: Option<i32>,
}

impl Fighter {
    /// Creates a fighter of the given kind, in the given team.
    pub fn new(kind: impl Into<String>, team: impl Into<String>) -> Self {
        Self { kind: kind.into(), team: team.into(), faction: None, level: None }
    }

    /// The components of an exported character that logs in to `team`. Read the character against
    /// the [`Combat`](crate::Combat) resource's content.
    pub fn imported(character: Character, team: impl Into<String>) -> (Self, Imported) {
        (Self::new(character.kind(), team), Imported(character))
    }

    /// Sets the level that the unit is spawned at.
    #[must_use]
    pub fn level(self, level: i32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets the faction to use if the plugin has to create this fighter's team.
    #[must_use]
    pub fn of(self, faction: impl Into<String>) -> Self {
        Self { faction: Some(faction.into()), ..self }
    }
}

/// The character that a new [`Fighter`] is imported from. It is removed once the unit is in the world.
#[derive(Component, Clone, Debug)]
pub struct Imported(pub(crate) Character);

/// A fighter's unit id in the engine. Despawning the entity, or removing its [`Fighter`], removes
/// the unit from the world. If the unit leaves the world in any other way, its entity is despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref)]
#[component(immutable)]
pub struct Unit(pub(crate) UnitId);

/// A fighter's health.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Health {
    /// The current health, which is 0 if the fighter is dead.
    pub current: i64,
    /// The maximum health, including equipment and auras.
    pub max: i64,
}

/// A fighter's party role, such as tank or healer. A fighter with no role lacks this component.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref)]
pub struct Role(pub holdthreat::Role);

/// A fighter's threat (aggro) table: whom it is hostile to, and which of them it targets.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ThreatTable {
    /// The fighter's current target.
    pub target: Option<Entity>,
    /// Why the table chose or kept that target. `None` if the fighter does not pick targets by
    /// threat and no taunt or fixate is forcing one.
    pub reason: Option<Reason>,
    /// The fighter's opponents, highest threat first.
    pub entries: Vec<Threat>,
}

/// An entry of a [`ThreatTable`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// The opponent.
    pub entity: Entity,
    /// The opponent's threat.
    pub threat: f64,
    /// The opponent's threat as a fraction of what would pull aggro, for a threat meter. `None`
    /// unless the fighter picks its targets by threat and has a target.
    pub meter: Option<f64>,
}

/// A fighter's cast or channel. The component is present only while one is in progress.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// The ability being cast.
    pub ability: AbilityId,
    /// The fighter that it is being cast on, if any.
    pub target: Option<Entity>,
    /// How much of the cast, including any channel, has elapsed, from 0 to 1.
    pub progress: f32,
}

/// A fighter's request to move, which the game carries out by changing its `Transform`. The
/// component is present only while the fighter wants to walk.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// The translation to walk towards.
    pub to: Vec3,
    /// The speed to walk at, in Bevy units per second: metres in 3D, and pixels in 2D.
    pub speed: f32,
}

/// An area effect on the ground: a telegraph, or an area that lingers. Each has its own entity,
/// whose `Transform` is at the area's origin and faces in its direction.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telegraph {
    /// The fighter that cast the ability.
    pub source: Entity,
    /// The ability that created the area.
    pub ability: AbilityId,
    /// The area's shape, position and direction, in the engine's coordinates (metres, with z up).
    pub footprint: Footprint,
    /// The world time at which the area appeared.
    pub since: Millis,
    /// The world time of the area's first hit.
    pub lands: Millis,
    /// The world time of the area's last hit.
    pub ends: Millis,
}
