//! Target selection (the choice and switch stages): ranks the attackers in one pass, then decides
//! whether to switch.

use crate::candidate::{Candidate, Standing};
use crate::decision::Reason;
use crate::entry::clamp_points;
use crate::rules::{Pick, Rules};
use crate::timed_effects::ForcePriority;

/// Whether `score` is strictly above `bar`. Neither 1.1 nor 1.3 is exact in binary, so without the
/// tolerance exactly 110% would sometimes pass. The tolerance is far below one point in any real
/// total.
#[inline]
pub(crate) fn exceeds(score: f64, bar: f64) -> bool {
    score > bar * (1.0 + 1e-13)
}

/// An attacker, with everything that target selection compares.
#[derive(Clone, Copy)]
pub(crate) struct Contender<Id> {
    pub(crate) id: Id,
    pub(crate) candidate: Candidate,
    pub(crate) score: f64,
    pub(crate) damage: f64,
    pub(crate) force: Option<ForcePriority>,
}

impl<Id> Contender<Id> {
    /// The value that the rules' [`Pick`] ranks this attacker by. Higher is better.
    #[inline]
    fn pick_value(&self, rules: &Rules) -> f64 {
        let distance = || f64::from(self.candidate.distance);
        let health = || clamp_points(f64::from(self.candidate.health.min(1.0)));
        match rules.choice.pick {
            Pick::Highest => self.score,
            Pick::Nearest | Pick::NearestUnlessOutlier => -distance(),
            Pick::MostDamage => self.damage,
            Pick::Weakest => -health(),
            Pick::NearAndWeak => -distance() - rules.choice.weakness_worth * health(),
        }
    }
}

/// The attacker with the greatest value so far. Ties go to the earlier one.
#[derive(Clone, Copy)]
struct Leader<Id> {
    id: Option<Id>,
    value: f64,
}

impl<Id: Copy> Leader<Id> {
    const NOBODY: Self = Self { id: None, value: f64::NEG_INFINITY };

    /// Lets `other` take the lead if its value is greater, and returns the loser.
    #[inline]
    fn offer(&mut self, other: Self) -> Self {
        if other.value > self.value { core::mem::replace(self, other) } else { other }
    }
}

/// The leading attackers by each measure, among those with the best standing seen so far.
struct Leaders<Id> {
    standing: Standing,
    best: Leader<Id>,
    second: Leader<Id>,
    /// The highest score among those who are past their own margin over the current target.
    challenger: Leader<Id>,
    /// The top damage dealer. This and the two totals below are for `NearestUnlessOutlier` only.
    top_damage: Leader<Id>,
    total_damage: f64,
    attackers: f64,
}

impl<Id: Copy> Leaders<Id> {
    #[inline]
    fn of(standing: Standing) -> Self {
        let [best, second, challenger, top_damage] = [Leader::NOBODY; 4];
        Self { standing, best, second, challenger, top_damage, total_damage: 0.0, attackers: 0.0 }
    }
}

/// The result of one pass over the contenders.
pub(crate) struct Ranking<'r, Id> {
    rules: &'r Rules,
    current: Option<Contender<Id>>,
    forced: Option<(ForcePriority, Id)>,
    leaders: Leaders<Id>,
}

