//! Works out the values that an aura keeps from the moment when it is applied.

use crate::defs::{Aura, Definitions, EffectKind, Expr, Fact, Id, StatId, Subject};
use crate::query::aura_strength;
use crate::query::formula::Scope;
use crate::state::{Snapshot, Unit};

/// The snapshot of `aura` if the caster of `scope` applies it to its target now, or `None` if it
/// needs none.
#[inline]
pub(crate) fn of(scope: &Scope, aura: &Aura) -> Option<Snapshot> {
    let has_amount =
        scope.impact.is_some_and(|impact| impact.amount != 0) && aura.profile.reads_amount;
    let is_needed = scope.snapshot.is_some()
        || has_amount
        || aura.snapshot
        || aura.group.is_some()
        || !aura.add_formulas.is_empty();
    is_needed.then(|| take(scope, aura)).flatten()
}

#[cold]
fn take(scope: &Scope, aura: &Aura) -> Option<Snapshot> {
    let none = Snapshot::NONE;
    let (caster, bearer, cast) = (scope.me?, scope.target?, scope.snapshot.unwrap_or(&none));
    // A formula that reads only its bearer's statistics goes on following them.
    let is_about_others = |part: &Expr| match part {
        Expr::Fact(Subject::Me | Subject::It, _) => caster.id != bearer.id,
        Expr::Fact(subject, _) => *subject != Subject::Target,
        _ => false,
    };
    let is_fixed = |formula: &Expr| {
        aura.snapshot || !formula.reads_only_stats() || formula.contains(&is_about_others)
    };
    let fixed = aura.add_formulas.iter().filter(|it| is_fixed(&it.1));
    let mut snapshot = Snapshot {
        spent: cast.spent,
        amount: scope.impact.map_or(0, |impact| impact.amount),
        bonus: cast.bonus.for_ticks(),
        added: fixed.map(|(stat, formula)| (*stat, scope.number(formula))).collect(),
        strength: aura.group.map_or(0.0, |_| aura_strength::within_group(scope, aura)),
        ..Snapshot::NONE
    };
    if aura.snapshot {
        fix_caster(&mut snapshot, scope.defs, caster, aura);
    }
    Some(snapshot).filter(|snapshot| *snapshot != Snapshot::NONE)
}

/// Stores in `snapshot` the caster's level, and those of its statistics that the aura's effects read.
pub(crate) fn fix_caster(snapshot: &mut Snapshot, defs: &Definitions, caster: &Unit, aura: &Aura) {
    let effects = [aura.effects, aura.on_expiry, aura.on_dispel].map(|list| &defs.effects[list]);
    let is_read = |&stat: &StatId| {
        let reads = |formula: &Expr| {
            formula.contains(&|part| matches!(part, Expr::Fact(_, Fact::Stat(id)) if *id == stat))
        };
        let multiplies = |own: &[StatId]| {
            [StatId::CRIT, StatId::CRIT_DAMAGE].iter().chain(own).any(|it| *it == stat)
        };
        effects.iter().copied().flatten().any(|effect| {
            effect.formulas().any(reads)
                || match effect.action {
                    EffectKind::Damage(_, own) => {
                        multiplies(&[StatId::DAMAGE_DONE, own.unwrap_or(aura.school).damage()])
                    }
                    EffectKind::Heal(_) => multiplies(&[StatId::HEALING_DONE]),
                    _ => false,
                }
        })
    };
    let stats = defs.names.stats.ids().filter(is_read);
    snapshot.stats = stats.map(|stat| (stat, caster.stats(defs)[stat.index()])).collect();
    snapshot.level = Some(caster.loadout(defs).level);
}
