//! The engine for JavaScript. As in the wire protocol and in recordings, units are identified by
//! name, and commands and events are plain objects.

// The only callers are in JavaScript, and wasm-bindgen exports only what is `pub`.
#![allow(unreachable_pub)]

mod changes;
mod content;
mod convert;
mod level;
mod questions;
mod table;
mod world;
