//! Finds ways round dangerous areas for a walker that is outside them.

use smallvec::SmallVec;

use super::{DangerMap, MARGIN, Walker};
use crate::space::{Heading, Point, Terrain};

/// The most points that a search for a safe path considers.
const MOST_NODES: usize = 40;
/// How far off, in metres, the corners of obstacles are tried as part of a safe path.
const CORNER_RANGE: f32 = 30.0;
/// A safe path is not taken if it is this many metres longer than the straight line.
const LONGEST_DETOUR: f32 = 45.0;

/// A point that a safe path may turn at.
#[derive(Clone, Copy)]
struct Node {
    at: Point,
    /// The length of the shortest known walk to the node, and the first point of that walk.
    walked: f32,
    first: Point,
    is_done: bool,
}

impl DangerMap {
    /// The point to walk to next on the shortest path to `goal` that stays out of danger. If there is
    /// no such path, the walker goes on for as long as that is safe, and then waits.
    #[inline(never)]
    pub(crate) fn walk_around(
        &self,
        terrain: &Terrain,
        walker: Walker,
        goal: Point,
    ) -> Option<Point> {
        let (here, goal) = (walker.at, terrain.nearest_walkable(goal));
        let next = terrain.route(here, goal)?;
        if self.danger_on(terrain, goal) == 0.0 {
            if self.is_safe_route(terrain, here, goal) {
                return Some(goal);
            } else if let Some(first) = self.safe_path(terrain, here, goal) {
                return Some(first);
            }
        }
        let step = here.stepped(next, walker.stride);
        self.is_safe_line(terrain, here, step).then_some(step)
    }

    /// The first point of the shortest safe path, by A* over points around the areas and obstacles.
    fn safe_path(&self, terrain: &Terrain, from: Point, goal: Point) -> Option<Point> {
        let longest = from.distance(goal) + LONGEST_DETOUR;
        let arrived = terrain.arrival_distance();
        let mut nodes = self.nodes(terrain, from, goal);
        let mut last = Node { at: from, walked: 0.0, first: goal, is_done: true };
        loop {
            let is_open =
                |to| self.is_safe_line(terrain, last.at, to) && terrain.is_clear(last.at, to);
            if is_open(goal) {
                return Some(if last.walked > arrived { last.first } else { goal });
            }
            for node in nodes.iter_mut().filter(|node| !node.is_done) {
                let walked = last.walked + last.at.distance(node.at);
                if walked < node.walked
                    && walked + node.at.distance(goal) < longest
                    && is_open(node.at)
                {
                    (node.walked, node.first) =
                        (walked, if last.walked > arrived { last.first } else { node.at });
                }
            }
            let estimate = |node: &Node| node.walked + node.at.distance(goal);
            let reached = nodes.iter_mut().filter(|node| !node.is_done && node.walked < f32::MAX);
            let best = reached.min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            best.is_done = true;
            last = *best;
        }
    }

    /// The safe points around the areas and the obstacles that lie least out of the way.
    fn nodes(
        &self,
        terrain: &Terrain,
        from: Point,
        goal: Point,
    ) -> SmallVec<[Node; MOST_NODES + 1]> {
        let around_areas = self.areas().flat_map(|area| {
            // The corners of an octagon lie further out than its sides, by more for a larger one.
            let (middle, reach) = (area.middle(), area.shape.reach());
            let gap = MARGIN + 0.4 + (0.09 * reach).min(1.5);
            let ways =
                Heading::COMPASS.into_iter().step_by(2).map(move |turn| area.heading.turned(turn));
            ways.map(move |way| area.moved_to_depth(middle.ahead(way, 2.0 * reach), -gap))
        });
        // Ties are broken by position, as the areas come in no fixed order.
        let key = |at: Point| [from.distance(at) + at.distance(goal), at.x, at.y].map(f32::to_bits);
        let mut nodes = SmallVec::<[Node; MOST_NODES + 1]>::new();
        let mut add = |at: Point| {
            let at = terrain.nearest_walkable(at.raised(from.z));
            let place = nodes.partition_point(|node| key(node.at) < key(at));
            if place < MOST_NODES && self.danger_on(terrain, at) == 0.0 {
                nodes.insert(place, Node { at, walked: f32::MAX, first: at, is_done: false });
                nodes.truncate(MOST_NODES);
            }
        };
        around_areas.for_each(&mut add);
        terrain.corners_near(from.stepped(goal, CORNER_RANGE / 2.0), CORNER_RANGE, add);
        nodes
    }

    /// Whether the level's own path to `goal` stays out of danger.
    fn is_safe_route(&self, terrain: &Terrain, mut from: Point, goal: Point) -> bool {
        let mut is_safe = true;
        terrain.for_each_waypoint(from, goal, |next| {
            is_safe = is_safe && self.is_safe_line(terrain, from, next);
            from = next;
        });
        is_safe
    }

    fn is_safe_line(&self, terrain: &Terrain, from: Point, to: Point) -> bool {
        let (length, mut walked) = (from.distance(to).min(100.0), 0.0);
        while walked < length {
            // No edge is nearer than the depth says, so the walk can skip that far.
            let depths = self.areas().map(|area| area.depth(from.stepped(to, walked)));
            walked = (walked + (-depths.fold(f32::MIN, f32::max) - MARGIN).max(0.3)).min(length);
            if self.danger_on(terrain, from.stepped(to, walked)) > 0.0 {
                return false;
            }
        }
        true
    }

    /// A point to walk to first, so that the way to `goal` crosses less danger and is still no
    /// longer than `longest`. `None` if the straight way is as good as any.
    #[inline(never)]
    pub(crate) fn detour_on(
        &self,
        terrain: &Terrain,
        from: Point,
        goal: Point,
        longest: f32,
    ) -> Option<Point> {
        let across =
            from.heading_to(goal).filter(|_| !self.hazards.is_empty())?.turned(Heading::NORTH);
        let straight = self.metres_inside(from, goal);
        if straight == 0.0 {
            return None;
        }
        // A metre in danger is worth walking this many to avoid.
        const WORTH: f32 = 10.0;
        let (mut lowest, mut best) = (from.distance(goal) + WORTH * straight, None);
        for aside in [1.5, -1.5, 3.5, -3.5, 6.0, -6.0, 9.0, -9.0, 13.0, -13.0, 18.0, -18.0] {
            for along in [0.5, 0.1, 0.9] {
                let via = from.towards(goal, along).ahead(across, aside);
                let length = from.distance(via) + via.distance(goal);
                if length < lowest.min(longest) {
                    let cost = length
                        + WORTH * (self.metres_inside(from, via) + self.metres_inside(via, goal));
                    if cost < lowest && terrain.is_clear(from, via) && terrain.is_clear(via, goal) {
                        (lowest, best) = (cost, Some(via));
                    }
                }
            }
        }
        best
    }

    /// Roughly how much of the straight way between two points lies in the areas.
    fn metres_inside(&self, from: Point, to: Point) -> f32 {
        const STEP: f32 = 0.75;
        let (length, mut walked, mut inside) = (from.distance(to).min(100.0), STEP / 2.0, 0.0);
        while walked < length {
            let point = from.stepped(to, walked);
            let depth =
                self.hazards.iter().map(|hazard| hazard.area.depth(point)).fold(f32::MIN, f32::max)
                    + MARGIN / 2.0;
            // No edge is nearer than the depth says, so the walk can skip that far.
            let step = depth.abs().max(STEP);
            inside += if depth > 0.0 { step.min(length - walked) } else { 0.0 };
            walked += step;
        }
        inside
    }
}
