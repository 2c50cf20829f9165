//! The table: what a host tells it, and what it can be asked.

use alloc::vec::Vec;

use crate::candidate::{Candidate, Standing};
use crate::choice::{Contender, Survey, exceeds};
use crate::clock::{Nanos, nanos, seconds};
use crate::decay;
use crate::decision::{Decision, Reason};
use crate::entry::{Entries, Entry, MAX_POINTS, Row, Tally, bounded};
use crate::error::{self, Error, within};
use crate::marks::{Effect, Mark, Marks};
use crate::rules::{Held, Pick, Rules};
use crate::source::Source;

/// What a summoned add takes over from its summoner's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inherit {
    /// The threat of the healing so far, so that it goes for the healer.
    #[default]
    Healing,
    /// All threat.
    Everything,
    /// None.
    Nothing,
}

/// One monster's memory of who has angered it.
///
/// Time passes only through [`tick`](Self::tick), so a throttled monster loses nothing early.
/// Only writes create entries: queries, choices and removals never do.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreatTable<Id> {
    pub(crate) entries: Entries<Id>,
    pub(crate) marks: Marks<Id>,
    pub(crate) now: Nanos,
    pub(crate) rules: Held,
    /// Outlives its entry, so that the next choice can say what became of it.
    pub(crate) target: Option<Id>,
    /// The runner-up, while a roll for variety holds.
    pub(crate) varied: Option<Id>,
    pub(crate) next_roll: Nanos,
}

impl<Id: Copy + PartialEq> Default for ThreatTable<Id> {
    fn default() -> Self {
        Self::classic()
    }
}

/// Making and emptying a table.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// An empty table under [`Rules::classic`].
    pub const fn classic() -> Self {
        Self::empty(Held::Preset(&const { Rules::classic() }))
    }

    /// An empty table under [`Rules::aggro_points`].
    pub const fn aggro_points() -> Self {
        Self::empty(Held::Preset(&const { Rules::aggro_points() }))
    }

    /// An empty table under [`Rules::weighted`].
    pub const fn weighted() -> Self {
        Self::empty(Held::Preset(&const { Rules::weighted() }))
    }

    /// An empty table under any rules that pass [`Rules::check`].
    pub fn with_rules(rules: Rules) -> Result<Self, Error> {
        let mut table = Self::classic();
        table.set_rules(rules).map(|()| table)
    }

    const fn empty(rules: Held) -> Self {
        let entries = Entries::new();
        let marks = Marks(Vec::new());
        Self { entries, marks, now: 0, rules, target: None, varied: None, next_roll: 0 }
    }

    /// Changes the rules. The entries stay, as many as fit.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        rules.check()?;
        self.rules.set(rules);
        while self.len() > rules.capacity as usize {
            self.evict();
        }
        Ok(())
    }

    /// Forgets an attacker and its timed effects. Returns its entry, if it had one.
    pub fn remove(&mut self, id: Id) -> Option<Entry<Id>> {
        let index = self.entries.find(id)?;
        self.marks.remove(|mark| mark.id == id);
        Some(self.entries.remove(index))
    }

    /// Forgets everyone. The clock runs on, and the memory is kept for the next fight.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.marks.0.clear();
        (self.target, self.varied, self.next_roll) = (None, None, 0);
    }

    /// Forgets everyone and restarts the clock.
    pub fn reset(&mut self) {
        self.clear();
        self.now = 0;
    }
}

