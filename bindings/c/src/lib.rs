//! The C interface. `include/holdthreat.h` is generated from these sources, so the doc comments on
//! public items are the C user's manual.
//!
//! Pointers from C are wrapped in the types of [`convert`], which do the `unsafe` reading and
//! writing. Only a C caller can create those types, and it must follow the rules at the top of the
//! header.

// The only callers are in C, and cbindgen exports only what is `pub`.
#![allow(unreachable_pub)]

mod bytes;
mod call;
mod changes;
mod commands;
mod content;
mod convert;
mod events;
mod level;
mod recording;
mod saves;
mod session;
mod status;
mod table;
mod views;
mod world;
