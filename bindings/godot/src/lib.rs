//! The native part of the Godot addon. The nodes that a game uses are GDScript, in `addons/holdthreat`, and hold no
//! rule. Doc comments on the classes here are their help in Godot's editor.

// The macros of the `godot` crate make `pub` accessors for exported fields.
#![allow(unreachable_pub)]

mod content;
mod convert;
mod level;
mod simulation;
mod telegraphs;
mod threat_table;
mod views;

use godot::prelude::*;

struct Holdthreat;

// SAFETY: nothing here touches Godot before it is initialised, or from another thread.
#[gdextension]
unsafe impl ExtensionLibrary for Holdthreat {}
