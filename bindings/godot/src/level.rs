//! Adapts an object with `sees`, `reaches`, `next_waypoint` and `nearest_walkable` methods to the engine's `Space`.

use godot::prelude::*;
use holdthreat::{Point, Space, UnitId};

use crate::convert::Scale;

pub(crate) struct Level {
    pub(crate) object: Gd<Object>,
    pub(crate) scale: Scale,
}

impl Level {
    /// A script that fails has its error printed by Godot, and answers null.
    fn ask<const N: usize>(&self, method: &str, points: [Point; N]) -> Variant {
        let positions = points.map(|point| self.scale.position(point));
        self.object.clone().try_call(method, &positions).unwrap_or_default()
    }
}

impl Space for Level {
    fn sees(&self, from: Point, to: Point) -> bool {
        self.ask("sees", [from, to]).booleanize()
    }

    fn reaches(&self, from: Point, to: Point) -> bool {
        self.ask("reaches", [from, to]).booleanize()
    }

    fn next_waypoint(&self, _: Option<UnitId>, from: Point, to: Point) -> Option<Point> {
        self.scale.point(&self.ask("next_waypoint", [from, to]))
    }

    fn nearest_walkable(&self, _: Option<UnitId>, point: Point) -> Option<Point> {
        self.scale.point(&self.ask("nearest_walkable", [point]))
    }
}
