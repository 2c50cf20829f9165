//! Defines area effects (AoEs): their shape, placement and timing, and who must be in them.

use super::expr::Side;
use crate::id::{EffectsId, Millis};
use crate::limits;
use crate::space::{Footprint, Heading, Point, Shape};

definition! {
    /// The shape and timing of an area effect (AoE).
    Area {
        /// The shape and size of the area.
        shape: Shape = Shape::Circle { radius: 0.0 },
        /// Which side the area hits. With `None`, this is inferred from the ability's effects.
        hits: Option<Side>,
        /// The target cap. The nearest units are hit first.
        max_targets: u32 = limits::AREA_TARGETS,
        /// Whether a harmful area is placed and shown when the cast starts, so that it can be
        /// dodged.
        telegraph: bool = true,
        /// The time from the end of the cast until the area first hits.
        delay: Millis,
        /// How long the area stays on the ground after it lands.
        lingers: Millis,
        /// Whether the area is a trap: hidden, and removed once it has hit someone.
        trap: bool,
        /// The time between hits while the area lingers.
        every: Millis = 1000,
        /// Fixed points, with one area at each. If there are none, the area is aimed as usual.
        at: Vec<Point>,
        /// How many of the points in `at` to use, chosen at random. `None` uses them all.
        pick: Option<u32>,
        /// A fixed direction to point in, in place of the direction of the target.
        facing: Option<Heading>,
        /// Angles that are added to the area's direction, with one area for each.
        turns: Vec<Heading> = vec![Heading::EAST],
        /// Whether the area stays on its target, or keeps pointing at it, until it lands.
        follows: bool,
        /// The speed at which the area moves after its target for as long as it exists, if it does.
        chases: Option<f32>,
        /// Whether the area's damage and healing are divided among the units that it hits.
        split: bool,
        /// The number of units that the area must hit for `unmet` not to happen, as for a tower.
        needs: u32,
        /// The effects that happen, from and on the caster, if the area hits fewer than `needs`.
        unmet: EffectsId,
        /// Whether the area hits only units that face its source.
        gaze: bool,
        /// Makes the area land several times.
        repeat: Option<Repeat>,
    }
}

definition! {
    /// How an area lands again and again, as a rotating beam or a marching row of blasts does.
    Repeat {
        /// The number of landings, including the first.
        count: u32 = 2,
        /// The time between two landings.
        every: Millis = 1000,
        /// The angle by which the area turns each time.
        turn: Heading,
        /// The metres that the area moves along its direction each time, after turning.
        advance: f32,
    }
}

impl Repeat {
    /// Where the area lands next, after landing on `footprint`.
    pub(crate) fn next(&self, footprint: Footprint) -> Footprint {
        let Heading { x, y } = footprint.heading.turned(self.turn);
        let heading = Point::default().heading_to(Point::new(x, y)).unwrap_or_default();
        let origin = footprint.origin.ahead(heading, self.advance).bounded();
        Footprint { origin, heading, ..footprint }
    }
}

impl Area {
    /// Whether units are meant to stand in the area: it is a stack marker or a tower.
    pub(crate) fn is_soaked(&self) -> bool {
        self.split || self.needs > 0
    }

    /// Whether the area is a circle so large that it is meant to hit everyone.
    pub fn is_room_wide(&self) -> bool {
        matches!(self.shape, Shape::Circle { radius } if radius >= 30.0) && !self.gaze
    }

    /// Whether there is one area, on or towards the ability's target.
    pub(crate) fn is_aimed(&self) -> bool {
        self.at.is_empty() && self.facing.is_none() && self.turns == [Heading::EAST]
    }

    /// Whether a unit in the area can be safe in a few steps, by simply walking out of it.
    pub(crate) fn is_sidestepped(&self) -> bool {
        let is_small = match self.shape {
            Shape::Circle { radius } => radius <= 6.0,
            Shape::Cone { radius, edge } => radius <= 10.0 && edge.x >= 0.49,
            Shape::Line { width, .. } => width <= 6.0,
            _ => false,
        };
        let is_fixed = !self.follows && self.chases.is_none() && self.repeat.is_none();
        is_small && is_fixed && self.is_aimed() && self.telegraph && !self.is_soaked() && !self.gaze
    }
}
