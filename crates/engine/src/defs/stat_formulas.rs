//! Works out statistics that are formulas. Such a formula reads only one unit's level and other
//! statistics, so it needs no world, and its value changes only when those do.

use smallvec::SmallVec;

use super::Names;
use super::expr::{Expr, Fact};
use super::stats::{Modifier, apply_modifiers};
use crate::id::{Id, StatId};
use crate::limits;

impl Expr {
    /// Whether the formula reads nothing but levels, statistics and the maxima of resources.
    pub fn reads_only_stats(&self) -> bool {
        !self.contains(&|part| {
            let is_stat =
                matches!(part, Self::Fact(_, Fact::Level | Fact::Stat(_) | Fact::MaxResource(_)));
            !is_stat && !matches!(part, Self::Number(_) | Self::Not(_) | Self::Binary(..))
        })
    }

    /// Whether the formula reads `stat`, of any unit.
    pub fn reads_stat(&self, names: &Names, stat: StatId) -> bool {
        self.contains(&|part| match *part {
            Self::Fact(_, Fact::Stat(id)) => id == stat,
            Self::Fact(_, Fact::MaxResource(id)) => names.maximum_of(id) == stat,
            _ => false,
        })
    }

    /// A rough value for when there is no unit to ask: whatever the formula reads counts as 1.
    pub fn typical(&self) -> f64 {
        self.evaluate(&|_| 1.0)
    }

    /// The value of a formula that [reads only statistics](Self::reads_only_stats).
    pub(crate) fn of_stats(&self, names: &Names, level: i32, stats: &[f64]) -> f64 {
        self.evaluate(&|term| match *term {
            Self::Fact(_, Fact::Level) => level.into(),
            Self::Fact(_, Fact::Stat(stat)) => stats[stat.index()],
            Self::Fact(_, Fact::MaxResource(id)) => stats[names.maximum_of(id).index()],
            _ => 0.0,
        })
    }

    fn evaluate(&self, term: &dyn Fn(&Self) -> f64) -> f64 {
        let value = match self {
            Self::Number(value) => *value,
            Self::Not(inner) => f64::from(inner.evaluate(term) <= 0.0),
            Self::Binary(operator, pair) => {
                operator.apply(pair[0].evaluate(term), pair[1].evaluate(term))
            }
            _ => term(self),
        };
        // Every part is held in range, so that none overflows to infinity.
        value.clamp(-limits::AMOUNT as f64, limits::AMOUNT as f64) + 0.0
    }
}

/// Everything that goes into a unit's statistics.
pub struct StatInputs<'a> {
    /// The unit's level.
    pub level: i32,
    /// The statistics before any modifier.
    pub base: &'a [f64],
    /// The formulas that replace entries of `base`.
    pub base_formulas: &'a [(StatId, Expr)],
    /// The modifiers, each with its stacks.
    pub modifiers: SmallVec<[(Modifier, f64); 16]>,
    /// The formulas that are added to statistics, each with its stacks.
    pub add_formulas: SmallVec<[(StatId, &'a Expr, f64); 8]>,
}

impl StatInputs<'_> {
    /// Writes the final statistics into `stats`, working out each formula after those that it reads.
    ///
    /// If some statistics depend on each other, it returns one that is in that cycle. They still get
    /// values: that one's formulas read the others as they are without their formulas.
    pub fn evaluate(&self, names: &Names, stats: &mut Vec<f64>) -> Option<StatId> {
        apply_modifiers(stats, self.base, self.modifiers.iter().map(|it| (&it.0, it.1)));
        let of_base = self.base_formulas.iter().map(|it| it.0);
        let mut pending: SmallVec<[StatId; 16]> =
            of_base.chain(self.add_formulas.iter().map(|it| it.0)).collect();
        pending.sort_unstable();
        pending.dedup();
        let mut cycle = None;
        while let Some(&first) = pending.first() {
            let awaited_by = |stat: StatId| {
                let is_read =
                    |&other: &StatId| self.formulas_of(stat).any(|it| it.reads_stat(names, other));
                pending.iter().copied().find(is_read)
            };
            let ready = pending.iter().copied().find(|&stat| awaited_by(stat).is_none());
            // Following what each waits for, as often as there are statistics, ends inside the cycle.
            let in_cycle =
                || pending.iter().fold(first, |stat, _| awaited_by(stat).unwrap_or(stat));
            let next = ready.unwrap_or_else(|| *cycle.insert(in_cycle()));
            stats[next.index()] = self.value(names, next, stats);
            pending.retain(|stat| *stat != next);
        }
        cycle
    }

    fn formulas_of(&self, stat: StatId) -> impl Iterator<Item = &Expr> {
        let of_base = self.base_formulas.iter().map(|it| (it.0, &it.1));
        let all = of_base.chain(self.add_formulas.iter().map(|it| (it.0, it.1)));
        all.filter(move |it| it.0 == stat).map(|it| it.1)
    }

    fn value(&self, names: &Names, stat: StatId, stats: &[f64]) -> f64 {
        let value_of = |formula: &Expr| formula.of_stats(names, self.level, stats);
        let formula = self.base_formulas.iter().find(|it| it.0 == stat);
        let base = formula.map_or(self.base[stat.index()], |it| value_of(&it.1));
        let modifiers = self.modifiers.iter().filter(|it| it.0.stat == stat);
        let formulas = self.add_formulas.iter().filter(|it| it.0 == stat);
        let added = modifiers.clone().map(|it| it.0.add * it.1);
        let sum = added.chain(formulas.map(|it| value_of(it.1) * it.2)).fold(base, |a, b| a + b);
        modifiers.fold(sum, |value, it| (value * it.0.factor(it.1)).clamp(-1e15, 1e15))
    }
}
