//! The level, as the rules see it: the content's arena, or the game's own.

use super::arena::Arena;
use super::point::Point;

/// A game's level, as two questions.
///
/// The answers are inputs, like commands: the same answers give the same fight. Within one call to
/// the world, a question must always get the same answer.
pub trait Space {
    /// Whether someone who stands at `from` can see someone who stands at `to`.
    fn sees(&self, from: Point, to: Point) -> bool;

    /// Whether someone can walk from `from` to `to`, by any path.
    fn reaches(&self, from: Point, to: Point) -> bool;
}

/// A level with nothing in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGround;

impl Space for OpenGround {
    fn sees(&self, _: Point, _: Point) -> bool {
        true
    }

    fn reaches(&self, _: Point, _: Point) -> bool {
        true
    }
}

impl Space for Arena {
    fn sees(&self, from: Point, to: Point) -> bool {
        Arena::sees(self, from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.route(from, to).is_some()
    }
}

/// All that the rules ask of a level. An arena knows its own walls; for a game, each answer is
/// made from its two.
#[derive(Clone, Copy)]
pub(crate) enum Terrain<'a> {
    /// With whether its units cannot climb, as is so unless a game moves them.
    Arena(&'a Arena, bool),
    Game(&'a dyn Space),
}

impl Terrain<'_> {
    #[inline]
    pub(crate) fn sees(self, from: Point, to: Point) -> bool {
        matches!(self, Self::Arena(arena, _) if arena.obstacles.is_empty()) || self.looks(from, to)
    }

    /// The same, where there may be something in the way.
    #[cold]
    #[inline(never)]
    fn looks(self, from: Point, to: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.sees(from, to),
            Self::Game(game) => from == to || game.sees(from, to),
        }
    }

    /// Where to make for next, on the way from `from` to `to`, if there is a way.
    pub(crate) fn route(self, from: Point, to: Point) -> Option<Point> {
        match self {
            Self::Arena(arena, true) => arena.route(from, to),
            Self::Arena(arena, false) => arena.route(from.raised(to.z), to),
            Self::Game(game) => (from == to || game.reaches(from, to)).then_some(to),
        }
    }

    /// Whether a unit can walk straight from `from` to `to`.
    pub(crate) fn is_clear(self, from: Point, to: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.is_clear(from, to),
            Self::Game(_) => self.sees(from, to) && self.route(from, to).is_some(),
        }
    }

    /// Whether a unit that is at `from` could stand at `point`.
    pub(crate) fn can_stand(self, from: Point, point: Point) -> bool {
        match self {
            Self::Arena(arena, _) => arena.is_walkable(point),
            Self::Game(_) => self.route(from, point).is_some(),
        }
    }

    /// The place nearest to `point` that is known to be walkable.
    pub(crate) fn nearest_walkable(self, point: Point) -> Point {
        match self {
            Self::Arena(arena, _) => arena.nearest_walkable(point),
            Self::Game(_) => point.bounded(),
        }
    }

    /// The radius around `point` in which no wall is known.
    pub(crate) fn room_at(self, point: Point) -> f32 {
        match self {
            Self::Arena(arena, _) => arena.room_at(point),
            Self::Game(_) => f32::MAX,
        }
    }

    /// How far a unit gets, going straight from `from` towards `to`.
    pub(crate) fn slide(self, from: Point, to: Point) -> Point {
        if self.is_clear(from, to) {
            return to;
        }
        // A game's answers may be dear, so it is asked less.
        let halvings = if matches!(self, Self::Arena(..)) { 10 } else { 3 };
        let (mut clear, mut blocked) = (from, to);
        for _ in 0..halvings {
            let middle = clear.towards(blocked, 0.5);
            *if self.is_clear(from, middle) { &mut clear } else { &mut blocked } = middle;
        }
        clear
    }

    /// Where a unit that is thrown towards `to` lands. A game's own physics stops it, or drops it.
    pub(crate) fn landing(self, from: Point, to: Point) -> Point {
        match self {
            Self::Arena(..) => self.slide(from, to),
            Self::Game(_) => to.bounded(),
        }
    }

    /// For each known wall and pillar, the place nearest to `near` that it hides from `origin`.
    pub(crate) fn shadows(self, origin: Point, near: Point) -> impl Iterator<Item = Point> {
        let arena = if let Self::Arena(arena, _) = self { Some(arena) } else { None };
        arena.into_iter().flat_map(move |arena| arena.shadows(origin, near))
    }
}

#[cfg(test)]
mod tests {
    use super::super::arena::Obstacle;
    use super::*;

    #[test]
    fn a_throw_stops_at_an_arenas_wall_and_is_left_to_a_game() {
        let (from, to) = (Point::new(-5.0, 3.0), Point::new(5.0, 3.0));
        let mut arena = Arena::default();
        arena.obstacles.push(Obstacle { from, to, radius: 0.5, see_through: false });
        let [ours, theirs] = [Terrain::Arena(&arena, true), Terrain::Game(&arena)]
            .map(|terrain| terrain.landing(Point::default(), Point::new(0.0, 6.0)).y);
        assert!((2.1..=2.2).contains(&ours) && theirs == 6.0, "{ours}, {theirs}");
    }
}
