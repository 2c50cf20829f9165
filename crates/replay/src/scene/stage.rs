//! The fixed data of a fight, which is sent or recorded once.

use super::{Name, Place};

described! {
    /// The fixed data of a fight: the arena, and descriptions of abilities and auras.
    pub struct Stage {
        /// A one-line description of the encounter.
        pub about: String,
        /// The length of a simulation step, in milliseconds.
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
        /// The centre and radius of the walkable ground, if it is round.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub circle: Option<(Place, f32)>,
        /// Whether a unit that is thrown over the edge dies.
        #[serde(default)]
        pub falls: bool,
        /// The auras that show in the arena.
        #[serde(default)]
        pub markers: Vec<AuraMarker>,
        /// The outlines of the walls that are polygons, such as those of a map.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub walls: Vec<Outline>,
        /// The outlines of the pits that are polygons.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub pits: Vec<Outline>,
        /// Each door, with its outlines.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub doors: Vec<(Name, Vec<Outline>)>,
        /// The metres that a unit keeps from obstacles, if that is not the usual 0.3.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub margin: Option<f32>,
        /// Each team whose territory is a polygon, with its corners.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub territories: Vec<(Name, Vec<Place>)>,
        /// Each kind of unit whose body has a radius, with that radius in metres.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub radii: Vec<(Name, f32)>,
        /// How the content wants kinds of unit, abilities and auras to be shown, where it says.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub looks: Vec<Look>,
    }

    /// The readable name, the colour and the glyph of something in the content.
    pub struct Look {
        /// `unit` for a kind of unit, `ability` or `aura`.
        pub of: Name,
        /// Its name in the content.
        pub name: Name,
        /// The name that players see.
        pub label: Option<String>,
        /// The colour, as `#rrggbb`.
        pub colour: Option<String>,
        /// A character or two, for an icon.
        pub glyph: Option<String>,
    }

    /// A closed outline: anticlockwise around an area, or clockwise around a hole in one. It lists x and y
    /// of each corner in centimetres, each relative to the corner before.
    pub struct Outline(pub Vec<i32>);

    /// How an aura shows on the unit that has it.
    pub struct AuraMarker {
        /// The aura's name.
        pub name: Name,
        /// The ability whose area goes off around the unit when the aura expires or ticks.
        pub blast: Option<Name>,
        /// The side from which the unit cannot be hurt: (its angle from the unit's facing, its full angle).
        pub shielded: Option<(f32, f32)>,
        /// Whether the unit flies.
        pub flying: bool,
        /// Whether the unit cannot be targeted.
        pub untargetable: bool,
    }

    /// A wall, pillar or pit. It is a capsule: every point within `radius` of a line segment.
    pub struct Obstacle {
        /// One end of the segment.
        pub from: Place,
        /// The other end of the segment.
        pub to: Place,
        /// Half of the obstacle's thickness, in metres.
        pub radius: f32,
        /// Whether it is a pit, which blocks movement but not line of sight.
        pub pit: bool,
    }

    /// The data that a client needs to display an ability. Only the server applies its effects.
    pub struct Ability {
        /// The ability's name.
        pub name: Name,
        /// The ability's school, such as `fire`.
        pub school: Name,
        /// What it can be aimed at: `foe`, `ally`, `dead_ally`, `self` or `ground`.
        pub aim: Name,
        /// Whether it is used against foes.
        pub harmful: bool,
        /// Whether it launches a projectile.
        pub projectile: bool,
        /// Whether its area is a trap, which foes cannot see.
        pub trap: bool,
        /// Its range, in metres.
        pub range: f32,
        /// The shape of its area of effect, if it has one.
        pub shape: Option<Shape>,
        /// Its cast time, before haste.
        pub cast_ms: i64,
        /// Its cooldown: the time for one charge to come back.
        pub cooldown_ms: i64,
        /// What its area asks of those in it, if not simply to leave: `stack`, `tower`, `gaze`,
        /// `knockback`, `pull`, `proximity`, `follows` or `chases`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub mechanic: Option<Name>,
        /// If a late timer casts it, as an enrage does, how far into the fight that is.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub enrage_ms: Option<i64>,
        /// For a tower, the number of units that must stand in it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub needs: Option<u32>,
        /// Whether an interrupt stops its cast.
        #[serde(default)]
        pub interruptible: bool,
        /// Whether it is an interrupt.
        #[serde(default)]
        pub interrupts: bool,
        /// Whether walls and pillars shelter from it.
        #[serde(default)]
        pub needs_sight: bool,
    }

    /// The shape of an area, in metres and degrees.
    #[serde(rename_all = "snake_case")]
    pub enum Shape {
        /// A circle: its radius.
        Circle(f32),
        /// A ring: (inner radius, outer radius).
        Ring(f32, f32),
        /// A cone: (length, full angle from edge to edge).
        Cone(f32, f32),
        /// A line: (length, full width).
        Line(f32, f32),
        /// A rectangle around its position: (full length, full width).
        Rectangle(f32, f32),
        /// Two such rectangles at right angles: (full length, full width).
        Cross(f32, f32),
        /// A part of a ring: (inner radius, outer radius, full angle from edge to edge).
        Arc(f32, f32, f32),
    }

    /// A shape with a position and a direction.
    #[cfg_attr(feature = "typescript", ts(rename = "Ground"))]
    pub struct PlacedShape {
        /// The shape and its size.
        pub shape: Shape,
        /// The centre of a circle or a ring, or the start of a cone or a line.
        pub at: Place,
        /// Where a cone or a line points, in degrees anticlockwise from east.
        pub facing: f32,
    }
}
