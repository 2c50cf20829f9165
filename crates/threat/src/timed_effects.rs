//! Effects on a table that last for a time: taunts, fixates, detaunts and offsets.

use alloc::vec::Vec;

use crate::clock::Nanos;

/// The most timed effects on one table. One more ends the one that had least time left.
pub const MAX_TIMED_EFFECTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Taunt,
    Fixate,
    Detaunt,
    Offset(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimedEffect<Id> {
    pub(crate) id: Id,
    pub(crate) effect: Effect,
    pub(crate) until: Nanos,
}

/// How strongly someone forces the choice: a fixate beats a taunt, and a later one an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ForcePriority {
    pub(crate) fixate: bool,
    order: usize,
}

/// All the marks on one attacker, summed up.
#[derive(Clone, Copy, Default)]
pub(crate) struct EffectSummary {
    pub(crate) force: Option<ForcePriority>,
    pub(crate) detaunted: bool,
    pub(crate) offset: f64,
}

/// The running marks, oldest first. Usually empty, so they are kept out of the entries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedEffects<Id>(pub(crate) Vec<TimedEffect<Id>>);

impl<Id: Copy + PartialEq> TimedEffects<Id> {
    pub(crate) fn add(&mut self, timed: TimedEffect<Id>) {
        if !matches!(timed.effect, Effect::Offset(_)) {
            self.0
                .retain(|m| m.id != timed.id || m.effect != timed.effect || m.until > timed.until);
        }
        if self.0.len() >= MAX_TIMED_EFFECTS
            && let Some(soonest) = (0..self.0.len()).min_by_key(|&i| self.0[i].until)
        {
            self.0.remove(soonest);
        }
        self.0.push(timed);
    }

    #[inline]
    pub(crate) fn summary_for(&self, id: Id) -> EffectSummary {
        let mut summary = EffectSummary::default();
        for (order, timed) in self.0.iter().enumerate().filter(|(_, timed)| timed.id == id) {
            match timed.effect {
                Effect::Detaunt => summary.detaunted = true,
                Effect::Offset(points) => summary.offset += points,
                Effect::Taunt | Effect::Fixate => {
                    let fixate = timed.effect == Effect::Fixate;
                    summary.force = summary.force.max(Some(ForcePriority { fixate, order }));
                }
            }
        }
        summary
    }

    #[inline]
    pub(crate) fn remove(&mut self, mut ended: impl FnMut(&TimedEffect<Id>) -> bool) {
        self.0.retain(|timed| !ended(timed));
    }
}
