//! Line-of-sight and pathfinding queries, answered by the built-in arena or by the game's level.

use super::arena::Arena;
use super::point::{Heading, Point};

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

impl Space for Arena {
    fn sees(&self, from: Point, to: Point) -> bool {
        Arena::sees(self, from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.route(from, to).is_some()
    }
}

/// The level queries that the rules use. An arena answers them from its geometry. For a game's
/// level, they are approximated from the two queries of [`Space`].
#[derive(Clone, Copy)]
pub(crate) enum Terrain<'a> {
    /// The built-in arena. The flag says whether height differences can block a path, which is true
    /// unless the host moves the units.
    Arena(&'a Arena, bool),
    Game(&'a dyn Space),
}

impl Terrain<'_> {
    /// Whether the level is known to have no obstacles.
    #[inline]
    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Arena(arena, _) if arena.obstacles.is_empty())
    }

    #[inline]
    pub(crate) fn sees(self, from: Point, to: Point) -> bool {
        self.is_open() || self.check_sight(from, to)
    }

    /// The slow path of [`sees`](Self::sees), for a level that may have obstacles.
    #[cold]
    #[inline(never)]
    fn check_sight(self, from: Point, to: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.sees(from, to),
            Self::Game(game) => from == to || game.sees(from, to),
        }
    }

    /// The next waypoint from `from` to `to`, or `None` if there is no path. A game does its own
    /// pathfinding, so for its level the waypoint is `to` itself.
    pub(crate) fn route(self, from: Point, to: Point) -> Option<Point> {
        match self {
            Self::Arena(arena, true) => arena.route(from, to),
            Self::Arena(arena, false) => arena.route(from.raised(to.z), to),
            Self::Game(game) => (from == to || game.reaches(from, to)).then_some(to),
        }
    }

    /// Whether a path leads from `from` to `to`. It is quicker than finding the path.
    #[inline(always)]
    pub(crate) fn has_path(self, from: Point, to: Point) -> bool {
        matches!(self, Self::Arena(arena, _) if from.z == to.z && arena.is_plainly_connected(from, to))
            || self.route(from, to).is_some()
    }

    /// How near to a point a unit must be to count as there. A game's navigation stops short of one.
    pub(crate) fn arrival_distance(self) -> f32 {
        if matches!(self, Self::Arena(_, true)) { 0.01 } else { 0.65 }
    }

    /// Whether a unit can walk straight from `from` to `to`.
    pub(crate) fn is_clear(self, from: Point, to: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.is_clear(from, to),
            Self::Game(_) => self.sees(from, to) && self.route(from, to).is_some(),
        }
    }

    /// Whether a unit that is at `from` could stand at `point`.
    #[inline]
    pub(crate) fn can_stand(self, from: Point, point: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.is_walkable(point),
            Self::Game(_) => self.route(from, point).is_some(),
        }
    }

    /// The place nearest to `point` that is known to be walkable.
    pub(crate) fn nearest_walkable(self, point: Point) -> Point {
        match self {
            Self::Arena(arena, _) => arena.nearest_walkable(point),
            Self::Game(_) => point.bounded(),
        }
    }

    /// The radius around `point` in which no wall is known.
    pub(crate) fn clearance_at(self, point: Point) -> f32 {
        match self {
            Self::Arena(arena, _) => arena.clearance_at(point),
            Self::Game(_) => f32::MAX,
        }
    }

    /// The furthest point that a unit reaches by walking straight from `from` towards `to`.
    pub(crate) fn slide(self, from: Point, to: Point) -> Point {
        if self.is_clear(from, to) {
            return to;
        }
        // Bisect for the obstacle. A game's queries may be expensive, so it gets fewer rounds.
        let halvings = if matches!(self, Self::Arena(..)) { 10 } else { 3 };
        let (mut clear, mut blocked) = (from, to);
        for _ in 0..halvings {
            let middle = clear.towards(blocked, 0.5);
            *if self.is_clear(from, middle) { &mut clear } else { &mut blocked } = middle;
        }
        clear
    }

    /// Where a unit that is knocked towards `to` lands. In a game's level it is not stopped short,
    /// because collisions and falls are left to the game's physics.
    pub(crate) fn landing(self, from: Point, to: Point) -> Point {
        match self {
            Self::Arena(..) => self.slide(from, to),
            Self::Game(_) => to.bounded(),
        }
    }

    /// Whether a unit that is thrown from `from` towards `to` meets an edge or a pit before any wall.
    /// In a game's level, that is a place that can be seen from `from` and not walked to.
    pub(crate) fn drops(self, from: Point, to: Point) -> bool {
        match self {
            Self::Arena(arena, _) => {
                !arena.is_clear(from, to) && {
                    // `slide` stops short of the obstacle by up to a thousandth of the way.
                    let beyond = 0.05 + from.distance(to) / 500.0;
                    arena.is_drop(self.slide(from, to).stepped(to, beyond))
                }
            }
            Self::Game(_) => self.sees(from, to) && self.route(from, to).is_none(),
        }
    }

    /// The length of the walk from `from` to `to`, or `None` if there is no path. A game does not
    /// tell its paths, so one to a place that is out of sight is taken to be half as long again.
    pub(crate) fn path_length(self, from: Point, to: Point) -> Option<f32> {
        const MOST_CORNERS: usize = 16;
        if let Self::Game(_) = self {
            let detour = if self.sees(from, to) { 1.0 } else { 1.5 };
            return self.route(from, to).map(|_| from.distance(to) * detour);
        }
        if self.is_clear(from, to) && from.z == to.z {
            return Some(from.distance(to));
        }
        let (mut at, mut length) = (from, 0.0);
        for _ in 0..MOST_CORNERS {
            let next = self.route(at, to)?;
            (at, length) = (next, length + at.distance(next));
            if at == to {
                break;
            }
        }
        Some(length + at.distance(to))
    }

    /// Whether a wall or a pillar might hide a unit from `origin`.
    pub(crate) fn may_have_cover(self, origin: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.obstacles.iter().any(|wall| !wall.see_through),
            Self::Game(_) => {
                Heading::COMPASS.iter().any(|&way| !self.sees(origin, origin.ahead(way, 20.0)))
            }
        }
    }

    /// The corners that paths turn at. A game's level yields none, because its geometry is unknown.
    pub(crate) fn corners(self) -> impl Iterator<Item = Point> {
        let corners = if let Self::Arena(arena, _) = self { arena.corners() } else { &[] };
        corners.iter().copied()
    }

    /// Cover from `origin`: for each wall and pillar, a walkable point behind it close to `near`. A
    /// game's level yields none, because its geometry is unknown.
    pub(crate) fn cover_points(self, origin: Point, near: Point) -> impl Iterator<Item = Point> {
        let arena = if let Self::Arena(arena, _) = self { Some(arena) } else { None };
        arena.into_iter().flat_map(move |arena| arena.cover_points(origin, near))
    }
}

#[cfg(test)]
mod tests {
    use super::super::arena::Obstacle;
    use super::*;

    #[test]
    fn a_throw_stops_at_an_arenas_wall_and_is_left_to_a_game() {
        let (from, to) = (Point::new(-5.0, 3.0), Point::new(5.0, 3.0));
        let mut arena = Arena::default();
        arena.obstacles.push(Obstacle { from, to, radius: 0.5, see_through: false });
        let [ours, theirs] = [Terrain::Arena(&arena, true), Terrain::Game(&arena)]
            .map(|terrain| terrain.landing(Point::default(), Point::new(0.0, 6.0)).y);
        assert!((2.1..=2.2).contains(&ours) && theirs == 6.0, "{ours}, {theirs}");
    }
}
