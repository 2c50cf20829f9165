//! What the C, JavaScript and Godot bindings share, besides the named calls of `holdthreat-replay`.

pub mod content;
pub mod table;
