//! Damage and healing: crits, armour, resistance and absorbs, and then the threat, procs, pushback
//! and deaths that follow.

use crate::context::Context;
use crate::defs::{Definitions, ProcTrigger, StatId};
use crate::event::{EventKind, Origin};
use crate::id::Id;
use crate::id::{SchoolId, UnitId};
use crate::limits;
use crate::query::{leash, relations};
use crate::rng::Purpose;
use crate::state::{Impact, Part, State};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{auras, casting, hostility, lifecycle, regen, script, threat};

/// Deals damage from the impact's source. A unit can hurt itself, but not its friends.
pub(crate) fn damage(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) {
    let (source, by) = (impact.source, impact.origin);
    if source != target && relations::are_friends(state, &state.units[source], &state.units[target])
    {
        return;
    }
    if source != target && leash::evades(ctx, state, &state.units[target], &state.units[source]) {
        return state.emit(EventKind::Immune { source, target, by });
    }
    // Start the fight, unless this is a unit that an ability hit directly: `effects` has already
    // done so for that unit, before the miss roll.
    if !(matches!(by, Origin::Ability(_))
        && impact.part != Part::SideEffects
        && impact.target == target)
    {
        hostility::provoke(ctx, state, source, target);
    }
    if state.units[target].status.immune.to_school(school) {
        return state.emit(EventKind::Immune { source, target, by });
    }
    let (critical, multiplier) =
        roll_multiplier(ctx, state, impact, [StatId::DAMAGE_DONE, school.damage()]);
    let total = round_amount(raw * multiplier * damage_taken_factor(ctx, state, target, school));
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
    procs::trigger(ctx, state, source, ProcEvent::of(impact, ProcTrigger::Hit, target, dealt));
    if critical {
        procs::trigger(ctx, state, source, ProcEvent::of(impact, ProcTrigger::Crit, target, dealt));
    }
    if matches!(by, Origin::Ability(_)) {
        regen::gain_from_hit(ctx, state, source, false);
        regen::gain_from_hit(ctx, state, target, true);
    }
    if !state.units[target].is_alive() {
        return lifecycle::die(ctx, state, target, impact);
    }
    let now = state.now;
    let combat = state.units.combat(target);
    combat.incoming.add(now, amount);
    if by == Origin::Host {
        combat.provoked_at = now;
    }
    threat::damage(ctx, state, impact, target, school, dealt);
    procs::trigger(ctx, state, target, ProcEvent::of(impact, ProcTrigger::Hurt, source, dealt));
    if dealt > 0 {
        auras::after_hit(ctx, state, target);
    }
    if amount > 0 {
        // Damage from an aura, such as a DoT tick, causes no pushback.
        if !matches!(by, Origin::Aura(_)) {
            casting::push_back(ctx, state, target);
        }
        regen::keep_regenerating(ctx, state, target);
        script::check_health(ctx, state, target, 0);
    }
}

/// Heals a living unit.
pub(crate) fn heal(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) {
    let (critical, multiplier) = roll_multiplier(ctx, state, impact, [StatId::HEALING_DONE]);
    let (source, unit) = (impact.source, &mut state.units[target]);
    let total = round_amount(raw * multiplier * unit.stat(ctx, StatId::HEALING_TAKEN).max(0.0));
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
    if amount > 0 && !has_no_source(impact, target) {
        threat::healing(ctx, state, impact, target, school, amount);
    }
    procs::trigger(ctx, state, source, ProcEvent::of(impact, ProcTrigger::Heal, target, amount));
    procs::trigger(ctx, state, target, ProcEvent::of(impact, ProcTrigger::Healed, source, amount));
}

/// Kills a living unit outright, ignoring immunities, absorbs and evade.
pub(crate) fn kill(ctx: &Context, state: &mut State, impact: &Impact, target: UnitId) {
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
    lifecycle::die(ctx, state, target, impact);
}

/// Whether the host made this change with no source, in which case the target stands in as one.
fn has_no_source(impact: &Impact, target: UnitId) -> bool {
    impact.origin == Origin::Host && impact.source == target
}

/// Rolls for a crit. Returns whether it is one, and the source's total multiplier: the impact's
/// scale, the stats in `factors` and any crit bonus. Amounts from the host get neither.
fn roll_multiplier<const N: usize>(
    defs: &Definitions,
    state: &mut State,
    impact: &Impact,
    factors: [StatId; N],
) -> (bool, f64) {
    if impact.origin == Origin::Host {
        return (false, 1.0);
    }
    let source = &mut state.units[impact.source];
    let critical = source.rng.passes(Purpose::Crit, source.stat(defs, StatId::CRIT));
    let stats = source.stats(defs);
    let multiply = |product, stat: StatId| product * stats[stat.index()].max(0.0);
    let product = factors.into_iter().fold(impact.scale, multiply);
    (critical, if critical { multiply(product, StatId::CRIT_DAMAGE) } else { product })
}

/// The fraction of a school's damage that a unit takes, after armour, resistance and the
/// `damage_taken` stat.
fn damage_taken_factor(defs: &Definitions, state: &State, id: UnitId, school: SchoolId) -> f64 {
    let stats = state.units[id].stats(defs);
    let stat = |stat: StatId| stats[stat.index()];
    let armour = if school == SchoolId::PHYSICAL { stat(StatId::ARMOUR).max(0.0) } else { 0.0 };
    let scale = defs.rules.armour_scale;
    scale / (scale + armour)
        * (1.0 - stat(school.resistance())).max(0.0)
        * stat(StatId::DAMAGE_TAKEN).max(0.0)
}

/// Rounds an amount to whole points, clamped to `0..=limits::AMOUNT`.
fn round_amount(amount: f64) -> i64 {
    ((amount + 0.5) as i64).clamp(0, limits::AMOUNT)
}
