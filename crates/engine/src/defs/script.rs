//! Defines boss scripts: triggers, and the steps of a timeline.

use super::expr::Expr;
use crate::id::{EffectsId, KindId, Millis, PhaseId};

definition! {
    /// One rule of a unit's script: a condition, and the effects that it fires.
    Trigger {
        /// What fires the trigger.
        condition: TriggerCondition = TriggerCondition::Time(0, None),
        /// Limits the trigger to this phase. Its times then count from the start of the phase.
        phase: Option<PhaseId>,
        /// Whether a timed trigger runs all through the unit's life, and not only in its fights.
        at_peace: bool,
        /// A condition that must be true for the trigger to fire.
        when: Option<Expr>,
        /// The effects to apply, with the unit itself as both caster and target.
        effects: EffectsId,
    }
}

impl Trigger {
    /// The time from the start of its fight or phase to the trigger's first timer, if it uses timers.
    pub(crate) fn first_check(&self) -> Option<Millis> {
        match self.condition {
            _ if self.at_peace => None,
            TriggerCondition::Time(first, _) => Some(first),
            // The condition is first checked after whatever else begins the fight or the phase.
            TriggerCondition::When => Some(1),
            TriggerCondition::Health(_) | TriggerCondition::Death(_) => None,
        }
    }
}

/// What fires a trigger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TriggerCondition {
    /// Fires once per fight, when health is at or below this fraction.
    Health(f64),
    /// Fires this long into the fight or the phase, and then repeats at the interval, if any.
    Time(Millis, Option<Millis>),
    /// Fires whenever a teammate, a summon or an opponent of this kind dies.
    Death(KindId),
    /// Fires each time that the trigger's `when` turns from false to true.
    When,
}

definition! {
    /// One step of a unit's timeline. The steps of one phase are next to each other, in order.
    TimelineStep {
        /// The time since the step before, or since the fight or the phase began.
        wait: Millis,
        /// The phase in which the step runs. With `None`, it runs in any.
        phase: Option<PhaseId>,
        /// A condition without which the step does nothing, and does not jump.
        when: Option<Expr>,
        /// The effects to apply, with the unit itself as both caster and target.
        effects: EffectsId,
        /// The index of the step to run next, at once.
        goto: Option<usize>,
    }
}

/// The index of the step that comes after `index` in `timeline`, and the time between the two.
/// `holds` is whether the step's condition was true.
pub fn next_step(timeline: &[TimelineStep], index: usize, holds: bool) -> Option<(usize, Millis)> {
    let step = timeline.get(index)?;
    match step.goto.filter(|_| holds) {
        Some(label) => Some((label, 0)),
        None => timeline
            .get(index + 1)
            .filter(|next| next.phase == step.phase)
            .map(|next| (index + 1, next.wait)),
    }
}
