//! Notices a fight that stalled: one that ran out of time long after it had stopped getting anywhere.

use holdthreat_engine::defs::Start;
use holdthreat_engine::{EventKind, Millis, Outcome, UnitId, World};
use serde::{Deserialize, Serialize};

/// How long a fight must go without progress to have stalled, if half of its time limit is no shorter.
const STALL_TIME: Millis = 60_000;

/// The first fight of a variant that stalled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stall {
    /// The fight's seed.
    pub seed: u64,
    /// The time of its last progress, in milliseconds.
    pub at_ms: Millis,
}

/// Follows a fight's progress, which is a death, or the party's foes being more hurt than ever.
/// Summons do not count, as there can be no end to them.
#[derive(Default)]
pub(crate) struct Progress {
    /// The health that the foes have lost and not regained.
    lost: i128,
    most_lost: i128,
    last_at: Millis,
}

impl Progress {
    #[inline]
    pub(crate) fn observe(&mut self, world: &World, at: Millis, event: &EventKind) {
        let placed = |id: UnitId| world.unit(id).filter(|unit| unit.owner().is_none());
        let (unit, loss) = match *event {
            EventKind::Damage { target, amount, .. } => (target, amount),
            EventKind::Healed { target: unit, amount, .. }
            | EventKind::HealthChanged { unit, amount, .. } => (unit, -amount),
            EventKind::Died { unit, .. } if placed(unit).is_some() => return self.last_at = at,
            _ => return,
        };
        if placed(unit).is_some_and(|unit| unit.team() != world.content().party()) {
            self.lost += i128::from(loss);
            if self.lost > self.most_lost {
                (self.most_lost, self.last_at) = (self.lost, at);
            }
        }
    }

    /// The stall of a fight that has ended, if it had one. An open world that cannot be won has none.
    pub(crate) fn stall(&self, world: &World) -> Option<Stall> {
        let encounter = &world.content().definitions().encounter;
        let can_be_won = encounter.start == Start::Whistle || encounter.win.is_some();
        let is_stuck = world.now() - self.last_at >= STALL_TIME.min(encounter.time_limit / 2);
        (can_be_won && is_stuck && world.outcome() == Some(Outcome::Timeout))
            .then_some(Stall { seed: world.seed(), at_ms: self.last_at })
    }
}
