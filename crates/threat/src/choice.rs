//! The choice and switch stages: one pass over the contenders, then a verdict.

use crate::candidate::{Candidate, Standing};
use crate::decision::Reason;
use crate::entry::bounded;
use crate::marks::Force;
use crate::rules::{Pick, Rules};

/// Whether `score` is strictly above `bar`. Neither 1.1 nor 1.3 is exact in binary, so without
/// the allowance exactly 110% would sometimes pass. It is far below one point in any real total.
#[inline]
pub(crate) fn exceeds(score: f64, bar: f64) -> bool {
    score > bar * (1.0 + 1e-13)
}

/// An attacker with all that a choice compares.
#[derive(Clone, Copy)]
pub(crate) struct Contender<Id> {
    pub(crate) id: Id,
    pub(crate) seen: Candidate,
    pub(crate) score: f64,
    pub(crate) damage: f64,
    pub(crate) force: Option<Force>,
}

impl<Id> Contender<Id> {
    /// Higher is better.
    #[inline]
    fn merit(&self, rules: &Rules) -> f64 {
        let distance = || f64::from(self.seen.distance);
        let health = || bounded(f64::from(self.seen.health.min(1.0)));
        match rules.choice.pick {
            Pick::Highest => self.score,
            Pick::Nearest | Pick::NearestUnlessOutlier => -distance(),
            Pick::MostDamage => self.damage,
            Pick::Weakest => -health(),
            Pick::NearAndWeak => -distance() - rules.choice.weakness_worth * health(),
        }
    }
}

/// The greatest so far. Ties go to the earlier.
#[derive(Clone, Copy)]
struct Leader<Id> {
    id: Option<Id>,
    value: f64,
}

impl<Id: Copy> Leader<Id> {
    const NOBODY: Self = Self { id: None, value: f64::NEG_INFINITY };

    /// Enters `other`, and returns whichever of the two does not lead.
    #[inline]
    fn enter(&mut self, other: Self) -> Self {
        if other.value > self.value { core::mem::replace(self, other) } else { other }
    }
}

/// The leaders among those of the best standing.
struct Field<Id> {
    standing: Standing,
    best: Leader<Id>,
    second: Leader<Id>,
    /// The highest of those past their own margin.
    challenger: Leader<Id>,
    heaviest: Leader<Id>,
    total_damage: f64,
    attackers: f64,
}

impl<Id: Copy> Field<Id> {
    #[inline]
    fn of(standing: Standing) -> Self {
        let [best, second, challenger, heaviest] = [Leader::NOBODY; 4];
        Self { standing, best, second, challenger, heaviest, total_damage: 0.0, attackers: 0.0 }
    }
}

/// What one pass over the contenders found.
pub(crate) struct Survey<'r, Id> {
    rules: &'r Rules,
    incumbent: Option<Contender<Id>>,
    forced: Option<(Force, Id)>,
    field: Field<Id>,
}

impl<'r, Id: Copy + PartialEq> Survey<'r, Id> {
    /// `incumbent` is the present target, if it lives. It is among `contenders` too.
    #[inline(always)]
    pub(crate) fn take(
        rules: &'r Rules,
        incumbent: Option<Contender<Id>>,
        contenders: impl Iterator<Item = Contender<Id>>,
    ) -> Self {
        let mut forced: Option<(Force, Id)> = None;
        let mut field = Field::of(Standing::Suppressed);
        for one in contenders.filter(|one| one.seen.standing != Standing::Offline) {
            if let Some(force) = one.force
                && forced.is_none_or(|(strongest, _)| force > strongest)
            {
                forced = Some((force, one.id));
            }
            if one.seen.standing < field.standing {
                continue;
            } else if one.seen.standing > field.standing {
                field = Field::of(one.seen.standing);
            }
            let entrant = |value| Leader { id: Some(one.id), value };
            let beaten = field.best.enter(entrant(one.merit(rules)));
            field.second.enter(beaten);
            if incumbent.is_some_and(|it| exceeds(one.score, rules.switch.bar(it.score, &one.seen)))
            {
                field.challenger.enter(entrant(one.score));
            }
            if rules.choice.pick == Pick::NearestUnlessOutlier && one.damage > 0.0 {
                field.heaviest.enter(entrant(one.damage));
                field.total_damage += one.damage;
                field.attackers += 1.0;
            }
        }
        Self { rules, incumbent, forced, field }
    }

    /// Whoever a fixate or a taunt demands.
    #[inline]
    pub(crate) fn forced(&self) -> Option<(Id, Reason)> {
        self.forced
            .map(|(force, id)| (id, if force.fixate { Reason::Fixated } else { Reason::Taunted }))
    }

    /// The runner-up, if the rules have variety and it has some threat.
    #[inline]
    pub(crate) fn runner_up(&self) -> Option<Id> {
        let varies = self.rules.choice.pick == Pick::Highest && self.rules.choice.variety > 0.0;
        self.field.second.id.filter(|_| varies && self.field.second.value > 0.0)
    }

    /// Whether nobody has a better standing than `contender`.
    pub(crate) fn admits(&self, contender: &Contender<Id>) -> bool {
        contender.seen.standing == self.field.standing
    }

    /// The target on merit and margin. `had_target` tells a first pick from a replacement.
    #[inline]
    pub(crate) fn verdict(&self, had_target: bool) -> Option<(Id, Reason)> {
        let (best, merit) = self.outlier().unwrap_or((self.field.best.id?, self.merit_reason()));
        let Some(incumbent) = self.incumbent else {
            return Some((best, if had_target { Reason::TargetDied } else { merit }));
        };
        if !self.admits(&incumbent) {
            return Some((best, demotion(incumbent.seen.standing)));
        }
        if merit == Reason::Outlier {
            return Some((best, merit));
        }
        if incumbent.merit(self.rules) >= self.field.best.value {
            return Some((incumbent.id, merit));
        }
        if self.rules.choice.pick != Pick::Highest {
            return Some((best, merit));
        }
        Some(match self.field.challenger.id {
            Some(id) if id == best || !self.rules.switch.top_only => (id, Reason::Overtaken),
            _ => (incumbent.id, Reason::WithinMargin),
        })
    }

    #[inline]
    fn outlier(&self) -> Option<(Id, Reason)> {
        let Field { heaviest, total_damage, attackers, .. } = self.field;
        let id = heaviest.id?;
        let bar = total_damage / attackers * (1.0 + self.rules.choice.outlier_excess);
        exceeds(heaviest.value, bar).then_some((id, Reason::Outlier))
    }

    #[inline]
    fn merit_reason(&self) -> Reason {
        match self.rules.choice.pick {
            Pick::Highest => Reason::Highest,
            Pick::Nearest | Pick::NearestUnlessOutlier => Reason::Nearest,
            Pick::MostDamage => Reason::MostDamage,
            Pick::Weakest => Reason::Weakest,
            Pick::NearAndWeak => Reason::NearAndWeak,
        }
    }
}

/// Why a target of this standing loses its place.
fn demotion(standing: Standing) -> Reason {
    match standing {
        Standing::Offline => Reason::TargetOffline,
        Standing::Suppressed => Reason::TargetSuppressed,
        Standing::Last => Reason::TargetRanksLast,
        Standing::OutOfReach | Standing::Online => Reason::TargetOutOfReach,
    }
}