/// Gaining and losing threat.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Records a hit on the monster.
    #[inline]
    pub fn damage(&mut self, source: impl Into<Source<Id>>, amount: f64) -> Result<(), Error> {
        let amount = error::amount("damage", amount)?;
        let points = amount * self.rules.gain.damage + self.rules.gain.hit;
        self.credit(source.into(), points, |tally| {
            tally.hits = tally.hits.saturating_add(1);
            tally.damage = bounded(tally.damage + amount);
        })
    }

    /// Records healing on the monster's opponents, without the overheal. Tell each of the
    /// `enemies` in the fight, leaving out those asleep or feared; the rules decide whether they
    /// share it.
    pub fn healing(
        &mut self,
        source: impl Into<Source<Id>>,
        amount: f64,
        enemies: usize,
    ) -> Result<(), Error> {
        let sharers = if self.rules.gain.split_healing { enemies.max(1) } else { 1 };
        let share = error::amount("healing", amount)? / sharers as f64;
        let tally = |tally: &mut Tally| tally.healing = bounded(tally.healing + share);
        self.credit(source.into(), share * self.rules.gain.healing, tally)
    }

    /// Records resources spent near the monster.
    pub fn spending(&mut self, source: impl Into<Source<Id>>, amount: f64) -> Result<(), Error> {
        let amount = error::amount("spending", amount)?;
        let tally = |tally: &mut Tally| tally.spent = bounded(tally.spent + amount);
        self.credit(source.into(), amount * self.rules.gain.spending, tally)
    }

    /// Adds raw points, or takes them away down to 0. Nothing scales them.
    pub fn add(&mut self, id: Id, points: f64) -> Result<(), Error> {
        let points = within("points", points, f64::MIN, f64::MAX)?;
        self.touch(id).0.add(points);
        Ok(())
    }

    /// Multiplies an attacker's points, if it has an entry.
    pub fn scale(&mut self, id: Id, factor: f64) -> Result<(), Error> {
        let factor = error::amount("a factor", factor)?;
        if self.contains(id) {
            let (row, _) = self.touch(id);
            row.points = bounded(row.points * factor);
        }
        Ok(())
    }

    /// Sets everyone's threat to 0 and ends all offsets. They stay on the table, and taunts hold.
    pub fn wipe(&mut self) {
        self.entries.rows.iter_mut().for_each(|row| row.points = 0.0);
        self.marks.remove(|mark| matches!(mark.effect, Effect::Offset(_)));
    }

    /// Puts an attacker on the table with no threat, unless it is there. Returns whoever had to
    /// make room.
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

    /// Lets `seconds` pass: threat decays, timed effects end and stale entries go.
    #[inline]
    pub fn tick(&mut self, seconds: f64) -> Result<(), Error> {
        let elapsed = error::amount("time", seconds)?;
        let (from, now) = (self.now, self.now.saturating_add(nanos(elapsed)));
        self.now = now;
        if !self.marks.0.is_empty() {
            self.marks.remove(|mark| mark.until <= now);
        }
        if decay::fade(&self.rules.decay, &mut self.entries, (from, now), elapsed)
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
                && self.marks.0.iter().all(|mark| mark.id != id)
            {
                self.entries.remove(index);
            }
        }
    }

    #[inline]
    fn credit(
        &mut self,
        source: Source<Id>,
        points: f64,
        count: impl FnOnce(&mut Tally),
    ) -> Result<(), Error> {
        let points = bounded(points * source.factor(&self.rules.gain)?);
        let redirected = source.redirect.map_or(0.0, |(_, share)| points * share);
        let (row, tally) = self.touch(source.id);
        row.add(points - redirected);
        tally.affinity = source.affinity + 0.0;
        count(tally);
        if let Some((to, _)) = source.redirect {
            self.touch(to).0.add(redirected);
        }
        Ok(())
    }

    /// The entry for a write: made if need be, and stamped.
    #[inline]
    fn touch(&mut self, id: Id) -> (&mut Row<Id>, &mut Tally) {
        let index = self.entries.find(id).unwrap_or_else(|| {
            self.insert(id);
            self.len() - 1
        });
        let tally = &mut self.entries.tallies[index];
        tally.last_event = self.now;
        (&mut self.entries.rows[index], tally)
    }

    #[cold]
    fn insert(&mut self, id: Id) -> Option<Id> {
        let full = self.len() >= self.rules.capacity as usize;
        let evicted = if full { self.evict() } else { None };
        let tally = Tally { last_event: self.now, affinity: 1.0, ..Tally::default() };
        self.entries.push(Entry { row: Row { id, points: 0.0 }, tally });
        evicted
    }

    /// Removes the lowest entry, sparing the target and, while it can, those who force a choice.
    fn evict(&mut self) -> Option<Id> {
        let force = |row: &Row<Id>| self.marks.on(row.id).force;
        let others = self.entries.rows.iter().filter(|row| Some(row.id) != self.target);
        let lowest =
            others.min_by(|a, b| force(a).cmp(&force(b)).then(a.points.total_cmp(&b.points)))?;
        self.remove(lowest.id).map(Entry::id)
    }
}

