//! The questions that rules and brains ask of the level, answered by the arena or by the game.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::arena::{Arena, CLEARANCE};
use super::geometry::{Doors, Obstacles};
use super::level::Space;
use super::point::{Heading, Point};
use crate::id::UnitId;

/// The greatest difference in height that a unit can walk.
const CLIMB: f32 = 2.0;

/// The level, for one call into a world. An arena answers from its geometry. For a game's level, the
/// answers are put together from the few queries of [`Space`].
pub(crate) struct Terrain<'a> {
    level: Level<'a>,
    /// Whether the game moves the units. Height then blocks no path.
    hosted: bool,
    /// The world's doors, if they are not as at the start. An effect can change them in mid-call.
    doors: RefCell<Option<Arc<Doors>>>,
    asker: Cell<Option<UnitId>>,
}

#[derive(Clone, Copy)]
enum Level<'a> {
    /// An arena with no obstacles.
    Open(&'a Arena),
    Obstructed(&'a Arena),
    Game(&'a dyn Space),
}

impl<'a> Terrain<'a> {
    pub(crate) fn arena(arena: &'a Arena, doors: Option<Arc<Doors>>, hosted: bool) -> Self {
        let level =
            if arena.geometry.is_some() { Level::Obstructed(arena) } else { Level::Open(arena) };
        Self { level, hosted, doors: RefCell::new(doors), asker: Cell::new(None) }
    }

    pub(crate) fn game(game: &'a dyn Space) -> Self {
        Self {
            level: Level::Game(game),
            hosted: true,
            doors: RefCell::new(None),
            asker: Cell::new(None),
        }
    }

    pub(crate) fn set_doors(&self, doors: Arc<Doors>) {
        self.doors.replace(Some(doors));
    }

    /// Tells a game's level whom the coming queries are for.
    #[inline]
    pub(crate) fn ask_for(&self, unit: Option<UnitId>) {
        self.asker.set(unit);
    }

    /// Whether the game moves the units or answers for the level, so that either can change unseen.
    #[inline]
    pub(crate) fn is_hosted(&self) -> bool {
        self.hosted
    }

    /// Whether the level is known to have no obstacles.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.level, Level::Open(_))
    }

    #[inline]
    pub(crate) fn sees(&self, from: Point, to: Point) -> bool {
        self.is_open() || self.check_sight(from, to)
    }

    /// The slow path of [`sees`](Self::sees), for a level that may have obstacles.
    #[inline(never)]
    fn check_sight(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Game(game) => from == to || game.sees_for(self.asker.get(), from, to),
            _ => self.ask(|it| it.sees(from, to)).unwrap_or(true),
        }
    }

    /// The next waypoint from `from` to `to`, or `None` if there is no path. For a game that does not
    /// tell its paths, the waypoint is `to` itself.
    #[inline]
    pub(crate) fn route(&self, from: Point, to: Point) -> Option<Point> {
        if self.is_open() {
            self.has_path(from, to).then_some(to)
        } else {
            self.find_route(from, to)
        }
    }

    #[inline(never)]
    fn find_route(&self, from: Point, to: Point) -> Option<Point> {
        if let Level::Game(game) = self.level {
            let next = || game.next_waypoint(self.asker.get(), from, to).filter(|it| it.is_valid());
            return self
                .has_path(from, to)
                .then(|| (from != to).then(next).flatten().unwrap_or(to));
        } else if self.can_climb(from, to) && self.is_clear(from, to) {
            return Some(to);
        }
        // A host's unit counts as at a waypoint while it is still a little short of it.
        let reached = if self.hosted { 0.15 } else { 0.01 };
        self.walk_path(from, to, |obstacles, waypoints| {
            let mut next = waypoints.next().unwrap_or(to);
            for after in waypoints {
                if from.ground_distance(next) > reached && !obstacles.is_clear(from, after) {
                    break;
                }
                next = after;
            }
            next
        })
    }

    /// Whether a path leads from `from` to `to`. It takes no search.
    #[inline(always)]
    pub(crate) fn has_path(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Open(arena) => self.can_climb(from, to) && arena.is_in_bounds(to),
            _ => self.check_path(from, to),
        }
    }

    #[inline(never)]
    fn check_path(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Game(game) => from == to || game.reaches_for(self.asker.get(), from, to),
            _ => {
                self.can_climb(from, to)
                    && self.is_clear(to, to)
                    && self.ask(|it| it.connects(from, to)).unwrap_or(true)
            }
        }
    }

    /// Passes `read` each waypoint of the path from `from` to `to` in turn. Returns whether there is one.
    pub(crate) fn for_each_waypoint(
        &self,
        from: Point,
        to: Point,
        mut read: impl FnMut(Point),
    ) -> bool {
        /// The most corners that a game is asked for.
        const MOST_CORNERS: usize = 16;
        if let Level::Game(_) = self.level {
            let Some(first) = self.route(from, to) else { return false };
            let next = |&at: &Point| if at == to { None } else { self.route(at, to) };
            let corners = std::iter::successors(Some(first), next).take(MOST_CORNERS);
            corners.filter(|&it| it != to).chain([to]).for_each(read);
            true
        } else if self.can_climb(from, to) && self.is_clear(from, to) {
            read(to);
            true
        } else {
            self.walk_path(from, to, |_, waypoints| waypoints.for_each(read)).is_some()
        }
    }

    /// The length of the walk from `from` to `to`, or `None` if there is no path. If a game does not
    /// tell its paths, one to a place that is out of sight is taken to be half as long again.
    pub(crate) fn path_length(&self, from: Point, to: Point) -> Option<f32> {
        let (mut at, mut length, mut legs) = (from, 0.0, 0);
        let add = |next| (at, length, legs) = (next, length + at.distance(next), legs + 1);
        self.for_each_waypoint(from, to, add).then(|| {
            let is_unknown =
                legs == 1 && matches!(self.level, Level::Game(_)) && !self.sees(from, to);
            if is_unknown { 1.5 * length } else { length }
        })
    }

    /// How near to a point a unit must be to count as there. A game's navigation stops short of one.
    pub(crate) fn arrival_distance(&self) -> f32 {
        if self.hosted { 0.65 } else { 0.01 }
    }

    /// Whether a unit can walk straight from `from` to `to`.
    #[inline]
    pub(crate) fn is_clear(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Open(arena) => arena.is_in_bounds(to),
            _ => self.check_line(from, to),
        }
    }

    #[inline(never)]
    fn check_line(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Game(_) => self.sees(from, to) && self.route(from, to) == Some(to),
            Level::Open(arena) | Level::Obstructed(arena) => {
                arena.is_in_bounds(to) && self.ask(|it| it.is_clear(from, to)).unwrap_or(true)
            }
        }
    }

    /// Whether a straight walk from `from` to `to` meets a closed door of the arena.
    pub(crate) fn meets_door(&self, from: Point, to: Point) -> bool {
        self.ask(|it| it.meets_door(from, to)).unwrap_or(false)
    }

    /// Whether a unit that is at `from` could stand at `point`.
    #[inline]
    pub(crate) fn can_stand(&self, from: Point, point: Point) -> bool {
        match self.level {
            Level::Game(_) => self.has_path(from, point),
            _ => self.is_clear(point, point),
        }
    }

    /// The place nearest to `point` that is known to be walkable.
    #[inline]
    pub(crate) fn nearest_walkable(&self, point: Point) -> Point {
        match self.level {
            Level::Open(arena) if arena.is_in_bounds(point) => point,
            _ => self.find_walkable(point),
        }
    }

    #[inline(never)]
    fn find_walkable(&self, point: Point) -> Point {
        match self.level {
            Level::Game(game) => self.walkable_in(game, point).unwrap_or(point.bounded()),
            Level::Open(arena) | Level::Obstructed(arena) => {
                let inside =
                    |point| if arena.is_in_bounds(point) { point } else { arena.bounded(point) };
                let point = inside(point);
                let moved = self.ask(|it| {
                    if it.is_clear(point, point) { None } else { it.nearest_on_mesh(point) }
                });
                moved.flatten().map_or(point, inside)
            }
        }
    }

    /// The radius around `point`, up to `most`, in which no wall is known.
    pub(crate) fn clearance_at(&self, point: Point, most: f32) -> f32 {
        match self.level {
            Level::Open(arena) | Level::Obstructed(arena) => arena.clearance_at(point, most),
            Level::Game(_) => most,
        }
    }

    /// The furthest point that a unit reaches by walking straight from `from` towards `to`.
    pub(crate) fn slide(&self, from: Point, to: Point) -> Point {
        if self.is_clear(from, to) {
            return to;
        }
        // Bisect for the obstacle. A game's queries may be expensive, so it gets fewer rounds.
        let halvings = if matches!(self.level, Level::Game(_)) { 3 } else { 10 };
        let (mut clear, mut blocked) = (from, to);
        for _ in 0..halvings {
            let middle = clear.towards(blocked, 0.5);
            *if self.is_clear(from, middle) { &mut clear } else { &mut blocked } = middle;
        }
        clear
    }

    /// Where a unit that is knocked towards `to` lands. In a game's level it is not stopped short,
    /// because collisions and falls are left to the game's physics.
    pub(crate) fn landing(&self, from: Point, to: Point) -> Point {
        if matches!(self.level, Level::Game(_)) { to.bounded() } else { self.slide(from, to) }
    }

    /// Whether a unit that is thrown from `from` towards `to` meets an edge or a pit before any wall.
    /// In a game's level, that is a place that can be seen from `from` and not walked to.
    pub(crate) fn drops(&self, from: Point, to: Point) -> bool {
        match self.level {
            Level::Game(_) => self.sees(from, to) && !self.has_path(from, to),
            _ if self.is_clear(from, to) => false,
            Level::Open(arena) | Level::Obstructed(arena) => {
                // `slide` stops short of the obstacle by up to a thousandth of the way.
                let brink = self.slide(from, to).stepped(to, 0.05 + from.distance(to) / 500.0);
                !arena.is_in_bounds(brink) || self.ask(|it| it.is_at_pit(brink)).unwrap_or(false)
            }
        }
    }

    /// Whether a wall or a pillar might hide a unit from `origin`.
    pub(crate) fn may_have_cover(&self, origin: Point) -> bool {
        /// How far from `origin` an arena's obstacle still counts as cover, in metres.
        const RANGE: f32 = 60.0;
        let mut has_cover = false;
        self.ask(|it| {
            if it.geometry.has_cover {
                it.near(origin, RANGE, |segment| has_cover |= !segment.shape.see_through);
            }
        });
        let is_hidden = |&way: &Heading| !self.sees(origin, origin.ahead(way, 20.0));
        has_cover
            || (matches!(self.level, Level::Game(_)) && Heading::COMPASS.iter().any(is_hidden))
    }

    /// Visits walkable points at the corners of the obstacles within `range` of `point`. A game's level
    /// has none, because its geometry is unknown.
    pub(crate) fn corners_near(&self, point: Point, range: f32, mut visit: impl FnMut(Point)) {
        self.ask(|obstacles| {
            obstacles.near(point, range, |segment| {
                // Of the octagon around a polygon's edge, only one corner is needed: the next edge gives more.
                let corners =
                    segment.shape.corners(CLEARANCE, 8).skip(if segment.is_edge { 7 } else { 0 });
                corners.filter(|&it| self.is_clear(it, it)).for_each(&mut visit);
            })
        });
    }

    /// Visits walkable points that may be hidden from `origin`, behind the walls within `range` of `near`.
    /// In a game's level they are found by trying rings of points, if it can say which are walkable.
    pub(crate) fn cover_points(
        &self,
        origin: Point,
        near: Point,
        range: f32,
        mut visit: impl FnMut(Point),
    ) {
        if let Level::Game(game) = self.level {
            let ring = |metres| Heading::COMPASS.map(|way| near.ahead(way, metres));
            let tries = [2.0, 4.0, 7.0, 11.0, 16.0, 22.0]
                .into_iter()
                .filter(|&it| it <= range)
                .flat_map(ring);
            let points = tries.map_while(|point| self.walkable_in(game, point));
            return points.filter(|&point| !self.sees(origin, point)).for_each(visit);
        }
        self.ask(|obstacles| {
            obstacles.near(near, range, |segment| {
                let (wall, is_edge) = (segment.shape, segment.is_edge);
                // The very end of a polygon's edge may be in plain sight, so its hiding place is further along.
                let ends = [(wall.from, wall.to), (wall.to, wall.from)].map(|(end, other)| {
                    if is_edge { end.stepped(end.towards(other, 0.5), 1.0) } else { end }
                });
                let spine = near.nearest_on(ends[0], ends[1]).raised(near.z);
                let place =
                    origin.heading_to(spine).map(|way| spine.ahead(way, wall.radius + CLEARANCE));
                let hides = |&place: &Point| {
                    !wall.see_through && self.is_clear(place, place) && !self.sees(origin, place)
                };
                place.filter(hides).into_iter().for_each(&mut visit);
            })
        });
    }

    fn walkable_in(&self, game: &dyn Space, point: Point) -> Option<Point> {
        game.nearest_walkable(self.asker.get(), point.bounded()).filter(|it| it.is_valid())
    }

    #[inline]
    fn can_climb(&self, from: Point, to: Point) -> bool {
        self.hosted || (to.z - from.z).abs() <= CLIMB
    }

    /// Searches the arena for a path, and passes its waypoints to `read`.
    fn walk_path<T>(
        &self,
        from: Point,
        to: Point,
        read: impl FnOnce(Obstacles, &mut dyn Iterator<Item = Point>) -> T,
    ) -> Option<T> {
        let from = if self.hosted { from.raised(to.z) } else { from };
        let search = |obstacles: Obstacles| obstacles.path((from, to), |it| read(obstacles, it));
        (self.can_climb(from, to) && self.is_clear(to, to)).then(|| self.ask(search))??
    }

    /// Puts a question to the arena's obstacles. `None` if there are none, or the level is a game's.
    #[inline(always)]
    fn ask<T>(&self, question: impl FnOnce(Obstacles) -> T) -> Option<T> {
        let Level::Obstructed(arena) = self.level else { return None };
        arena.obstacles(self.doors.borrow().as_ref().unwrap_or(&arena.doors)).map(question)
    }
}

