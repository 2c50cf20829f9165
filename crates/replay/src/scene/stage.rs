//! What stays the same all through a fight.

use super::{Name, Place};

described! {
    /// The ground, and what there is to know of abilities and auras.
    pub struct Stage {
        /// What the encounter is, in a line.
        pub about: String,
        /// The length of a step.
        pub step_ms: i64,
        /// The team whose outcome is reported.
        pub party: Name,
        /// The south-west and north-east corners of the walkable ground.
        pub bounds: [Place; 2],
        /// Walls, pillars and pits.
        pub obstacles: Vec<Obstacle>,
        /// Each team that has a route, with its waypoints.
        pub routes: Vec<(Name, Vec<Place>)>,
        /// Every ability.
        pub abilities: Vec<Ability>,
        /// The auras that are harmful.
        pub debuffs: Vec<Name>,
    }

    /// All that lies within `radius` of a segment.
    pub struct Obstacle {
        /// One end.
        pub from: Place,
        /// The other.
        pub to: Place,
        /// Half of its thickness.
        pub radius: f32,
        /// Whether units can see across it.
        pub pit: bool,
    }

    /// What a client needs to show an ability. The server alone applies it.
    pub struct Ability {
        /// Its name.
        pub name: Name,
        /// Its school.
        pub school: Name,
        /// What it can be aimed at: `foe`, `ally`, `dead_ally`, `self` or `ground`.
        pub aim: Name,
        /// Whether it is used against foes.
        pub harmful: bool,
        /// Whether it flies to its target.
        pub projectile: bool,
        /// Whether its area lies unseen by foes.
        pub trap: bool,
        /// How far it reaches.
        pub range: f32,
        /// The ground that it covers.
        pub shape: Option<Shape>,
        /// Its cast time, before haste.
        pub cast_ms: i64,
        /// The time for one charge to come back.
        pub cooldown_ms: i64,
    }

    /// The outline of an area, in metres and degrees.
    #[serde(rename_all = "snake_case")]
    pub enum Shape {
        /// Its radius.
        Circle(f32),
        /// Its inner and outer radius.
        Ring(f32, f32),
        /// Its length and whole angle.
        Cone(f32, f32),
        /// Its length and whole width.
        Line(f32, f32),
    }

    /// A shape laid on the ground.
    #[cfg_attr(feature = "typescript", ts(rename = "Ground"))]
    pub struct PlacedShape {
        /// Its outline.
        pub shape: Shape,
        /// Its centre, or where a cone or a line starts.
        pub at: Place,
        /// Where a cone or a line points, in degrees anticlockwise from east.
        pub facing: f32,
    }
}
