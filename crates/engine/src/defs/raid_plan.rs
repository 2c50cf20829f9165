//! Defines raid plans: a designer's strategy for a team, which overrides what its AI would choose.

use super::gambit::Gambit;
use crate::id::{KindId, Millis};
use crate::space::Point;

definition! {
    /// A team's strategy. The members of its groups are marked on each `Member`.
    RaidPlan {
        /// `move` gambits that every member tries before its own.
        gambits: Vec<Gambit>,
        /// How each boss is to be tanked.
        bosses: Vec<(KindId, TankPlan)>,
    }
}

definition! {
    /// Who tanks a boss, and where.
    TankPlan {
        /// The indices of the team's members who tank the boss, in the order in which they swap.
        tanks: Vec<usize>,
        /// Where the boss is held. With several places, it is kited from each to the next.
        at: Vec<Point>,
        /// How long the boss stays at each place, the walk there included.
        every: Millis = 10_000,
    }
}

impl RaidPlan {
    /// Whether the content gives the team any plan.
    pub(crate) fn is_given(&self) -> bool {
        !self.gambits.is_empty() || !self.bosses.is_empty()
    }

    /// How a boss of this kind is to be tanked, if the plan says.
    pub(crate) fn boss(&self, kind: KindId) -> Option<&TankPlan> {
        self.bosses.iter().find(|boss| boss.0 == kind).map(|boss| &boss.1)
    }
}

impl TankPlan {
    /// Where the boss should be, `time` into the fight.
    pub(crate) fn place_at(&self, time: Millis) -> Option<Point> {
        self.at.get((time / self.every) as usize % self.at.len().max(1)).copied()
    }
}
