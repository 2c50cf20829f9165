//! Line of sight, collision and paths among an arena's obstacles.
//!
//! Sight and straight walks are tested against the obstacles themselves. Paths come from a navigation
//! mesh that keeps a little further from them than a unit must, so every leg of a path is a clear walk.

use holdthreat_navmesh::{Connectivity, Contour, NavMesh, Position, inflate};

use super::layout::{Layout, Obstacle, from_millimetres, to_millimetres};
use super::obstacle_grid::{ObstacleGrid, Segment};
use super::point::Point;

/// The gap that the mesh keeps from obstacles, as a multiple of `Layout::margin`.
const MESH_MARGIN: f32 = 7.0 / 6.0;
/// Half of the thickness of a polygon's edge, in metres. With none, a ray could pass through a corner.
const EDGE_RADIUS: f32 = 0.005;

/// Which doors of a world are open, and what that connects.
#[derive(Clone, Debug)]
pub(crate) struct Doors {
    pub(crate) open: Vec<bool>,
    /// `None` in an arena with no obstacles.
    pub(super) connectivity: Option<Connectivity>,
}

/// The indexes over the obstacles of an arena.
#[derive(Debug)]
pub(super) struct Geometry {
    pub(super) grid: ObstacleGrid,
    pub(super) mesh: NavMesh,
    pub(super) has_cover: bool,
    has_polygons: bool,
    margin: f32,
}

/// The obstacles of an arena with its doors in one state. It knows nothing of the arena's edge.
#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub(super) geometry: &'a Geometry,
    pub(super) open: &'a [bool],
    pub(super) connectivity: &'a Connectivity,
}

impl Geometry {
    /// Indexes `layout` on the ground from `min` to `max` and inside `circle`. `None` if nothing stands there.
    pub(super) fn new(
        layout: &Layout,
        [min, max]: [Point; 2],
        circle: Option<(Point, f32)>,
    ) -> Option<Self> {
        let segments = segments(layout);
        if segments.is_empty() {
            return None;
        }
        let gap = layout.margin * MESH_MARGIN;
        let grown = |outlines: &[Contour]| inflate(outlines, (gap * 1000.0) as i32 + 5);
        let mut obstacles = grown(&[&layout.walls[..], &layout.pits].concat());
        obstacles.extend(layout.capsules.iter().map(|capsule| polygon_around(capsule, gap)));
        if let Some((centre, radius)) = circle {
            let ring = |radius| Obstacle { from: centre, to: centre, radius, see_through: true };
            let mut inside: Contour =
                ring(radius * 0.998 - 0.02).corners(0.0, 64).map(to_millimetres).collect();
            inside.reverse();
            obstacles.extend([polygon_around(&ring(2.0 * radius), 0.0), inside]);
        }
        let doors: Vec<_> = layout.doors.iter().map(|door| grown(&door.outlines)).collect();
        let mesh = NavMesh::new([min, max].map(to_millimetres), &obstacles, &doors);
        Some(Self {
            has_polygons: segments.iter().any(|segment| segment.is_edge),
            grid: ObstacleGrid::new(segments, |centre, near| {
                mesh.locate(to_millimetres(centre), near).triangle
            }),
            mesh,
            has_cover: layout.has_cover(),
            margin: layout.margin,
        })
    }

    /// Whether the line from `from` to `to` is known, without any test, to be well clear of obstacles and
    /// of doors, whether open or closed.
    #[inline]
    fn is_in_the_open(&self, from: Point, to: Point) -> bool {
        let room = self.grid.cell(from).clearance + self.grid.cell(to).clearance;
        room >= 0.0 && from.raised(to.z).within(room, to)
    }
}

