//! What applying an aura would come to: its duration after diminishing returns, and whether it is
//! weaker than the copy that its target already has.

use crate::defs::{Aura, Definitions, EffectKind, StatId};
use crate::id::{Millis, NEVER};
use crate::query::formula::Scope;
use crate::state::{ActiveAura, State, Unit};

/// How often `target` has had an aura's kind of crowd control, among the times that still count at `time`.
pub(crate) fn repeats(target: &Unit, aura: &Aura, time: Millis) -> u32 {
    let mut record = target.combat().diminished.iter();
    record.find(|entry| Some(entry.0) == aura.control && entry.2 > time).map_or(0, |entry| entry.1)
}

/// How long an aura would last on `target` if it landed at `time`. It is 0 if `target` is immune to
/// its crowd control, outright or by diminishing returns.
pub(crate) fn duration(defs: &Definitions, target: &Unit, aura: &Aura, time: Millis) -> Millis {
    match (aura.control, aura.duration) {
        (Some(control), _) if target.status.immune.controls.has(control) => 0,
        (Some(_), Some(full)) if aura.diminishes => {
            let shares = &defs.rules.diminishing;
            let share = shares.get(repeats(target, aura, time) as usize).or(shares.last());
            (full as f64 * share.unwrap_or(&1.0) + 0.5) as Millis
        }
        (_, duration) => duration.unwrap_or(NEVER),
    }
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
    match &aura.absorb {
        Some(shield) => {
            new.between(shield, 0.5) < old.between(shield, 0.5).min(applied.absorb as f64)
        }
        None => mean_amount(new, aura) < mean_amount(old, aura),
    }
}

/// The damage and healing of an aura's tick and expiry, when the caster of `scope` applies it.
fn mean_amount(scope: Scope, aura: &Aura) -> f64 {
    let stat = |stat| scope.me.map_or(1.0, |caster| caster.stat(scope.defs, stat));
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
