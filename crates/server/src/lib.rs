//! What holdthreat does over a network: the [`Viewer`], and the web pages that it serves.

mod origin;
mod pages;
mod viewer;

pub use viewer::{Viewer, ViewerError};