/// Taunts and other timed effects.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Raises the taunter to the top, and forces the target for the rules' duration. The latest
    /// taunt wins; when it ends, an older one that is still running resumes.
    pub fn taunt(&mut self, id: Id) {
        self.raise(id);
        self.mark(id, Effect::Taunt, self.rules.taunt.duration);
    }

    /// A [`taunt`](Self::taunt) with a duration of its own.
    pub fn taunt_for(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        let seconds = error::amount("time", seconds)?;
        self.raise(id);
        self.mark(id, Effect::Taunt, seconds);
        Ok(())
    }

    /// Forces the target, over any taunt, and changes no threat.
    pub fn fixate(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        error::amount("time", seconds).map(|seconds| self.mark(id, Effect::Fixate, seconds))
    }

    /// Makes an attacker rank last. It keeps its threat.
    pub fn detaunt(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        error::amount("time", seconds).map(|seconds| self.mark(id, Effect::Detaunt, seconds))
    }

    /// Shifts an attacker's threat for a time. The shift is kept apart from its points, so
    /// nothing that happens meanwhile is undone when it ends.
    pub fn offset(&mut self, id: Id, points: f64, seconds: f64) -> Result<(), Error> {
        let offset = Effect::Offset(within("an offset", points, -MAX_POINTS, MAX_POINTS)?);
        error::amount("time", seconds).map(|seconds| self.mark(id, offset, seconds))
    }

    fn raise(&mut self, id: Id) {
        let (others, taunt) = (self.highest_except(id), self.rules.taunt);
        let largest = self.rules.score.largest_multiplier();
        let (row, _) = self.touch(id);
        row.points = if largest > 1.0 {
            bounded((row.points + taunt.least_gain).max(others * largest + taunt.lead))
        } else {
            row.points.max(others)
        };
    }

    fn mark(&mut self, id: Id, effect: Effect, seconds: f64) {
        self.touch(id);
        let until = self.now.saturating_add(nanos(seconds));
        if until > self.now {
            self.marks.add(Mark { id, effect, until });
        }
    }
}

