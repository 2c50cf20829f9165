//! Defines gambits: the lines of a unit's AI priority list, written `who: condition -> action`.

use std::sync::Arc;

use super::expr::{Expr, Quarter};
use crate::id::AbilityId;
use crate::space::Point;
use crate::word::words;

/// A compiled AI priority list, with lines such as `ally: has curse -> purify`. It is valid only
/// with the content that it was compiled against.
#[doc(alias = "rotation", alias = "priority list", alias = "apl")]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gambits {
    pub(crate) lines: Arc<[Gambit]>,
    /// Whether any line picks a target rather than an ability.
    pub(crate) aims: bool,
    /// Whether any line moves the unit.
    pub(crate) moves: bool,
    /// The fingerprint of the content's names, to detect a list whose ids are from other content.
    pub(crate) fingerprint: u64,
}

impl Gambits {
    #[doc(hidden)]
    pub fn new(lines: Vec<Gambit>, fingerprint: u64) -> Self {
        Self {
            aims: lines.iter().any(|line| line.action == GambitAction::Attack),
            moves: lines.iter().any(|line| matches!(line.action, GambitAction::Move(_))),
            lines: lines.into(),
            fingerprint,
        }
    }

    /// The lines as they were written.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &str> {
        self.lines.iter().map(|line| line.text.as_str())
    }

    /// Whether `is_wanted` accepts any part of any line's condition.
    #[doc(hidden)]
    pub fn asks(&self, is_wanted: impl Fn(&Expr) -> bool) -> bool {
        self.lines.iter().any(|line| line.asks(&is_wanted))
    }

    /// Every ability that a line names.
    pub fn abilities(&self) -> impl Iterator<Item = AbilityId> {
        self.lines.iter().flat_map(|line| line.abilities().iter().copied())
    }

    /// Whether the line with this index picks its target by triage.
    #[doc(hidden)]
    pub fn is_triage(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|line| line.preference == Preference::Triage)
    }
}

/// One line of an AI priority list.
#[derive(Clone, Debug, PartialEq)]
pub struct Gambit {
    /// The line as it was written.
    pub text: String,
    /// The units to consider as the action's target: the candidates.
    pub who: GambitTarget,
    /// The clauses that must all be true of a candidate.
    pub condition: Vec<Clause>,
    /// How to choose when several candidates pass.
    pub preference: Preference,
    /// What to do to the chosen candidate.
    pub action: GambitAction,
    /// Whether the line uses random numbers.
    pub rolls: bool,
}

impl Gambit {
    /// Whether `is_wanted` accepts any part of the line's condition.
    pub(crate) fn asks(&self, is_wanted: impl Fn(&Expr) -> bool) -> bool {
        self.condition.iter().any(|clause| clause.expr.contains(&is_wanted))
    }

    /// The abilities that the line can cast.
    pub fn abilities(&self) -> &[AbilityId] {
        if let GambitAction::Cast(abilities) = &self.action { abilities } else { &[] }
    }
}

/// One of the parts of a condition that `and` or a comma joins.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// The clause as it was written, for explanations.
    pub text: String,
    /// The compiled clause.
    pub expr: Expr,
}

words! {
    /// The units that a gambit considers as its target: its candidates.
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
#[derive(Clone, Debug, PartialEq)]
pub enum Preference {
    /// Among foes, the unit's own target or else the nearest. Among allies, the one with the lowest
    /// percentage of health.
    Usual,
    /// The candidate for which this formula is highest.
    Highest(Expr),
    /// A candidate picked uniformly at random.
    Random,
    /// The pair of ally and heal with the highest triage score.
    Triage,
}

/// What a gambit does.
#[derive(Clone, Debug, PartialEq)]
pub enum GambitAction {
    /// Casts the first of these abilities that is usable, or with triage the one that scores best.
    Cast(Vec<AbilityId>),
    /// Makes the candidate the unit's target. The lines after it still run.
    Attack,
    /// Does nothing, and stops the lines after it.
    Wait,
    /// Decides where the unit stands. The lines after it still run.
    Move(Destination),
}

/// Where a `move` gambit sends the unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// To a place.
    Place(Point),
    /// To within this many metres of the candidate.
    Near(f32),
    /// To at least this many metres from the candidate.
    Away(f32),
    /// To this side of the candidate, in melee range.
    Side(Quarter),
}
