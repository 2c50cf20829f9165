//! Context steering around ground effects: rates sixteen directions for danger and for interest.

mod detour;
mod escape;

use crate::space::{Footprint, Heading, Point, Space, Terrain};

/// The safety margin around a hazard, in metres. Without it a unit would stop right on the edge.
pub(crate) const MARGIN: f32 = 0.5;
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
    /// A circle that a way out of danger should not leave, such as a monster's territory.
    bounds: Option<(Point, f32)>,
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

    /// Sets a circle to stay in when leaving danger, if there is any way to.
    pub(crate) fn keep_within(&mut self, centre: Point, radius: f32) {
        self.bounds = Some((centre, radius));
    }

    /// Removes every area, and keeps the allocation for reuse.
    pub fn clear(&mut self) {
        self.hazards.clear();
        self.avoided.clear();
        self.bounds = None;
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
        self.danger_on(&Terrain::game(space), point)
    }

    /// The danger of taking one stride in each of [sixteen directions](Heading::COMPASS). A blocked
    /// direction gives `None`.
    pub fn rate(&self, space: &dyn Space, walker: Walker) -> [Option<f32>; 16] {
        self.rate_on(&Terrain::game(space), walker)
    }

    /// The point to walk to next, or `None` to stand still. A walker in danger is led out of it.
    /// Any other is led towards `goal` without entering danger.
    pub fn steer(&self, space: &dyn Space, walker: Walker, goal: Option<Point>) -> Option<Point> {
        self.steer_on(&Terrain::game(space), walker, self.danger(space, walker.at), goal)
    }

    #[inline(always)]
    pub(crate) fn danger_on(&self, terrain: &Terrain, point: Point) -> f32 {
        if self.hazards.is_empty() { 0.0 } else { self.sum(terrain, point) }
    }

    /// Sums the depths in whole millimetres, so that the result does not depend on the areas'
    /// order.
    #[inline(never)]
    fn sum(&self, terrain: &Terrain, point: Point) -> f32 {
        let mut sum = 0u64;
        for Hazard { area, blockable } in &self.hazards {
            let depth = (area.depth(point) + MARGIN) * 1000.0;
            if depth >= 1.0 && (!blockable || terrain.sees(area.origin, point)) {
                sum += u64::from(depth as u32);
            }
        }
        sum as i64 as f32 * 0.001
    }

    pub(crate) fn rate_on(&self, terrain: &Terrain, walker: Walker) -> [Option<f32>; 16] {
        let inside = self.danger_on(terrain, walker.at) > 0.0;
        Heading::COMPASS
            .map(|heading| self.danger_towards(terrain, walker, heading, inside, |_| true))
    }

    /// Implements [`steer`](Self::steer). `depth` is the danger at the walker's position.
    #[inline(never)]
    pub(crate) fn steer_on(
        &self,
        terrain: &Terrain,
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
        if inside && let Some(cover) = self.cover(terrain, walker, depth) {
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

    /// The nearest safe point behind a pillar or a wall, if one is within `way_out` metres, and is no
    /// longer a walk than the safe ground that the walker is already bound for.
    fn cover(&self, terrain: &Terrain, walker: Walker, way_out: f32) -> Option<Point> {
        let here = walker.at;
        let is_no_further = |length: f32| {
            let goal = walker.heading_for.filter(|&it| self.danger_on(terrain, it) == 0.0);
            goal.and_then(|it| terrain.path_length(here, it)).is_none_or(|it| length <= it)
        };
        let key = |point: Point| [here.distance_squared(point), point.x, point.y].map(f32::to_bits);
        let mut nearest = None;
        for hazard in &self.hazards {
            terrain.cover_points(hazard.area.origin, here, way_out, |point| {
                if nearest.is_none_or(|nearest| key(point) < key(nearest))
                    && point.within(way_out, here)
                    && self.danger_on(terrain, point) == 0.0
                    && terrain
                        .path_length(here, point)
                        .is_some_and(|it| it <= 2.0 * way_out && is_no_further(it))
                {
                    nearest = Some(point);
                }
            });
        }
        nearest
    }

    /// The danger of one stride along `heading`. `None` if a wall is in the way, or if
    /// `is_of_interest` rejects the value. A walker `inside` an area also samples [`FAR_PROBE`].
    fn danger_towards(
        &self,
        terrain: &Terrain,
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
