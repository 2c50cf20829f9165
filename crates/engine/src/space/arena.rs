//! The built-in level: a rectangle with obstacles, line of sight and visibility-graph pathfinding.

use std::sync::OnceLock;

use super::point::{Heading, Point};
use crate::limits;

/// A unit's collision radius against obstacles, in metres.
const COLLISION_RADIUS: f32 = 0.3;
/// The gap between an obstacle and the path corners around it, in metres.
const CLEARANCE: f32 = 0.6;
/// The greatest difference in height that a unit can walk.
const CLIMB: f32 = 2.0;

/// A wall, a pit or a pillar, shaped as a capsule: every point within `radius` of a segment. A
/// pillar has both ends equal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// One end of the segment.
    pub from: Point,
    /// The other end of the segment.
    pub to: Point,
    /// Half of the obstacle's thickness, in metres.
    pub radius: f32,
    /// Whether units can see across it, as across a pit.
    pub see_through: bool,
}

impl Obstacle {
    /// Whether the segment from `a` to `b` comes within `gap` of the obstacle.
    fn comes_within(&self, a: Point, b: Point, gap: f32) -> bool {
        let (from, to, reach) = (self.from, self.to, self.radius + gap);
        let apart = |a: f32, b: f32, c: f32, d: f32| {
            a.min(b) > c.max(d) + reach || a.max(b) < c.min(d) - reach
        };
        if apart(a.x, b.x, from.x, to.x) || apart(a.y, b.y, from.y, to.y) {
            return false;
        }
        let side =
            |p: Point, q: Point, r: Point| (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
        let crosses =
            side(a, b, from) * side(a, b, to) < 0.0 && side(from, to, a) * side(from, to, b) < 0.0;
        let close = |p: Point, q: Point, r: Point| p.nearest_on(q, r).ground_distance(p) < reach;
        crosses || close(a, from, to) || close(b, from, to) || close(from, a, b) || close(to, a, b)
    }

    /// The pathfinding nodes for this obstacle: the corners of an octagon stretched around it.
    fn corners(&self) -> impl Iterator<Item = Point> + use<> {
        let Self { from, to, radius, .. } = *self;
        let along = from.heading_to(to).unwrap_or_default();
        // Corners of an octagon lie 1 / cos(22.5°) as far out as its sides.
        let out = (radius + CLEARANCE) * 1.083;
        Heading::COMPASS
            .into_iter()
            .skip(1)
            .step_by(2)
            .map(move |turn| if turn.x > 0.0 { to } else { from }.ahead(along.turned(turn), out))
    }
}

/// The visibility graph: the walkable corners of all obstacles, and a row-major matrix of the
/// shortest path length between each pair.
#[derive(Clone, Debug)]
struct Paths {
    corners: Vec<Point>,
    lengths: Vec<f32>,
}

/// The built-in level: a walkable rectangle or circle with obstacles in it.
#[derive(Clone, Debug)]
pub struct Arena {
    /// The south-west corner of the walkable ground.
    pub min: Point,
    /// The north-east corner.
    pub max: Point,
    /// Walls, pillars and pits.
    pub obstacles: Vec<Obstacle>,
    /// The centre and radius of a round arena. The ground is inside both this and the corners.
    pub circle: Option<(Point, f32)>,
    /// Whether a unit that is thrown over the edge or into a pit falls to its death.
    pub falls: bool,
    paths: OnceLock<Paths>,
}

impl Default for Arena {
    fn default() -> Self {
        let edge = limits::COORDINATE;
        let (min, max) = (Point::new(-edge, -edge), Point::new(edge, edge));
        Self { min, max, obstacles: Vec::new(), circle: None, falls: false, paths: OnceLock::new() }
    }
}

impl Arena {
    /// Whether a unit can stand at `point`.
    pub fn is_walkable(&self, point: Point) -> bool {
        self.is_clear(point, point)
    }

    /// Whether there is line of sight from `a` to `b`.
    pub fn sees(&self, a: Point, b: Point) -> bool {
        self.obstacles.iter().all(|wall| wall.see_through || !wall.comes_within(a, b, 0.0))
    }

