//! Patrol routes: closed loops of waypoints.

use super::point::{Heading, Point};

/// Waypoints, joined by straight lines and from the last back to the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Each waypoint, with the distance walked to reach it.
    pub(crate) stops: Vec<(Point, f64)>,
    pub(crate) length: f64,
    /// Set on a lane: the way that one member of a flocking patrol takes. Its distances are those along the
    /// middle of the patrol's way, and this is how far the member trails the leader.
    pub(crate) lag: Option<f64>,
    circle: (Point, f32),
}

impl Route {
    /// Creates a route. Returns `None` for fewer than two waypoints, or a loop of almost no length.
    pub fn new(waypoints: &[Point]) -> Option<Self> {
        let (mut stops, mut length) = (Vec::new(), 0.0);
        for (index, &point) in waypoints.iter().enumerate() {
            stops.push((point, length));
            length += f64::from(point.distance(waypoints[(index + 1) % waypoints.len()]));
        }
        Self::of_stops(stops, length, None)
    }

    /// `None` unless the distances rise from 0 to a `length` that is not tiny.
    pub(crate) fn of_stops(
        stops: Vec<(Point, f64)>,
        length: f64,
        lag: Option<f64>,
    ) -> Option<Self> {
        let rises =
            stops.first()?.1 == 0.0 && stops.iter().map(|stop| stop.1).chain([length]).is_sorted();
        let running_mean = |mean: Point, (count, stop): (u32, &(Point, f64))| {
            mean.towards(stop.0, 1.0 / count as f32)
        };
        let centre = (1..).zip(&stops).fold(Point::default(), running_mean);
        let radius = stops.iter().map(|stop| stop.0.ground_distance(centre)).fold(0.0, f32::max);
        (rises && length > 0.01).then_some(Self { stops, length, lag, circle: (centre, radius) })
    }

    /// The lane of a unit that trails by `lag` metres, and keeps `left` metres to the left of this route.
    /// It draws in wherever `room`, the clear radius around a point, is less than that.
    pub(crate) fn lane(&self, lag: f64, left: f32, room: impl Fn(Point) -> f32) -> Option<Self> {
        /// The metres between the points at which the room is measured, on any but an enormous route.
        const SPACING: f64 = 0.5;
        /// The lane turns gradually, from this many metres before a waypoint to as many after it.
        const TURN: f64 = 2.0;
        let spacing = SPACING.max(self.length / 50_000.0);
        let place = |walked: f64| {
            let [behind, middle, ahead] = [-TURN, 0.0, TURN].map(|it| self.after(walked + it).0);
            // The lane narrows in a bend, or its walker would cut in on the one ahead.
            let straightness = behind.distance(ahead) / (2.0 * TURN as f32);
            let width = room(middle).min(left.abs() * straightness * straightness);
            let aside = width.copysign(left) / (2.0 * TURN as f32);
            let (x, y) =
                (middle.x - aside * (ahead.y - behind.y), middle.y + aside * (ahead.x - behind.x));
            (Point { x, y, z: middle.z }, walked)
        };
        let mut stops: Vec<(Point, f64)> = Vec::new();
        for (index, &(_, start)) in self.stops.iter().enumerate() {
            let metres = self.distance_at(index + 1) - start;
            let parts = (metres / spacing).ceil();
            for next in
                (0..parts as u32).map(|part| place(start + metres * f64::from(part) / parts))
            {
                // A stop that lies on the way between its neighbours is not needed.
                if let [.., (from, left_at), (last, passed_at)] = stops[..] {
                    let share = (passed_at - left_at) / (next.1 - left_at);
                    stops.truncate(
                        stops.len()
                            - usize::from(from.towards(next.0, share as f32).within(0.002, last)),
                    );
                }
                stops.push(next);
            }
        }
        Self::of_stops(stops, self.length, Some(lag))
    }

    /// The distance walked to reach the waypoint at `index`, or the whole loop for the one after the last.
    fn distance_at(&self, index: usize) -> f64 {
        self.stops.get(index).map_or(self.length, |stop| stop.1)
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
        let distance = distance - self.lag.unwrap_or(0.0);
        let distance = distance - self.length * (distance / self.length).floor();
        let index = self.stops.partition_point(|stop| stop.1 <= distance).max(1) - 1;
        let ((from, walked), to) = (self.stops[index], self.waypoint(index + 1));
        let share =
            (distance - walked) as f32 / ((self.distance_at(index + 1) - walked) as f32).max(1e-6);
        (from.towards(to, share.min(1.0)), from.heading_to(to))
    }

    /// The waypoint nearest to `point`, and the distance walked to reach it.
    pub(crate) fn nearest_stop(&self, point: Point) -> (Point, f64) {
        let nearer = |best: (Point, f64), &next: &(Point, f64)| {
            if next.0.distance(point) < best.0.distance(point) { next } else { best }
        };
        let (stop, walked) = self.stops.iter().fold(self.stops[0], nearer);
        (stop, walked + self.lag.unwrap_or(0.0))
    }

    /// The ground distance from `point` to the nearest segment.
    pub(crate) fn distance_to(&self, point: Point) -> f32 {
        self.legs()
            .map(|(from, to)| point.nearest_on(from, to).ground_distance(point))
            .fold(f32::MAX, f32::min)
    }

    /// A bounding circle of the route, as (centre, radius).
    pub(crate) fn circle(&self) -> (Point, f32) {
        self.circle
    }
}
