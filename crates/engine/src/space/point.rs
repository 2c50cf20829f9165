//! Places and directions.

use crate::limits;

/// A place, in metres. The ground is the plane of `x` and `y`, and `z` is height.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// East.
    pub x: f32,
    /// North.
    pub y: f32,
    /// Up.
    pub z: f32,
}

impl Point {
    /// A place at height 0.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, z: 0.0 }
    }

    /// The same place, at another height.
    #[must_use]
    pub const fn raised(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// The straight distance, height included.
    pub fn distance(self, other: Self) -> f32 {
        self.distance_squared(other).sqrt()
    }

    /// The place `metres` along the straight way to `goal`, or `goal` if that is nearer.
    #[must_use]
    pub fn stepped(self, goal: Self, metres: f32) -> Self {
        let distance = self.distance(goal);
        if distance > metres { self.towards(goal, metres / distance) } else { goal }
    }

    pub(crate) fn distance_squared(self, other: Self) -> f32 {
        let (x, y, z) = (other.x - self.x, other.y - self.y, other.z - self.z);
        x * x + y * y + z * z
    }

    pub(crate) fn within(self, range: f32, of: Self) -> bool {
        self.distance_squared(of) <= range * range
    }

    pub(crate) fn ground_distance(self, other: Self) -> f32 {
        self.distance(Self { z: self.z, ..other })
    }

    /// The way to `other` on the ground, unless they are in the same spot.
    pub(crate) fn heading_to(self, other: Self) -> Option<Heading> {
        let length = self.ground_distance(other);
        (length > 1e-3)
            .then(|| Heading { x: (other.x - self.x) / length, y: (other.y - self.y) / length })
    }

    pub(crate) fn ahead(self, heading: Heading, metres: f32) -> Self {
        Self { x: self.x + heading.x * metres, y: self.y + heading.y * metres, z: self.z }
    }

    /// The place `share` of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            x: between(self.x, other.x),
            y: between(self.y, other.y),
            z: between(self.z, other.z),
        }
    }

    /// The point of the segment from `a` to `b` that is nearest on the ground.
    pub(crate) fn nearest_on(self, a: Self, b: Self) -> Self {
        let (x, y) = (b.x - a.x, b.y - a.y);
        let along = ((self.x - a.x) * x + (self.y - a.y) * y) / (x * x + y * y).max(1e-6);
        a.towards(b, along.clamp(0.0, 1.0))
    }

    /// Moved as far, and in the same direction, as `to` is from `from`.
    #[doc(hidden)]
    pub fn shifted(self, from: Self, to: Self) -> Self {
        Self {
            x: self.x + (to.x - from.x),
            y: self.y + (to.y - from.y),
            z: self.z + (to.z - from.z),
        }
    }

    /// The nearest place that is within the limit on coordinates.
    pub(crate) fn bounded(self) -> Self {
        let [x, y, z] = [self.x, self.y, self.z]
            .map(|value| value.clamp(-limits::COORDINATE, limits::COORDINATE));
        Self { x, y, z }
    }

    /// Whether every coordinate is a number within the limit.
    pub(crate) fn is_valid(self) -> bool {
        [self.x, self.y, self.z].iter().all(|value| value.abs() <= limits::COORDINATE)
    }
}

/// A direction on the ground, as a vector of length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Default for Heading {
    fn default() -> Self {
        Self::EAST
    }
}

impl Heading {
    pub(crate) const EAST: Self = Self { x: 1.0, y: 0.0 };

    /// The sixteen points of the compass, anticlockwise from east.
    pub const COMPASS: [Self; 16] = {
        const HALF: f32 = std::f32::consts::FRAC_1_SQRT_2;
        let quarter =
            [(1.0, 0.0), (0.923_879_5, 0.382_683_43), (HALF, HALF), (0.382_683_43, 0.923_879_5)];
        let (mut all, mut i) = ([Self::EAST; 16], 0);
        while i < 4 {
            let (x, y) = quarter[i];
            (all[i], all[i + 4]) = (Self { x, y }, Self { x: -y, y: x });
            (all[i + 8], all[i + 12]) = (Self { x: -x, y: -y }, Self { x: y, y: -x });
            i += 1;
        }
        all
    };

    /// The direction `degrees` anticlockwise from east. East, if that is no finite number.
    pub fn from_degrees(degrees: f32) -> Self {
        let (y, x) = libm::sincosf(if degrees.is_finite() { degrees.to_radians() } else { 0.0 });
        Self { x, y }
    }

    /// The direction of a vector of any length, if it has one. A [`vector`](Self::vector) gives its
    /// own heading back exactly.
    pub fn of(east: f32, north: f32) -> Option<Self> {
        let tip = Point::new(east, north);
        match (east * east + north * north - 1.0).abs() < 1e-4 {
            true => Some(Self { x: east, y: north }),
            false => Point::default().heading_to(tip).filter(|_| tip.is_valid()),
        }
    }

    /// Its angle anticlockwise from east, from -180 to 180.
    pub fn degrees(self) -> f32 {
        libm::atan2f(self.y, self.x).to_degrees()
    }

    /// How far it points east and north.
    pub fn vector(self) -> (f32, f32) {
        (self.x, self.y)
    }

    /// Turned anticlockwise by the angle of `by`.
    pub(crate) fn turned(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }

    /// The cosine of the angle between them.
    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// How far `point` lies ahead of `origin` in this direction, and how far to its left.
    pub(crate) fn measure(self, origin: Point, point: Point) -> (f32, f32) {
        let (x, y) = (point.x - origin.x, point.y - origin.y);
        (x * self.x + y * self.y, y * self.x - x * self.y)
    }
}