    /// Whether a unit can walk straight from `a` to `b`.
    pub fn is_clear(&self, a: Point, b: Point) -> bool {
        self.is_in_bounds(b)
            && self.obstacles.iter().all(|wall| !wall.comes_within(a, b, COLLISION_RADIUS))
    }

    /// The radius of a circle around `point` that is clear of obstacles and of the arena's edges.
    pub(crate) fn clearance_at(&self, point: Point) -> f32 {
        let edges = [
            point.x - self.min.x,
            point.y - self.min.y,
            self.max.x - point.x,
            self.max.y - point.y,
        ];
        let walls = self.obstacles.iter().map(|wall| {
            point.nearest_on(wall.from, wall.to).ground_distance(point) - wall.radius - CLEARANCE
        });
        let rim = self.circle.map(|(centre, radius)| radius - centre.ground_distance(point));
        walls.chain(edges).chain(rim).fold(f32::MAX, f32::min).max(0.0)
    }

    /// Approximates the walkable point nearest to `point`, by pushing it out of each obstacle in
    /// turn.
    pub(crate) fn nearest_walkable(&self, point: Point) -> Point {
        let mut point = if self.is_in_bounds(point) { point } else { self.bounded(point) };
        for wall in &self.obstacles {
            if wall.comes_within(point, point, COLLISION_RADIUS) {
                let spine = Point { z: point.z, ..point.nearest_on(wall.from, wall.to) };
                let across =
                    wall.from.heading_to(wall.to).unwrap_or_default().turned(Heading::COMPASS[4]);
                point =
                    spine.ahead(spine.heading_to(point).unwrap_or(across), wall.radius + CLEARANCE);
            }
        }
        if self.obstacles.is_empty() { point } else { self.bounded(point) }
    }

    /// Whether `point` is over the edge or at the brink of a pit, as opposed to in a wall.
    pub(crate) fn is_drop(&self, point: Point) -> bool {
        let is_in =
            |pit: &Obstacle| pit.see_through && pit.comes_within(point, point, COLLISION_RADIUS);
        !self.is_in_bounds(point) || self.obstacles.iter().any(is_in)
    }

    /// Cover from `origin`: for each wall and pillar, a walkable point behind it close to `near`.
    pub(crate) fn cover_points(&self, origin: Point, near: Point) -> impl Iterator<Item = Point> {
        let places =
            self.obstacles.iter().filter(|wall| !wall.see_through).filter_map(move |wall| {
                let spine = Point { z: near.z, ..near.nearest_on(wall.from, wall.to) };
                Some(spine.ahead(origin.heading_to(spine)?, wall.radius + CLEARANCE))
            });
        places.filter(|&place| self.is_walkable(place))
    }

    /// The next waypoint on the shortest path from `from` to `to`, or `None` if there is no path.
    #[inline]
    pub(crate) fn route(&self, from: Point, to: Point) -> Option<Point> {
        if (to.z - from.z).abs() > CLIMB {
            return None;
        } else if self.is_clear(from, to) {
            return Some(to);
        }
        self.detour(from, to)
    }

    /// Whether there is a straight walk between two points, or a path between the first corners that
    /// each has a straight walk to. If not, there may still be some other path.
    pub(crate) fn is_plainly_connected(&self, from: Point, to: Point) -> bool {
        self.is_clear(from, to) || {
            let Paths { corners, lengths } = self.paths();
            let first_corner = |point: Point| {
                corners
                    .iter()
                    .position(|&it| point.ground_distance(it) > 0.05 && self.is_clear(point, it))
            };
            let ends = first_corner(from).and_then(|entry| Some((entry, first_corner(to)?)));
            ends.is_some_and(|(entry, exit)| lengths[entry * corners.len() + exit].is_finite())
        }
    }

