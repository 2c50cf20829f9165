//! What stands in an arena: walls, pillars, pits and doors, as capsules and polygons.

use holdthreat_navmesh::{Contour, MAX_COORDINATE, Vector};

use super::point::{Heading, Point};

/// The obstacles of an arena. Polygons are in millimetres, so that they are the same on every platform.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The round-ended walls, pillars and pits.
    pub capsules: Vec<Obstacle>,
    /// The outlines of the other walls, which cross nowhere.
    pub walls: Vec<Contour>,
    /// The outlines of the other pits, which cross nowhere.
    pub pits: Vec<Contour>,
    /// The doors, in the order of their ids.
    pub doors: Vec<Door>,
    /// The metres that a unit keeps between its centre and any obstacle.
    pub margin: f32,
}

impl Default for Layout {
    fn default() -> Self {
        let (capsules, walls, pits, doors) = Default::default();
        Self { capsules, walls, pits, doors, margin: 0.3 }
    }
}

impl Layout {
    /// Whether anything blocks sight, or can come to.
    pub(super) fn has_cover(&self) -> bool {
        !self.walls.is_empty()
            || self.capsules.iter().any(|it| !it.see_through)
            || self.doors.iter().any(|it| !it.see_through && !it.outlines.is_empty())
    }
}

/// A wall that can be opened and closed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Door {
    /// The ground that it covers. A door in a game's own level has none.
    pub outlines: Vec<Contour>,
    /// Whether it is open at the start.
    pub open: bool,
    /// Whether units can see through it while it is closed, as through a portcullis.
    pub see_through: bool,
}

/// A point on the ground, to the nearest millimetre.
pub fn to_millimetres(point: Point) -> Vector {
    let round = |metres: f32| f64::from(metres) * 1000.0 + 0.5_f64.copysign(metres.into());
    [point.x, point.y].map(|metres| (round(metres) as i32).clamp(-MAX_COORDINATE, MAX_COORDINATE))
}

/// The point at height 0 for coordinates in millimetres.
pub fn from_millimetres(point: Vector) -> Point {
    let [x, y] = point.map(|millimetres| (f64::from(millimetres) / 1000.0) as f32);
    Point::new(x, y)
}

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
    #[inline]
    pub(super) fn comes_within(&self, a: Point, b: Point, gap: f32) -> bool {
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

    /// The point of the obstacle's segment that is nearest to `point`, at the height of `point`.
    pub(super) fn spine_near(&self, point: Point) -> Point {
        point.nearest_on(self.from, self.to).raised(point.z)
    }

    /// The ground distance from `point` to the obstacle's surface. It is negative inside.
    pub(super) fn distance_to(&self, point: Point) -> f32 {
        self.spine_near(point).distance(point) - self.radius
    }

    /// The corners, anticlockwise, of a polygon with this many `sides` that stays `gap` metres from the
    /// obstacle. `sides` is a multiple of 4.
    pub(super) fn corners(&self, gap: f32, sides: u8) -> impl Iterator<Item = Point> + use<> {
        let (Self { from, to, radius, .. }, half_side) = (*self, 180.0 / f32::from(sides));
        let along = from.heading_to(to).unwrap_or_default();
        let out = (radius + gap) / Heading::from_degrees(half_side).x;
        let turns =
            (0..sides).map(move |it| Heading::from_degrees(f32::from(2 * it + 1) * half_side));
        turns.map(move |turn| if turn.x > 0.0 { to } else { from }.ahead(along.turned(turn), out))
    }
}
