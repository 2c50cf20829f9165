//! Values and errors, to and from JavaScript.

use std::fmt::Display;

use holdthreat::{Refusal, Word};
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

/** A game's level. A question that is left out is answered yes, and one that throws no. */
export interface Level {
  /** Whether someone who stands at `from` can see someone who stands at `to`. */
  sees?(from: Point, to: Point): boolean;
  /** Whether someone can walk from `from` to `to`, by any path. */
  reaches?(from: Point, to: Point): boolean;
}

export interface Setup {
  /** A whole number below 2 ** 53. 0 unless given. */
  seed?: number;
  /** The game moves the units: see `walks`, and the change `position`. */
  hosted?: boolean;
  /** The world starts with nobody in it. */
  empty?: boolean;
}

/** A unit's wish to walk, at `speed` metres a second. */
export interface Walk { unit: string; from: Point; to: Point; speed: number }

/** Something in a save that the content it was loaded into no longer has. */
export interface Dropped { what: string; name: string; message: string }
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
    serde_wasm_bindgen::from_value(value).map_err(|cause| failure(Refusal::BadValue.name(), cause))
}
