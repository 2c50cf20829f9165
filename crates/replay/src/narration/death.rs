//! Builds the death recap: the damage and healing that a unit took just before it died.

use std::collections::VecDeque;

use holdthreat_engine::{Content, Event, EventKind, Millis};

use super::phrases::{line, seconds};
use crate::scene::{Mark, Section};
use crate::unit_names::UnitNames;

/// The limits of a recap: (how far back it goes, the most hits and heals that it lists).
const RECAP: (Millis, usize) = (10_000, 20);

/// The events that recently changed one unit's health, oldest first.
#[derive(Debug, Default)]
pub(super) struct HealthLog(VecDeque<Event>);

impl HealthLog {
    pub(super) fn add(&mut self, event: Event) {
        self.0.push_back(event);
        while self.0.front().is_some_and(|first| first.at < event.at - RECAP.0) {
            self.0.pop_front();
        }
    }

    /// Builds the recap of `death`, with the killing blow first. It empties the log, so that the
    /// unit's next life starts with none of these events.
    pub(super) fn recap(
        &mut self,
        content: &Content,
        unit_names: &UnitNames,
        death: &Event,
    ) -> Section {
        let cause =
            |source, by| format!("{}'s {}", unit_names.name(source), content.origin_name(by));
        let extra = |amount: i64, what| {
            if amount > 0 { format!(", {amount} {what}") } else { String::new() }
        };
        // The log is read backwards from 0 health, undoing each event to find the health before it.
        let (mut health, mut taken, mut healed, mut lines) = (0i64, 0i64, 0i64, Vec::new());
        for event in self.0.drain(..).rev().filter(|event| event.at >= death.at - RECAP.0) {
            let before = format!("{:.1} s", (death.at - event.at) as f64 / 1000.0);
            match event.kind {
                EventKind::Damage { source, by, amount, overkill, absorbed, critical, .. } => {
                    let critical = if critical { ", critical" } else { "" };
                    let note = format!(
                        "{before} before, leaving {health}{critical}{}{}",
                        extra(overkill, "overkill"),
                        extra(absorbed, "absorbed")
                    );
                    lines.push(line(
                        Mark::Hurt,
                        format!("{amount} from {}", cause(source, by)),
                        note,
                    ));
                    (health, taken) = (health + amount, taken.saturating_add(amount));
                }
                EventKind::Healed { source, by, amount, overheal, .. } => {
                    let note =
                        format!("{before} before, leaving {health}{}", extra(overheal, "overheal"));
                    lines.push(line(
                        Mark::Healed,
                        format!("{amount} from {}", cause(source, by)),
                        note,
                    ));
                    (health, healed) = (health - amount, healed.saturating_add(amount));
                }
                EventKind::HealthChanged { amount, .. } => health -= amount,
                _ => {}
            }
        }
        lines.truncate(RECAP.1);
        let killer = match death.kind {
            EventKind::Died { source, by, .. } => cause(source, by),
            _ => String::new(),
        };
        let summary = format!(
            "in its last {} s it took {taken}, and was healed for {healed}",
            RECAP.0 / 1000
        );
        lines.insert(0, line(Mark::Plain, format!("Killed by {killer}"), summary));
        Section { title: format!("Death, at {}", seconds(death.at)), lines }
    }
}
