//! Converts between Bevy's coordinates and the engine's, and lets the engine query the game's
//! level.

use bevy::prelude::*;
use holdthreat::{Heading, Point, Space, UnitId};

/// Answers line-of-sight and reachability queries from the game's level. Implement it on a
/// `SystemParam` that holds your physics or navigation, and pass that type to
/// [`with_level`](crate::HoldthreatPlugin::with_level).
pub trait Level {
    /// Whether a unit standing at `from` has line of sight to one standing at `to`.
    fn sees(&self, from: Vec3, to: Vec3) -> bool;

    /// Whether a unit can walk from `from` to `to`, by any path.
    fn reaches(&self, from: Vec3, to: Vec3) -> bool;

    /// The first corner of the path from `from` to `to`. It is optional: see [`Space::next_waypoint`].
    fn next_waypoint(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let _ = (from, to);
        None
    }

    /// The walkable point nearest to `point`. It is optional: see [`Space::nearest_walkable`].
    fn nearest_walkable(&self, point: Vec3) -> Option<Vec3> {
        let _ = point;
        None
    }
}

/// The default level: open ground, where everything can be seen and reached.
impl Level for () {
    fn sees(&self, _: Vec3, _: Vec3) -> bool {
        true
    }

    fn reaches(&self, _: Vec3, _: Vec3) -> bool {
        true
    }
}

/// Which of Bevy's planes is the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Plane {
    /// A 3D game, measured in metres. Up is +y and north is -z. An entity faces along its local -z.
    #[default]
    Xz,
    /// A 2D game. North is +y, and z is only the draw order. An entity faces along its local +x.
    Xy {
        /// The number of pixels (Bevy units) in one of the engine's metres.
        pixels_per_metre: f32,
    },
}

impl Plane {
    /// Converts a Bevy translation to a point in the engine's coordinates.
    pub fn point(self, at: Vec3) -> Point {
        match self {
            Self::Xz => Point::new(at.x, -at.z).raised(at.y),
            Self::Xy { .. } => Point::new(at.x / self.metre(), at.y / self.metre()),
        }
    }

    /// Converts a point in the engine's coordinates to a Bevy translation.
    pub fn translation(self, point: Point) -> Vec3 {
        match self {
            Self::Xz => Vec3::new(point.x, point.z, -point.y),
            Self::Xy { .. } => Vec3::new(point.x, point.y, 0.0) * self.metre(),
        }
    }

    /// The length of one metre in Bevy units.
    pub(crate) fn metre(self) -> f32 {
        if let Self::Xy { pixels_per_metre } = self { pixels_per_metre } else { 1.0 }
    }

    pub(crate) fn heading(self, transform: &Transform) -> Heading {
        let (east, north) = match self {
            Self::Xz => (transform.forward().x, -transform.forward().z),
            Self::Xy { .. } => (transform.right().x, transform.right().y),
        };
        Heading::of(east, north).unwrap_or_default()
    }

    pub(crate) fn transform(self, point: Point, heading: Heading) -> Transform {
        let angle = heading.degrees().to_radians();
        Transform::from_translation(self.translation(point)).with_rotation(match self {
            Self::Xz => Quat::from_rotation_y(angle - std::f32::consts::FRAC_PI_2),
            Self::Xy { .. } => Quat::from_rotation_z(angle),
        })
    }

    /// Moves `transform` to `point`. In 2D its z, the draw order, is kept.
    pub(crate) fn set_position(self, transform: &mut Transform, point: Point) {
        let layer = if self == Self::Xz { 0.0 } else { transform.translation.z };
        transform.translation = self.translation(point) + Vec3::Z * layer;
    }
}

/// Adapts the game's [`Level`] to the engine's [`Space`] trait, converting the coordinates.
pub(crate) struct LevelSpace<'a, L>(pub(crate) &'a L, pub(crate) Plane);

impl<L: Level> Space for LevelSpace<'_, L> {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.0.sees(self.1.translation(from), self.1.translation(to))
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.0.reaches(self.1.translation(from), self.1.translation(to))
    }

    fn next_waypoint(&self, _: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        let goal = self.1.translation(to);
        // No answer means `to` itself, which converting there and back could round.
        self.0
            .next_waypoint(self.1.translation(from), goal)
            .filter(|&it| it != goal)
            .map(|it| self.1.point(it))
    }

    fn nearest_walkable(&self, _: Option<UnitId>, point: Point) -> Option<Point> {
        self.0.nearest_walkable(self.1.translation(point)).map(|it| self.1.point(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_and_a_heading_survive_the_round_trip() {
        for plane in [Plane::Xz, Plane::Xy { pixels_per_metre: 32.0 }] {
            let transform = plane.transform(Point::new(3.0, 4.0), Heading::from_degrees(120.0));
            assert_eq!(plane.point(transform.translation), Point::new(3.0, 4.0));
            assert_eq!(plane.heading(&transform).degrees().round(), 120.0);
        }
    }
}
