//! Puts taunts and other timed effects on a table.

use super::ThreatTable;
use crate::clock::nanos;
use crate::entry::{MAX_POINTS, clamp_points};
use crate::error::{self, Error, check_range};
use crate::timed_effects::{Effect, TimedEffect};

/// Taunts and other timed effects.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Raises the taunter to the top, and forces the target for the rules' duration. The latest
    /// taunt wins; when it ends, an older one that is still running resumes.
    pub fn taunt(&mut self, id: Id) {
        self.raise_for_taunt(id, |_| true);
        self.add_timed_effect(id, Effect::Taunt, self.rules.taunt.duration);
    }

    /// Like [`taunt`](Self::taunt), but lasts `seconds` instead of the rules' duration.
    pub fn taunt_for(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        self.taunt_among(id, seconds, |_| true)
    }

    /// Like [`taunt_for`](Self::taunt_for), but the taunter matches only the attackers that `counts`
    /// accepts. Use it to leave out those that are [offline](crate::Standing::Offline), as in stealth.
    pub fn taunt_among(
        &mut self,
        id: Id,
        seconds: f64,
        counts: impl FnMut(Id) -> bool,
    ) -> Result<(), Error> {
        let seconds = error::check_non_negative("time", seconds)?;
        self.raise_for_taunt(id, counts);
        self.add_timed_effect(id, Effect::Taunt, seconds);
        Ok(())
    }

    /// Forces the monster to target `id` for `seconds`, overriding any taunt. No threat changes.
    pub fn fixate(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        error::check_non_negative("time", seconds)
            .map(|seconds| self.add_timed_effect(id, Effect::Fixate, seconds))
    }

    /// Makes an attacker rank last for `seconds`. It keeps its threat.
    pub fn detaunt(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        error::check_non_negative("time", seconds)
            .map(|seconds| self.add_timed_effect(id, Effect::Detaunt, seconds))
    }

    /// Temporarily adds `points`, which may be negative, to an attacker's threat. The offset is
    /// stored apart from the attacker's points, so its end undoes nothing that happened meanwhile.
    pub fn offset(&mut self, id: Id, points: f64, seconds: f64) -> Result<(), Error> {
        let offset = Effect::Offset(check_range("an offset", points, -MAX_POINTS, MAX_POINTS)?);
        error::check_non_negative("time", seconds)
            .map(|seconds| self.add_timed_effect(id, offset, seconds))
    }

    /// Raises a taunter's points to the top. If the rules have score multipliers, it gains enough
    /// to beat a rival that has all of them.
    fn raise_for_taunt(&mut self, id: Id, mut counts: impl FnMut(Id) -> bool) {
        let rivals = self.entries.rows.iter().filter(|row| row.id != id && counts(row.id));
        // Threat that is shed for a time does not count. Nor does threat that is only borrowed,
        // which the taunter would keep for good.
        let others = rivals.map(|row| self.threat(row.id).min(row.points)).fold(0.0, f64::max);
        let taunt = self.rules.taunt;
        let largest = self.rules.score.largest_multiplier();
        let (row, _) = self.touch(id);
        row.points = if largest > 1.0 {
            clamp_points((row.points + taunt.least_gain).max(others * largest + taunt.lead))
        } else {
            row.points.max(others)
        };
    }

    fn add_timed_effect(&mut self, id: Id, effect: Effect, seconds: f64) {
        self.touch(id);
        let until = self.now.saturating_add(nanos(seconds));
        if until > self.now {
            self.timed_effects.add(TimedEffect { id, effect, until });
        }
    }
}
