//! The lines of a recording: a header, and then a frame for each step in which something changed.

use std::collections::BTreeSet;

use super::Name;
use super::input::Input;
use super::mind::MindPatch;
use super::named_event::NamedEvent;
use super::stage::{PlacedShape, Stage};
use super::unit::UnitPatch;

/// The version of the recording format that this build writes.
pub const FORMAT: u32 = 1;
/// The most milliseconds between two frames. It stops a small file from making `verify` run a very
/// long simulation.
pub const LONGEST_GAP: i64 = 1000;

described! {
    /// The first line of a recording.
    pub struct Header {
        /// The version of the recording format.
        pub holdthreat_recording: u32,
        /// The `RULES_REVISION` of the build that made the recording.
        pub rules: u32,
        /// The title that was given when recording started.
        pub title: String,
        /// The seed, as text: JavaScript would round a large number.
        pub seed: String,
        /// The fixed data of the fight, such as the arena.
        pub stage: Stage,
        /// The content, as one TOML text.
        pub content: String,
        /// A save of the world at the start. Absent if the content and the seed alone reproduce it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub save: Option<String>,
        /// Whether each frame's `check` is a sum of one digest for each unit, which can be kept up
        /// to date from the units that changed. Otherwise it is one digest of all units in order.
        #[serde(default)]
        pub summed_check: bool,
    }

    /// The record of one step. A field that is left out is empty, or has not changed.
    #[derive(Default)]
    #[serde(default)]
    pub struct Frame {
        /// The world time at the end of the step.
        pub ms: i64,
        /// The calls that the game made since the previous step ended.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Input>"))]
        pub inputs: Vec<Input>,
        /// Present if the step ran with the game's own level: a digest of each query that returned
        /// `false`, and `digest=x,y,z` for each that returned a point. Later steps that have no frame
        /// ran with a level if this one did, and had no such answers.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<BTreeSet<Name>>,
        /// The events of the step.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Happening>"))]
        pub events: Vec<NamedEvent>,
        /// A patch for each unit that spawned or changed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub units: Vec<(Name, UnitPatch)>,
        /// The units that despawned.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub gone: Vec<Name>,
        /// Every telegraph and lingering area, if any has changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub zones: Option<Vec<Zone>>,
        /// Every door that is open, if that list has changed. Before the first frame it is empty.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub open_doors: Option<Vec<Name>>,
        /// A patch for each unit whose `Mind` changed. Empty unless `World::explain` was on.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub minds: Vec<(Name, MindPatch)>,
        /// A digest of the exact positions, health, resources and threat, in hex.
        pub check: Name,
        /// Whether this is the final frame. A recording without one is truncated.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub last: bool,
    }

    /// A telegraph or a lingering area.
    pub struct Zone {
        /// The unit that created the area.
        pub source: Name,
        /// The ability that created the area.
        pub ability: Name,
        /// The area's shape and position.
        pub ground: PlacedShape,
        /// The unit that the area follows or chases.
#[serde(default, skip_serializing_if = "Option::is_none")]
#[cfg_attr(feature = "typescript", ts(optional))]
pub follows: Option<Name>,
/// The world time at which the area appeared.
        pub since_ms: i64,
        /// The world time of the area's first hit.
        pub lands_ms: i64,
        /// The world time of the area's last hit.
        pub ends_ms: i64,
    }
}

impl Frame {
    /// Whether the step had no inputs, events, changes or level queries that returned `false`.
    pub fn is_empty(&self) -> bool {
        let changes = self.units.len() + self.gone.len() + self.minds.len();
        let false_answers = self.level.as_ref().map_or(0, BTreeSet::len);
        self.inputs.len() + false_answers + self.events.len() + changes == 0
            && self.zones.is_none()
            && self.open_doors.is_none()
    }
}
