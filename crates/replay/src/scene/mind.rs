//! The debug view of a unit's AI. It is stored as finished text, so that the web viewer and the
//! command line show the same words, and an old recording can be read after the rules change.

use super::stage::PlacedShape;
use super::{Name, Place};

patchable! {
    /// The reasons for a unit's AI decisions, for debugging.
    Mind, MindPatch {
        /// The death recap: recent damage and healing taken. Present only while the unit is dead.
        death: Option<Section>,
        /// The unit's target, and why it was chosen.
        target: Option<Section>,
        /// The last gambit to run, and why each earlier one did not.
        ran: Option<Section>,
        /// Why the unit is casting nothing now: why each gambit was skipped, or the crowd control
        /// that stops it.
        idle: Option<Section>,
        /// Why the unit is walking, dodging or waiting.
        movement: Option<Section>,
        /// The unit's opponents, and why it aggroed on each.
        hostility: Option<Section>,
        /// The text of the unit's gambits, in priority order.
        gambits: Vec<String>,
        /// The unit's heal scores, if it has heals.
        triage: Option<Triage>,
        /// The unit's steering data, if it has a destination or has noticed a hazard.
        steering: Option<Steering>,
    }
}

impl Mind {
    /// The text sections that are present, in display order.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        [&self.death, &self.target, &self.ran, &self.idle, &self.movement, &self.hostility]
            .into_iter()
            .flatten()
    }
}

described! {
    /// Some lines under a heading.
    pub struct Section {
        /// The heading.
        pub title: String,
        /// The lines.
        pub lines: Vec<Line>,
    }

    /// One line of a section: a statement, and a note that explains it.
    pub struct Line {
        /// The kind of line, which decides how it is displayed.
        pub mark: Mark,
        /// The statement, such as a gambit's text or a target's name.
        pub text: String,
        /// The reason or the detail. It may be empty.
        pub note: String,
    }

    /// The kind of a `Line`.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Mark {
        /// Ordinary information.
        Plain,
        /// A gambit that ran.
        Ran,
        /// A gambit that was skipped, or something else that the unit cannot or will not do.
        Skipped,
        /// Damage taken.
        Hurt,
        /// Healing taken.
        Healed,
    }

    /// A healer's score for each of its heals on each ally.
    pub struct Triage {
        /// The names of the heals, in the order of each ally's scores.
        pub heals: Vec<Name>,
        /// Each living teammate, with a score for each heal.
        pub scores: Vec<(Name, Vec<f32>)>,
        /// The score that a heal must exceed to be cast.
        pub threshold: f32,
    }

    /// The data from which a unit chose where to walk.
    pub struct Steering {
        /// The telegraphs and harmful ground areas that the unit has noticed.
        pub hazards: Vec<PlacedShape>,
        /// The danger in sixteen directions, anticlockwise from east: `null` where a wall blocks.
        pub danger: Vec<Option<f32>>,
        /// The position that the unit wants to reach.
        pub spot: Option<Place>,
        /// The direction towards `spot`, in degrees anticlockwise from east.
        pub wish: Option<i16>,
        /// The point that the unit chose to walk to. Absent if it stands still.
        pub way: Option<Place>,
    }
}
