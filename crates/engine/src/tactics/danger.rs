//! Context steering around ground effects: rates sixteen directions for danger and for interest.

use crate::space::{Footprint, Heading, Point, Space, Terrain};

/// The safety margin around a hazard, in metres. Without it a unit would stop right on the edge.
const MARGIN: f32 = 0.5;
/// Danger is rounded up to multiples of this, so that near ties go to the direction nearest the
/// goal.
const DANGER_STEP: f32 = 0.04;
/// A second danger sample further out, as (distance in strides, weight). It keeps a walker from
/// being trapped in the local minimum between two overlapping hazards.
const FAR_PROBE: (f32, f32) = (3.0, 0.25);

/// A set of dangerous areas, with steering that leads out of them and around them.
///
/// ```
/// use holdthreat_engine::tactics::{DangerMap, Walker};
/// use holdthreat_engine::{Footprint, Heading, OpenGround, Point, Shape};
///
/// let mut map = DangerMap::default();
/// let circle = Shape::Circle { radius: 4.0 };
/// map.add(Footprint::new(circle, Point::new(0.0, 0.0), Heading::default()));
///
/// let mut walker = Walker::new(Point::new(1.0, 0.0), 1.0);
/// while let Some(next) = map.steer(&OpenGround, walker, None) {
///     walker.at = next;
/// }
/// assert_eq!(walker.at, Point::new(5.0, 0.0));
/// assert_eq!(map.danger(&OpenGround, walker.at), 0.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct DangerMap {
    hazards: Vec<Hazard>,
    /// Circles that a way out of danger should not enter, such as the aggro radius of an idle enemy.
    avoided: Vec<(Point, f32)>,
}

#[derive(Clone, Copy, Debug)]
struct Hazard {
    area: Footprint,
    /// Whether breaking line of sight to the area's origin protects from it.
    blockable: bool,
}

/// The position, stride and facing of the unit to be steered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The walker's current position.
    pub at: Point,
    /// The distance that it covers between two steering updates, in metres.
    pub stride: f32,
    /// The direction that it prefers when it has no goal.
    pub facing: Heading,
    /// The point that it is already walking to, which it keeps to among equally good ways out.
    pub(crate) heading_for: Option<Point>,
}

impl Walker {
    /// Creates a walker that faces east.
    pub fn new(at: Point, stride: f32) -> Self {
        Self { at, stride, facing: Heading::default(), heading_for: None }
    }
}

impl DangerMap {
    /// Adds an area that hits only points in line of sight of its origin.
    pub fn add(&mut self, area: Footprint) {
        self.hazards.push(Hazard { area, blockable: true });
    }

    /// Adds an area that hits through walls.
    pub fn add_piercing(&mut self, area: Footprint) {
        self.hazards.push(Hazard { area, blockable: false });
    }

    /// Adds a circle to keep out of when leaving danger, if there is any other way.
    pub(crate) fn avoid(&mut self, centre: Point, radius: f32) {
        self.avoided.push((centre, radius));
    }

    /// Removes every area, and keeps the allocation for reuse.
    pub fn clear(&mut self) {
        self.hazards.clear();
        self.avoided.clear();
    }

    /// Whether the map has no areas.
    pub fn is_empty(&self) -> bool {
        self.hazards.is_empty()
    }

    /// The areas, in the order in which they were added.
    pub fn areas(&self) -> impl Iterator<Item = Footprint> {
        self.hazards.iter().map(|hazard| hazard.area)
    }

    /// The danger at `point`: the sum of its depth inside each area, in metres. Each area is
    /// widened by a safety margin of half a metre.
    pub fn danger(&self, space: &dyn Space, point: Point) -> f32 {
        self.danger_on(Terrain::Game(space), point)
    }

    /// The danger of taking one stride in each of [sixteen directions](Heading::COMPASS). A blocked
    /// direction gives `None`.
    pub fn rate(&self, space: &dyn Space, walker: Walker) -> [Option<f32>; 16] {
        self.rate_on(Terrain::Game(space), walker)
    }

    /// The point to walk to next, or `None` to stand still. A walker in danger is led out of it.
    /// Any other is led towards `goal` without entering danger.
    pub fn steer(&self, space: &dyn Space, walker: Walker, goal: Option<Point>) -> Option<Point> {
        self.steer_on(Terrain::Game(space), walker, self.danger(space, walker.at), goal)
    }

    #[inline(always)]
    pub(crate) fn danger_on(&self, terrain: Terrain, point: Point) -> f32 {
        if self.hazards.is_empty() { 0.0 } else { self.sum(terrain, point) }
    }

    /// Sums the depths in whole millimetres, so that the result does not depend on the areas'
    /// order.
    #[inline(never)]
    fn sum(&self, terrain: Terrain, point: Point) -> f32 {
        let mut sum = 0u64;
        for Hazard { area, blockable } in &self.hazards {
            let depth = (area.depth(point) + MARGIN) * 1000.0;
            if depth >= 1.0 && (!blockable || terrain.sees(area.origin, point)) {
                sum += u64::from(depth as u32);
            }
        }
        sum as i64 as f32 * 0.001
    }

    pub(crate) fn rate_on(&self, terrain: Terrain, walker: Walker) -> [Option<f32>; 16] {
        let inside = self.danger_on(terrain, walker.at) > 0.0;
        Heading::COMPASS
            .map(|heading| self.danger_towards(terrain, walker, heading, inside, |_| true))
    }

