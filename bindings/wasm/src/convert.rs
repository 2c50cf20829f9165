//! Converts values and errors to and from JavaScript, and declares their TypeScript types.

use std::fmt::Display;

use holdthreat::{Heading, Point, Refusal, Word};
use holdthreat_replay::calls::CallError;
use js_sys::Reflect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub(crate) type JsResult<T> = Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** The error that a failed call throws. `code` is `bad_content`, `bad_save`, `bad_value`, or a
 * refusal by the combat rules, such as `out_of_range`. */
export interface HoldthreatError extends Error { code: string }

/** A position in metres: `[east, north, up]`. */
export type Point = [number, number, number];

/** A position as an argument: `[east, north, up]`, or `[east, north]` for a height of 0. */
export type Where = ArrayLike<number>;

/** A snapshot of one unit. `speed` is in metres per second, and is 0 while the unit is dead or
 * crowd control stops it from walking freely. */
export type UnitState = Unit & { position: Point; speed: number; in_combat: boolean };

/** Answers line-of-sight and reachability queries from the game's own level. A missing method
 * counts as returning true. If a method throws, that query is answered false, and the call to the
 * world rethrows the exception once it has finished. */
export interface Level {
  /** Whether a unit standing at `from` has line of sight to one standing at `to`. */
  sees?(from: Point, to: Point): boolean;
  /** Whether a unit can walk from `from` to `to`, by any path. */
  reaches?(from: Point, to: Point): boolean;
  /** The first corner of the path from `from` to `to`. `asker` is the unit that the answer is for, if any. */
  nextWaypoint?(from: Point, to: Point, asker?: number): Point | null | undefined;
  /** The walkable point nearest to `point`. With it, the AI seeks cover behind your walls. */
  nearestWalkable?(point: Point, asker?: number): Point | null | undefined;
}

export interface Setup {
  /** The random seed: a whole number below 2 ** 53. The default is 0. */
  seed?: number;
  /** If true, the game moves the units. See `World.walks` and `World.setPosition`. */
  hosted?: boolean;
  /** If true, the world starts with no units. */
  empty?: boolean;
}

/** A unit's request to move, which the game carries out. `speed` is in metres per second. */
export interface Walk { unit: string; from: Point; to: Point; speed: number }

/** Something that `World.loadInto` dropped from a save, because the content no longer has it. */
export interface Dropped { what: string; name: string; unit: string | null; message: string }
"#;

/// Creates a JavaScript `Error` with a `code` property: a `HoldthreatError`.
pub(crate) fn failure(code: &str, message: impl Display) -> JsValue {
    let error = js_sys::Error::new(&message.to_string());
    Reflect::set(&error, &"code".into(), &code.into()).ok();
    error.into()
}

/// The error of a `call` or an `ask` that could not be made.
pub(crate) fn call_failure(error: CallError) -> JsValue {
    let code = if matches!(error, CallError::BadCharacter(_)) {
        "bad_save"
    } else {
        error.refusal().name()
    };
    failure(code, error)
}

pub(crate) fn refused(refusal: Refusal) -> JsValue {
    failure(refusal.name(), refusal)
}

/// Converts a value to plain JavaScript objects and arrays, with `null` for `None`.
pub(crate) fn to_js(value: &impl Serialize) -> JsResult<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue) -> JsResult<T> {
    serde_wasm_bindgen::from_value(value).map_err(bad_value)
}

pub(crate) fn bad_value(message: impl Display) -> JsValue {
    failure(Refusal::BadValue.name(), message)
}

pub(crate) fn point(place: &[f32]) -> JsResult<Point> {
    match *place {
        [x, y] => Ok(Point::new(x, y)),
        [x, y, z] => Ok(Point { x, y, z }),
        _ => Err(bad_value("a place is two or three numbers")),
    }
}

pub(crate) fn heading(degrees: f32) -> JsResult<Heading> {
    degrees
        .is_finite()
        .then(|| Heading::from_degrees(degrees))
        .ok_or_else(|| bad_value("an angle must be a number"))
}