/// An arena answers with its doors as they are at the start.
impl Space for Arena {
    fn sees(&self, from: Point, to: Point) -> bool {
        Terrain::arena(self, None, false).sees(from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        Terrain::arena(self, None, false).has_path(from, to)
    }

    fn next_waypoint(&self, _: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        Terrain::arena(self, None, false).route(from, to)
    }

    fn nearest_walkable(&self, _: Option<UnitId>, point: Point) -> Option<Point> {
        Some(Terrain::arena(self, None, false).nearest_walkable(point))
    }
}

#[cfg(test)]
mod tests {
    use super::super::layout::{Layout, Obstacle};
    use super::*;

    fn walls(walls: &[[f32; 4]]) -> Arena {
        let wall = |&[a, b, c, d]: &[f32; 4]| Obstacle {
            from: Point::new(a, b),
            to: Point::new(c, d),
            radius: 0.5,
            see_through: false,
        };
        let mut arena = Arena::default();
        arena.build(
            Layout { capsules: walls.iter().map(wall).collect(), ..Layout::default() },
            None,
        );
        arena
    }

    #[test]
    fn a_path_leads_out_of_a_dead_end_without_touching_a_wall() {
        let arena = walls(&[[-5.0, 0.0, 5.0, 0.0], [-5.0, 0.0, -5.0, -8.0], [5.0, 0.0, 5.0, -8.0]]);
        let (mut at, goal, mut walked) = (Point::new(0.0, -2.0), Point::new(0.0, 2.0), 0.0);
        assert!(!arena.sees(at, goal));
        while at != goal && walked < 100.0 {
            let next = arena.next_waypoint(None, at, goal).unwrap();
            assert!(arena.is_clear(at, next));
            (walked, at) = (walked + at.distance(next), next);
        }
        assert!((22.0..28.0).contains(&walked), "{walked}");
    }

    #[test]
    fn no_path_leads_into_a_closed_room_or_up_a_ledge() {
        let room = walls(&[[0.0, 0.0, 9.0, 0.0], [9.0, 0.0, 0.0, 9.0], [0.0, 9.0, 0.0, 0.0]]);
        assert_eq!(room.next_waypoint(None, Point::new(-3.0, -3.0), Point::new(2.0, 2.0)), None);
        let ledge = Point { x: 1.0, y: 0.0, z: 5.0 };
        assert_eq!(Arena::default().next_waypoint(None, Point::default(), ledge), None);
    }

    #[test]
    fn a_throw_stops_at_an_arenas_wall_and_is_left_to_a_game() {
        let arena = walls(&[[-5.0, 3.0, 5.0, 3.0]]);
        let [ours, theirs] = [Terrain::arena(&arena, None, false), Terrain::game(&arena)]
            .map(|terrain| terrain.landing(Point::default(), Point::new(0.0, 6.0)).y);
        assert!((2.1..=2.2).contains(&ours) && theirs == 6.0, "{ours}, {theirs}");
    }
}
