//! Control, and what a unit can be immune to.

use crate::id::SchoolId;
use crate::word::words;

words! {
    /// A way to restrain a unit.
    Control {
        Stun "stun" "it can neither act nor move",
        Root "root" "it cannot move",
        Silence "silence" "it can use only physical abilities",
        Slow "slow" "its speed is lowered by the aura's modifiers",
        Fear "fear" "it cannot act, and runs from the caster",
        Sleep "sleep" "it can neither act nor move until it takes damage",
    }
}

/// A set of controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls(u8);

impl Controls {
    /// Those under which a unit takes no commands.
    pub(crate) const HELPLESS: Self =
        Self(0).with(Control::Stun).with(Control::Fear).with(Control::Sleep);
    /// Those under which it stays where it is.
    pub(crate) const PINNED: Self =
        Self(0).with(Control::Stun).with(Control::Root).with(Control::Sleep);

    /// The set with one more.
    pub const fn with(self, control: Control) -> Self {
        Self(self.0 | 1 << control as u8)
    }

    /// Whether it holds `control`.
    pub fn has(self, control: Control) -> bool {
        self.any_of(Self(0).with(control))
    }

    pub(crate) fn any_of(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

/// What does not affect a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Immunity {
    /// One bit for each school whose damage does nothing.
    pub schools: u32,
    /// The controls that do not take hold.
    pub controls: Controls,
    /// Whether knockbacks and pulls leave it where it is.
    pub knockback: bool,
    /// Whether it ignores taunts.
    pub taunt: bool,
}

impl Immunity {
    /// The value of `schools` for all damage.
    pub const ALL_DAMAGE: u32 = u32::MAX;

    /// What either is immune to.
    pub fn union(self, other: Self) -> Self {
        Self {
            schools: self.schools | other.schools,
            controls: Controls(self.controls.0 | other.controls.0),
            knockback: self.knockback || other.knockback,
            taunt: self.taunt || other.taunt,
        }
    }

    pub(crate) fn to_school(self, school: SchoolId) -> bool {
        self.schools >> school.0 & 1 == 1
    }
}
