//! Counts how often a unit has just turned back, so that an AI which is torn between two places
//! stands still instead of jittering.

use crate::id::Millis;
use crate::space::Heading;

/// Turns that come within this time of each other count as a run.
const RUN_TIME: Millis = 1000;
/// A run of this many turns is dithering.
const TURNS: u32 = 3;
/// How long a unit that dithers stands still.
const PAUSE: Millis = 2000;

/// A unit's latest walk, and its run of turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dithering {
    pub(crate) way: Heading,
    pub(crate) walked_at: Millis,
    pub(crate) turned_at: Millis,
    pub(crate) turns: u32,
}

impl Dithering {
    /// The record after a walk that starts along `way` at the time `now`.
    pub(crate) fn after(before: Option<Self>, way: Heading, now: Millis) -> Self {
        let fresh = Self { way, walked_at: now, turned_at: now, turns: 0 };
        let Some(before) = before.filter(|it| now < it.forgotten_at()) else { return fresh };
        let run = match now - before.turned_at {
            ..=RUN_TIME => before.turns,
            // A unit that is still torn after its pause soon pauses again.
            since if before.turns >= TURNS && since <= PAUSE + RUN_TIME => TURNS - 2,
            _ => 0,
        };
        match before.way.dot(way) < -0.3 {
            true => Self { turns: run.saturating_add(1), ..fresh },
            false => Self { way, walked_at: now, ..before },
        }
    }

    /// Whether the unit should stand still at the time `now`, unless it is in danger.
    pub(crate) fn pauses(&self, now: Millis) -> bool {
        self.turns >= TURNS && now - self.turned_at < PAUSE
    }

    /// The time from which the record has no effect.
    pub(crate) fn forgotten_at(&self) -> Millis {
        self.walked_at + PAUSE + RUN_TIME
    }
}
