//! What an idle unit does. Its place is a function of the time, so it costs no steps, and is the
//! same whether or not anyone is looking.

use std::sync::Arc;

use crate::defs::Stance;
use crate::id::Millis;
use crate::rng::{fraction, mix};
use crate::space::{Heading, Point, Route};

/// A post, and any movement about it.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    /// On a patrol: where the unit is while its team is at the first waypoint.
    pub(crate) post: Point,
    pub(crate) facing: Heading,
    /// Metres a second.
    pub(crate) pace: f32,
    pub(crate) movement: IdleMovement,
}

#[derive(Clone, Debug)]
pub(crate) enum IdleMovement {
    Stand,
    /// Out to some place within the radius and back, with a pause at each end.
    Wander {
        radius: f32,
        pause: Millis,
        tie_break: u32,
    },
    /// Round the route, from `walked` metres along it at the time `since`.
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

    /// The stance of one that keeps to it.
    pub(crate) fn stance(&self) -> Stance {
        match self.movement {
            IdleMovement::Stand => Stance::Idle,
            IdleMovement::Wander { .. } => Stance::Wandering,
            IdleMovement::Patrol { .. } => Stance::Patrolling,
        }
    }

    /// Where it puts a unit at `now`, and which way that faces.
    #[cold]
    #[inline(never)]
    pub(crate) fn at(&self, now: Millis) -> (Point, Heading) {
        match self.movement {
            IdleMovement::Stand => (self.post, self.facing),
            IdleMovement::Wander { radius, pause, tie_break } => {
                let leg =
                    ((radius / self.pace * 1000.0) as Millis).clamp(0, 1 << 40) + pause.max(0) + 1;
                // Neighbours must not keep time with each other.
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

    /// A circle that it never leaves.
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

    /// How far `point` is from anywhere that it goes.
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