impl Obstacles<'_> {
    #[inline]
    pub(super) fn sees(self, from: Point, to: Point) -> bool {
        self.geometry.is_in_the_open(from, to)
            || !self.touches(from, to, 0.0, |it| !it.shape.see_through)
    }

    /// Whether a unit can walk straight from `from` to `to`, and stand there.
    #[inline]
    pub(super) fn is_clear(self, from: Point, to: Point) -> bool {
        (self.geometry.is_in_the_open(from, to)
            || !self.touches(from, to, self.geometry.margin, |_| true))
            && !self.is_in_polygon(to)
    }

    /// Whether a unit that walks straight from `from` to `to` would touch a closed door.
    pub(super) fn meets_door(self, from: Point, to: Point) -> bool {
        self.touches(from, to, self.geometry.margin, |it| it.door.is_some())
    }

    pub(super) fn is_at_pit(self, point: Point) -> bool {
        self.touches(point, point, self.geometry.margin, |it| {
            it.shape.see_through && it.door.is_none()
        })
    }

    /// Visits each obstacle, or edge of one, that is within `range` of `point`. Open doors are left out.
    pub(super) fn near(self, point: Point, range: f32, mut visit: impl FnMut(&Segment)) {
        self.geometry.grid.near(point, range, |segment| {
            if self.is_closed(segment) {
                visit(segment);
            }
        });
    }

    /// The point of the mesh that is nearest to `point`, if there is any walkable ground at all.
    pub(super) fn nearest_on_mesh(self, point: Point) -> Option<Point> {
        let nearest =
            self.geometry
                .mesh
                .nearest(self.locate(point), f64::MAX, self.connectivity, |_| true)?;
        Some(from_millimetres(nearest.point).raised(point.z))
    }

    /// Whether a path leads from `from` to the walkable point `to`. It takes no search.
    #[inline]
    pub(super) fn connects(self, from: Point, to: Point) -> bool {
        let component = |point| {
            self.component_in_the_open(point)
                .or_else(|| self.component(self.entrance(point)?.triangle))
        };
        let start = component(from);
        (start.is_some() && start == component(to)) || self.is_clear(from, to)
    }

    /// Finds the shortest path from `from` to the walkable point `to`, and passes `read` its waypoints.
    /// Those start where `from` joins the mesh, and end at `to`.
    pub(super) fn path<T>(
        self,
        (from, to): (Point, Point),
        read: impl FnOnce(&mut dyn Iterator<Item = Point>) -> T,
    ) -> Option<T> {
        self.geometry.mesh.path(
            (self.entrance(from)?, self.entrance(to)?),
            self.connectivity,
            |corners| {
                read(
                    &mut corners
                        .iter()
                        .map(|&corner| from_millimetres(corner).raised(from.z))
                        .chain([to]),
                )
            },
        )
    }

    /// Where a unit at `point` steps on to the mesh: nearby, and not through any obstacle.
    fn entrance(self, point: Point) -> Option<Position> {
        /// The furthest that the mesh is looked for, in millimetres.
        const RANGE: f64 = 10_000.0;
        let is_in_reach =
            |entrance| !self.touches(point, from_millimetres(entrance), 0.0, |_| true);
        self.geometry.mesh.nearest(self.locate(point), RANGE, self.connectivity, is_in_reach)
    }

    /// Whether `point`, which touches no edge, is inside a polygon. If it is outside, the mesh is close by.
    #[inline]
    fn is_in_polygon(self, point: Point) -> bool {
        let Geometry { mesh, margin, has_polygons, .. } = self.geometry;
        *has_polygons
            && self.component_in_the_open(point).is_none()
            && mesh
                .nearest(self.locate(point), f64::from(2000.0 * margin), self.connectivity, |_| {
                    true
                })
                .is_none()
    }

    /// The connected component of `point`, if its cell of the grid is all walkable.
    #[inline]
    fn component_in_the_open(self, point: Point) -> Option<u32> {
        let cell = self.geometry.grid.cell(point);
        if cell.clearance >= 0.0 { self.component(cell.triangle) } else { None }
    }

    #[inline]
    fn component(self, triangle: u32) -> Option<u32> {
        self.geometry.mesh.component(triangle, self.connectivity)
    }

    fn locate(self, point: Point) -> Position {
        self.geometry.mesh.locate(to_millimetres(point), self.geometry.grid.cell(point).triangle)
    }

    /// Whether the line from `from` to `to` comes within `gap` of an obstacle that `counts`.
    #[inline(never)]
    fn touches(self, from: Point, to: Point, gap: f32, counts: impl Fn(&Segment) -> bool) -> bool {
        let blocks =
            |it: &Segment| counts(it) && it.shape.comes_within(from, to, gap) && self.is_closed(it);
        self.geometry.grid.any_along(from, to, blocks)
    }

    fn is_closed(self, segment: &Segment) -> bool {
        segment.door.is_none_or(|door| !self.open[door as usize])
    }
}

fn segments(layout: &Layout) -> Vec<Segment> {
    let capsule = |&shape| Segment { shape, is_edge: false, door: None };
    let mut segments: Vec<_> = layout.capsules.iter().map(capsule).collect();
    let doors = layout
        .doors
        .iter()
        .zip(0..)
        .map(|(door, index)| (&door.outlines, door.see_through, Some(index)));
    for (outlines, see_through, door) in
        [(&layout.walls, false, None), (&layout.pits, true, None)].into_iter().chain(doors)
    {
        for (&from, &to) in outlines.iter().flat_map(|it| it.iter().zip(it.iter().cycle().skip(1)))
        {
            let [from, to] = [from, to].map(from_millimetres);
            segments.push(Segment {
                shape: Obstacle { from, to, radius: EDGE_RADIUS, see_through },
                is_edge: true,
                door,
            });
        }
    }
    segments
}

/// A polygon that stays `gap` metres from a capsule. A larger one has more sides, to fit as closely.
fn polygon_around(capsule: &Obstacle, gap: f32) -> Contour {
    let sides = [(1.0, 8), (5.0, 16), (20.0, 32)].into_iter().find(|it| capsule.radius <= it.0);
    capsule.corners(gap, sides.map_or(64, |it| it.1)).map(to_millimetres).collect()
}
