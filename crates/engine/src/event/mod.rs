//! What comes out of a world: everything that happened, in one order.

mod causes;
mod fields;
mod table;

pub use causes::{Calm, Cause, Ending, Origin, Outcome, Saying, Stop};
pub use fields::Field;
use fields::ToField;
use holdthreat_threat::Reason;
pub(crate) use table::event_table;

use crate::command::Refusal;
use crate::defs::{Names, Relation, Stance};
use crate::id::{
    AbilityId, AuraId, FactionId, HostEffectId, KindId, Millis, PhaseId, ResourceId, SchoolId,
    UnitId,
};
use crate::limits::Limit;
use crate::space::{Footprint, Point};
use crate::word::Word;

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When: to the millisecond, not to the step.
    pub at: Millis,
    /// What.
    pub kind: EventKind,
}

impl EventKind {
    /// The fixed words that fields can hold, with their meanings, under headings.
    #[doc(hidden)]
    pub fn vocabulary() -> Vec<(&'static str, Vec<(&'static str, &'static str)>)> {
        fn of<W: Word>() -> Vec<(&'static str, &'static str)> {
            W::ALL.iter().map(|word| (word.name(), word.meaning())).collect()
        }
        let origins = vec![
            ("proc", "a proc of the unit or its equipment"),
            ("script", "a trigger"),
            ("host", "the game, or a test's change"),
        ];
        vec![
            ("`by`, besides abilities and auras", origins),
            ("`refusal`", of::<Refusal>()),
            (
                "`reason`",
                Reason::ALL.iter().map(|reason| (reason.name(), reason.meaning())).collect(),
            ),
            ("`why` of `cast_stopped`", of::<Stop>()),
            ("`why` of `aura_ended`", of::<Ending>()),
            ("`cause`", of::<Cause>()),
            ("`why` of `calmed`", of::<Calm>()),
            ("`stance`", of::<Stance>()),
            ("`relation`", of::<Relation>()),
            ("`limit`", of::<Limit>()),
            ("`outcome`", of::<Outcome>()),
        ]
    }
}

/// Turns the table of events into the enum, and into the names by which logs and tests know them.
macro_rules! events {
    ($(#[doc = $doc:literal] $variant:ident $name:literal {
        $(#[doc = $field_doc:literal] $field:ident: $type:ty,)*
    })*) => {
        /// What happened. Amounts are what really happened, not what was attempted.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum EventKind {
            $(#[doc = $doc] #[non_exhaustive] $variant { $(#[doc = $field_doc] $field: $type,)* },)*
        }

        impl EventKind {
            /// The name and meaning of every kind of event, with the name and type of each field.
            #[doc(hidden)]
            pub const CATALOGUE: &[(&str, &str, &[(&str, &str)])] =
                &[$(($name, $doc, &[$((stringify!($field), stringify!($type))),*]),)*];

            /// A stable name for logs and tests, such as `cast_started`.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $name,)* }
            }

            pub(crate) fn fields<'a>(&self, names: &'a Names) -> Vec<(&'static str, Field<'a>)> {
                match *self {
                    $(Self::$variant { $($field),* } => {
                        vec![$((stringify!($field), $field.to_field(names))),*]
                    })*
                }
            }
        }
    };
}

event_table!(events);
