//! Chooses a target from a table.

use super::ThreatTable;
use crate::candidate::{Candidate, Standing};
use crate::choice::{Contender, Ranking};
use crate::clock::nanos;
use crate::decision::{Decision, Reason};
use crate::entry::clamp_points;
use crate::rules::{Pick, Rules};

/// Choosing a target.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Chooses a target among the entries, and remembers it for the next choice. `look` describes
    /// an attacker as it is now, or returns `None` for one that is dead or gone. It may not be
    /// called for attackers whose threat is too low to matter.
    ///
    /// This never picks the runner-up, because it has no RNG: see
    /// [`choose_with`](Self::choose_with).
    pub fn choose(&mut self, look: impl FnMut(Id) -> Option<Candidate>) -> Decision<Id> {
        self.choose_with(look, || 1.0)
    }

    /// Like [`choose`](Self::choose), but can pick the runner-up by chance. `roll` returns a random
    /// number in `0.0..1.0`, and is called at most once in each
    /// [`variety_every`](crate::Choice::variety_every).
    pub fn choose_with(
        &mut self,
        mut look: impl FnMut(Id) -> Option<Candidate>,
        roll: impl FnOnce() -> f64,
    ) -> Decision<Id> {
        let mut to_contender = |index: usize| {
            let id = self.entries.rows[index].id;
            Some(self.contender(id, Some(index), look(id)?))
        };
        let current = self.target.and_then(|id| to_contender(self.entries.find(id)?));
        let threshold = current.map_or(f64::NEG_INFINITY, |it| self.rival_threshold(&it));
        let rows = self.entries.rows.iter().enumerate();
        let rivals = rows.filter(|(_, row)| row.points > threshold || Some(row.id) == self.target);
        // Fast path: nobody but the current target is above the threshold, so it stays.
        if let Some(Contender { id, .. }) = current.filter(|_| threshold >= 0.0)
            && rivals.clone().nth(1).is_none()
        {
            return Decision { target: Some(id), reason: Reason::Highest, switched: false };
        }
        let contenders = rivals.filter_map(|(index, row)| match Some(row.id) == self.target {
            true => current,
            false => to_contender(index),
        });
        let ranking = Ranking::new(&self.rules, current, contenders);

        // A roll for variety stands until `next_roll`, as long as its pick remains a valid target.
        let (mut variety_target, mut next_roll) = (self.variety_target, self.next_roll);
        if self.now >= next_roll {
            variety_target = None;
            if let Some(runner_up) = ranking.runner_up() {
                next_roll = self.now.saturating_add(nanos(self.rules.choice.variety_every));
                variety_target = (roll() < self.rules.choice.variety).then_some(runner_up);
            }
        }
        let still_fit = |one: Contender<Id>| ranking.has_best_standing(&one) && one.score > 0.0;
        variety_target = variety_target
            .filter(|&id| self.entries.find(id).and_then(&mut to_contender).is_some_and(still_fit));

        let chosen = ranking
            .forced()
            .or(variety_target.map(|id| (id, Reason::Variety)))
            .or_else(|| ranking.select_target(self.target.is_some()));
        let (target, reason) = chosen.map_or((None, Reason::Nobody), |(id, why)| (Some(id), why));
        let switched = target != self.target;
        (self.target, self.variety_target, self.next_roll) = (target, variety_target, next_roll);
        Decision { target, reason, switched }
    }

    /// The points that a rival must exceed to be able to affect the choice. It is negative infinity
    /// when anything but score could decide, so that nobody is skipped.
    #[inline]
    fn rival_threshold(&self, current: &Contender<Id>) -> f64 {
        let Rules { choice, score, .. } = &*self.rules;
        let by_score_alone =
            choice.pick == Pick::Highest && choice.variety == 0.0 && self.variety_target.is_none();
        if by_score_alone
            && self.timed_effects.0.is_empty()
            && current.candidate.standing == Standing::Online
        {
            // Slightly low, so that rounding cannot exclude a real rival.
            current.score / score.largest_multiplier() * 0.999
        } else {
            f64::NEG_INFINITY
        }
    }

    /// Picks the best of the given living candidates, ignoring the current target and the margins,
    /// and changes nothing. A candidate with no entry scores 0, and ties go to the earlier one.
    #[inline]
    pub fn pick(&self, candidates: impl IntoIterator<Item = (Id, Candidate)>) -> Option<Id> {
        if self.rules.choice.pick != Pick::Highest || !self.timed_effects.0.is_empty() {
            return self.pick_with(candidates, || 1.0);
        }
        // Fast path: only standing and score matter, so a full `Ranking` is not needed.
        let (rows, scoring) = (self.entries.rows.as_slice(), self.rules.score);
        let (mut best, mut standing, mut highest) = (None, Standing::Suppressed, -1.0);
        for (place, (id, candidate)) in candidates.into_iter().enumerate() {
            // Callers tend to list attackers in order of arrival, so try the same index first.
            let row = rows.get(place).filter(|row| row.id == id);
            let points = row.map_or_else(|| self.points(id), |row| row.points);
            let score = points * scoring.multiplier(&candidate);
            if candidate.standing > standing || (candidate.standing == standing && score > highest)
            {
                (best, standing, highest) = (Some(id), candidate.standing, score);
            }
        }
        best
    }

    /// Like [`pick`](Self::pick), but can pick the runner-up by chance. `roll` returns a random
    /// number in `0.0..1.0`.
    pub fn pick_with(
        &self,
        candidates: impl IntoIterator<Item = (Id, Candidate)>,
        roll: impl FnOnce() -> f64,
    ) -> Option<Id> {
        let to_contender = |(id, candidate)| self.contender(id, self.entries.find(id), candidate);
        let ranking = Ranking::new(&self.rules, None, candidates.into_iter().map(to_contender));
        let variety_target = || ranking.runner_up().filter(|_| roll() < self.rules.choice.variety);
        let best = || ranking.select_target(false).map(|(id, _)| id);
        ranking.forced().map(|(id, _)| id).or_else(variety_target).or_else(best)
    }

    /// Combines an attacker's entry at `index`, its timed effects and the game's `candidate`.
    #[inline(always)]
    pub(super) fn contender(
        &self,
        id: Id,
        index: Option<usize>,
        mut candidate: Candidate,
    ) -> Contender<Id> {
        let mut threat = index.map_or(0.0, |index| self.entries.rows[index].points);
        let tally = index
            .filter(|_| self.rules.choice.pick != Pick::Highest)
            .map(|index| &self.entries.tallies[index]);
        let damage = tally.map_or(0.0, |tally| tally.damage);
        let mut force = None;
        if !self.timed_effects.0.is_empty() {
            let summary = self.timed_effects.summary_for(id);
            (threat, force) = (clamp_points(threat + summary.offset), summary.force);
            if summary.detaunted {
                candidate.standing = candidate.standing.min(Standing::Last);
            }
        }
        Contender {
            id,
            candidate,
            score: threat * self.rules.score.multiplier(&candidate),
            damage,
            force,
        }
    }
}
