//! Defines the syntax tree of formulas and conditions. Both evaluate to a number, and a condition
//! is true when that is above 0.

use std::f32::consts::FRAC_1_SQRT_2;

use super::control::Control;
use crate::id::PlaceId;
use crate::id::{
    AbilityId, AuraId, AuraTypeId, KindId, Millis, PhaseId, RaidGroupId, ResourceId, StatId,
    TeamId, VariableId,
};
use crate::space::Heading;
use crate::word::words;

/// A formula or a condition.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A constant. Times are in seconds, and percentages are fractions: 50% is 0.5.
    Number(f64),
    /// The opposite of a condition.
    Not(Box<Expr>),
    /// An operator applied to two operands.
    Binary(Operator, Box<[Expr; 2]>),
    /// A property of a unit, such as its health.
    Fact(Subject, Fact),
    /// How many foes or allies are within a radius of a unit and meet a condition.
    Count(Subject, Side, f32, Option<Box<Expr>>),
    /// How many of a group are alive.
    Alive(Group),
    /// Whether a group has had members, and all are dead.
    Dead(Group),
    /// True with this probability. The integer salts the roll, so that two chances in one condition
    /// are independent.
    Chance(f64, u32),
    /// Seconds since the unit's fight began. In a win or lose condition, which has no unit, seconds
    /// since the world began.
    Time,
    /// The stack count of the aura whose effect is being evaluated.
    Stacks,
    /// The damage or healing that set off the proc, or the proc that applied the aura.
    Amount,
    /// How much the cast took of the resource that it has a range of costs for.
    Spent,
    /// The number of units that the area hit.
    Hits,
    /// The distance between two units.
    Between(Subject, Subject),
    /// The distance from a unit to a place.
    FromPlace(Subject, PlaceId),
}

impl Default for Expr {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl Expr {
    /// Whether `is_wanted` accepts the expression or any part of it.
    pub fn contains(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        is_wanted(self)
            || match self {
                Self::Not(inner) | Self::Count(.., Some(inner)) => inner.contains(is_wanted),
                Self::Binary(_, pair) => pair.iter().any(|side| side.contains(is_wanted)),
                _ => false,
            }
    }

