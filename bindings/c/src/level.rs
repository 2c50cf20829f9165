//! Adapts the game's callbacks for sight and paths to the engine's `Space` trait.

use std::ffi::c_void;

use holdthreat::{Point, Space, UnitId};

use crate::convert::{HtPoint, HtUnit, bits};

/// A callback for `ht_set_level`, which answers a line-of-sight or reachability query between two
/// points. It must return normally: it must not throw an exception or call `longjmp`.
pub type HtQuestion =
    Option<extern "C" fn(user: *mut c_void, from: &HtPoint, to: &HtPoint) -> bool>;

/// Like `HtQuestion`, but told of the unit whose decision, command or effect is being worked out. `asker` is
/// 0 if there is none, and need not be at `from`.
pub type HtUnitQuestion =
    Option<extern "C" fn(user: *mut c_void, asker: HtUnit, from: &HtPoint, to: &HtPoint) -> bool>;

/// A callback that answers with a point. It writes that to `answer` and returns true, or returns false if it has none.
pub type HtPointQuestion = Option<
    extern "C" fn(
        user: *mut c_void,
        asker: HtUnit,
        from: &HtPoint,
        to: &HtPoint,
        answer: &mut HtPoint,
    ) -> bool,
>;

/// A callback that answers yes or no.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    ForAll(HtQuestion),
    ForAsker(HtUnitQuestion),
}

#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) sees: Question,
    pub(crate) reaches: Question,
    pub(crate) next_waypoint: HtPointQuestion,
    pub(crate) nearest_walkable: HtPointQuestion,
    pub(crate) user: *mut c_void,
}

impl Level {
    fn ask_whether(
        &self,
        question: Question,
        asker: Option<UnitId>,
        from: Point,
        to: Point,
    ) -> bool {
        let (from, to) = (&from.into(), &to.into());
        match question {
            Question::ForAll(ask) => ask.is_none_or(|ask| ask(self.user, from, to)),
            Question::ForAsker(ask) => ask.is_none_or(|ask| ask(self.user, bits(asker), from, to)),
        }
    }

    fn ask_where(
        &self,
        ask: HtPointQuestion,
        asker: Option<UnitId>,
        from: Point,
        to: Point,
    ) -> Option<Point> {
        let mut answer = HtPoint::default();
        ask?(self.user, bits(asker), &from.into(), &to.into(), &mut answer).then(|| answer.into())
    }
}

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.sees_for(None, from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.reaches_for(None, from, to)
    }

    fn sees_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.ask_whether(self.sees, asker, from, to)
    }

    fn reaches_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.ask_whether(self.reaches, asker, from, to)
    }

    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        self.ask_where(self.next_waypoint, asker, from, to)
    }

    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        self.ask_where(self.nearest_walkable, asker, point, point)
    }
}
