//! The threat table: recording threat, timed effects, choosing a target, and queries.

use alloc::vec::Vec;

use crate::candidate::{Candidate, Standing};
use crate::choice::{Contender, Ranking, exceeds};
use crate::clock::{Nanos, nanos, seconds};
use crate::decay;
use crate::decision::{Decision, Reason};
use crate::entry::{Entries, Entry, MAX_POINTS, Row, Tally, clamp_points};
use crate::error::{self, Error, check_range};
use crate::rules::{Pick, Rules, RulesStorage};
use crate::source::Source;
use crate::timed_effects::{Effect, TimedEffect, TimedEffects};

/// What a summoned add takes over from its summoner's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inherit {
    /// Only the threat from healing so far, so that the add goes for the healer.
    #[default]
    Healing,
    /// All threat.
    Everything,
    /// No threat. The attackers are still put on the add's table.
    Nothing,
}

/// One monster's threat (aggro) table: who has attacked it, how much threat each has, and which of
/// them it targets.
///
/// Time passes only through [`tick`](Self::tick), so nothing expires early on a monster that the
/// game updates less often. Queries, choices and removals never create an entry.
///
/// ```
/// use holdthreat_threat::{Candidate, ThreatTable};
///
/// let mut wolf = ThreatTable::classic();
/// let in_melee = |_id| Some(Candidate::at(2.0));
///
/// wolf.damage("tank", 100.0)?;
/// wolf.healing("priest", 80.0, 1)?; // healing earns half as much threat as damage
/// assert_eq!(wolf.threat("priest"), 40.0);
/// assert_eq!(wolf.choose(in_melee).target, Some("tank"));
///
/// wolf.remove("tank"); // the tank has died
/// assert_eq!(wolf.choose(in_melee).target, Some("priest"));
/// # Ok::<(), holdthreat_threat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("aggro", "hate list", "enmity"))]
pub struct ThreatTable<Id> {
    pub(crate) entries: Entries<Id>,
    pub(crate) timed_effects: TimedEffects<Id>,
    pub(crate) now: Nanos,
    pub(crate) rules: RulesStorage,
    /// The last target chosen. It is kept after its entry is removed, so that the next choice can
    /// report [`Reason::TargetDied`].
    pub(crate) target: Option<Id>,
    /// The runner-up that the last roll for variety picked, until the next roll.
    pub(crate) variety_target: Option<Id>,
    /// The earliest time of the next roll for variety.
    pub(crate) next_roll: Nanos,
}

impl<Id: Copy + PartialEq> Default for ThreatTable<Id> {
    fn default() -> Self {
        Self::classic()
    }
}

/// Creating and clearing a table.
impl<Id: Copy + PartialEq> ThreatTable<Id> {
    /// An empty table under [`Rules::classic`].
    pub const fn classic() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::classic() }))
    }

    /// An empty table under [`Rules::aggro_points`].
    pub const fn aggro_points() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::aggro_points() }))
    }

    /// An empty table under [`Rules::weighted`].
    pub const fn weighted() -> Self {
        Self::empty(RulesStorage::Preset(&const { Rules::weighted() }))
    }

    /// An empty table under any rules that pass [`Rules::check`].
    pub fn with_rules(rules: Rules) -> Result<Self, Error> {
        let mut table = Self::classic();
        table.set_rules(rules).map(|()| table)
    }

    const fn empty(rules: RulesStorage) -> Self {
        let entries = Entries::new();
        let timed_effects = TimedEffects(Vec::new());
        Self {
            entries,
            timed_effects,
            now: 0,
            rules,
            target: None,
            variety_target: None,
            next_roll: 0,
        }
    }

    /// Changes the rules and keeps the entries. If the new capacity is too small, the lowest go.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        rules.check()?;
        self.rules.set(rules);
        while self.len() > rules.capacity as usize {
            self.evict();
        }
        Ok(())
    }

    /// Removes an attacker and its timed effects. Returns its entry, if it had one.
    pub fn remove(&mut self, id: Id) -> Option<Entry<Id>> {
        let index = self.entries.find(id)?;
        self.timed_effects.remove(|timed| timed.id == id);
        Some(self.entries.remove(index))
    }

    /// Removes every entry. The clock keeps running, and allocations are kept for the next fight.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.timed_effects.0.clear();
        (self.target, self.variety_target, self.next_roll) = (None, None, 0);
    }

    /// Removes every entry, and resets the clock to 0.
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
    fn touch(&mut self, id: Id) -> (&mut Row<Id>, &mut Tally) {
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
    fn evict(&mut self) -> Option<Id> {
        let force = |row: &Row<Id>| self.timed_effects.summary_for(row.id).force;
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
        self.raise_for_taunt(id, |_| true);
        self.add_timed_effect(id, Effect::Taunt, self.rules.taunt.duration);
    }

    /// Like [`taunt`](Self::taunt), but lasts `seconds` instead of the rules' duration.
    pub fn taunt_for(&mut self, id: Id, seconds: f64) -> Result<(), Error> {
        self.taunt_among(id, seconds, |_| true)
    }

    /// Like [`taunt_for`](Self::taunt_for), but the taunter matches only the attackers that `counts`
    /// accepts. Use it to leave out those that are [offline](Standing::Offline), as in stealth.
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
    fn contender(&self, id: Id, index: Option<usize>, mut candidate: Candidate) -> Contender<Id> {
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
