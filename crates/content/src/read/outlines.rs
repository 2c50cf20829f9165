//! The form in which a map travels with its content: the outlines of its walls and pits, as text.
//!
//! Outlines are separated by `;`. Each is a list of x and y, in thousandths of a tile or, if all are whole,
//! in tiles after a `*`. Every corner is relative to the one before, which keeps the text short.

use std::fmt::Write;

use holdthreat_navmesh::{Contour, MAX_COORDINATE, signed_area};
use serde_json::{Value as Json, json};

use super::form::{Form, Reader, Record, Schemas};
use super::numbers::Number;
use crate::errors::Error;
use crate::limits;
use crate::tree::Node;

/// The units of an outline's coordinates that make one tile.
pub(crate) const PER_TILE: i32 = 1000;

/// A map's size in tiles, and its obstacles.
#[derive(Default)]
pub(crate) struct Outlines {
    pub(crate) width: f64,
    pub(crate) height: f64,
    walls: Vec<Contour>,
    pits: Vec<Contour>,
}

impl Outlines {
    /// The walls and the pits, for tiles of this many metres.
    pub(crate) fn in_millimetres(self, tile: f64) -> [Vec<Contour>; 2] {
        let mut all = [self.walls, self.pits];
        all.iter_mut()
            .flatten()
            .flatten()
            .flatten()
            .for_each(|it| *it = rounded(f64::from(*it) * tile));
        all
    }
}

pub(crate) const OUTLINES: Record<Outlines> =
    Record::new("outlines", "a map's outlines", |keys, map| {
        let side = Number(0.5, 2.0 * limits::MAP_SIDE as f64);
        keys.need("width", &mut map.width, side, "The map's width, in tiles.");
        keys.need("height", &mut map.height, side, "The map's height, in tiles.");
        keys.set("walls", &mut map.walls, Encoded, "The outlines of its walls.");
        keys.set("pits", &mut map.pits, Encoded, "The outlines of its pits.");
    });

/// The nearest whole coordinate that a navigation mesh can take.
pub(crate) fn rounded(coordinate: f64) -> i32 {
    (coordinate.round() as i32).clamp(-MAX_COORDINATE / 2, MAX_COORDINATE / 2)
}

/// `polygon`, reversed if need be so that it encloses an area and not a hole.
pub(crate) fn anticlockwise(mut polygon: Contour) -> Contour {
    if signed_area(&polygon) < 0.0 {
        polygon.reverse();
    }
    polygon
}

pub(crate) fn encode(outlines: &[Contour]) -> String {
    let is_whole = outlines.iter().flatten().flatten().all(|it| it % PER_TILE == 0);
    let (mut text, unit) =
        if is_whole { (String::from("*"), PER_TILE) } else { (String::new(), 1) };
    let mut last = [0, 0];
    for outline in outlines {
        for &corner in outline {
            _ = write!(text, "{} {} ", (corner[0] - last[0]) / unit, (corner[1] - last[1]) / unit);
            last = corner;
        }
        text.pop();
        text.push(';');
    }
    text
}

fn decode(text: &str) -> Option<Vec<Contour>> {
    let (text, unit) = text.strip_prefix('*').map_or((text, 1), |text| (text, PER_TILE));
    let (mut last, mut corners) = ([0_i32; 2], 0);
    let outline = |text: &str| {
        let (mut numbers, mut outline) = (text.split(' '), Vec::new());
        while let Some(x) = numbers.next() {
            for (coordinate, step) in last.iter_mut().zip([x, numbers.next()?]) {
                *coordinate =
                    coordinate.checked_add(step.parse::<i32>().ok()?.checked_mul(unit)?)?;
            }
            outline.push(last);
            corners = Some(corners + 1).filter(|&it| it <= limits::MAP_CORNERS)?;
        }
        Some(outline)
    };
    text.split_terminator(';').map(outline).collect()
}

/// Outlines as [`encode`] writes them.
struct Encoded;

impl Form for Encoded {
    type Value = Vec<Contour>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let damaged =
            || Error::at(&node.span, "these outlines are damaged, or have too many corners");
        node.text().and_then(decode).or_else(|| reader.fail(damaged()))
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "text", "type": "string" })
    }
}
