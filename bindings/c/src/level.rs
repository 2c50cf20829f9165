//! A game's level, as two callbacks.

use std::ffi::c_void;

use holdthreat::{Point, Space};

use crate::convert::HtPoint;

/// Answers a question about two places. It must return, and so must not throw or jump.
pub type HtQuestion =
    Option<extern "C" fn(user: *mut c_void, from: &HtPoint, to: &HtPoint) -> bool>;

#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) sees: HtQuestion,
    pub(crate) reaches: HtQuestion,
    pub(crate) user: *mut c_void,
}

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.sees.is_none_or(|ask| ask(self.user, &from.into(), &to.into()))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.reaches.is_none_or(|ask| ask(self.user, &from.into(), &to.into()))
    }
}
