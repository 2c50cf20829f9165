//! A coming hit: who or what ground it reaches, when, and with which effects.

use crate::callout::Advice;
use crate::defs::{EffectsId, Traits};
use crate::event::Origin;
use crate::id::{Millis, UnitId};
use crate::query::areas;
use crate::space::{Footprint, Heading, Point};
use crate::state::{Goal, Task};

/// Something harmful that the team can see coming.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) source: UnitId,
    pub(super) by: Origin,
    pub(super) effects: EffectsId,
    pub(super) traits: Traits,
    pub(super) reach: Reach,
    /// The point that a knockback throws away from, or that a gaze comes from.
    pub(super) anchor: Point,
    /// When the first sign of the hit appeared.
    pub(super) since: Millis,
    pub(super) lands: Millis,
    /// When the hit last lands. That is after `lands` for a pool, a channel or a ticking aura.
    pub(super) until: Millis,
    /// How many of its landings a hero who stays in it is charged for.
    pub(super) landings: f32,
    /// The stacks of the aura that the hit comes from, or 1.
    pub(super) stacks: u32,
    /// The unit at the other end of the tether that the hit comes from.
    pub(super) partner: Option<UnitId>,
}

/// Whom a hit reaches. Heroes are given by their index on the board.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reach {
    /// One hero, wherever it stands.
    Hero(usize),
    /// Every hero, as there is no ground to run to.
    Everyone,
    /// Whoever stands in an area.
    Area(Ground),
}

/// The area of a hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub(super) footprint: Footprint,
    /// The hero that the area stays on or keeps pointing at, and the angle added to that direction.
    pub(super) carrier: Option<(usize, Heading)>,
    /// The hero that the area runs after, and its speed.
    pub(super) chased: Option<(usize, f32)>,
    /// The tank that should stay in the area, because the boss and the area would only come along.
    pub(super) tanked_by: Option<usize>,
    pub(super) kind: GroundKind,
    pub(super) needs_sight: bool,
    /// Whether the area stays on the ground once it has landed.
    pub(super) lingers: bool,
    /// Whether the area is a zone in the world, which each hero's own steering also avoids.
    pub(super) is_zone: bool,
    /// Whether that steering is enough, as long as nothing else is going on.
    pub(super) is_sidestepped: bool,
}

/// What heroes should do about an area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GroundKind {
    /// Stay out of it.
    Danger,
    /// Gather in it, as it hurts each hero less the more it hits. With `split`, its damage is
    /// divided. Otherwise its formula counts the heroes.
    Stack { split: bool },
    /// Put this many heroes in it, or suffer the `unmet` effects.
    Tower { needs: u32, unmet: EffectsId, split: bool },
    /// Look away from it.
    Gaze,
}

impl Hit {
    /// A task for `unit` about this hit.
    pub(super) fn task(&self, unit: UnitId, goal: Goal, advice: Advice) -> Task {
        let Self { source, by, since, lands, until, .. } = *self;
        Task { unit, goal, advice, source, by, with: None, since, lands, until }
    }

    pub(super) fn ground(&self) -> Option<&Ground> {
        if let Reach::Area(ground) = &self.reach { Some(ground) } else { None }
    }

    /// The hero that the hit's area stays on.
    pub(super) fn carrier(&self) -> Option<usize> {
        Some(self.ground()?.carrier?.0)
    }

    pub(super) fn is_stack(&self) -> bool {
        self.ground().is_some_and(|ground| matches!(ground.kind, GroundKind::Stack { .. }))
    }

    /// Whether the size of the hit depends on where heroes stand, and not only on whether it hits.
    pub(super) fn varies(&self) -> bool {
        self.traits.position || self.traits.depend_on_others()
    }

    /// Whether the hit is already landing again and again.
    pub(super) fn is_ongoing(&self, now: Millis) -> bool {
        self.lands <= now && now < self.until
    }

    /// Whether the hit is a pool that stays where it is.
    pub(super) fn is_pool(&self) -> bool {
        self.ground().is_some_and(|it| {
            it.lingers
                && it.is_zone
                && it.kind == GroundKind::Danger
                && it.carrier.is_none()
                && it.chased.is_none()
        })
    }
}

impl Ground {
    /// The ground that the area covers if the heroes stand at `places`.
    pub(super) fn footprint_at(&self, places: &[(UnitId, Point)]) -> Footprint {
        match self.carrier {
            Some((hero, turn)) => areas::following(self.footprint, places[hero].1, turn),
            None => self.footprint,
        }
    }
}
