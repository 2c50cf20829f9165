//! Geometry, line of sight, pathfinding and the spatial grid. Nothing here knows of units or rules.

mod arena;
mod grid;
mod point;
mod route;
mod shape;
mod terrain;

pub use arena::{Arena, Obstacle};
pub(crate) use grid::Grid;
pub use point::{Heading, Point};
pub use route::Route;
pub use shape::{Footprint, Shape};
pub(crate) use terrain::Terrain;
pub use terrain::{OpenGround, Space};
