//! What a unit is thinking. The words are stored as they were told, so that the page and the
//! terminal say the same, and an old recording needs none of today's rules.

use super::stage::PlacedShape;
use super::{Name, Place};

patchable! {
    /// The reasons behind what a unit does.
    Mind, MindPatch {
        /// Its last seconds, while it is dead.
        death: Option<Section>,
        /// Its target, and why.
        target: Option<Section>,
        /// The last gambit to run, and why each earlier one did not.
        ran: Option<Section>,
        /// Why none runs now, if it is free to act.
        idle: Option<Section>,
        /// Why it is walking, or is not where it would like to be.
        movement: Option<Section>,
        /// Whom it is hostile to, and why.
        hostility: Option<Section>,
        /// Its gambits.
        gambits: Vec<String>,
        /// Its scores, if it heals.
        triage: Option<Triage>,
        /// How it rates the ground, if it has anywhere to go or anything to fear.
        steering: Option<Steering>,
    }
}

impl Mind {
    /// All that is told in words, in the order of telling.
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

    /// One thing, and the reason for it.
    pub struct Line {
        /// What sort of thing.
        pub mark: Mark,
        /// The thing.
        pub text: String,
        /// The reason.
        pub note: String,
    }

    /// What a line is.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Mark {
        /// A fact.
        Plain,
        /// A gambit that ran.
        Ran,
        /// One that did not.
        Skipped,
        /// Damage taken.
        Hurt,
        /// Healing taken.
        Healed,
    }

    /// What each heal is worth on each ally.
    pub struct Triage {
        /// The heals.
        pub heals: Vec<Name>,
        /// Each living teammate, with a score for each heal.
        pub scores: Vec<(Name, Vec<f32>)>,
        /// The score that a heal must beat.
        pub threshold: f32,
    }

    /// How a unit rated the ground around it.
    pub struct Steering {
        /// The dangerous ground that it has noticed.
        pub hazards: Vec<PlacedShape>,
        /// The danger in sixteen directions, anticlockwise from east: `null` where a wall blocks.
        pub danger: Vec<Option<f32>>,
        /// Where it would like to stand.
        pub spot: Option<Place>,
        /// The way there, in degrees.
        pub wish: Option<i16>,
        /// Where it chose to walk.
        pub way: Option<Place>,
    }
}
