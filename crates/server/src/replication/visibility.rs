//! What one player is allowed to see: what is nearby, and not hidden from that player.

use holdthreat_engine::{Point, Relation, UnitId, UnitView, World};
use holdthreat_replay::scene::Name;
use holdthreat_replay::unit_names::UnitNames;

use crate::limits::SIGHT;

/// What a client is told in place of the name of a unit that is hidden from it.
pub(crate) const UNSEEN: Name = Name::new_static("someone unseen");
/// The extra metres that a visible unit can move beyond `SIGHT` before it is dropped. This
/// hysteresis stops units at the edge from flickering.
pub(super) const SLACK: f32 = 5.0;

/// A world, with the names of its units.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) world: &'a World,
    pub(crate) names: &'a UnitNames,
}

/// Which units a room shows a player, besides those that are hidden or too far.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// Every one.
    Room,
    /// The player's party wherever it is, and only this many of the other players and their summons.
    Zone { crowd: usize },
}

/// Answers what one player can see.
#[derive(Clone, Copy)]
pub(super) struct Visibility<'a> {
    pub(super) scene: Scene<'a>,
    /// The player's unit, unless it has left the world.
    pub(super) me: Option<UnitView<'a>>,
    pub(super) eye: Point,
    pub(super) reach: Reach,
}

impl<'a> Visibility<'a> {
    /// The visibility for the player of `unit`, who last saw from `eye`. In a room, a dead player sees from the
    /// position of the first living teammate.
    pub(super) fn of(scene: Scene<'a>, unit: UnitId, eye: Point, reach: Reach) -> Self {
        let me = scene.world.unit(unit).filter(|me| !me.is_despawned());
        let mate = me.filter(|me| !me.is_alive() && matches!(reach, Reach::Room)).and_then(|me| {
            me.teammates().filter(|mate| mate.is_alive()).min_by_key(|mate| mate.id())
        });
        Self { scene, me, eye: mate.or(me).map_or(eye, UnitView::position), reach }
    }

    pub(super) fn is_me(&self, unit: UnitId) -> bool {
        self.me.is_some_and(|me| me.id() == unit)
    }

    /// Whether a point is within `SIGHT` and `extra` metres more.
    #[inline]
    pub(super) fn is_near(&self, point: Point, extra: f32) -> bool {
        self.eye.distance(point) <= SIGHT + extra
    }

    /// Whether the player sees a unit even while it is hidden, and its traps.
    pub(super) fn is_ally(&self, unit: UnitId) -> bool {
        self.me
            .zip(self.scene.world.unit(unit))
            .is_some_and(|(me, other)| me.relation(other) == Relation::Friend)
    }

    /// The names of those among some `hidden` units that the player may not know of.
    pub(super) fn secrets(&self, hidden: &[UnitId]) -> Vec<&'a Name> {
        hidden
            .iter()
            .filter(|&&unit| !self.is_ally(unit))
            .map(|&unit| self.scene.names.name(unit))
            .collect()
    }
}

impl Scene<'_> {
    pub(super) fn is_hidden(&self, unit: UnitId) -> bool {
        self.world.unit(unit).is_some_and(UnitView::is_hidden)
    }

    /// Whether a unit is a hero or a hero's summon. In a zone those are the players' units.
    pub(super) fn is_of_a_player(&self, unit: UnitView) -> bool {
        unit.is_hero()
            || unit.owner().and_then(|owner| self.world.unit(owner)).is_some_and(UnitView::is_hero)
    }
}
