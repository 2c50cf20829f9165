//! Patrol routes: closed loops of waypoints.

use super::point::{Heading, Point};

/// Waypoints, joined by straight lines and from the last back to the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Each waypoint, with the distance walked to reach it.
    stops: Vec<(Point, f64)>,
    length: f64,
}

impl Route {
    /// Creates a route. Returns `None` for fewer than two waypoints, or a loop of almost no length.
    pub fn new(waypoints: &[Point]) -> Option<Self> {
        let (mut stops, mut length) = (Vec::new(), 0.0);
        for (index, &point) in waypoints.iter().enumerate() {
            stops.push((point, length));
            length += f64::from(point.distance(waypoints[(index + 1) % waypoints.len()]));
        }
        (length > 0.01).then_some(Self { stops, length })
    }

    /// The segments between consecutive waypoints, including the one that closes the loop.
    pub fn legs(&self) -> impl Iterator<Item = (Point, Point)> {
        (0..self.stops.len()).map(|index| (self.waypoint(index), self.waypoint(index + 1)))
    }

    pub(crate) fn waypoints(&self) -> impl Iterator<Item = &Point> {
        self.stops.iter().map(|stop| &stop.0)
    }

    /// The waypoint at `index`, which wraps around.
    pub fn waypoint(&self, index: usize) -> Point {
        self.stops[index % self.stops.len()].0
    }

    /// The position and heading after walking `distance` metres around the loop from its start.
    pub(crate) fn after(&self, distance: f64) -> (Point, Option<Heading>) {
        let distance = distance - self.length * (distance / self.length).floor();
        let index = self.stops.partition_point(|stop| stop.1 <= distance).max(1) - 1;
        let ((from, walked), to) = (self.stops[index], self.waypoint(index + 1));
        let share = (distance - walked) as f32 / from.distance(to).max(1e-6);
        (from.towards(to, share.min(1.0)), from.heading_to(to))
    }

    /// The waypoint nearest to `point`, and the distance walked to reach it.
    pub(crate) fn nearest_stop(&self, point: Point) -> (Point, f64) {
        let nearer = |best: (Point, f64), &next: &(Point, f64)| {
            if next.0.distance(point) < best.0.distance(point) { next } else { best }
        };
        self.stops.iter().fold(self.stops[0], nearer)
    }

    /// The ground distance from `point` to the nearest segment.
    pub(crate) fn distance_to(&self, point: Point) -> f32 {
        self.legs()
            .map(|(from, to)| point.nearest_on(from, to).ground_distance(point))
            .fold(f32::MAX, f32::min)
    }

    /// A bounding circle of the route, as (centre, radius).
    pub(crate) fn circle(&self) -> (Point, f32) {
        let running_mean = |mean: Point, (count, stop): (u32, &(Point, f64))| {
            mean.towards(stop.0, 1.0 / count as f32)
        };
        let centre = (1..).zip(&self.stops).fold(Point::default(), running_mean);
        (centre, self.stops.iter().map(|stop| stop.0.ground_distance(centre)).fold(0.0, f32::max))
    }
}
