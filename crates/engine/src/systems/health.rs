//! Damage and healing, from the raw amount to all that follows from it.

use crate::defs::{Definitions, Occasion, StatId};
use crate::dice::Purpose;
use crate::event::{EventKind, Origin};
use crate::id::{SchoolId, UnitId};
use crate::limits;
use crate::query::{senses, sides};
use crate::realm::Realm;
use crate::state::{Impact, Part, State};
use crate::systems::procs::{self, Happening};
use crate::systems::{auras, casting, hostility, life, script, threat, upkeep};

/// Deals damage from the impact's source. A unit can hurt itself, but not its friends.
pub(crate) fn damage(
    realm: &Realm,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) {
    let (source, by) = (impact.source, impact.origin);
    if source != target && sides::are_friends(state, &state.units[source], &state.units[target]) {
        return;
    }
    if source != target && senses::evades(realm, state, &state.units[target], &state.units[source])
    {
        return state.emit(EventKind::Immune { source, target, by });
    }
    // An ability has provoked whom it hit before it rolled to miss.
    if !(matches!(by, Origin::Ability(_)) && impact.part != Part::Side && impact.target == target) {
        hostility::provoke(realm, state, source, target);
    }
    if state.units[target].status.immune.to_school(school) {
        return state.emit(EventKind::Immune { source, target, by });
    }
    let (critical, strength) =
        strength(realm, state, impact, [StatId::DAMAGE_DONE, school.damage()]);
    let total = whole(raw * strength * exposure(realm, state, target, school));
    let absorbed = auras::absorb(state, target, total);
    let unit = &mut state.units[target];
    let (was_alive, amount) = (unit.is_alive(), (total - absorbed).min(unit.health));
    unit.health -= amount;
    let overkill = total - absorbed - amount;
    state.emit(EventKind::Damage { source, target, by, amount, overkill, absorbed, critical });
    if !was_alive {
        return;
    }
    let dealt = amount + absorbed;
    procs::offer(realm, state, source, Happening::of(impact, Occasion::Hit, target, dealt));
    if critical {
        procs::offer(realm, state, source, Happening::of(impact, Occasion::Crit, target, dealt));
    }
    if matches!(by, Origin::Ability(_)) {
        upkeep::gain_from_hit(realm, state, source, false);
        upkeep::gain_from_hit(realm, state, target, true);
    }
    if !state.units[target].is_alive() {
        return life::die(realm, state, target, impact);
    }
    let now = state.now;
    let combat = state.units.combat(target);
    combat.incoming.add(now, amount);
    if by == Origin::Host {
        combat.provoked_at = now;
    }
    threat::damage(realm, state, impact, target, school, dealt);
    procs::offer(realm, state, target, Happening::of(impact, Occasion::Hurt, source, dealt));
    if dealt > 0 {
        auras::after_hit(realm, state, target);
    }
    if amount > 0 {
        if !matches!(by, Origin::Aura(_)) {
            casting::push_back(realm, state, target);
        }
        upkeep::keep_regenerating(realm, state, target);
        script::check_health(realm, state, target, 0);
    }
}

/// Heals a living unit.
pub(crate) fn heal(
    realm: &Realm,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) {
    let (critical, strength) = strength(realm, state, impact, [StatId::HEALING_DONE]);
    let (source, unit) = (impact.source, &mut state.units[target]);
    let total = whole(raw * strength * unit.stat(realm, StatId::HEALING_TAKEN).max(0.0));
    let amount = total.min(unit.max_health - unit.health);
    unit.health += amount;
    state.emit(EventKind::Healed {
        source,
        target,
        by: impact.origin,
        amount,
        overheal: total - amount,
        critical,
    });
    if amount > 0 && !is_from_nobody(impact, target) {
        threat::healing(realm, state, impact, target, school, amount);
    }
    procs::offer(realm, state, source, Happening::of(impact, Occasion::Heal, target, amount));
    procs::offer(realm, state, target, Happening::of(impact, Occasion::Healed, source, amount));
}

/// Kills a living unit, whatever protects it.
pub(crate) fn kill(realm: &Realm, state: &mut State, impact: &Impact, target: UnitId) {
    let amount = std::mem::take(&mut state.units[target].health);
    let (source, by) = (impact.source, impact.origin);
    state.emit(EventKind::Damage {
        source,
        target,
        by,
        amount,
        overkill: 0,
        absorbed: 0,
        critical: false,
    });
    life::die(realm, state, target, impact);
}

fn is_from_nobody(impact: &Impact, target: UnitId) -> bool {
    impact.origin == Origin::Host && impact.source == target
}

/// Whether the source crits, and its whole factor on the amount. The host's amounts are its own.
fn strength<const N: usize>(
    defs: &Definitions,
    state: &mut State,
    impact: &Impact,
    factors: [StatId; N],
) -> (bool, f64) {
    if impact.origin == Origin::Host {
        return (false, 1.0);
    }
    let source = &mut state.units[impact.source];
    let critical = source.dice.passes(Purpose::Crit, source.stat(defs, StatId::CRIT));
    let factors = factors.into_iter().chain(critical.then_some(StatId::CRIT_DAMAGE));
    (
        critical,
        factors.fold(impact.scale, |product, stat| product * source.stat(defs, stat).max(0.0)),
    )
}

/// The share of a school's damage that gets through to a unit.
fn exposure(defs: &Definitions, state: &State, id: UnitId, school: SchoolId) -> f64 {
    let stat = |stat| state.units[id].stat(defs, stat);
    let armour = if school == SchoolId::PHYSICAL { stat(StatId::ARMOUR).max(0.0) } else { 0.0 };
    let scale = defs.rules.armour_scale;
    scale / (scale + armour)
        * (1.0 - stat(school.resistance())).max(0.0)
        * stat(StatId::DAMAGE_TAKEN).max(0.0)
}

/// Rounds an amount to whole points within the limit.
fn whole(amount: f64) -> i64 {
    ((amount + 0.5) as i64).clamp(0, limits::AMOUNT)
}
