//! Defines a world's output: the events that report everything that happened, in order.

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
    AbilityId, AuraId, DoorId, FactionId, HostEffectId, KindId, Millis, PhaseId, ResourceId,
    SchoolId, UnitId,
};
use crate::limits::Limit;
use crate::space::{Footprint, Point};
use crate::word::Word;

/// One entry of the combat log: something that happened, and when.
/// [`World::step`](crate::World::step) returns these in order.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{EventKind, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let boss = world.find("warchief").ok_or("no boss")?;
///
/// let mut damage_to_boss = 0;
/// for event in world.advance(5000) {
///     if let EventKind::Damage { target, amount, .. } = event.kind && target == boss {
///         damage_to_boss += amount;
///     }
/// }
/// assert!(damage_to_boss > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "CombatLog")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The world time of the event. It is exact to the millisecond, not rounded to a step.
    pub at: Millis,
    /// What happened, with its details.
    pub kind: EventKind,
}

impl EventKind {
    /// Lists the name and meaning of every enum value that an event's field can hold, grouped under
    /// headings for the generated docs.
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

/// Generates `EventKind` from the event table, with the names that logs and tests use. Each event
/// and each field must have exactly one line of doc comment.
macro_rules! events {
    ($(#[doc = $doc:literal] $variant:ident $name:literal {
        $(#[doc = $field_doc:literal] $field:ident: $type:ty,)*
    })*) => {
        /// The type and details of an [`Event`]. Amounts are what was actually applied, not what
        /// was attempted. Fields that end in `_ms` are world times, not durations.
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

            /// The meaning of each field, in the order of `CATALOGUE`.
            #[doc(hidden)]
            pub const FIELD_DOCS: &[&[&str]] = &[$(&[$($field_doc),*],)*];

            /// A stable name for logs and tests, such as `cast_started`.
            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $name,)* }
            }

            pub(crate) fn for_each_field<'a>(&self, names: &'a Names, visit: &mut dyn FnMut(&'static str, Field<'a>)) {
                match *self {
                    $(Self::$variant { $($field),* } => {
                        $(visit(stringify!($field), $field.to_field(names));)*
                    })*
                }
            }
        }
    };
}

event_table!(events);
