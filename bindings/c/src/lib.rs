//! The C interface. `include/holdthreat.h` is generated from these sources, and is their manual.
//!
//! Pointers from C are wrapped in [`convert`]'s types, which hold all the `unsafe` reading and
//! writing. They can be made only by C, whose side of the bargain is at the top of the header.

// The only callers are in C, and cbindgen exports only what is `pub`.
#![allow(unreachable_pub)]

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
