//! The engine for JavaScript. It speaks as the wire protocol and recordings do: units go by name,
//! and commands and events are plain objects.

// The only callers are in JavaScript, and wasm-bindgen exports only what is `pub`.
#![allow(unreachable_pub)]

mod changes;
mod content;
mod convert;
mod level;
mod world;
