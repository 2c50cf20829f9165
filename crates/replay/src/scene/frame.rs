//! The lines of a recording: a header, and then a frame for each step in which something changed.

use std::collections::BTreeSet;

use super::Name;
use super::input::Input;
use super::mind::MindPatch;
use super::named_event::NamedEvent;
use super::stage::{PlacedShape, Stage};
use super::unit::UnitPatch;

/// The version of the recordings that this build writes.
pub const FORMAT: u32 = 1;
/// The longest time between two frames, so that a small file cannot stand for a long simulation.
pub const LONGEST_GAP: i64 = 1000;

described! {
    /// The first line.
    pub struct Header {
        /// The version of the format.
        pub holdthreat_recording: u32,
        /// The revision of the rules that played it.
        pub rules: u32,
        /// What it is of.
        pub title: String,
        /// The seed, as text: JavaScript would round a large number.
        pub seed: String,
        /// What stays the same.
        pub stage: Stage,
        /// The content, as one TOML text.
        pub content: String,
        /// A save of the world at the start, unless the content and the seed alone make it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub save: Option<String>,
        /// Whether each frame's `check` is a sum of one digest for each unit, which can be kept up
        /// to date from the units that changed. Otherwise it is one digest of all units in order.
        #[serde(default)]
        pub summed_check: bool,
    }

    /// One step. What is left out is empty, or has not changed.
    #[derive(Default)]
    #[serde(default)]
    pub struct Frame {
        /// The time at its end.
        pub ms: i64,
        /// What was done before it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Input>"))]
        pub inputs: Vec<Input>,
        /// If it ran on a game's own level: digests of the questions answered no. The steps that
        /// are left out after it ran as it did, and were answered yes.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<BTreeSet<Name>>,
        /// What happened in it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<Happening>"))]
        pub events: Vec<NamedEvent>,
        /// The units that came or changed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub units: Vec<(Name, UnitPatch)>,
        /// Those that left.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub gone: Vec<Name>,
        /// Every telegraph and lingering area, if any has changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub zones: Option<Vec<Zone>>,
        /// The reasons that changed, if the recording has reasons.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub minds: Vec<(Name, MindPatch)>,
        /// A digest of the exact positions, health, resources and threat, in hex.
        pub check: Name,
        /// Whether the recording ends here. One with no such frame was cut short.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub last: bool,
    }

    /// A telegraph or a lingering area.
    pub struct Zone {
        /// Whose it is.
        pub source: Name,
        /// Of what ability.
        pub ability: Name,
        /// The ground that it covers.
        pub ground: PlacedShape,
        /// When it appeared.
        pub since_ms: i64,
        /// When it first strikes.
        pub lands_ms: i64,
        /// When it last strikes.
        pub ends_ms: i64,
    }
}

impl Frame {
    /// Whether nothing went in, happened or changed.
    pub fn is_empty(&self) -> bool {
        let changes = self.units.len() + self.gone.len() + self.minds.len();
        let false_answers = self.level.as_ref().map_or(0, BTreeSet::len);
        self.inputs.len() + false_answers + self.events.len() + changes == 0 && self.zones.is_none()
    }
}
