//! Defines the kinds of crowd control, and what a unit can be immune to.

use crate::id::SchoolId;
use crate::word::words;

words! {
    /// A kind of crowd control (CC).
    Control {
        Stun "stun" "it can neither act nor move",
        Root "root" "it cannot move",
        Silence "silence" "it can use only physical abilities",
        Slow "slow" "its speed is lowered by the aura's modifiers",
        Fear "fear" "it cannot act, and runs from the caster",
        Sleep "sleep" "it can neither act nor move until it takes damage",
        Charm "charm" "it fights for the caster, until the aura ends or the caster dies",
    }
}

/// A set of kinds of crowd control, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls(u8);

impl Controls {
    /// The crowd control that stops a unit from acting.
    pub(crate) const CANNOT_ACT: Self =
        Self(0).with(Control::Stun).with(Control::Fear).with(Control::Sleep);
    /// The crowd control that stops a unit from moving at all.
    pub(crate) const CANNOT_MOVE: Self =
        Self(0).with(Control::Stun).with(Control::Root).with(Control::Sleep);

    /// The crowd control under which a unit cannot choose where it is.
    pub(crate) const RESTRAINS: Self = Self::CANNOT_MOVE.with(Control::Fear);

    /// Returns this set with `control` added.
    pub const fn with(self, control: Control) -> Self {
        Self(self.0 | 1 << control as u8)
    }

    /// Whether the set contains `control`.
    pub fn has(self, control: Control) -> bool {
        self.any_of(Self(0).with(control))
    }

    pub(crate) fn any_of(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

/// The damage, crowd control and other effects that a unit is immune to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Immunity {
    /// The schools whose damage is ignored, with one bit for each `SchoolId`.
    pub schools: u32,
    /// The kinds of crowd control that are ignored.
    pub controls: Controls,
    /// Whether knockbacks and pulls are ignored.
    pub knockback: bool,
    /// Whether taunts are ignored.
    pub taunt: bool,
    /// What keeps attacks from reaching the unit.
    pub protections: Protections,
}

/// What keeps attacks from reaching a unit, with one bit for each kind. Only auras give these.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Protections(u8);

impl Protections {
    pub(crate) const FLYING: Self = Self(1);
    pub(crate) const UNTARGETABLE: Self = Self(2);
    pub(crate) const SHIELDED_SIDE: Self = Self(4);
    /// An aura reflects some of the damage, or shares it with its caster.
    pub(crate) const DIVERTS: Self = Self(8);

    pub(crate) fn has(self, one: Self) -> bool {
        self.0 & one.0 != 0
    }

    /// Adds `one` to the set, if `applies`.
    pub(crate) fn add(&mut self, one: Self, applies: bool) {
        self.0 |= if applies { one.0 } else { 0 };
    }
}

impl Immunity {
    /// The value of `schools` that gives immunity to all damage.
    pub const ALL_DAMAGE: u32 = u32::MAX;

    /// Combines two immunities into one that covers everything that either does.
    pub fn union(self, other: Self) -> Self {
        Self {
            schools: self.schools | other.schools,
            controls: Controls(self.controls.0 | other.controls.0),
            knockback: self.knockback || other.knockback,
            taunt: self.taunt || other.taunt,
            protections: Protections(self.protections.0 | other.protections.0),
        }
    }

    /// Whether nothing here keeps any damage from the unit.
    pub(crate) fn is_unprotected(self) -> bool {
        self.schools == 0 && self.protections == Protections::default()
    }

    pub(crate) fn to_school(self, school: SchoolId) -> bool {
        self.schools >> school.0 & 1 == 1
    }
}
