//! The last seconds before a death.

use std::collections::VecDeque;

use holdthreat_engine::{Content, Event, EventKind, Millis};

use super::phrases::{line, seconds};
use crate::scene::{Mark, Section};
use crate::unit_names::UnitNames;

/// How far back a recap goes, and the most blows that it lists.
const RECAP: (Millis, usize) = (10_000, 20);

/// The latest changes to one unit's health.
#[derive(Debug, Default)]
pub(super) struct HealthLog(VecDeque<Event>);

impl HealthLog {
    pub(super) fn add(&mut self, event: Event) {
        self.0.push_back(event);
        while self.0.front().is_some_and(|first| first.at < event.at - RECAP.0) {
            self.0.pop_front();
        }
    }

    /// What led to `death`, the last blow first. The next life starts with a clean slate.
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
        let (mut health, mut taken, mut healed, mut lines) = (0i64, 0i64, 0i64, Vec::new());
        for blow in self.0.drain(..).rev().filter(|blow| blow.at >= death.at - RECAP.0) {
            let before = format!("{:.1} s", (death.at - blow.at) as f64 / 1000.0);
            match blow.kind {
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
