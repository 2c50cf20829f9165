//! Adapts a JavaScript object with `sees` and `reaches` methods to the engine's `Space` trait.

use std::cell::RefCell;

use holdthreat::{Point, Space};
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bad_value};

#[derive(Clone)]
pub(crate) struct Level {
    object: JsValue,
    /// The first exception that the level threw. It must not unwind through the engine, so it is
    /// kept until `rethrow` is called.
    thrown: RefCell<Option<JsValue>>,
}

impl Level {
    pub(crate) fn new(object: JsValue) -> Self {
        Self { object, thrown: RefCell::default() }
    }

    pub(crate) fn rethrow(&self) -> JsResult<()> {
        self.thrown.take().map_or(Ok(()), Err)
    }

    fn ask(&self, question: &str, from: Point, to: Point) -> bool {
        let point = |Point { x, y, z }| Array::of3(&x.into(), &y.into(), &z.into());
        let Ok(method) =
            Reflect::get(&self.object, &question.into()).and_then(JsValue::dyn_into::<Function>)
        else {
            return true;
        };
        let answer = method.call2(&self.object, &point(from), &point(to));
        let answer = answer.and_then(|it| {
            it.as_bool().ok_or_else(|| bad_value(format!("`{question}` must return true or false")))
        });
        answer.unwrap_or_else(|thrown| {
            self.thrown.borrow_mut().get_or_insert(thrown);
            false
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
