//! Defines `Space`, the interface to a game's own level.

use super::point::Point;
use crate::id::UnitId;

/// The interface to your game's level: line-of-sight and reachability queries.
///
/// The answers are inputs to the simulation, like commands: the same answers give the same fight.
/// Within one call to the world, the same query must always get the same answer.
///
/// ```
/// use holdthreat_engine::{Point, Space};
///
/// /// A chasm along x = 0, which units can see across but cannot cross.
/// struct Chasm;
///
/// impl Space for Chasm {
///     fn sees(&self, _from: Point, _to: Point) -> bool {
///         true
///     }
///
///     fn reaches(&self, from: Point, to: Point) -> bool {
///         (from.x < 0.0) == (to.x < 0.0)
///     }
/// }
///
/// assert!(!Chasm.reaches(Point::new(-5.0, 0.0), Point::new(5.0, 0.0)));
/// ```
pub trait Space {
    /// Whether someone who stands at `from` can see someone who stands at `to`.
    fn sees(&self, from: Point, to: Point) -> bool;

    /// Whether someone can walk from `from` to `to`, by any path.
    fn reaches(&self, from: Point, to: Point) -> bool;

    /// [`sees`](Self::sees), for a game whose answer depends on who asks. `asker` is the unit whose
    /// decision, command or effect is being worked out, if any. It need not be at `from`.
    fn sees_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        let _ = asker;
        self.sees(from, to)
    }

    /// [`reaches`](Self::reaches), for a game whose answer depends on [who asks](Self::sees_for), as
    /// when some units fly or are too large for a tunnel.
    fn reaches_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        let _ = asker;
        self.reaches(from, to)
    }

    /// The first corner of the path from `from` to `to`, or `to` itself if the way is straight. With
    /// it, the AI knows how long a walk is, and the engine can move units around your walls.
    ///
    /// Skip a corner that `from` has already reached, or a unit that stops short of it never gets past.
    /// It is asked only when `to` can be reached. The default, `None`, leaves the path to the game.
    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        let _ = (asker, from, to);
        None
    }

    /// The walkable point that is nearest to `point`. With it, no unit is spawned in a wall or sent into
    /// one, and the AI seeks cover behind your walls. The default, `None`, takes `point` as it is.
    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        let _ = (asker, point);
        None
    }
}

/// A level with no obstacles: every point is visible and reachable.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGround;

impl Space for OpenGround {
    fn sees(&self, _: Point, _: Point) -> bool {
        true
    }

    fn reaches(&self, _: Point, _: Point) -> bool {
        true
    }
}
