//! Timed effects on a threat table: taunts, fixates, detaunts and temporary threat offsets.

use alloc::vec::Vec;

use crate::clock::Nanos;

/// The maximum number of timed effects on one table. Adding another ends the effect with the least
/// time left.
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

/// The priority of a forced target. A fixate beats a taunt, and otherwise the later one wins. The
/// derived ordering depends on the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ForcePriority {
    pub(crate) fixate: bool,
    order: usize,
}

/// The combined result of all the timed effects on one attacker.
#[derive(Clone, Copy, Default)]
pub(crate) struct EffectSummary {
    pub(crate) force: Option<ForcePriority>,
    pub(crate) detaunted: bool,
    pub(crate) offset: f64,
}

/// The active timed effects, oldest first. There are usually none, so they are stored apart from
/// the entries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedEffects<Id>(pub(crate) Vec<TimedEffect<Id>>);

impl<Id: Copy + PartialEq> TimedEffects<Id> {
    pub(crate) fn add(&mut self, timed: TimedEffect<Id>) {
        // Offsets stack. Any other effect replaces its earlier copies, except those that outlast
        // it.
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
