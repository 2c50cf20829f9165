//! Converts the fields of events to generic values with names in place of ids, for logs and tests.

use holdthreat_threat::Reason;

use super::causes::{Calm, Cause, Ending, Origin, Outcome, Saying, Stop};
use crate::command::Refusal;
use crate::defs::{Names, Relation, Stance};
use crate::id::{
    AbilityId, AuraId, DoorId, FactionId, HostEffectId, KindId, PhaseId, ResourceId, SchoolId,
    UnitId,
};
use crate::limits::Limit;
use crate::space::{Footprint, Point};
use crate::word::Word;

/// The value of one field of an event, with names in place of content ids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Field<'a> {
    /// An optional field that is absent.
    Nothing,
    /// The id of a unit.
    Unit(UnitId),
    /// The name of something in content or of an enum variant, or a line of dialogue.
    Text(&'a str),
    /// An amount, or a time in milliseconds.
    Integer(i64),
    /// A number that need not be whole.
    Number(f64),
    /// A boolean.
    Flag(bool),
    /// A position. For an area, this is its origin.
    Point(Point),
}

pub(super) trait ToField {
    fn to_field(self, names: &Names) -> Field<'_>;
}

macro_rules! fields {
    ($($($type:ty),+ => |$value:ident, $names:pat_param| $field:expr;)*) => {$($(
        impl ToField for $type {
            fn to_field(self, $names: &Names) -> Field<'_> {
                let $value = self;
                $field
            }
        }
    )+)*};
}

fields! {
    UnitId => |id, _| Field::Unit(id);
    i64 => |amount, _| Field::Integer(amount);
    u32 => |count, _| Field::Integer(count.into());
    f64 => |number, _| Field::Number(number);
    HostEffectId => |id, names| Field::Text(&names.host_effects[id]);
    bool => |flag, _| Field::Flag(flag);
    Point => |point, _| Field::Point(point);
    Footprint => |footprint, _| Field::Point(footprint.origin);
    AbilityId => |id, names| Field::Text(&names.abilities[id]);
    AuraId => |id, names| Field::Text(&names.auras[id]);
    DoorId => |id, names| Field::Text(&names.doors[id]);
    FactionId => |id, names| Field::Text(&names.factions[id]);
    KindId => |id, names| Field::Text(&names.kinds[id]);
    PhaseId => |id, names| Field::Text(&names.phases[id]);
    ResourceId => |id, names| Field::Text(&names.resources[id]);
    SchoolId => |id, names| Field::Text(&names.schools[id]);
    Saying => |saying, names| Field::Text(&names.sayings[saying.0 as usize]);
    Reason, Refusal, Stop, Ending, Cause, Calm, Outcome, Limit, Stance, Relation => |word, _| Field::Text(word.name());
    Origin => |origin, names| Field::Text(origin.name(names));
}

impl<T: ToField> ToField for Option<T> {
    fn to_field(self, names: &Names) -> Field<'_> {
        self.map_or(Field::Nothing, |value| value.to_field(names))
    }
}
