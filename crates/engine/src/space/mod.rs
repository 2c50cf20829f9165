//! Geometry, line of sight, pathfinding and the spatial grid. Nothing here knows of units or rules.

mod arena;
mod geometry;
mod grid;
mod layout;
mod level;
mod obstacle_grid;
mod point;
mod region;
mod route;
mod shape;
mod terrain;

pub use arena::Arena;
pub(crate) use geometry::Doors;
pub(crate) use grid::Grid;
pub use layout::{Door, Layout, Obstacle, from_millimetres, to_millimetres};
pub use level::{OpenGround, Space};
pub use point::{Heading, Point};
pub use region::Region;
pub use route::Route;
pub use shape::{Footprint, Shape};
pub(crate) use terrain::Terrain;
