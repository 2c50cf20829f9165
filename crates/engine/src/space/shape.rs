//! AoE shapes (circle, ring, cone and line) and their hit tests.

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
            Self::Ring { outer, .. } => outer,
            Self::Line { length, width } => length + width / 2.0,
        }
    }

    /// Whether the shape starts at the caster and points at the target, as a cone or a line does.
    pub fn is_frontal(self) -> bool {
        matches!(self, Self::Cone { .. } | Self::Line { .. })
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
        let distance = self.origin.distance(point);
        let measure = || self.heading.ahead_and_left(self.origin, point);
        match self.shape {
            Shape::Circle { radius } => radius - distance,
            Shape::Ring { inner, outer } => (outer - distance).min(distance - inner),
            Shape::Cone { radius, edge } => {
                let (ahead, aside) = measure();
                let inside_edge = ahead * edge.y - aside.abs() * edge.x;
                // Behind the apex, the nearest part of the edge is the apex itself.
                let behind = ahead * edge.x + aside.abs() * edge.y < 0.0;
                (radius - distance).min(if behind {
                    distance.copysign(inside_edge)
                } else {
                    inside_edge
                })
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
