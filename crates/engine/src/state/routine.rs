//! Idle routines: standing at a post, wandering and patrolling.
//!
//! The position is a pure function of time, so an idle unit needs no updates, and is in the same
//! place whether it is awake or asleep.

use std::sync::Arc;

use crate::defs::Stance;
use crate::id::Millis;
use crate::rng::{fraction, mix};
use crate::space::{Heading, Point, Route};

/// A unit's home position (its post), and how it moves while idle.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    /// The home position. On a patrol, it is where the unit is when its team is at the first
    /// waypoint.
    pub(crate) post: Point,
    pub(crate) facing: Heading,
    /// The idle walking speed, in metres per second.
    pub(crate) pace: f32,
    pub(crate) movement: IdleMovement,
}

#[derive(Clone, Debug)]
pub(crate) enum IdleMovement {
    Stand,
    /// Walks to a random point within `radius` of the post and back, pausing at each end.
    Wander {
        radius: f32,
        pause: Millis,
        tie_break: u32,
    },
    /// Loops around the route. The unit was `walked` metres along it at the time `since`.
    Patrol {
        route: Arc<Route>,
        walked: f64,
        since: Millis,
    },
}

impl Routine {
    pub(crate) fn standing(post: Point, facing: Heading) -> Self {
        Self { post, facing, pace: 0.0, movement: IdleMovement::Stand }
    }

    /// The stance of a unit that is following this routine.
    pub(crate) fn stance(&self) -> Stance {
        match self.movement {
            IdleMovement::Stand => Stance::Idle,
            IdleMovement::Wander { .. } => Stance::Wandering,
            IdleMovement::Patrol { .. } => Stance::Patrolling,
        }
    }

    /// The position and facing of a unit that follows this routine, at the time `now`.
    #[cold]
    #[inline(never)]
    pub(crate) fn at(&self, now: Millis) -> (Point, Heading) {
        match self.movement {
            IdleMovement::Stand => (self.post, self.facing),
            IdleMovement::Wander { radius, pause, tie_break } => {
                let leg =
                    ((radius / self.pace * 1000.0) as Millis).clamp(0, 1 << 40) + pause.max(0) + 1;
                // Offset each unit's clock, so that neighbours do not move in lockstep.
                let clock = now + Millis::from(tie_break) % (2 * leg);
                let bits = mix(tie_break.into(), (clock / (2 * leg)) as u64);
                let (way, far) = (
                    Heading::COMPASS[bits as usize % 16],
                    radius * (0.4 + 0.6 * fraction(bits) as f32),
                );
                let walked = ((clock % leg) as f32 * 0.001 * self.pace).min(far);
                match clock / leg % 2 {
                    0 => (self.post.ahead(way, walked), way),
                    _ => (self.post.ahead(way, far - walked), way.reversed()),
                }
            }
            IdleMovement::Patrol { ref route, walked, since } => {
                let (point, way) = route
                    .after(walked + (now - since).max(0) as f64 * 0.001 * f64::from(self.pace));
                (point.shifted(route.waypoint(0), self.post), way.unwrap_or(self.facing))
            }
        }
    }

    /// A bounding circle of every position in the routine, as (centre, radius).
    #[cold]
    #[inline(never)]
    pub(crate) fn bounds(&self) -> (Point, f32) {
        match &self.movement {
            IdleMovement::Stand => (self.post, 0.0),
            IdleMovement::Wander { radius, .. } => (self.post, radius + 0.1),
            IdleMovement::Patrol { route, .. } => {
                let (centre, radius) = route.circle();
                (centre.shifted(route.waypoint(0), self.post), radius + 0.1)
            }
        }
    }

    /// The ground distance from `point` to the post, the wander area or the patrol route.
    pub(crate) fn distance_from(&self, point: Point) -> f32 {
        match &self.movement {
            IdleMovement::Stand => self.post.ground_distance(point),
            IdleMovement::Wander { radius, .. } => {
                (self.post.ground_distance(point) - radius).max(0.0)
            }
            IdleMovement::Patrol { route, .. } => {
                route.distance_to(point.shifted(self.post, route.waypoint(0)))
            }
        }
    }
}
