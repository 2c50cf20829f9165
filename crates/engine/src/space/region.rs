//! Regions: polygons on the ground, such as a territory or the place where a camp spawns.

use super::point::Point;

/// A polygon on the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    /// The corners, in either direction.
    pub corners: Vec<Point>,
}

impl Region {
    /// Whether `point` is inside, by the even-odd rule.
    pub fn contains(&self, point: Point) -> bool {
        let crosses = |&(a, b): &(Point, Point)| {
            (a.y <= point.y) != (b.y <= point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// The south-west and north-east corners of the rectangle around it.
    pub fn bounds(&self) -> [Point; 2] {
        let corner = |pick: fn(f32, f32) -> f32| {
            let corners = self.corners.iter().copied();
            corners.reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
        };
        [corner(f32::min), corner(f32::max)]
    }

    /// A circle around it, as (centre, radius).
    pub(crate) fn circle(&self) -> (Point, f32) {
        let [min, max] = self.bounds();
        (min.towards(max, 0.5), min.ground_distance(max) / 2.0)
    }

    /// The point of the region that is nearest to `point`, at the height of `point`.
    pub(crate) fn nearest(&self, point: Point) -> Point {
        let on_edges = self.edges().map(|(a, b)| point.nearest_on(a, b).raised(point.z));
        let nearest = || on_edges.min_by_key(|it| it.distance_squared(point).to_bits());
        if self.contains(point) { point } else { nearest().unwrap_or(point) }
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}