impl<'r, Id: Copy + PartialEq> Ranking<'r, Id> {
    /// Ranks `contenders`. `current` is the current target, if it is alive, and must also be among
    /// them.
    #[inline(always)]
    pub(crate) fn new(
        rules: &'r Rules,
        current: Option<Contender<Id>>,
        contenders: impl Iterator<Item = Contender<Id>>,
    ) -> Self {
        let mut forced: Option<(ForcePriority, Id)> = None;
        let mut leaders = Leaders::of(Standing::Suppressed);
        for contender in
            contenders.filter(|contender| contender.candidate.standing != Standing::Offline)
        {
            if let Some(force) = contender.force
                && forced.is_none_or(|(strongest, _)| force > strongest)
            {
                forced = Some((force, contender.id));
            }
            if contender.candidate.standing < leaders.standing {
                continue;
            } else if contender.candidate.standing > leaders.standing {
                // A better standing beats any threat, so the leaders so far no longer count.
                leaders = Leaders::of(contender.candidate.standing);
            }
            let entrant = |value| Leader { id: Some(contender.id), value };
            let beaten = leaders.best.offer(entrant(contender.pick_value(rules)));
            leaders.second.offer(beaten);
            if current.is_some_and(|it| {
                exceeds(contender.score, rules.switch.bar(it.score, &contender.candidate))
            }) {
                leaders.challenger.offer(entrant(contender.score));
            }
            if rules.choice.pick == Pick::NearestUnlessOutlier && contender.damage > 0.0 {
                leaders.top_damage.offer(entrant(contender.damage));
                leaders.total_damage += contender.damage;
                leaders.attackers += 1.0;
            }
        }
        Self { rules, current, forced, leaders }
    }

    /// The target that a fixate or a taunt forces, if any.
    #[inline]
    pub(crate) fn forced(&self) -> Option<(Id, Reason)> {
        self.forced
            .map(|(force, id)| (id, if force.fixate { Reason::Fixated } else { Reason::Taunted }))
    }

    /// The runner-up, if the rules allow variety and the runner-up has some threat.
    #[inline]
    pub(crate) fn runner_up(&self) -> Option<Id> {
        let varies = self.rules.choice.pick == Pick::Highest && self.rules.choice.variety > 0.0;
        self.leaders.second.id.filter(|_| varies && self.leaders.second.value > 0.0)
    }

    /// Whether nobody has a better standing than `contender`.
    pub(crate) fn has_best_standing(&self, contender: &Contender<Id>) -> bool {
        contender.candidate.standing == self.leaders.standing
    }

    /// Selects the target by rank and margin, ignoring taunts and variety. `had_target` tells a
    /// first pick from the replacement of a dead target.
    #[inline]
    pub(crate) fn select_target(&self, had_target: bool) -> Option<(Id, Reason)> {
        let (best, reason) = self.outlier().unwrap_or((self.leaders.best.id?, self.pick_reason()));
        let Some(current) = self.current else {
            return Some((best, if had_target { Reason::TargetDied } else { reason }));
        };
        if !self.has_best_standing(&current) {
            return Some((best, demotion_reason(current.candidate.standing)));
        }
        if reason == Reason::Outlier {
            return Some((best, reason));
        }
        if current.pick_value(self.rules) >= self.leaders.best.value {
            return Some((current.id, reason));
        }
        if self.rules.choice.pick != Pick::Highest {
            return Some((best, reason));
        }
        Some(match self.leaders.challenger.id {
            Some(id) if id == best || !self.rules.switch.top_only => (id, Reason::Overtaken),
            _ => (current.id, Reason::WithinMargin),
        })
    }

    /// The top damage dealer, if its damage is far enough above the average.
    #[inline]
    fn outlier(&self) -> Option<(Id, Reason)> {
        let Leaders { top_damage, total_damage, attackers, .. } = self.leaders;
        let id = top_damage.id?;
        let bar = total_damage / attackers * (1.0 + self.rules.choice.outlier_excess);
        exceeds(top_damage.value, bar).then_some((id, Reason::Outlier))
    }

    #[inline]
    fn pick_reason(&self) -> Reason {
        match self.rules.choice.pick {
            Pick::Highest => Reason::Highest,
            Pick::Nearest | Pick::NearestUnlessOutlier => Reason::Nearest,
            Pick::MostDamage => Reason::MostDamage,
            Pick::Weakest => Reason::Weakest,
            Pick::NearAndWeak => Reason::NearAndWeak,
        }
    }
}

/// The reason to give when a target with this standing is dropped for one with a better standing.
fn demotion_reason(standing: Standing) -> Reason {
    match standing {
        Standing::Offline => Reason::TargetOffline,
        Standing::Suppressed => Reason::TargetSuppressed,
        Standing::Last => Reason::TargetRanksLast,
        Standing::OutOfReach | Standing::Online => Reason::TargetOutOfReach,
    }
}
