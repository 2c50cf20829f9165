//! Vector maths for positions ([`Point`]) and directions on the ground ([`Heading`]).

use crate::limits;

/// A position, in metres. The ground is the plane of `x` and `y`, and `z` is height.
///
/// ```
/// use holdthreat_engine::Point;
///
/// let (start, goal) = (Point::new(0.0, 0.0), Point::new(6.0, 8.0));
/// assert_eq!(start.distance(goal), 10.0);
/// assert_eq!(start.stepped(goal, 5.0), Point::new(3.0, 4.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Metres east of the origin.
    pub x: f32,
    /// Metres north of the origin.
    pub y: f32,
    /// Height, in metres.
    pub z: f32,
}

impl Point {
    /// Creates a point at height 0.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, z: 0.0 }
    }

    /// Returns this point with its height set to `z`.
    #[must_use]
    pub const fn raised(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// The straight-line distance to `other`, including height.
    pub fn distance(self, other: Self) -> f32 {
        self.distance_squared(other).sqrt()
    }

    /// Moves `metres` straight towards `goal`, without overshooting it.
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

    /// The direction to `other` on the ground, or `None` if it is within a millimetre horizontally.
    pub(crate) fn heading_to(self, other: Self) -> Option<Heading> {
        let length = self.ground_distance(other);
        (length > 1e-3)
            .then(|| Heading { x: (other.x - self.x) / length, y: (other.y - self.y) / length })
    }

    pub(crate) fn ahead(self, heading: Heading, metres: f32) -> Self {
        Self { x: self.x + heading.x * metres, y: self.y + heading.y * metres, z: self.z }
    }

    /// Linear interpolation: the point at the fraction `share` of the way to `other`.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        Self {
            x: between(self.x, other.x),
            y: between(self.y, other.y),
            z: between(self.z, other.z),
        }
    }

    /// The point on the segment from `a` to `b` that is nearest to this one, ignoring height.
    pub(crate) fn nearest_on(self, a: Self, b: Self) -> Self {
        let (x, y) = (b.x - a.x, b.y - a.y);
        let along = ((self.x - a.x) * x + (self.y - a.y) * y) / (x * x + y * y).max(1e-6);
        a.towards(b, along.clamp(0.0, 1.0))
    }

    /// Translates this point by the vector from `from` to `to`.
    #[doc(hidden)]
    pub fn shifted(self, from: Self, to: Self) -> Self {
        Self {
            x: self.x + (to.x - from.x),
            y: self.y + (to.y - from.y),
            z: self.z + (to.z - from.z),
        }
    }

    /// Clamps each coordinate to the world's limit, `limits::COORDINATE`.
    pub(crate) fn bounded(self) -> Self {
        let [x, y, z] = [self.x, self.y, self.z]
            .map(|value| value.clamp(-limits::COORDINATE, limits::COORDINATE));
        Self { x, y, z }
    }

    /// Whether every coordinate is within `limits::COORDINATE`, and so is finite.
    pub(crate) fn is_valid(self) -> bool {
        [self.x, self.y, self.z].iter().all(|value| value.abs() <= limits::COORDINATE)
    }
}

/// A direction on the ground, as a vector of length 1.
///
/// ```
/// use holdthreat_engine::Heading;
///
/// let north = Heading::of(0.0, 2.0).unwrap();
/// assert_eq!(north.vector(), (0.0, 1.0));
/// assert!((north.degrees() - 90.0).abs() < 0.001);
/// assert_eq!(Heading::of(0.0, 0.0), None);
/// ```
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
    pub(crate) const NORTH: Self = Self { x: 0.0, y: 1.0 };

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

    /// The direction `degrees` anticlockwise from east. NaN and infinity give east.
    pub fn from_degrees(degrees: f32) -> Self {
        let (y, x) = libm::sincosf(if degrees.is_finite() { degrees.to_radians() } else { 0.0 });
        Self { x, y }
    }

    /// Normalises a vector. Returns `None` if it is shorter than a millimetre, not finite or beyond
    /// the coordinate limit. The result of [`vector`](Self::vector) round-trips exactly.
    pub fn of(east: f32, north: f32) -> Option<Self> {
        let tip = Point::new(east, north);
        match (east * east + north * north - 1.0).abs() < 1e-4 {
            true => Some(Self { x: east, y: north }),
            false => Point::default().heading_to(tip).filter(|_| tip.is_valid()),
        }
    }

    /// The angle in degrees anticlockwise from east, from -180 to 180.
    pub fn degrees(self) -> f32 {
        libm::atan2f(self.y, self.x).to_degrees()
    }

    /// The unit vector, as (east, north).
    pub fn vector(self) -> (f32, f32) {
        (self.x, self.y)
    }

    /// Rotates this heading anticlockwise by the angle of `by`.
    pub(crate) fn turned(self, by: Self) -> Self {
        Self { x: self.x * by.x - self.y * by.y, y: self.x * by.y + self.y * by.x }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }

    /// The dot product, which is the cosine of the angle between the two headings.
    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// How far `point` lies ahead of `origin` in this direction, and how far to its left.
    pub(crate) fn ahead_and_left(self, origin: Point, point: Point) -> (f32, f32) {
        let (x, y) = (point.x - origin.x, point.y - origin.y);
        (x * self.x + y * self.y, y * self.x - x * self.y)
    }
}