    /// The first corner of the shortest path around the obstacles.
    fn detour(&self, from: Point, to: Point) -> Option<Point> {
        let Paths { corners, lengths } = self.paths();
        // The exits are the corners with a straight walk to the goal, each with its distance.
        let mut exits = [(0, 0.0); 64];
        let mut count = 0;
        for (exit, &corner) in corners.iter().enumerate().filter(|(_, c)| self.is_clear(to, **c)) {
            // The array is fixed to avoid allocation. When it is full, keep the nearest exits.
            let entry = (exit, corner.ground_distance(to));
            if count < exits.len() {
                (exits[count], count) = (entry, count + 1);
            } else if let Some(worst) = exits.iter_mut().max_by(|a, b| a.1.total_cmp(&b.1))
                && worst.1 > entry.1
            {
                *worst = entry;
            }
        }
        let mut best = (f32::INFINITY, None);
        for (&corner, lengths) in corners.iter().zip(lengths.chunks(corners.len().max(1))) {
            let first = from.ground_distance(corner);
            let rest = exits[..count].iter().map(|&(exit, last)| lengths[exit] + last);
            let total = first + rest.fold(f32::INFINITY, f32::min);
            // Skip the corner that the unit is standing on, or it would never move on.
            if first > 0.05 && total < best.0 && self.is_clear(from, corner) {
                best = (total, Some(Point { z: from.z, ..corner }));
            }
        }
        best.1
    }

    /// The walkable corners of all obstacles.
    pub(crate) fn corners(&self) -> &[Point] {
        &self.paths().corners
    }

    /// Builds the visibility graph now, so that no simulation step pays for it.
    pub(crate) fn prepare(&self) {
        self.paths();
    }

    fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| {
            let corners = self.obstacles.iter().flat_map(Obstacle::corners);
            let corners: Vec<_> = corners.filter(|&corner| self.is_walkable(corner)).collect();
            let straight = |a: Point, b: Point| {
                if self.is_clear(a, b) { a.ground_distance(b) } else { f32::INFINITY }
            };
            let mut lengths: Vec<_> = corners
                .iter()
                .flat_map(|&a| corners.iter().map(move |&b| straight(a, b)))
                .collect();
            // Floyd-Warshall turns the direct distances into all-pairs shortest paths.
            let count = corners.len();
            for via in 0..count {
                let onward = lengths[via * count..][..count].to_vec();
                for row in lengths.chunks_mut(count) {
                    let first = row[via];
                    row.iter_mut()
                        .zip(&onward)
                        .for_each(|(known, rest)| *known = known.min(first + rest));
                }
            }
            Paths { corners, lengths }
        })
    }

    fn is_in_bounds(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
            && self.circle.is_none_or(|(centre, radius)| centre.ground_distance(point) <= radius)
    }

    fn bounded(&self, point: Point) -> Point {
        let (x, y) =
            (point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y));
        let point = Point { x, y, z: point.z };
        // Stay a little inside the rim, so that rounding cannot leave the point outside it.
        self.circle
            .map_or(point, |(centre, radius)| centre.raised(point.z).stepped(point, radius - 0.02))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walls(walls: &[[f32; 4]]) -> Arena {
        let wall = |&[a, b, c, d]: &[f32; 4]| Obstacle {
            from: Point::new(a, b),
            to: Point::new(c, d),
            radius: 0.5,
            see_through: false,
        };
        Arena { obstacles: walls.iter().map(wall).collect(), ..Arena::default() }
    }

    #[test]
    fn a_path_leads_out_of_a_dead_end_without_touching_a_wall() {
        let arena = walls(&[[-5.0, 0.0, 5.0, 0.0], [-5.0, 0.0, -5.0, -8.0], [5.0, 0.0, 5.0, -8.0]]);
        let (mut at, goal, mut walked) = (Point::new(0.0, -2.0), Point::new(0.0, 2.0), 0.0);
        assert!(!arena.sees(at, goal));
        while at != goal && walked < 100.0 {
            let next = arena.route(at, goal).unwrap();
            assert!(arena.is_clear(at, next));
            (walked, at) = (walked + at.distance(next), next);
        }
        assert!((22.0..28.0).contains(&walked), "{walked}");
    }

    #[test]
    fn no_path_leads_into_a_closed_room_or_up_a_ledge() {
        let room = walls(&[[0.0, 0.0, 9.0, 0.0], [9.0, 0.0, 0.0, 9.0], [0.0, 9.0, 0.0, 0.0]]);
        assert_eq!(room.route(Point::new(-3.0, -3.0), Point::new(2.0, 2.0)), None);
        assert_eq!(
            Arena::default().route(Point::default(), Point { x: 1.0, y: 0.0, z: 5.0 }),
            None
        );
    }
}
