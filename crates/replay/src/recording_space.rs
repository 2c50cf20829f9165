//! Records and replays a game's answers to line-of-sight and reachability queries.
//!
//! Most queries return `true`, so a recording stores only a hash of each query that returned
//! `false`. A replay can therefore make the queries in any order, or skip some.

use std::cell::RefCell;
use std::collections::BTreeSet;

use holdthreat_engine::{Point, Space};

use crate::digest::Digest;
use crate::scene::Name;

/// Wraps the game's level and records each `false`, so that a replay needs no level.
pub(crate) struct RecordingSpace<'a> {
    level: &'a dyn Space,
    false_answers: RefCell<BTreeSet<Name>>,
}

impl<'a> RecordingSpace<'a> {
    /// Runs `call` with `level` wrapped for recording. Returns its result, and the hashes of the
    /// queries that returned `false`, or `None` for those if there is no level.
    pub(crate) fn during<T>(
        level: Option<&'a dyn Space>,
        call: impl FnOnce(Option<&dyn Space>) -> T,
    ) -> (T, Option<BTreeSet<Name>>) {
        let recording = level.map(|level| Self { level, false_answers: RefCell::default() });
        let result = call(recording.as_ref().map(|level| level as &dyn Space));
        (result, recording.map(|level| level.false_answers.into_inner()))
    }

    fn note(&self, answer: bool, query_digest: impl FnOnce() -> Name) -> bool {
        if !answer {
            self.false_answers.borrow_mut().insert(query_digest());
        }
        answer
    }
}

impl Space for RecordingSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.note(self.level.sees(from, to), || query_digest("sees", from, to))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.note(self.level.reaches(from, to), || query_digest("reaches", from, to))
    }
}

/// Stands in for the game's level in a replay: it returns `false` for exactly the recorded queries.
pub(crate) struct ReplayedSpace<'a>(pub(crate) &'a BTreeSet<Name>);

impl Space for ReplayedSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        !self.0.contains(&query_digest("sees", from, to))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        !self.0.contains(&query_digest("reaches", from, to))
    }
}

/// The hash that identifies a query in a recording.
fn query_digest(verb: &str, from: Point, to: Point) -> Name {
    let mut digest = Digest::default();
    digest.add(verb.as_bytes());
    [from, to].into_iter().for_each(|point| digest.add_point(point));
    digest.to_string().into()
}
