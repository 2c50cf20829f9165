//! How strong a unit's damage and healing are, with its statistics, its modifiers and the game's own
//! formulas. The rules, the AI's estimates and tooltips all go by this.

use crate::defs::{Bonus, CombatFormulas, Expr, Id, StatId};
use crate::id::SchoolId;
use crate::limits;
use crate::query::formula::Scope;
use crate::state::Unit;

/// An effect's amount, and what its caster makes of it.
#[derive(Clone, Copy)]
pub(crate) struct Potency {
    /// The amount, with the bonus of its ability.
    pub(crate) amount: f64,
    /// The product of the caster's multipliers.
    pub(crate) multiplier: f64,
    pub(crate) crit_chance: f64,
    pub(crate) crit_multiplier: f64,
}

impl Potency {
    /// The potency of an amount that the caster has no say in.
    pub(crate) fn flat(amount: f64, multiplier: f64) -> Self {
        Self { amount, multiplier, crit_chance: 0.0, crit_multiplier: 1.0 }
    }

    /// The potency of `amount` from the `caster` of `scope`, times `scale`. It is damage of `school`,
    /// or healing if there is none.
    #[inline(always)]
    pub(crate) fn of(
        scope: &Scope,
        caster: &Unit,
        amount: f64,
        scale: f64,
        school: Option<SchoolId>,
    ) -> Self {
        let stats = caster.stats(scope.defs);
        if scope.snapshot.is_none() && scope.defs.rules.formulas.is_none() {
            Self::by_stats(amount, scale, school, |stat| stats[stat.index()])
        } else {
            Self::with_modifiers(scope, stats, amount, scale, school)
        }
    }

    /// The amount of a hit that is `critical` or not.
    pub(crate) fn total(self, critical: bool) -> f64 {
        self.amount
            * if critical { self.multiplier * self.crit_multiplier } else { self.multiplier }
    }

    #[inline(always)]
    fn by_stats(
        amount: f64,
        scale: f64,
        school: Option<SchoolId>,
        stat: impl Fn(StatId) -> f64,
    ) -> Self {
        let factor = |id| stat(id).max(0.0);
        let multiplier = match school {
            Some(school) => scale * factor(StatId::DAMAGE_DONE) * factor(school.damage()),
            None => scale * factor(StatId::HEALING_DONE),
        };
        let (crit_chance, crit_multiplier) = (stat(StatId::CRIT), factor(StatId::CRIT_DAMAGE));
        Self { amount, multiplier, crit_chance, crit_multiplier }
    }

    #[cold]
    fn with_modifiers(
        scope: &Scope,
        stats: &[f64],
        amount: f64,
        scale: f64,
        school: Option<SchoolId>,
    ) -> Self {
        let stat =
            |id: StatId| scope.snapshot.and_then(|it| it.stat(id)).unwrap_or(stats[id.index()]);
        let (plain, bonus) = (
            Self::by_stats(amount, scale, school, stat),
            scope.snapshot.map_or(Bonus::NONE, |it| it.bonus),
        );
        let crit_chance = own_formula(scope, |it| &it.crit).unwrap_or(plain.crit_chance);
        Self {
            amount: if school.is_some() { bonus.damage } else { bonus.heal }.of(amount),
            crit_chance: bonus.crit.of(crit_chance),
            crit_multiplier: bonus.crit_damage.of(plain.crit_multiplier),
            ..plain
        }
    }
}

/// The fraction of a school's damage from the caster of `scope` that its target, `victim`, takes.
#[inline(always)]
pub(crate) fn taken_factor(scope: &Scope, victim: &Unit, school: SchoolId) -> f64 {
    match scope.defs.rules.formulas {
        None => victim.damage_taken_factor(scope.defs, school),
        Some(_) => taken_by_own_formulas(scope, victim, school),
    }
}

#[cold]
fn taken_by_own_formulas(scope: &Scope, victim: &Unit, school: SchoolId) -> f64 {
    let factor = match own_formula(scope, |it| &it.armour).filter(|_| school == SchoolId::PHYSICAL)
    {
        Some(stopped) => victim.after_resistance(scope.defs, school, (1.0 - stopped).max(0.0)),
        None => victim.damage_taken_factor(scope.defs, school),
    };
    factor * own_formula(scope, |it| &it.damage).map_or(1.0, |it| it.max(0.0))
}

/// The value of one of the game's own combat formulas, if the content has it.
#[inline(always)]
pub(crate) fn own_formula(
    scope: &Scope,
    pick: fn(&CombatFormulas) -> &Option<Expr>,
) -> Option<f64> {
    pick(scope.defs.rules.formulas.as_ref()?).as_ref().map(|formula| scope.number(formula))
}

/// Rounds an amount to whole points, clamped to `0..=limits::AMOUNT`.
pub(crate) fn round_amount(amount: f64) -> i64 {
    ((amount + 0.5) as i64).clamp(0, limits::AMOUNT)
}
