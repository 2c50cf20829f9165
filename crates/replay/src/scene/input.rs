//! The inputs of a recording: what the host did to the world between two steps.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::calls::NamedCall;

described! {
    /// One call that was made before the end of a step.
    #[cfg_attr(feature = "typescript", ts(rename = "InputContext"))]
    pub struct Input {
        /// The unit that acted or was changed, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unit: Option<Name>,
        /// The call.
        #[serde(flatten)]
        #[cfg_attr(feature = "typescript", ts(skip))]
        pub kind: InputKind,
        /// If it was made on a game's own level: a digest of each query that returned `false`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<BTreeSet<Name>>,
    }

    /// A call that only let the world run, which a replay must repeat to stay exact.
    #[serde(tag = "world", rename_all = "snake_case")]
    pub enum RunInput {
        /// A change with a bad value or a stale id. All that it did was to let earlier commands land.
        Refused,
        /// Time passed, but not to the end of the step.
        Advance {
            /// How much.
            ms: i64,
        },
    }
}

/// The call in an [`Input`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "an input is not a known operation with valid arguments")]
pub enum InputKind {
    /// One of the table of operations.
    Call(NamedCall),
    /// One that only let the world run.
    Run(RunInput),
}
