//! A navigation mesh with doors, and shortest paths across it at any angle.
//!
//! Coordinates are whole millimetres, so every test of which side of a line a point lies on is exact,
//! and paths are the same on every platform. This crate is public only for the other holdthreat
//! crates, and is not a stable interface.

#![doc(hidden)]

mod build;
mod marks;
mod mesh;
mod nearest;
mod polygons;
mod search;
mod vector;

pub use mesh::{Connectivity, NavMesh, Position};
pub use polygons::{Contour, inflate, signed_area, union};
pub use vector::{MAX_COORDINATE, Vector};
