//! Cuts an area on the ground into triangles, so that a game can draw any shape in one way.

use holdthreat::{Footprint, Heading, Point, Shape};

/// How many pieces a round shape is cut into.
const SEGMENTS: u16 = 48;

/// Four corners in turn, each as metres ahead of an area's origin and to its left.
type Quad = [(f32, f32); 4];

fn strip(from: f32, to: f32, width: f32) -> Quad {
    let half = width / 2.0;
    [(from, -half), (to, -half), (to, half), (from, half)]
}

/// The part of a ring that lies within `half_angle` degrees of straight ahead.
fn sector(inner: f32, outer: f32, half_angle: f32) -> Vec<Quad> {
    let corner = |segment: u16, radius: f32| {
        let degrees = half_angle * (2.0 * f32::from(segment) / f32::from(SEGMENTS) - 1.0);
        let (ahead, left) = Heading::from_degrees(degrees).vector();
        (ahead * radius, left * radius)
    };
    let quad =
        |it| [corner(it, inner), corner(it, outer), corner(it + 1, outer), corner(it + 1, inner)];
    (0..SEGMENTS).map(quad).collect()
}

/// The corners of triangles that together cover the area once, three for each.
pub(crate) fn triangles(Footprint { shape, origin, heading, .. }: Footprint) -> Vec<Point> {
    let quads = match shape {
        Shape::Ring { inner, outer } => sector(inner, outer, 180.0),
        Shape::Cone { radius, edge } => sector(0.0, radius, edge.degrees().abs()),
        Shape::Arc { inner, outer, edge } => sector(inner, outer, edge.degrees().abs()),
        Shape::Line { length, width } => vec![strip(0.0, length, width)],
        Shape::Rectangle { length, width } => vec![strip(-length / 2.0, length / 2.0, width)],
        Shape::Cross { length, width } => {
            let arm =
                |side: f32| strip(width / 2.0, length / 2.0, width).map(|(x, y)| (y, side * x));
            vec![strip(-length / 2.0, length / 2.0, width), arm(1.0), arm(-1.0)]
        }
        round => sector(0.0, round.reach(), 180.0),
    };
    let (east, north) = heading.vector();
    let placed = |(ahead, left): (f32, f32)| Point {
        x: origin.x + ahead * east - left * north,
        y: origin.y + ahead * north + left * east,
        ..origin
    };
    quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(placed).collect()
}
