//! A game's level on the record.
//!
//! Most answers are yes, so a recording keeps the questions that were answered no, each as a
//! digest. It does not matter in what order they are asked again, or whether all are.

use std::cell::RefCell;
use std::collections::BTreeSet;

use holdthreat_engine::{Point, Space};

use crate::digest::Digest;
use crate::scene::Name;

/// Passes questions on to a level, and notes its noes.
pub(crate) struct RecordingSpace<'a> {
    level: &'a dyn Space,
    false_answers: RefCell<BTreeSet<Name>>,
}

impl<'a> RecordingSpace<'a> {
    /// Runs `call` on a level, or on none. Gives its result, and the level's noes.
    pub(crate) fn during<T>(
        level: Option<&'a dyn Space>,
        call: impl FnOnce(Option<&dyn Space>) -> T,
    ) -> (T, Option<BTreeSet<Name>>) {
        let recording = level.map(|level| Self { level, false_answers: RefCell::default() });
        let result = call(recording.as_ref().map(|level| level as &dyn Space));
        (result, recording.map(|level| level.false_answers.into_inner()))
    }

    fn note(&self, answer: bool, question: impl FnOnce() -> Name) -> bool {
        if !answer {
            self.false_answers.borrow_mut().insert(question());
        }
        answer
    }
}

impl Space for RecordingSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.note(self.level.sees(from, to), || question("sees", from, to))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.note(self.level.reaches(from, to), || question("reaches", from, to))
    }
}

/// Answers as a level once did.
pub(crate) struct ReplayedSpace<'a>(pub(crate) &'a BTreeSet<Name>);

impl Space for ReplayedSpace<'_> {
    fn sees(&self, from: Point, to: Point) -> bool {
        !self.0.contains(&question("sees", from, to))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        !self.0.contains(&question("reaches", from, to))
    }
}

fn question(verb: &str, from: Point, to: Point) -> Name {
    let mut digest = Digest::default();
    digest.add(verb.as_bytes());
    [from, to].into_iter().for_each(|point| digest.add_point(point));
    digest.to_string().into()
}
