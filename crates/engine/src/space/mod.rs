//! Geometry. Nothing here knows about units or rules.

mod arena;
mod grid;
mod ground;
mod point;
mod route;
mod shape;

pub use arena::{Arena, Obstacle};
pub(crate) use grid::Grid;
pub(crate) use ground::Ground;
pub use ground::{OpenGround, Space};
pub use point::{Heading, Point};
pub use route::Route;
pub use shape::{Footprint, Shape};
