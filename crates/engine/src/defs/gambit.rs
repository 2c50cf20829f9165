//! Gambits: ordered lines of `who: condition -> action`.

use std::sync::Arc;

use super::expr::Expr;
use crate::id::AbilityId;
use crate::word::words;

/// A compiled list of gambits. It belongs to the content that it was compiled against.
#[derive(Clone, Debug, Default)]
pub struct Gambits {
    pub(crate) lines: Arc<[Gambit]>,
    /// Whether any line picks a target rather than an ability.
    pub(crate) aims: bool,
    /// That of the names which its ids refer to.
    pub(crate) fingerprint: u64,
}

impl Gambits {
    #[doc(hidden)]
    pub fn new(lines: Vec<Gambit>, fingerprint: u64) -> Self {
        Self {
            aims: lines.iter().any(|line| line.action == GambitAction::Attack),
            lines: lines.into(),
            fingerprint,
        }
    }

    /// The lines as they were written.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &str> {
        self.lines.iter().map(|line| line.text.as_str())
    }

    /// Every ability that a line names.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityId> {
        self.lines.iter().flat_map(|line| line.abilities().iter().copied())
    }
}

/// One line.
#[derive(Clone, Debug)]
pub struct Gambit {
    /// As it was written.
    pub text: String,
    /// Who the candidates are.
    pub who: GambitTarget,
    /// What a candidate must meet: all of these.
    pub condition: Vec<Clause>,
    /// Which of several to take.
    pub preference: Preference,
    /// What to do to that one.
    pub action: GambitAction,
    /// Whether it rolls dice.
    pub rolls: bool,
}

impl Gambit {
    /// The abilities that it names.
    pub fn abilities(&self) -> &[AbilityId] {
        if let GambitAction::Cast(abilities) = &self.action { abilities } else { &[] }
    }
}

/// One of the parts of a condition that `and` or a comma joins.
#[derive(Clone, Debug)]
pub struct Clause {
    /// As it was written.
    pub text: String,
    /// What it means.
    pub expr: Expr,
}

words! {
    /// The candidates of a gambit.
    GambitTarget {
        Me "self" "the unit itself",
        Target "target" "its present target",
        Foe "foe" "everyone it is fighting",
        Ally "ally" "its team with their summons, itself included",
        Tank "tank" "the tanks of its team",
        Pet "pet" "its pet",
        Owner "owner" "whoever summoned it",
    }
}

/// Which of several candidates a gambit takes.
#[derive(Clone, Debug)]
pub enum Preference {
    /// Its own target or else the nearest foe; the ally with the least share of health.
    Usual,
    /// The one with the highest value.
    Highest(Expr),
    /// Any, with equal chances.
    Random,
    /// The best pair of ally and heal.
    Triage,
}

/// What a gambit does.
#[derive(Clone, Debug, PartialEq)]
pub enum GambitAction {
    /// Casts the first of these that it can, or under triage the best.
    Cast(Vec<AbilityId>),
    /// Makes the candidate the unit's target. The lines after it still run.
    Attack,
    /// Does nothing, and stops the lines after it.
    Wait,
}
