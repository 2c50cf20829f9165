//! AoE shapes, such as circles, cones and lines, and their hit tests.

use super::point::{Heading, Point};

/// The outline of an area, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc around a centre.
    Circle {
        /// The radius of the disc.
        radius: f32,
    },
    /// A band around a centre.
    Ring {
        /// The radius of the hole.
        inner: f32,
        /// The outer radius.
        outer: f32,
    },
    /// A wedge from the caster.
    Cone {
        /// The length of the cone.
        radius: f32,
        /// The cone's half-angle, stored as the direction of its left edge when it points east.
        edge: Heading,
    },
    /// A strip from the caster.
    Line {
        /// The length of the strip.
        length: f32,
        /// The full width of the strip.
        width: f32,
    },
    /// A rectangle around a centre.
    Rectangle {
        /// The full length, along the area's heading.
        length: f32,
        /// The full width.
        width: f32,
    },
    /// Two equal strips that cross at right angles at a centre.
    Cross {
        /// The full length of each strip.
        length: f32,
        /// The full width of each strip.
        width: f32,
    },
    /// A part of a ring around the caster: a cone whose tip is safe.
    Arc {
        /// The radius of the safe middle.
        inner: f32,
        /// The outer radius.
        outer: f32,
        /// The half-angle, stored as the direction of the left edge when the arc points east.
        edge: Heading,
    },
}

impl Shape {
    /// Creates a cone whose full opening angle is `degrees`.
    pub fn cone(radius: f32, degrees: f32) -> Self {
        Self::Cone { radius, edge: Heading::from_degrees(degrees / 2.0) }
    }

    /// The radius of a circle around the origin that contains the whole shape.
    pub fn reach(self) -> f32 {
        match self {
            Self::Circle { radius } | Self::Cone { radius, .. } => radius,
            Self::Ring { outer, .. } | Self::Arc { outer, .. } => outer,
            Self::Rectangle { length, width } | Self::Cross { length, width } => {
                (length + width) / 2.0
            }
            Self::Line { length, width } => length + width / 2.0,
        }
    }

    /// Whether the shape starts at the caster and points at the target, as a cone or a line does.
    pub fn is_frontal(self) -> bool {
        matches!(self, Self::Cone { .. } | Self::Line { .. } | Self::Arc { .. })
    }

    /// The radius of the largest circle that fits inside the shape, roughly.
    pub(crate) fn inner_radius(self) -> f32 {
        match self {
            Self::Circle { radius } => radius,
            Self::Cone { radius, edge } => radius / 2.0 * if edge.x > 0.0 { edge.y } else { 1.0 },
            Self::Ring { inner, outer } | Self::Arc { inner, outer, .. } => (outer - inner) / 2.0,
            Self::Line { length, width }
            | Self::Rectangle { length, width }
            | Self::Cross { length, width } => length.min(width) / 2.0,
        }
    }
}

/// A shape placed on the ground, with a position and a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// The outline of the area.
    pub shape: Shape,
    /// The centre of a circle or a ring, or the start of a cone or a line.
    pub origin: Point,
    /// Where a cone or a line points.
    pub heading: Heading,
}

impl Footprint {
    /// Places `shape` at `origin`, pointing along `heading`.
    pub fn new(shape: Shape, origin: Point, heading: Heading) -> Self {
        Self { shape, origin, heading }
    }

    /// The signed distance from `point` to the area's edge: positive inside, and negative outside.
    #[inline]
    pub fn depth(&self, point: Point) -> f32 {
        // Most areas are circles, which are worth keeping apart from the code for the rest.
        match self.shape {
            Shape::Circle { radius } => radius - self.origin.distance(point),
            _ => self.depth_in_any_shape(point),
        }
    }

