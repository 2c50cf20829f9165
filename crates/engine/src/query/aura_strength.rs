//! What applying an aura would come to: its duration after diminishing returns, its strength in its
//! group, and whether it is weaker than the copy that its target already has.

use crate::defs::{Amount, Aura, Definitions, EffectKind, Id, StatId, millis};
use crate::id::{Millis, NEVER};
use crate::query::formula::{Scope, seconds};
use crate::state::{ActiveAura, Snapshot, State, Unit};

/// How often `target` has had an aura's kind of crowd control, among the times that still count at `time`.
pub(crate) fn repeats(target: &Unit, aura: &Aura, time: Millis) -> u32 {
    let mut record = target.combat().diminished.iter();
    record.find(|entry| Some(entry.0) == aura.control && entry.2 > time).map_or(0, |entry| entry.1)
}

/// How long an aura lasts if the caster of `scope` applies it, before diminishing returns.
pub(crate) fn full_duration(scope: &Scope, aura: &Aura) -> Option<Millis> {
    let time = aura.duration_formula.as_ref().map_or(aura.duration?, |it| millis(scope.number(it)));
    Some(scope.snapshot.map_or(time, |snapshot| snapshot.bonus.duration.of_time(time)))
}

/// How long an aura from the caster of `scope` would last on `target` if it landed at `time`. It is 0
/// if `target` is immune to its crowd control, outright or by diminishing returns.
pub(crate) fn duration(scope: &Scope, target: &Unit, aura: &Aura, time: Millis) -> Millis {
    match (aura.control, full_duration(scope, aura)) {
        (Some(control), _) if target.status.immune.controls.has(control) => 0,
        (Some(_), Some(full)) if aura.diminishes => {
            let shares = &scope.defs.rules.diminishing;
            let share = shares.get(repeats(target, aura, time) as usize).or(shares.last());
            (full as f64 * share.unwrap_or(&1.0) + 0.5) as Millis
        }
        (_, duration) => duration.unwrap_or(NEVER),
    }
}

/// The strength of one stack of an aura within its group: its `strength`, or else the sum of the
/// fractions by which it changes its bearer's statistics, abilities and health.
pub(crate) fn within_group(scope: &Scope, aura: &Aura) -> f64 {
    let Some(bearer) = scope.target.filter(|_| aura.strength.is_none()) else {
        return aura.strength.as_ref().map_or(0.0, |strength| scope.number(strength));
    };
    let stats = &bearer.loadout(scope.defs).stats;
    let fraction = |stat: StatId, add: f64| add.abs() / stats[stat.index()].abs().max(1.0);
    let modifiers =
        aura.modifiers.iter().map(|it| fraction(it.stat, it.add) + (it.multiply - 1.0).abs());
    let formulas = aura.add_formulas.iter().map(|it| fraction(it.0, scope.number(&it.1)));
    let of_abilities = aura.modify.iter().flat_map(|modifier| {
        let added = modifier.add.iter().map(|it| scope.number(&it.1).abs());
        added.chain(modifier.multiply.iter().map(|it| (it.1 - 1.0).abs()))
    });
    let shield = aura.absorb.as_ref().map_or(0.0, |shield| scope.between(shield, 0.5));
    let each_second = mean_amount(*scope, aura) / aura.every.map_or(1.0, seconds);
    let health = fraction(StatId::MAX_HEALTH, shield + each_second) + aura.reflect + aura.share;
    modifiers.chain(formulas).chain(of_abilities).fold(health, |sum, part| sum + part)
}

/// Whether `caster`'s copy of an aura would be weaker than `applied`, which another caster has put
/// on `bearer`. A shield is compared with what is left of the old one.
pub(crate) fn is_weaker(
    defs: &Definitions,
    state: &State,
    caster: &Unit,
    bearer: &Unit,
    applied: &ActiveAura,
) -> bool {
    let Some(other) = state.units.get(applied.source).filter(|other| other.id != caster.id) else {
        return false;
    };
    let aura = &defs.auras[applied.aura];
    let [new, old] = [caster, other].map(|unit| Scope::of(defs, state, unit, Some(bearer)));
    let old = Scope { snapshot: bearer.combat().snapshot_of(applied), ..old };
    // The two casters are compared as if they had spent the same.
    let own = old.snapshot.map(|it| Snapshot { spent: it.spent, ..Snapshot::NONE });
    let new = Scope { snapshot: own.as_ref(), ..new };
    let added = |scope: Scope| {
        aura.add_formulas.iter().fold(0.0, |sum, it| sum + scope.number(&it.1).abs())
    };
    match &aura.absorb {
        Some(shield) => {
            new.between(shield, 0.5) < old.between(shield, 0.5).min(applied.absorb as f64)
        }
        None => mean_amount(new, aura) + added(new) < mean_amount(old, aura) + added(old),
    }
}

/// The damage and healing of an aura's tick and expiry, when the caster of `scope` applies it.
fn mean_amount(scope: Scope, aura: &Aura) -> f64 {
    let present = |stat| scope.me.map_or(1.0, |caster| caster.stat(scope.defs, stat));
    let stat = |stat| scope.snapshot.and_then(|it| it.stat(stat)).unwrap_or_else(|| present(stat));
    let effects = [aura.effects, aura.on_expiry].into_iter().flat_map(|it| &scope.defs.effects[it]);
    effects.fold(0.0, |sum, effect| match &effect.action {
        EffectKind::Heal(amount) => sum + scope.between(amount, 0.5) * stat(StatId::HEALING_DONE),
        EffectKind::Damage(amount, school) => {
            let done = stat(StatId::DAMAGE_DONE) * stat(school.unwrap_or(aura.school).damage());
            sum + scope.between(amount, 0.5) * done
        }
        _ => sum,
    })
}

/// What a shield absorbs if the caster of `scope` applies it, where `roll` is from 0 to 1.
pub(crate) fn shield(scope: &Scope, amount: &Amount, roll: f64) -> f64 {
    let amount = scope.between(amount, roll).max(0.0);
    scope.snapshot.map_or(amount, |snapshot| snapshot.bonus.heal.of(amount))
}
