//! Records threat on a table, and lets it decay.

use super::{Inherit, ThreatTable};
use crate::clock::{Nanos, nanos};
use crate::decay;
use crate::entry::{Entry, Row, Tally, clamp_points};
use crate::error::{self, Error, check_range};
use crate::source::Source;
use crate::timed_effects::Effect;

/// Gaining and losing threat.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Records a hit on the monster.
    #[inline]
    pub fn damage(&mut self, source: impl Into<Source<Id>>, amount: f64) -> Result<(), Error> {
        let amount = error::check_non_negative("damage", amount)?;
        let points = amount * self.rules.gain.damage + self.rules.gain.hit;
        self.add_from_source(source.into(), points, |tally| {
            tally.hits = tally.hits.saturating_add(1);
            tally.damage = clamp_points(tally.damage + amount);
        })
    }

    /// Records healing done to the monster's opponents. Leave overhealing out of `amount`.
    ///
    /// Call this on the table of each enemy in the fight that is not asleep or feared, and pass
    /// their number as `enemies`. [`Gain::split_healing`](crate::Gain::split_healing) decides
    /// whether the threat is divided among them.
    pub fn healing(
        &mut self,
        source: impl Into<Source<Id>>,
        amount: f64,
        enemies: usize,
    ) -> Result<(), Error> {
        let sharers = if self.rules.gain.split_healing { enemies.max(1) } else { 1 };
        let share = error::check_non_negative("healing", amount)? / sharers as f64;
        let tally = |tally: &mut Tally| tally.healing = clamp_points(tally.healing + share);
        self.add_from_source(source.into(), share * self.rules.gain.healing, tally)
    }

    /// Records resources spent near the monster.
    pub fn spending(&mut self, source: impl Into<Source<Id>>, amount: f64) -> Result<(), Error> {
        let amount = error::check_non_negative("spending", amount)?;
        let tally = |tally: &mut Tally| tally.spent = clamp_points(tally.spent + amount);
        self.add_from_source(source.into(), amount * self.rules.gain.spending, tally)
    }

    /// Adds raw points, with no multipliers. A negative amount removes points, down to 0.
    pub fn add(&mut self, id: Id, points: f64) -> Result<(), Error> {
        let points = check_range("points", points, f64::MIN, f64::MAX)?;
        self.touch(id).0.add(points);
        Ok(())
    }

    /// Multiplies an attacker's points, if it has an entry.
    pub fn scale(&mut self, id: Id, factor: f64) -> Result<(), Error> {
        let factor = error::check_non_negative("a factor", factor)?;
        if self.contains(id) {
            let (row, _) = self.touch(id);
            row.points = clamp_points(row.points * factor);
        }
        Ok(())
    }

    /// Sets everyone's threat to 0 and ends all offsets. The entries stay, and taunts keep running.
    pub fn wipe(&mut self) {
        self.entries.rows.iter_mut().for_each(|row| row.points = 0.0);
        self.timed_effects.remove(|timed| matches!(timed.effect, Effect::Offset(_)));
    }

    /// Puts an attacker on the table with no threat, unless it is already there. Returns the
    /// attacker that was evicted to make room, if any.
    pub fn track(&mut self, id: Id) -> Option<Id> {
        if self.contains(id) { None } else { self.insert(id) }
    }

    /// Starts a summoned add's table from its summoner's [`entries`](Self::entries).
    pub fn inherit(&mut self, entries: impl IntoIterator<Item = Entry<Id>>, what: Inherit) {
        for from in entries {
            let points = match what {
                Inherit::Healing => from.healing() * self.rules.gain.healing,
                Inherit::Everything => from.points(),
                Inherit::Nothing => 0.0,
            };
            let (row, tally) = self.touch(from.id());
            tally.affinity = from.tally.affinity;
            row.add(points);
        }
    }

    /// Advances the clock by `seconds`: threat decays, timed effects end and stale entries are
    /// removed.
    #[inline]
    pub fn tick(&mut self, seconds: f64) -> Result<(), Error> {
        let elapsed = error::check_non_negative("time", seconds)?;
        let (from, now) = (self.now, self.now.saturating_add(nanos(elapsed)));
        self.now = now;
        if !self.timed_effects.0.is_empty() {
            self.timed_effects.remove(|timed| timed.until <= now);
        }
        if decay::apply(&self.rules.decay, &mut self.entries, (from, now), elapsed)
            && let Some(age) = self.rules.decay.forget_after
        {
            self.forget_before(now - nanos(age));
        }
        Ok(())
    }

    /// Removes the entries with no points, no timed effect and no event since `oldest`.
    #[cold]
    fn forget_before(&mut self, oldest: Nanos) {
        for index in (0..self.len()).rev() {
            let Row { id, points } = self.entries.rows[index];
            if points == 0.0
                && self.entries.tallies[index].last_event < oldest
                && self.timed_effects.0.iter().all(|timed| timed.id != id)
            {
                self.entries.remove(index);
            }
        }
    }

    /// Adds `points` with the source's modifiers and redirect applied. `count` updates the source's
    /// own totals, which are never redirected.
    #[inline]
    fn add_from_source(
        &mut self,
        source: Source<Id>,
        points: f64,
        count: impl FnOnce(&mut Tally),
    ) -> Result<(), Error> {
        let points = clamp_points(points * source.factor(&self.rules.gain)?);
        let redirected = source.redirect.map_or(0.0, |(_, share)| points * share);
        let (row, tally) = self.touch(source.id);
        row.add(points - redirected);
        // Adding 0.0 turns -0.0 into 0.0, which matters because decay divides by the affinity.
        tally.affinity = source.affinity + 0.0;
        count(tally);
        if let Some((to, _)) = source.redirect {
            self.touch(to).0.add(redirected);
        }
        Ok(())
    }

    /// Finds or creates an attacker's entry, and sets the time of its last event to now.
    #[inline]
    pub(super) fn touch(&mut self, id: Id) -> (&mut Row<Id>, &mut Tally) {
        let index = self.entries.find(id).unwrap_or_else(|| {
            self.insert(id);
            self.len() - 1
        });
        let tally = &mut self.entries.tallies[index];
        tally.last_event = self.now;
        (&mut self.entries.rows[index], tally)
    }

    /// Appends an empty entry. Returns the attacker that was evicted to make room, if any.
    #[cold]
    fn insert(&mut self, id: Id) -> Option<Id> {
        let full = self.len() >= self.rules.capacity as usize;
        let evicted = if full { self.evict() } else { None };
        let tally = Tally { last_event: self.now, affinity: 1.0, ..Tally::default() };
        self.entries.push(Entry { row: Row { id, points: 0.0 }, tally });
        evicted
    }

    /// Removes the entry with the fewest points. The target is never removed, and attackers with a
    /// taunt or a fixate running go last.
    pub(super) fn evict(&mut self) -> Option<Id> {
        let force = |row: &Row<Id>| self.timed_effects.summary_for(row.id).force;
        let others = self.entries.rows.iter().filter(|row| Some(row.id) != self.target);
        let lowest =
            others.min_by(|a, b| force(a).cmp(&force(b)).then(a.points.total_cmp(&b.points)))?;
        self.remove(lowest.id).map(Entry::id)
    }
}
