//! The inputs of a recording: what the host did to the world between two steps.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::calls::NamedCall;

described! {
    /// One call that the game made on the world before the end of a step.
    #[cfg_attr(feature = "typescript", ts(rename = "InputContext"))]
    pub struct Input {
        /// The unit that acted or was changed, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unit: Option<Name>,
        /// The call.
        #[serde(flatten)]
        #[cfg_attr(feature = "typescript", ts(skip))]
        pub kind: InputKind,
        /// Present if the call was made with the game's own level: a digest of each query that
        /// returned `false`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<BTreeSet<Name>>,
    }

    /// A call whose only effect was to move the simulation on. A replay must still repeat it, to
    /// stay deterministic.
    #[serde(tag = "world", rename_all = "snake_case")]
    pub enum RunInput {
        /// A change that was refused for a bad value or a stale id. Its only effect was to resolve
        /// the pending effects of earlier commands.
        Refused,
        /// Time passed, but not to the end of the step.
        Advance {
            /// The time that passed, in milliseconds.
            ms: i64,
        },
    }
}

/// The call in an [`Input`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an input is not a known operation with valid arguments")]
pub enum InputKind {
    /// A command or a change, from the engine's table of operations.
    Call(NamedCall),
    /// A call that only moved the simulation on.
    Run(RunInput),
}
