//! The built-in level: a rectangle or a circle of ground, with obstacles and doors on it.

use std::sync::Arc;

use super::geometry::{Doors, Geometry, Obstacles};
use super::layout::Layout;
use super::point::Point;
use crate::limits;

/// The gap that idle walks and hiding places keep from obstacles, in metres.
pub(super) const CLEARANCE: f32 = 0.6;

/// The built-in level. Copies share its obstacles and their indexes.
#[derive(Clone, Debug)]
pub struct Arena {
    /// The south-west corner of the walkable ground.
    pub min: Point,
    /// The north-east corner.
    pub max: Point,
    /// The centre and radius of a round arena. The ground is inside both this and the corners.
    pub circle: Option<(Point, f32)>,
    /// Whether a unit that is thrown over the edge or into a pit falls to its death.
    pub falls: bool,
    layout: Arc<Layout>,
    pub(super) geometry: Option<Arc<Geometry>>,
    /// The doors as they are at the start.
    pub(crate) doors: Arc<Doors>,
}

impl Default for Arena {
    fn default() -> Self {
        let edge = limits::COORDINATE;
        let (min, max) = (Point::new(-edge, -edge), Point::new(edge, edge));
        let doors = Arc::new(Doors { open: Vec::new(), connectivity: None });
        Self { min, max, circle: None, falls: false, layout: Arc::default(), geometry: None, doors }
    }
}

impl Arena {
    /// Puts `layout` on the ground, whose bounds must be set by now. If `earlier` has the same ground and
    /// layout, its navigation mesh is shared and none is built.
    pub fn build(&mut self, layout: Layout, earlier: Option<&Self>) {
        let ground = |arena: &Self| (arena.min, arena.max, arena.circle);
        if let Some(earlier) =
            earlier.filter(|it| ground(it) == ground(self) && *it.layout == layout)
        {
            *self = Self { falls: self.falls, ..earlier.clone() };
        } else {
            self.geometry = Geometry::new(&layout, [self.min, self.max], self.circle).map(Arc::new);
            self.doors = self.with_doors(layout.doors.iter().map(|door| door.open).collect());
            self.layout = Arc::new(layout);
        }
    }

    /// The walls, pillars, pits and doors.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether a unit can stand at `point`, with the doors as they are at the start.
    pub fn is_walkable(&self, point: Point) -> bool {
        self.is_clear(point, point)
    }

    /// Whether a unit can walk straight from `from` to `to`, with the doors as they are at the start.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.is_in_bounds(to) && self.obstacles(&self.doors).is_none_or(|it| it.is_clear(from, to))
    }

    /// The state of the doors when those are `open`.
    pub(crate) fn with_doors(&self, open: Vec<bool>) -> Arc<Doors> {
        let connectivity = self.geometry.as_ref().map(|it| it.mesh.connectivity(|door| open[door]));
        Arc::new(Doors { open, connectivity })
    }

    /// The obstacles with the doors in this state, unless there are none.
    #[inline]
    pub(super) fn obstacles<'a>(&'a self, doors: &'a Doors) -> Option<Obstacles<'a>> {
        let (geometry, connectivity) = (self.geometry.as_deref()?, doors.connectivity.as_ref()?);
        Some(Obstacles { geometry, open: &doors.open, connectivity })
    }

    /// The radius of a circle around `point`, up to `most`, that is clear of the arena's edges, of
    /// obstacles, and of doors even while they are open.
    pub(super) fn clearance_at(&self, point: Point, most: f32) -> f32 {
        let edges = [
            point.x - self.min.x,
            point.y - self.min.y,
            self.max.x - point.x,
            self.max.y - point.y,
        ];
        let rim = self.circle.map(|(centre, radius)| radius - centre.ground_distance(point));
        let mut room = edges.into_iter().chain(rim).fold(most, f32::min);
        if let Some(Geometry { grid, .. }) = self.geometry.as_deref() {
            // The search widens until it has met an obstacle, so that it costs by the nearest one.
            let mut searched = grid.cell(point).clearance.max(0.0);
            while searched < room + CLEARANCE {
                searched = (2.0 * searched + 2.0).min(room + CLEARANCE);
                grid.near(point, searched, |it| {
                    room = room.min(it.shape.distance_to(point) - CLEARANCE)
                });
            }
        }
        room.max(0.0)
    }

    #[inline]
    pub(super) fn is_in_bounds(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
            && self.circle.is_none_or(|(centre, radius)| centre.ground_distance(point) <= radius)
    }

    pub(super) fn bounded(&self, point: Point) -> Point {
        let (x, y) =
            (point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y));
        let point = Point { x, y, z: point.z };
        // Stay a little inside the rim, so that rounding cannot leave the point outside it.
        self.circle
            .map_or(point, |(centre, radius)| centre.raised(point.z).stepped(point, radius - 0.02))
    }
}