/// Choosing a target.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// Chooses among the entries, and remembers the target for the next choice. `look` describes
    /// an attacker as it is now, or gives `None` for one that is dead or gone. It is not asked about
    /// those who could not be chosen whatever it said.
    ///
    /// This never takes the runner-up, for lack of a random source: see
    /// [`choose_with`](Self::choose_with).
    pub fn choose(&mut self, look: impl FnMut(Id) -> Option<Candidate>) -> Decision<Id> {
        self.choose_with(look, || 1.0)
    }

    /// [`choose`](Self::choose) with variety. `roll` gives a number in `0.0..1.0`, and is called
    /// at most once in each [`variety_every`](crate::Choice::variety_every).
    pub fn choose_with(
        &mut self,
        mut look: impl FnMut(Id) -> Option<Candidate>,
        roll: impl FnOnce() -> f64,
    ) -> Decision<Id> {
        let mut size_up = |index: usize| {
            let id = self.entries.rows[index].id;
            Some(self.contender(id, Some(index), look(id)?))
        };
        let incumbent = self.target.and_then(|id| size_up(self.entries.find(id)?));
        let floor = incumbent.map_or(f64::NEG_INFINITY, |it| self.floor_for_rivals(&it));
        let rows = self.entries.rows.iter().enumerate();
        let rivals = rows.filter(|(_, row)| row.points > floor || Some(row.id) == self.target);
        if let Some(Contender { id, .. }) = incumbent.filter(|_| floor >= 0.0)
            && rivals.clone().nth(1).is_none()
        {
            return Decision { target: Some(id), reason: Reason::Highest, switched: false };
        }
        let contenders = rivals.filter_map(|(index, row)| match Some(row.id) == self.target {
            true => incumbent,
            false => size_up(index),
        });
        let survey = Survey::take(&self.rules, incumbent, contenders);

        let (mut varied, mut next_roll) = (self.varied, self.next_roll);
        if self.now >= next_roll {
            varied = None;
            if let Some(runner_up) = survey.runner_up() {
                next_roll = self.now.saturating_add(nanos(self.rules.choice.variety_every));
                varied = (roll() < self.rules.choice.variety).then_some(runner_up);
            }
        }
        let still_fit = |one: Contender<Id>| survey.admits(&one) && one.score > 0.0;
        varied = varied
            .filter(|&id| self.entries.find(id).and_then(&mut size_up).is_some_and(still_fit));

        let chosen = survey
            .forced()
            .or(varied.map(|id| (id, Reason::Variety)))
            .or_else(|| survey.verdict(self.target.is_some()));
        let (target, reason) = chosen.map_or((None, Reason::Nobody), |(id, why)| (Some(id), why));
        let switched = target != self.target;
        (self.target, self.varied, self.next_roll) = (target, varied, next_roll);
        Decision { target, reason, switched }
    }

    /// The points that a rival must have more than, to matter to a choice.
    #[inline]
    fn floor_for_rivals(&self, incumbent: &Contender<Id>) -> f64 {
        let Rules { choice, score, .. } = &*self.rules;
        let by_score_alone =
            choice.pick == Pick::Highest && choice.variety == 0.0 && self.varied.is_none();
        if by_score_alone && self.marks.0.is_empty() && incumbent.seen.standing == Standing::Online
        {
            // A little under, so that no rounding can leave anyone out.
            incumbent.score / score.largest_multiplier() * 0.999
        } else {
            f64::NEG_INFINITY
        }
    }

    /// The best of the caller's living candidates, with no margin and no memory. Untracked ones
    /// score 0, and ties go to the earlier.
    #[inline]
    pub fn pick(&self, candidates: impl IntoIterator<Item = (Id, Candidate)>) -> Option<Id> {
        if self.rules.choice.pick != Pick::Highest || !self.marks.0.is_empty() {
            return self.pick_with(candidates, || 1.0);
        }
        // The usual case needs no survey: only standing and score can matter.
        let (rows, scoring) = (self.entries.rows.as_slice(), self.rules.score);
        let (mut best, mut standing, mut highest) = (None, Standing::Suppressed, -1.0);
        for (place, (id, seen)) in candidates.into_iter().enumerate() {
            // Callers tend to list attackers in the order of their arrival.
            let row = rows.get(place).filter(|row| row.id == id);
            let points = row.map_or_else(|| self.points(id), |row| row.points);
            let score = points * scoring.multiplier(&seen);
            if seen.standing > standing || (seen.standing == standing && score > highest) {
                (best, standing, highest) = (Some(id), seen.standing, score);
            }
        }
        best
    }

    /// [`pick`](Self::pick) with variety. `roll` gives a number in `0.0..1.0`.
    pub fn pick_with(
        &self,
        candidates: impl IntoIterator<Item = (Id, Candidate)>,
        roll: impl FnOnce() -> f64,
    ) -> Option<Id> {
        let size_up = |(id, seen)| self.contender(id, self.entries.find(id), seen);
        let survey = Survey::take(&self.rules, None, candidates.into_iter().map(size_up));
        let varied = || survey.runner_up().filter(|_| roll() < self.rules.choice.variety);
        let best = || survey.verdict(false).map(|(id, _)| id);
        survey.forced().map(|(id, _)| id).or_else(varied).or_else(best)
    }

    #[inline(always)]
    fn contender(&self, id: Id, index: Option<usize>, mut seen: Candidate) -> Contender<Id> {
        let mut threat = index.map_or(0.0, |index| self.entries.rows[index].points);
        let tally = index
            .filter(|_| self.rules.choice.pick != Pick::Highest)
            .map(|index| &self.entries.tallies[index]);
        let damage = tally.map_or(0.0, |tally| tally.damage);
        let mut force = None;
        if !self.marks.0.is_empty() {
            let marked = self.marks.on(id);
            (threat, force) = (bounded(threat + marked.offset), marked.force);
            if marked.detaunted {
                seen.standing = seen.standing.min(Standing::Last);
            }
        }
        Contender { id, seen, score: threat * self.rules.score.multiplier(&seen), damage, force }
    }
}

/// Queries. An untracked id has 0 of everything.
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
        self.marks.0.iter().any(|mark| matches!(mark.effect, Effect::Taunt | Effect::Fixate))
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
    pub fn threat(&self, id: Id) -> f64 {
        bounded(self.points(id) + self.marks.on(id).offset)
    }

    /// Threat times vulnerability: what a choice compares.
    #[inline]
    pub fn score(&self, id: Id, seen: Candidate) -> f64 {
        self.contender(id, self.entries.find(id), seen).score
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

    /// An attacker's score as a share of what would pull the monster off its target: above 1 it
    /// pulls. The target itself reads 1. `None` with no target, or if the choice ignores threat.
    pub fn meter(&self, id: Id, look: impl FnMut(Id) -> Option<Candidate>) -> Option<f64> {
        self.meter_against(id, self.target()?, look)
    }

    /// The [`meter`](Self::meter) as if `holder` were the target. It is infinite for someone
    /// with threat, if any at all would pull.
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
        let seen = look(id)?;
        let bar = self.rules.switch.bar(self.score(holder, look(holder)?), &seen);
        let score = self.score(id, seen);
        Some(if score > 0.0 { score / bar } else { 0.0 })
    }
}
