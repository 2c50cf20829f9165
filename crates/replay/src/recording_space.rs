//! Records and replays the answers of a game's level.
//!
//! Most queries return `true` or `None`, so a recording stores only the others: a hash of each query that
//! returned `false`, and `hash=x,y,z` for each that returned a point. A replay can therefore make the
//! queries in any order, or skip some.

use std::cell::RefCell;
use std::collections::BTreeSet;

use holdthreat_engine::{Point, Space, UnitId};

use crate::digest::Digest;
use crate::scene::Name;

/// Wraps the game's level and records its answers, so that a replay needs no level.
pub(crate) struct RecordingSpace<'a> {
    level: &'a dyn Space,
    answers: RefCell<BTreeSet<Name>>,
}

impl<'a> RecordingSpace<'a> {
    /// Runs `call` with `level` wrapped for recording. Returns its result, and the recorded answers, or
    /// `None` for those if there is no level.
    pub(crate) fn during<T>(
        level: Option<&'a dyn Space>,
        call: impl FnOnce(Option<&dyn Space>) -> T,
    ) -> (T, Option<BTreeSet<Name>>) {
        let recording = level.map(|level| Self { level, answers: RefCell::default() });
        let result = call(recording.as_ref().map(|level| level as &dyn Space));
        (result, recording.map(|level| level.answers.into_inner()))
    }

    fn note(&self, answer: bool, query: Query) -> bool {
        self.answers.borrow_mut().extend((!answer).then(|| query.digest()));
        answer
    }

    fn note_point(&self, answer: Option<Point>, query: Query) -> Option<Point> {
        let entry = |Point { x, y, z }| format!("{}={x},{y},{z}", query.digest()).into();
        self.answers.borrow_mut().extend(answer.map(entry));
        answer
    }
}

impl Space for RecordingSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.sees_for(None, from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.reaches_for(None, from, to)
    }

    fn sees_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.note(self.level.sees_for(asker, from, to), Query("sees", asker, from, to))
    }

    fn reaches_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.note(self.level.reaches_for(asker, from, to), Query("reaches", asker, from, to))
    }

    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        // The engine takes no answer to mean `to`, so that need not be kept.
        let answer = self.level.next_waypoint(asker, from, to).filter(|&it| it != to);
        self.note_point(answer, Query("next_waypoint", asker, from, to))
    }

    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        self.note_point(
            self.level.nearest_walkable(asker, point),
            Query("nearest_walkable", asker, point, point),
        )
    }
}

/// Stands in for the game's level in a replay, with the answers that were recorded.
pub(crate) struct ReplayedSpace<'a> {
    pub(crate) answers: &'a BTreeSet<Name>,
    /// The revision of the rules that made the recording. The first did not say who was asking.
    pub(crate) rules: u32,
}

impl ReplayedSpace<'_> {
    fn answer(&self, Query(verb, asker, from, to): Query) -> bool {
        !self.answers.contains(&Query(verb, asker.filter(|_| self.rules > 1), from, to).digest())
    }

    fn point(&self, query: Query) -> Option<Point> {
        let key = Name::from(format!("{}=", query.digest()));
        let mut numbers =
            self.answers.range(key.clone()..).next()?.strip_prefix(key.as_str())?.split(',');
        let [x, y, z] = [(); 3].map(|()| numbers.next()?.parse().ok());
        Some(Point { x: x?, y: y?, z: z? })
    }
}

impl Space for ReplayedSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.sees_for(None, from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.reaches_for(None, from, to)
    }

    fn sees_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.answer(Query("sees", asker, from, to))
    }

    fn reaches_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.answer(Query("reaches", asker, from, to))
    }

    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        self.point(Query("next_waypoint", asker, from, to))
    }

    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        self.point(Query("nearest_walkable", asker, point, point))
    }
}

/// One question to a level: (which, for whom, from where, to where).
#[derive(Clone, Copy)]
struct Query(&'static str, Option<UnitId>, Point, Point);

impl Query {
    /// The hash that identifies it in a recording.
    fn digest(self) -> Name {
        let (Self(verb, asker, from, to), mut digest) = (self, Digest::default());
        digest.add(verb.as_bytes());
        [from, to].into_iter().for_each(|point| digest.add_point(point));
        asker.into_iter().for_each(|unit| digest.add(&unit.to_bits().to_le_bytes()));
        digest.to_string().into()
    }
}
