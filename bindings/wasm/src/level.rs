//! Adapts a JavaScript object with `sees`, `reaches`, `nextWaypoint` and `nearestWalkable` methods, all
//! optional, to the engine's `Space` trait.

use std::cell::RefCell;

use holdthreat::{Point, Space, UnitId};
use js_sys::{Array, Float32Array, Function, Reflect};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bad_value, point};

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

    /// Calls a method with `points` and then the asker's id, and reads its answer. Returns `None` if there
    /// is no such method, and `Some(None)` if it threw or `read` refused its answer.
    fn ask<T>(
        &self,
        question: &str,
        asker: Option<UnitId>,
        points: &[Point],
        read: impl Fn(JsValue) -> JsResult<T>,
    ) -> Option<Option<T>> {
        let method = Reflect::get(&self.object, &question.into())
            .and_then(JsValue::dyn_into::<Function>)
            .ok()?;
        let point = |&Point { x, y, z }| JsValue::from(Array::of3(&x.into(), &y.into(), &z.into()));
        let arguments: Array =
            points.iter().map(point).chain(asker.map(|id| (id.to_bits() as f64).into())).collect();
        let answer = method.apply(&self.object, &arguments).and_then(read);
        Some(answer.map_err(|thrown| _ = self.thrown.borrow_mut().get_or_insert(thrown)).ok())
    }

    fn ask_whether(&self, question: &str, asker: Option<UnitId>, points: [Point; 2]) -> bool {
        let read = |it: JsValue| {
            it.as_bool().ok_or_else(|| bad_value(format!("`{question}` must return true or false")))
        };
        self.ask(question, asker, &points, read).is_none_or(|answer| answer == Some(true))
    }

    fn ask_where(&self, question: &str, asker: Option<UnitId>, points: &[Point]) -> Option<Point> {
        let read = |it: JsValue| {
            if it.is_null_or_undefined() {
                Ok(None)
            } else if !it.is_object() {
                point(&[]).map(Some)
            } else {
                point(&Float32Array::new(&it).to_vec()).map(Some)
            }
        };
        self.ask(question, asker, points, read)??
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
        self.ask_whether("sees", asker, [from, to])
    }

    fn reaches_for(&self, asker: Option<UnitId>, from: Point, to: Point) -> bool {
        self.ask_whether("reaches", asker, [from, to])
    }

    fn next_waypoint(&self, asker: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        self.ask_where("nextWaypoint", asker, &[from, to])
    }

    fn nearest_walkable(&self, asker: Option<UnitId>, point: Point) -> Option<Point> {
        self.ask_where("nearestWalkable", asker, &[point])
    }
}