    /// Implements [`steer`](Self::steer). `depth` is the danger at the walker's position.
    #[inline(never)]
    pub(crate) fn steer_on(
        &self,
        terrain: Terrain,
        walker: Walker,
        depth: f32,
        goal: Option<Point>,
    ) -> Option<Point> {
        if self.hazards.is_empty() {
            return goal;
        }
        let (Walker { at: here, stride, facing, .. }, danger) =
            (walker, |point| self.danger_on(terrain, point));
        let inside = depth > 0.0;
        if inside && let Some(cover) = self.cover(terrain, here, depth) {
            return Some(cover);
        }
        let next = goal.and_then(|goal| terrain.route(here, terrain.nearest_walkable(goal)));
        let wish = next.and_then(|next| here.heading_to(next));
        // A safe walker takes the direct path if the next stride is safe. If that stride and the
        // goal are both dangerous, it waits at the edge.
        if !inside {
            let (goal, next, wish) = (goal?, next?, wish?);
            if danger(here.ahead(wish, stride.min(here.distance(next)))) == 0.0 {
                return Some(if here.within(stride, next) { next } else { goal });
            } else if danger(goal) > 0.0 {
                return None;
            }
        }
        // Pick the least dangerous direction, and among equals the one nearest the wanted heading.
        let mut best: Option<(u32, f32, Heading)> = None;
        for heading in Heading::COMPASS {
            let interest = heading.dot(wish.unwrap_or(facing));
            let wins = |danger: f32| {
                best.is_none_or(|best| (quantise(danger), -interest) < (best.0, -best.1))
            };
            if wins(0.0)
                && let Some(danger) = self.danger_towards(terrain, walker, heading, inside, wins)
            {
                best = Some((quantise(danger), interest, heading));
            }
        }
        if inside {
            return self.way_out(terrain, walker, depth, best.map(|best| best.2));
        }
        let (cost, interest, heading) = best?;
        // A safe walker detours only if that is safe too, and does not lead away from the goal.
        (cost == 0 && interest > -0.1).then(|| here.ahead(heading, stride))
    }

    /// Where a walker in danger goes. It takes the `downhill` direction if that leads straight out.
    /// Otherwise, as at a wall or between areas, it searches for the nearest safe ground. If there is
    /// none, it moves only to lessen the danger.
    fn way_out(
        &self,
        terrain: Terrain,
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
        if downhill.is_some_and(leads_out) {
            return next;
        }
        let is_better = |&next: &Point| self.danger_on(terrain, next) < depth - DANGER_STEP;
        self.nearest_safety(terrain, walker).or(next.filter(is_better))
    }

    /// The safe point with the shortest walk to it, among rings of points around the walker.
    #[cold]
    fn nearest_safety(&self, terrain: Terrain, walker: Walker) -> Option<Point> {
        const RINGS: [f32; 13] =
            [1.0, 1.7, 2.5, 3.5, 5.0, 6.5, 8.5, 11.0, 14.0, 18.0, 24.0, 32.0, 45.0];
        /// What entering an avoided circle counts as, in metres of walking.
        const AVOIDED_COST: f32 = 12.0;
        /// How much shorter another way must be for the walker to change its mind, in metres.
        const PERSISTENCE: f32 = 1.5;
        let here = walker.at;
        let cost = |point: Point| {
            let is_safe = !here.within(0.65, point) && self.danger_on(terrain, point) == 0.0;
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

    /// Whether going from `from` to `to` ends in an avoided circle, in sight of its centre and nearer to it.
    fn enters_avoided(&self, terrain: Terrain, from: Point, to: Point) -> bool {
        self.avoided.iter().any(|&(centre, radius)| {
            to.within(radius, centre)
                && to.distance_squared(centre) < from.distance_squared(centre)
                && terrain.sees(centre, to)
        })
    }

    /// A point to walk to first, so that the way to `goal` crosses less danger and is still no
    /// longer than `longest`. `None` if the straight way is as good as any.
    #[inline(never)]
    pub(crate) fn detour_on(
        &self,
        terrain: Terrain,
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

    /// The nearest safe point behind a pillar or a wall, if one is within `way_out` metres.
    fn cover(&self, terrain: Terrain, here: Point, way_out: f32) -> Option<Point> {
        let cover_points =
            self.hazards.iter().flat_map(|hazard| terrain.cover_points(hazard.area.origin, here));
        let safe = cover_points
            .filter(|&point| point.within(way_out, here) && self.danger_on(terrain, point) == 0.0);
        let key =
            |point: &Point| [here.distance_squared(*point), point.x, point.y].map(f32::to_bits);
        safe.min_by_key(key)
    }

    /// The danger of one stride along `heading`. `None` if a wall is in the way, or if
    /// `is_of_interest` rejects the value. A walker `inside` an area also samples [`FAR_PROBE`].
    fn danger_towards(
        &self,
        terrain: Terrain,
        Walker { at: here, stride, .. }: Walker,
        heading: Heading,
        inside: bool,
        is_of_interest: impl Fn(f32) -> bool,
    ) -> Option<f32> {
        let near = here.ahead(heading, stride);
        let danger = Some(self.danger_on(terrain, near))
            .filter(|&it| is_of_interest(it) && terrain.is_clear(here, near))?;
        let far = || terrain.slide(near, here.ahead(heading, stride * FAR_PROBE.0));
        let beyond = if inside { self.danger_on(terrain, far()) * FAR_PROBE.1 } else { 0.0 };
        Some(danger + beyond).filter(|&it| is_of_interest(it))
    }
}

/// Quantises a danger to a whole number of [`DANGER_STEP`]s, rounding up.
fn quantise(danger: f32) -> u32 {
    let steps = danger / DANGER_STEP;
    (steps as u32).saturating_add(u32::from((steps as u32 as f32) < steps))
}
