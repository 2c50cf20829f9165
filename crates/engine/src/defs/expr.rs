//! Formulas and conditions. Both are numbers: a condition holds when it is above 0.

use super::control::Control;
use crate::id::{
    AbilityId, AuraId, AuraTypeId, KindId, PhaseId, ResourceId, StatId, TeamId, VariableId,
};
use crate::word::words;

/// A formula or a condition.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A constant. Times are in seconds, and percentages are shares.
    Number(f64),
    /// The opposite of a condition.
    Not(Box<Expr>),
    /// Two values combined.
    Binary(Operator, Box<[Expr; 2]>),
    /// Something about a unit.
    Fact(Subject, Fact),
    /// How many foes or allies are within a radius of a unit and meet a condition.
    Count(Subject, Side, f32, Option<Box<Expr>>),
    /// How many of a group are alive.
    Alive(Group),
    /// Whether a group has had members, and all are dead.
    Dead(Group),
    /// Holds with this probability. The number keeps two chances in one condition apart.
    Chance(f64, u32),
    /// Seconds since the unit's fight began, or with no unit, since the world did.
    Time,
    /// The stacks of the aura that is acting.
    Stacks,
    /// The damage or healing that set off the proc.
    Amount,
}

impl Default for Expr {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl Expr {
    /// Whether it rolls dice.
    pub fn has_chance(&self) -> bool {
        match self {
            Self::Chance(..) => true,
            Self::Not(inner) | Self::Count(.., Some(inner)) => inner.has_chance(),
            Self::Binary(_, pair) => pair.iter().any(Self::has_chance),
            _ => false,
        }
    }
}

words! {
    /// How two values combine.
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
    }
}

words! {
    /// Whom an area or a count includes.
    Side {
        Foes "foes" "everyone who is not a friend",
        Allies "allies" "friends, and the unit itself",
    }
}

words! {
    /// A unit's job in its party.
    Role {
        Tank "tank" "holds monsters, and turns them away from the party",
        Healer "healer" "keeps the party alive from the back line",
        Melee "melee" "deals damage from behind its target",
        Ranged "ranged" "deals damage from the back line",
    }
}

words! {
    /// A unit's standing among its foes' priorities.
    Rank {
        Normal "normal" "neither a boss nor an add",
        Boss "boss" "the centre of the fight",
        Add "add" "to be killed first",
    }
}

/// Some of the auras on a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AuraFilter {
    /// This aura, from anyone.
    Aura(AuraId),
    /// This aura, from the unit that asks.
    Own(AuraId),
    /// Any aura of this type.
    Type(AuraTypeId),
}

/// Units that are counted together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// All units of a kind.
    Kind(KindId),
    /// A team's members, without their summons.
    Team(TeamId),
}

/// Something about a unit. "The actor" is the unit whose gambit or effect is asking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// It is there and alive.
    Alive,
    /// Its health.
    Health,
    /// Its health as a share of the most.
    HealthShare,
    /// The health that it lacks.
    MissingHealth,
    /// The damage that it takes a second.
    Incoming,
    /// Its amount of a resource.
    Resource(ResourceId),
    /// The same as a share of the most.
    ResourceShare(ResourceId),
    /// The most that it can have.
    MaxResource(ResourceId),
    /// A statistic or an attribute.
    Stat(StatId),
    /// Its own value of a variable, or else the world's.
    Variable(VariableId),
    /// Its level.
    Level,
    /// Its distance from the actor.
    Distance,
    /// It has this role.
    Role(Role),
    /// It has this rank.
    Rank(Rank),
    /// It is of this kind.
    Kind(KindId),
    /// It is the same unit as another subject.
    Is(Subject),
    /// It has such an aura.
    Has(AuraFilter),
    /// Its stacks of an aura.
    Stacks(AuraId),
    /// The seconds left on an aura.
    Remaining(AuraId),
    /// It is under this control.
    Controlled(Control),
    /// The seconds until it can use an ability again.
    Cooldown(AbilityId),
    /// It is casting this ability, or any.
    Casting(Option<AbilityId>),
    /// It is casting something that can be interrupted.
    Interruptible,
    /// It is walking.
    Moving,
    /// It is in combat.
    InCombat,
    /// The threat between it and the actor, on whichever of the two picks targets by threat.
    Threat,
    /// The same as a share of what would pull.
    ThreatShare,
    /// The seconds for which it has been attacking someone who is not a tank.
    Loose,
    /// How many foes have it as their target.
    Attackers,
    /// It is in this phase, or having no phases, fights someone who is.
    Phase(PhaseId),
}
