//! Adapts the game's line-of-sight and reachability callbacks to the engine's `Space` trait.

use std::ffi::c_void;

use holdthreat::{Point, Space};

use crate::convert::HtPoint;

/// A callback for `ht_set_level`, which answers a line-of-sight or reachability query between two
/// points. It must return normally: it must not throw an exception or call `longjmp`.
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
