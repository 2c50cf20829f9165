//! Dangerous ground, and steering: sixteen directions, each rated for danger and for interest.

use crate::space::{Footprint, Heading, Point, Space, Terrain};

/// How far outside a hazard is safe. Without it a unit would stand on the very rim.
const MARGIN: f32 = 0.5;
/// Dangers closer together than this are equal, and interest decides.
const GRAIN: f32 = 0.04;
/// A second probe this many strides out, at this weight, sees past a dip between two hazards.
const FAR_PROBE: (f32, f32) = (3.0, 0.25);

/// The ground that is known to be dangerous.
///
/// ```
/// use holdthreat_engine::tactics::{DangerMap, Walker};
/// use holdthreat_engine::{Footprint, Heading, OpenGround, Point, Shape};
///
/// let mut map = DangerMap::default();
/// map.add(Footprint::new(Shape::Circle { radius: 4.0 }, Point::new(0.0, 0.0), Heading::default()));
///
/// let mut walker = Walker::new(Point::new(1.0, 0.0), 1.0);
/// while let Some(next) = map.steer(&OpenGround, walker, None) {
///     walker.at = next;
/// }
/// assert_eq!(walker.at, Point::new(5.0, 0.0));
/// assert_eq!(map.danger(&OpenGround, walker.at), 0.0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct DangerMap(Vec<Hazard>);

#[derive(Clone, Copy, Debug)]
struct Hazard {
    area: Footprint,
    /// Whether walls give shelter from it.
    blockable: bool,
}

/// Someone to steer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Where it is.
    pub at: Point,
    /// How far it gets before it is next steered, in metres.
    pub stride: f32,
    /// The way that it prefers when it has no goal.
    pub facing: Heading,
}

impl Walker {
    /// One that faces east.
    pub fn new(at: Point, stride: f32) -> Self {
        Self { at, stride, facing: Heading::default() }
    }
}

impl DangerMap {
    /// Adds an area that strikes only what its origin can see.
    pub fn add(&mut self, area: Footprint) {
        self.0.push(Hazard { area, blockable: true });
    }

    /// Adds an area that strikes through walls.
    pub fn add_piercing(&mut self, area: Footprint) {
        self.0.push(Hazard { area, blockable: false });
    }

    /// Forgets every area, and keeps the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether it has no areas.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The areas, in the order of adding.
    pub fn areas(&self) -> impl Iterator<Item = Footprint> {
        self.0.iter().map(|hazard| hazard.area)
    }

    /// The sum of how deep `point` is in each area, in metres. It is 0 from half a metre outside.
    pub fn danger(&self, space: &dyn Space, point: Point) -> f32 {
        self.danger_on(Terrain::Game(space), point)
    }

    /// The danger of a stride in each of [sixteen directions](Heading::COMPASS). `None` for one
    /// that is blocked.
    pub fn rate(&self, space: &dyn Space, walker: Walker) -> [Option<f32>; 16] {
        self.rate_on(Terrain::Game(space), walker)
    }

    /// Where to walk next, if anywhere: out of danger, or else towards `goal` without entering any.
    pub fn steer(&self, space: &dyn Space, walker: Walker, goal: Option<Point>) -> Option<Point> {
        self.steer_on(Terrain::Game(space), walker, self.danger(space, walker.at), goal)
    }

    #[inline]
    pub(crate) fn danger_on(&self, terrain: Terrain, point: Point) -> f32 {
        if self.0.is_empty() { 0.0 } else { self.sum(terrain, point) }
    }

    /// In whole millimetres, so that the order of the areas cannot change it.
    fn sum(&self, terrain: Terrain, point: Point) -> f32 {
        let mut sum = 0u64;
        for Hazard { area, blockable } in &self.0 {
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

    /// `depth` is the danger where the walker is.
    #[inline(never)]
    pub(crate) fn steer_on(
        &self,
        terrain: Terrain,
        walker: Walker,
        depth: f32,
        goal: Option<Point>,
    ) -> Option<Point> {
        if self.0.is_empty() {
            return goal;
        }
        let (Walker { at: here, stride, facing }, danger) =
            (walker, |point| self.danger_on(terrain, point));
        let inside = depth > 0.0;
        if inside && let Some(cover) = self.cover(terrain, here, depth) {
            return Some(cover);
        }
        let next = goal.and_then(|goal| terrain.route(here, terrain.nearest_walkable(goal)));
        let wish = next.and_then(|next| here.heading_to(next));
        if !inside {
            let (goal, next, wish) = (goal?, next?, wish?);
            if danger(here.ahead(wish, stride.min(here.distance(next)))) == 0.0 {
                return Some(if here.within(stride, next) { next } else { goal });
            } else if danger(goal) > 0.0 {
                return None;
            }
        }
        let mut best: Option<(u32, f32, Heading)> = None;
        for heading in Heading::COMPASS {
            let interest = heading.dot(wish.unwrap_or(facing));
            let wins = |danger: f32| {
                best.is_none_or(|best| (grains(danger), -interest) < (best.0, -best.1))
            };
            if wins(0.0)
                && let Some(danger) = self.danger_towards(terrain, walker, heading, inside, wins)
            {
                best = Some((grains(danger), interest, heading));
            }
        }
        let (cost, interest, heading) = best?;
        (inside || (cost == 0 && interest > -0.1)).then(|| here.ahead(heading, stride))
    }

    /// The nearest safe place behind a pillar or a wall, if that is nearer than the way out.
    fn cover(&self, terrain: Terrain, here: Point, way_out: f32) -> Option<Point> {
        let shadows = self.0.iter().flat_map(|hazard| terrain.shadows(hazard.area.origin, here));
        let safe = shadows
            .filter(|&point| point.within(way_out, here) && self.danger_on(terrain, point) == 0.0);
        let key =
            |point: &Point| [here.distance_squared(*point), point.x, point.y].map(f32::to_bits);
        safe.min_by_key(key)
    }

    /// The danger of a stride in one direction, unless a wall is in the way or it is too high to be
    /// of interest. A walker that is `inside` an area also looks further.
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

/// A danger in whole grains, rounded up.
fn grains(danger: f32) -> u32 {
    let grains = danger / GRAIN;
    (grains as u32).saturating_add(u32::from((grains as u32 as f32) < grains))
}