    #[inline(never)]
    fn depth_in_any_shape(&self, point: Point) -> f32 {
        let distance = self.origin.distance(point);
        let measure = || self.heading.ahead_and_left(self.origin, point);
        match self.shape {
            Shape::Circle { radius } => radius - distance,
            Shape::Ring { inner, outer } => (outer - distance).min(distance - inner),
            Shape::Cone { radius, edge } => {
                (radius - distance).min(wedge_depth(edge, measure(), distance))
            }
            Shape::Arc { inner, outer, edge } => {
                (outer - distance).min(distance - inner).min(wedge_depth(edge, measure(), distance))
            }
            Shape::Rectangle { length, width } => {
                box_depth(length, width, measure()).min(self.shape.reach() - distance)
            }
            Shape::Cross { length, width } => {
                let on_ground =
                    box_depth(length, width, measure()).max(box_depth(width, length, measure()));
                on_ground.min(self.shape.reach() - distance)
            }
            Shape::Line { length, width } => {
                let (ahead, aside) = measure();
                let on_ground = ahead.min(length - ahead).min(width / 2.0 - aside.abs());
                on_ground.min(self.shape.reach() - distance)
            }
        }
    }

    /// Whether `point` is inside the area or on its edge.
    pub fn covers(&self, point: Point) -> bool {
        self.depth(point) >= 0.0
    }

    /// A point that is well inside the area.
    pub(crate) fn middle(&self) -> Point {
        let ahead = match self.shape {
            Shape::Circle { .. } | Shape::Rectangle { .. } | Shape::Cross { .. } => 0.0,
            Shape::Ring { inner, outer } | Shape::Arc { inner, outer, .. } => (inner + outer) / 2.0,
            Shape::Cone { radius: length, .. } | Shape::Line { length, .. } => {
                (length / 2.0).min(8.0)
            }
        };
        self.origin.ahead(self.heading, ahead)
    }

    /// Moves `point` straight towards or away from the nearest edge, until its depth is `depth`.
    pub(crate) fn moved_to_depth(&self, point: Point, depth: f32) -> Point {
        const PROBE: f32 = 0.1;
        let here = self.depth(point);
        let slope = |way: Heading| self.depth(point.ahead(way, PROBE)) - here;
        let inwards = Heading::of(slope(Heading::EAST), slope(Heading::NORTH));
        point.ahead(inwards.unwrap_or(self.heading), depth - here)
    }
}

/// The depth of a point in an endless wedge, given how far ahead of its tip and to the side it is.
fn wedge_depth(edge: Heading, (ahead, aside): (f32, f32), distance: f32) -> f32 {
    let inside_edge = ahead * edge.y - aside.abs() * edge.x;
    // Behind the tip, the nearest part of the edge is the tip itself.
    let behind = ahead * edge.x + aside.abs() * edge.y < 0.0;
    if behind { distance.copysign(inside_edge) } else { inside_edge }
}

/// The depth of a point in a rectangle, given how far ahead of its centre and to the side it is.
fn box_depth(length: f32, width: f32, (ahead, aside): (f32, f32)) -> f32 {
    (length / 2.0 - ahead.abs()).min(width / 2.0 - aside.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn depths<const N: usize>(shape: Shape, points: [(f32, f32); N]) -> [f32; N] {
        let north = Heading::from_degrees(90.0);
        let footprint = Footprint { shape, origin: Point::default(), heading: north };
        points.map(|(x, y)| (footprint.depth(Point::new(x, y)) * 100.0).round() / 100.0)
    }

    #[test]
    fn depth_is_the_shortest_way_out() {
        let cone = |angle| Shape::cone(7.0, angle);
        assert_eq!(depths(Shape::Circle { radius: 4.5 }, [(0.0, 0.0), (3.0, 4.0)]), [4.5, -0.5]);
        assert_eq!(
            depths(Shape::Ring { inner: 3.0, outer: 9.0 }, [(0.0, 0.0), (4.0, 0.0)]),
            [-3.0, 1.0]
        );
        assert_eq!(depths(cone(60.0), [(0.0, 2.0), (0.0, 6.5), (0.0, -2.0)]), [1.0, 0.5, -2.0]);
        assert_eq!(depths(cone(300.0), [(0.0, 2.0), (0.0, -2.0)]), [2.0, -1.0]);
        let line = Shape::Line { length: 10.0, width: 2.0 };
        assert_eq!(depths(line, [(0.5, 5.0), (0.0, -1.0), (2.0, 5.0)]), [0.5, -1.0, -1.0]);
    }
}
