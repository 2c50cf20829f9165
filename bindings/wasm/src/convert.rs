//! Values and errors, to and from JavaScript.

use std::fmt::Display;

use holdthreat::{Heading, Point, Refusal, Word};
use js_sys::Reflect;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

pub(crate) type Thrown<T> = Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** What a call throws. `code` is `bad_content`, `bad_save`, `bad_value`, or a refusal such as `out_of_range`. */
export interface HoldthreatError extends Error { code: string }

/** Metres east, north and up. */
export type Point = [number, number, number];

/** The same, with the height left out if it is 0. */
export type Where = ArrayLike<number>;

/** A unit, with what a game that moves it needs. `speed` is 0 while it is held. */
export type UnitState = Unit & { position: Point; speed: number; in_combat: boolean };

/** A game's level. A question that is left out is answered yes, and one that throws no: the call
 * then goes on to its end, and throws the same. */
export interface Level {
  /** Whether someone who stands at `from` can see someone who stands at `to`. */
  sees?(from: Point, to: Point): boolean;
  /** Whether someone can walk from `from` to `to`, by any path. */
  reaches?(from: Point, to: Point): boolean;
}

export interface Setup {
  /** A whole number below 2 ** 53. 0 unless given. */
  seed?: number;
  /** The game moves the units: see `walks`, and `setPosition`. */
  hosted?: boolean;
  /** The world starts with nobody in it. */
  empty?: boolean;
}

/** A unit's wish to walk, at `speed` metres a second. */
export interface Walk { unit: string; from: Point; to: Point; speed: number }

/** Something in a save that the content it was loaded into no longer has. */
export interface Dropped { what: string; name: string; unit: string | null; message: string }
"#;

/// An `Error` with a `code`.
pub(crate) fn failure(code: &str, message: impl Display) -> JsValue {
    let error = js_sys::Error::new(&message.to_string());
    Reflect::set(&error, &"code".into(), &code.into()).ok();
    error.into()
}

pub(crate) fn refused(refusal: Refusal) -> JsValue {
    failure(refusal.name(), refusal)
}

/// As plain objects and arrays, with `null` for what is absent.
pub(crate) fn to_js(value: &impl Serialize) -> Thrown<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

pub(crate) fn from_js<T: DeserializeOwned>(value: JsValue) -> Thrown<T> {
    serde_wasm_bindgen::from_value(value).map_err(bad_value)
}

pub(crate) fn bad_value(message: impl Display) -> JsValue {
    failure(Refusal::BadValue.name(), message)
}

pub(crate) fn point(place: &[f32]) -> Thrown<Point> {
    match *place {
        [x, y] => Ok(Point::new(x, y)),
        [x, y, z] => Ok(Point { x, y, z }),
        _ => Err(bad_value("a place is two or three numbers")),
    }
}

pub(crate) fn heading(degrees: f32) -> Thrown<Heading> {
    degrees
        .is_finite()
        .then(|| Heading::from_degrees(degrees))
        .ok_or_else(|| bad_value("an angle must be a number"))
}
