//! What is asked of a map of any format, and what comes back.

use std::collections::{BTreeMap, BTreeSet};

use holdthreat_navmesh::{Contour, union};

use crate::limits;
use crate::read::map_keys::TileFilter;
use crate::read::outlines;

/// The parts of a map that content uses.
#[derive(Debug, PartialEq)]
pub(super) struct Request {
    /// The names of the layers of walls, and of those of pits.
    pub(super) layers: [Vec<String>; 2],
    pub(super) tiles: TileFilter,
    /// The classes of object, or names of layers, that have a rule.
    pub(super) classes: Vec<String>,
}

impl Request {
    /// The index of the rule for an object: that of its class, or else that of its layer.
    pub(super) fn rule_for(&self, class: &str, layer: &str) -> Option<usize> {
        [class, layer].into_iter().find_map(|name| self.classes.iter().position(|it| it == name))
    }
}

/// A map, reduced to what a fight needs. Coordinates are in tiles, east and north of its south-west corner.
#[derive(Debug, Default)]
pub(super) struct Ground {
    pub(super) size: [f64; 2],
    /// The outlines, as [`outlines::encode`] writes them.
    pub(super) walls: String,
    pub(super) pits: String,
    pub(super) objects: Vec<MapObject>,
    /// The paths of its layers. `None` for a format that has none.
    pub(super) layers: Option<Vec<String>>,
    /// The classes of its objects that have no rule of their own.
    pub(super) other_classes: BTreeSet<String>,
}

/// An object that has a rule.
#[derive(Debug)]
pub(super) struct MapObject {
    /// The index of its rule in [`Request::classes`].
    pub(super) rule: usize,
    /// Its properties, and its own `name`, `class` and `id`. One that refers to an object has that one's id.
    pub(super) properties: BTreeMap<String, Property>,
    pub(super) shape: Shape,
}

#[derive(Debug)]
pub(super) enum Property {
    Text(String),
    /// A reference to the object with this id.
    Object(String),
}

/// A point, an open line, or a closed outline.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) points: Vec<[f64; 2]>,
    pub(super) is_closed: bool,
}

impl Shape {
    pub(super) fn map(&self, to: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        Self { points: self.points.iter().copied().map(to).collect(), is_closed: self.is_closed }
    }
}

/// Why a map cannot be used.
pub(super) enum Fault {
    Unreadable(String),
    NoLayer { wanted: String, known: Vec<String> },
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self::Unreadable(cause.into())
    }
}

/// Fails if a map or a layer of this many tiles is empty or too large.
pub(super) fn check_size([width, height]: [i64; 2]) -> Result<[usize; 2], String> {
    let most = limits::MAP_SIDE;
    match [width, height]
        .map(|side| usize::try_from(side).ok().filter(|side| (1..=most).contains(side)))
    {
        [Some(width), Some(height)] => Ok([width, height]),
        _ => {
            Err(format!("it is {width} by {height} tiles, and each side must be from 1 to {most}"))
        }
    }
}

/// The polygons of a map's walls or pits, in thousandths of a tile. They may overlap.
#[derive(Default)]
pub(super) struct Polygons {
    contours: Vec<Contour>,
    corners: usize,
}

impl Polygons {
    pub(super) fn add(&mut self, contour: Contour) -> Result<(), String> {
        self.corners += contour.len();
        self.contours.push(contour);
        match self.corners {
            ..=limits::MAP_CORNERS => Ok(()),
            _ => Err(format!(
                "its walls or pits are over the limit of {} corners",
                limits::MAP_CORNERS
            )),
        }
    }

    /// The outlines of their union, as text.
    pub(super) fn encode(self) -> Result<String, String> {
        let mut merged = Self::default();
        union(&self.contours).into_iter().try_for_each(|outline| merged.add(outline))?;
        Ok(outlines::encode(&merged.contours))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polygons_can_have_as_many_corners_as_the_limit() {
        let mut polygons = Polygons::default();
        assert!(polygons.add(vec![[0, 0]; limits::MAP_CORNERS]).is_ok());
        assert!(polygons.add(vec![[0, 0]]).is_err());
    }
}
