//! Finds the way out of danger where stepping downhill does not lead there, as along a wall.

use super::{DANGER_STEP, DangerMap, Walker};
use crate::space::{Heading, Point, Terrain};

impl DangerMap {
    /// Where a walker in danger goes. It takes the `downhill` direction if that leads straight out.
    /// Otherwise, as at a wall or between areas, it searches for the nearest safe ground. If there is
    /// none, it moves only to lessen the danger.
    pub(super) fn way_out(
        &self,
        terrain: &Terrain,
        walker: Walker,
        depth: f32,
        downhill: Option<Heading>,
    ) -> Option<Point> {
        let Walker { at: here, stride, .. } = walker;
        let leads_out = |heading| {
            let exit = here.ahead(heading, (1.1 * depth + 0.05).max(stride));
            self.danger_on(terrain, exit) == 0.0
                && terrain.is_clear(here, exit)
                && !self.enters_avoided(terrain, here, here.ahead(heading, depth + stride))
        };
        let next = downhill.map(|heading| here.ahead(heading, stride));
        // A walker that is already bound for safe ground does not start afresh.
        let is_safe = |goal: Point| self.danger_on(terrain, goal) == 0.0;
        if downhill.is_some_and(leads_out) && !walker.heading_for.is_some_and(is_safe) {
            return next;
        }
        let is_better = |&next: &Point| self.danger_on(terrain, next) < depth - DANGER_STEP;
        self.nearest_safety(terrain, walker).or(next.filter(is_better))
    }

    /// The safe point with the shortest walk to it, among rings of points around the walker.
    #[cold]
    fn nearest_safety(&self, terrain: &Terrain, walker: Walker) -> Option<Point> {
        const RINGS: [f32; 13] =
            [1.0, 1.7, 2.5, 3.5, 5.0, 6.5, 8.5, 11.0, 14.0, 18.0, 24.0, 32.0, 45.0];
        /// What entering an avoided circle counts as, in metres of walking.
        const AVOIDED_COST: f32 = 12.0;
        /// How much shorter another way must be for the walker to change its mind, in metres.
        const PERSISTENCE: f32 = 1.5;
        let here = walker.at;
        let cost = |point: Point| {
            let is_safe = !here.within(terrain.arrival_distance(), point)
                && self.danger_on(terrain, point) == 0.0;
            let length = is_safe.then(|| terrain.path_length(here, point)).flatten()?;
            Some(
                length + if self.enters_avoided(terrain, here, point) { AVOIDED_COST } else { 0.0 },
            )
        };
        let mut best = walker.heading_for.and_then(|it| Some((cost(it)? - PERSISTENCE, it)));
        let half_turn = Heading::from_degrees(11.25);
        for radius in RINGS {
            if best.is_some_and(|best| best.0 <= radius) {
                break;
            }
            for heading in Heading::COMPASS.into_iter().flat_map(|it| [it, it.turned(half_turn)]) {
                // A point beyond an edge is moved on to it, which finds the ways along walls.
                let point = terrain.nearest_walkable(here.ahead(heading, radius));
                if let Some(cost) = cost(point).filter(|&it| best.is_none_or(|best| it < best.0)) {
                    best = Some((cost, point));
                }
            }
        }
        best.map(|best| best.1)
    }

    /// Whether going from `from` to `to` ends out of bounds, or in an avoided circle, in sight of its
    /// centre and nearer to it.
    fn enters_avoided(&self, terrain: &Terrain, from: Point, to: Point) -> bool {
        self.bounds.is_some_and(|(centre, radius)| !to.within(radius, centre))
            || self.avoided.iter().any(|&(centre, radius)| {
                to.within(radius, centre)
                    && to.distance_squared(centre) < from.distance_squared(centre)
                    && terrain.sees(centre, to)
            })
    }
}
