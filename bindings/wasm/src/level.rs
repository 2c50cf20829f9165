//! A game's level, as an object with two methods.

use holdthreat::{Point, Space};
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;

#[derive(Clone)]
pub(crate) struct Level(pub(crate) JsValue);

impl Level {
    /// An exception must not unwind through the world, and so counts as a no.
    fn ask(&self, question: &str, from: Point, to: Point) -> bool {
        let point = |Point { x, y, z }| Array::of3(&x.into(), &y.into(), &z.into());
        let method =
            Reflect::get(&self.0, &question.into()).and_then(JsValue::dyn_into::<Function>);
        method.map_or(true, |method| {
            method.call2(&self.0, &point(from), &point(to)).is_ok_and(|it| it.is_truthy())
        })
    }
}

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.ask("sees", from, to)
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.ask("reaches", from, to)
    }
}
