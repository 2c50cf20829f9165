//! The one source of chance in a simulation.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use holdthreat::Point;

pub(crate) struct Rng(RefCell<fastrand::Rng>);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed).into())
    }

    pub(crate) fn roll(&self, range: RangeInclusive<i32>) -> i32 {
        self.0.borrow_mut().i32(range)
    }

    pub(crate) fn one_in(&self, many: i32) -> bool {
        self.roll(1..=many) == 1
    }

    pub(crate) fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.roll(0..=items.len() as i32 - 1) as usize].clone()
    }

    pub(crate) fn some<T>(&self, range: RangeInclusive<i32>, make: impl Fn() -> T) -> Vec<T> {
        (0..self.roll(range)).map(|_| make()).collect()
    }

    /// Mostly on the flat, and now and then on a ledge.
    pub(crate) fn point(&self) -> Point {
        let metres = || self.roll(-250..=250) as f32 / 10.0;
        Point::new(metres(), metres()).raised(if self.one_in(15) { 5.0 } else { 0.0 })
    }

    /// `stem0`, `stem1` and so on, shuffled. Two contents share most names, in another order.
    pub(crate) fn names(&self, stem: &str, range: RangeInclusive<i32>) -> Vec<String> {
        let mut names: Vec<_> = (0..self.roll(range)).map(|n| format!("{stem}{n}")).collect();
        self.0.borrow_mut().shuffle(&mut names);
        names
    }
}
