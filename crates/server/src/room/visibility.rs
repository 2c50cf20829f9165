//! Interest management: a player is sent only what is nearby and not hidden from that player.

use holdthreat_engine::{AbilityId, Footprint, Point, Relation, UnitId, UnitView, World};

use super::updates::Audience;
use crate::limits::SIGHT;

/// The extra metres that a visible unit can move beyond `SIGHT` before it is dropped. This
/// hysteresis stops units at the edge from flickering.
const SLACK: f32 = 5.0;

/// Answers what one player can see.
#[derive(Clone, Copy)]
pub(super) struct Visibility<'a> {
    world: &'a World,
    me: UnitView<'a>,
    from: Point,
}

impl<'a> Visibility<'a> {
    /// The visibility for the player of `unit`. A dead player sees from the position of the first
    /// living teammate, if there is one.
    pub(super) fn of(world: &'a World, unit: UnitId) -> Option<Self> {
        let me = world.unit(unit)?;
        let mate = || me.teammates().filter(|mate| mate.is_alive()).min_by_key(|mate| mate.id());
        let eye = if me.is_alive() { me } else { mate().unwrap_or(me) };
        Some(Self { world, me, from: eye.position() })
    }

    pub(super) fn me(&self) -> UnitView<'a> {
        self.me
    }

    /// Visits every unit that the player can see, and perhaps some others.
    pub(super) fn candidates(&self, mut visit: impl FnMut(UnitView<'a>)) {
        if !self.me.is_despawned() {
            visit(self.me);
        }
        self.world.units_near(self.from, SIGHT + SLACK, visit);
    }

    /// Whether the player can see `unit`. `saw` says that it was already visible, which extends the
    /// range by `SLACK`.
    pub(super) fn sees(&self, unit: UnitId, saw: bool) -> bool {
        let range = if saw { SIGHT + SLACK } else { SIGHT };
        self.world.unit(unit).is_some_and(|other| {
            unit == self.me.id()
                || (self.from.distance(other.position()) <= range
                    && (!other.is_hidden() || self.is_ally(other)))
        })
    }

    /// Whether the player can see a ground area. A trap is visible only to its caster's side.
    pub(super) fn sees_ground(
        &self,
        source: UnitId,
        ability: AbilityId,
        ground: &Footprint,
    ) -> bool {
        let area = self.world.content().definitions().abilities[ability].area.as_ref();
        let is_known = !area.is_some_and(|area| area.trap)
            || self.world.unit(source).is_some_and(|source| self.is_ally(source));
        is_known && self.from.distance(ground.origin) <= SIGHT + ground.shape.reach()
    }

    pub(super) fn contains(&self, audience: &Audience) -> bool {
        match *audience {
            Audience::Everyone => true,
            Audience::Player(unit) => unit == self.me.id(),
            Audience::Witnesses(unit) => self.sees(unit, false),
            Audience::Ground(source, ability, ref ground) => {
                self.sees_ground(source, ability, ground)
            }
        }
    }

    fn is_ally(&self, other: UnitView) -> bool {
        self.me.relation(other) == Relation::Friend
    }
}
