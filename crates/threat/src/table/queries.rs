//! Reads a table, for meters and for AI that holds its threat.

use super::ThreatTable;
use crate::candidate::Candidate;
use crate::choice::exceeds;
use crate::clock::seconds;
use crate::decay;
use crate::entry::{Entry, clamp_points};
use crate::rules::{Pick, Rules};
use crate::timed_effects::Effect;

/// Queries. An id with no entry has 0 points, threat and score.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The target of the last choice, if it is still on the table.
    pub fn target(&self) -> Option<Id> {
        self.target.filter(|&id| self.contains(id))
    }

    /// Whether a taunt or a fixate is running.
    pub fn is_forced(&self) -> bool {
        self.timed_effects
            .0
            .iter()
            .any(|timed| matches!(timed.effect, Effect::Taunt | Effect::Fixate))
    }

    /// Whether the table's threat and its choice are the same at any later time, and at any health or
    /// mana of its attackers.
    #[doc(hidden)]
    #[inline]
    pub fn is_steady(&self) -> bool {
        let Rules { decay, score, choice, .. } = &*self.rules;
        self.timed_effects.0.is_empty()
            && !decay::is_on(decay)
            && choice.pick == Pick::Highest
            && choice.variety == 0.0
            && score.largest_multiplier() == 1.0
    }

    /// The sum of the ticks since the table was made or reset, in seconds.
    pub fn clock(&self) -> f64 {
        seconds(self.now)
    }

    /// The entries, in the order in which they were made.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<Id>> + Clone {
        self.entries.iter()
    }

    /// An attacker's entry.
    #[inline]
    pub fn entry(&self, id: Id) -> Option<Entry<Id>> {
        self.entries().nth(self.entries.find(id)?)
    }

    /// Whether an attacker has an entry.
    pub fn contains(&self, id: Id) -> bool {
        self.entries.find(id).is_some()
    }

    /// The number of entries, those with no points included.
    pub fn len(&self) -> usize {
        self.entries.rows.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.rows.is_empty()
    }

    /// Raw points, without temporary offsets.
    pub fn points(&self, id: Id) -> f64 {
        self.entries.find(id).map_or(0.0, |index| self.entries.rows[index].points)
    }

    /// Points with temporary offsets, never below 0.
    #[inline(always)]
    pub fn threat(&self, id: Id) -> f64 {
        match self.timed_effects.0.is_empty() {
            true => self.points(id),
            false => self.points_with_offsets(id),
        }
    }

    #[inline(never)]
    fn points_with_offsets(&self, id: Id) -> f64 {
        clamp_points(self.points(id) + self.timed_effects.summary_for(id).offset)
    }

    /// An attacker's threat times its [`Score`](crate::Score) multiplier. This is what a choice
    /// compares.
    #[inline]
    pub fn score(&self, id: Id, candidate: Candidate) -> f64 {
        self.contender(id, self.entries.find(id), candidate).score
    }

    /// The highest raw points.
    pub fn highest(&self) -> f64 {
        self.entries.iter().map(Entry::points).fold(0.0, f64::max)
    }

    /// The highest raw points of anyone but `id`.
    pub fn highest_except(&self, id: Id) -> f64 {
        self.entries.iter().filter(|entry| entry.id() != id).map(Entry::points).fold(0.0, f64::max)
    }

    /// Whether `id` has strictly more than `margin` raw points over `other`.
    pub fn leads(&self, id: Id, other: Id, margin: f64) -> bool {
        exceeds(self.points(id), self.points(other) + margin)
    }

    /// A threat meter: an attacker's score as a fraction of what would pull aggro, so above 1 it
    /// pulls. The target itself reads 1. `None` if there is no target, if the choice ignores
    /// threat, or if `look` says that either unit is gone.
    pub fn meter(&self, id: Id, look: impl FnMut(Id) -> Option<Candidate>) -> Option<f64> {
        self.meter_against(id, self.target()?, look)
    }

    /// The [`meter`](Self::meter) as if `holder` were the target. If any threat at all would pull,
    /// an attacker that has some reads infinity.
    pub fn meter_against(
        &self,
        id: Id,
        holder: Id,
        mut look: impl FnMut(Id) -> Option<Candidate>,
    ) -> Option<f64> {
        if self.rules.choice.pick != Pick::Highest {
            return None;
        } else if id == holder {
            return Some(1.0);
        }
        let candidate = look(id)?;
        let bar = self.rules.switch.bar(self.score(holder, look(holder)?), &candidate);
        let score = self.score(id, candidate);
        Some(if score > 0.0 { score / bar } else { 0.0 })
    }
}
