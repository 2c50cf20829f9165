//! Finds the timers that could be an enrage. Content marks none, so one is known by when it fires.

use super::{Definitions, EffectKind, EffectsId, Kind, TriggerCondition};
use crate::id::{AbilityId, Millis};

/// A repeating timer is an enrage only if it waits this many of its periods before it starts.
const LATE_START: Millis = 10;

impl Kind {
    /// The time and effects of each timer that fires once or starts late, and of the end of the timeline.
    pub fn enrage_timers(&self) -> impl Iterator<Item = (Millis, EffectsId)> {
        let triggers = self.triggers.iter().filter_map(|trigger| match trigger.condition {
            TriggerCondition::Time(after, every)
                if every.is_none_or(|every| after >= LATE_START * every) =>
            {
                Some((after, trigger.effects))
            }
            _ => None,
        });
        let phases = self.timeline.chunk_by(|a, b| a.phase == b.phase);
        let ends = phases.filter_map(|steps| {
            Some((
                steps.iter().map(|step| step.wait).sum(),
                steps.last().filter(|it| it.goto.is_none())?.effects,
            ))
        });
        triggers.chain(ends).filter(|timer| timer.0 > 0)
    }

    /// Each ability that one of those timers casts, with the time of the timer.
    pub fn enrage_casts(&self, defs: &Definitions) -> impl Iterator<Item = (AbilityId, Millis)> {
        self.enrage_timers().flat_map(move |(after, effects)| {
            defs.effects[effects].iter().filter_map(move |effect| match effect.action {
                EffectKind::Cast(id) | EffectKind::StartCast(id) => Some((id, after)),
                _ => None,
            })
        })
    }
}