    /// Whether the expression contains a `chance` roll.
    pub fn has_chance(&self) -> bool {
        self.contains(&|part| matches!(part, Self::Chance(..)))
    }
}

words! {
    /// A binary operator in a formula or a condition.
    Operator {
        Or "or" "either holds",
        And "and" "both hold",
        Less "<" "is less than",
        AtMost "<=" "is at most",
        More ">" "is more than",
        AtLeast ">=" "is at least",
        Equal "==" "is equal to",
        Unequal "!=" "differs from",
        Add "+" "the sum",
        Subtract "-" "the difference",
        Multiply "*" "the product",
        Divide "/" "the quotient",
        Min "min" "the lesser",
        Max "max" "the greater",
    }
}

impl Operator {
    /// Applies the operator. A condition gives 1 or 0, and a division by zero gives 0.
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        let flag = |holds: bool| f64::from(u8::from(holds));
        match self {
            _ if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Or => flag(a > 0.0 || b > 0.0),
            Self::And => flag(a > 0.0 && b > 0.0),
            Self::Less => flag(a < b),
            Self::AtMost => flag(a <= b),
            Self::More => flag(a > b),
            Self::AtLeast => flag(a >= b),
            Self::Equal => flag(a == b),
            Self::Unequal => flag(a != b),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 => 0.0,
            Self::Divide => a / b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

words! {
    /// The unit that a fact is about.
    Subject {
        It "it" "the candidate of a gambit, or the caster in a formula",
        Me "self" "the unit that acts",
        Target "target" "its own target, or in a formula the unit that the effect lands on",
        Victim "victim" "whomever the candidate is attacking",
        Tank "tank" "the main tank of its team",
        Pet "pet" "its pet",
        Owner "owner" "whoever summoned it",
        Partner "partner" "the unit at the other end of a tether",
    }
}

words! {
    /// The side that an area hits, or that a count includes.
    Side {
        Foes "foes" "everyone who is not a friend",
        Allies "allies" "friends, and the unit itself",
    }
}

words! {
    /// A unit's role in its party: tank, healer, or melee or ranged damage dealer (DPS).
    Role {
        Tank "tank" "holds monsters, and turns them away from the party",
        Healer "healer" "keeps the party alive from the back line",
        Melee "melee" "deals damage from behind its target",
        Ranged "ranged" "deals damage from the back line",
    }
}

words! {
    /// Whether a unit is a boss, an add or neither. The party's AI uses it to prioritise targets.
    Rank {
        Normal "normal" "neither a boss nor an add",
        Boss "boss" "the main enemy of the fight",
        Add "add" "to be killed first",
    }
}

/// Selects which of a unit's auras a `has` condition looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AuraFilter {
    /// This aura, from any caster.
    Aura(AuraId),
    /// This aura, only if the unit that evaluates the condition applied it.
    Own(AuraId),
    /// Any aura of this type.
    Type(AuraTypeId),
}

/// A set of units for `alive` and `dead` to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// All units of a kind.
    Kind(KindId),
    /// A team's members, without their summons.
    Team(TeamId),
}

/// A property of a unit that a formula can read. Below, "the unit" is the [`Subject`], and "the
/// actor" is the unit whose gambit or effect is being evaluated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// Whether the unit exists and is alive.
    Alive,
    /// The unit's current health.
    Health,
    /// The unit's health as a fraction of its maximum.
    HealthShare,
    /// The unit's maximum health minus its current health.
    MissingHealth,
    /// The damage per second that the unit is taking.
    Incoming,
    /// The unit's current amount of a resource.
    Resource(ResourceId),
    /// The unit's amount of a resource, as a fraction of its maximum.
    ResourceShare(ResourceId),
    /// The unit's maximum of a resource.
    MaxResource(ResourceId),
    /// The value of one of the unit's stats or attributes.
    Stat(StatId),
    /// The unit's own value of a variable, or else the world's.
    Variable(VariableId),
    /// The unit's level.
    Level,
    /// The unit's distance from the actor.
    Distance,
    /// Whether the unit has this role.
    Role(Role),
    /// Whether the unit has this rank.
    Rank(Rank),
    /// Whether the unit is of this kind.
    Kind(KindId),
    /// Whether the unit is the same one as another subject.
    Is(Subject),
    /// Whether the unit has an aura that matches the filter.
    Has(AuraFilter),
    /// The unit's number of stacks of an aura.
    Stacks(AuraId),
    /// The seconds left on one of the unit's auras.
    Remaining(AuraId),
    /// Whether the unit is under this kind of crowd control.
    Controlled(Control),
    /// The seconds until the unit can use an ability again.
    Cooldown(AbilityId),
    /// Whether the unit is casting this ability, or with `None` any ability.
    Casting(Option<AbilityId>),
    /// Whether the unit is casting something that can be interrupted.
    Interruptible,
    /// Whether the unit is moving.
    Moving,
    /// Whether the unit is in combat.
    InCombat,
    /// The threat between the unit and the actor, read from the table of whichever of the two picks
    /// its targets by threat.
    Threat,
    /// That threat as a fraction of what would pull aggro.
    ThreatShare,
    /// The seconds for which the unit has been attacking someone who is not a tank.
    Loose,
    /// The number of foes that have the unit as their target.
    Attackers,
    /// Whether the unit is in this phase. For a unit with no phases, whether an opponent is.
    Phase(PhaseId),
    /// Whether the unit is one that a player could control, and so is no pet, summon or monster.
    Hero,
    /// The place on the threat table between the unit and the actor: 1 for the most threat.
    ThreatRank,
    /// Whether the unit is on this side of the actor. The actor is compared with its target.
    Side(Quarter),
    /// Whether the unit faces the actor, within 90 degrees. The actor is compared with its target.
    Facing,
    /// The damage that the unit's team expects it to take within this time.
    ExpectedDamage(Millis),
    /// Whether the unit should now use a defensive cooldown that lasts this long.
    NeedsDefence(Millis),
    /// Whether the unit is in this group of its team's raid plan.
    InGroup(RaidGroupId),
}

words! {
    /// A side of a unit. The front and the back are 90 degrees wide, as is each flank.
    Quarter {
        Front "in_front" "in front of it",
        Flank "flank" "at its left or its right",
        Behind "behind" "behind it",
    }
}

impl Quarter {
    /// The side of a unit that looks along `facing`, on which something in the direction `way` is.
    pub(crate) fn of(facing: Heading, way: Heading) -> Self {
        match facing.dot(way) {
            FRAC_1_SQRT_2.. => Self::Front,
            cosine if cosine > -FRAC_1_SQRT_2 => Self::Flank,
            _ => Self::Behind,
        }
    }
}
