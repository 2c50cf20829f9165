//! Damage and healing: crits, armour, resistance and absorbs, and then the threat, procs, pushback
//! and deaths that follow.

use crate::context::Context;
use crate::defs::{Definitions, ProcTrigger, StatId};
use crate::event::{EventKind, Origin};
use crate::id::Id;
use crate::id::{SchoolId, UnitId};
use crate::limits;
use crate::query::{areas, leash, relations};
use crate::rng::Purpose;
use crate::state::{Impact, Part, State, Unit};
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
    let is_shielded = matches!(by, Origin::Ability(_))
        && areas::is_shielded(ctx, state, &state.units[target], state.units[source].at(state.now));
    if state.units[target].status.immune.to_school(school) || is_shielded {
        return state.emit(EventKind::Immune { source, target, by });
    }
    let (critical, multiplier) =
        roll_multiplier(ctx, state, impact, [StatId::DAMAGE_DONE, school.damage()]);
    let total =
        round_amount(raw * multiplier * state.units[target].damage_taken_factor(ctx, school));
    let absorbed = auras::absorb(state, target, total);
    let unit = &mut state.units[target];
    let (was_alive, amount) = (unit.is_alive(), (total - absorbed).min(unit.health));
    unit.health -= amount;
    let overkill = total - absorbed - amount;
    state.emit(EventKind::Damage { source, target, by, amount, overkill, absorbed, critical });
    if !was_alive {
        return;
    }
    // Procs such as a leech go by the health that was lost. Threat counts what a shield took too.
    let dealt = amount + absorbed;
    procs::trigger(ctx, state, source, ProcEvent::of(impact, ProcTrigger::Hit, target, amount));
    if critical {
        procs::trigger(
            ctx,
            state,
            source,
            ProcEvent::of(impact, ProcTrigger::Crit, target, amount),
        );
    }
    if matches!(by, Origin::Ability(_)) {
        regen::gain_from_hit(ctx, state, source, false);
        regen::gain_from_hit(ctx, state, target, true);
    }
    if !state.units[target].is_alive() {
        lifecycle::die(ctx, state, target, impact);
        return share_with_pool(ctx, state, impact, target);
    }
    let now = state.now;
    let combat = state.units.combat(target);
    combat.incoming.add(now, amount);
    if by == Origin::Host {
        combat.provoked_at = now;
    }
    threat::damage(ctx, state, impact, target, school, dealt);
    procs::trigger(ctx, state, target, ProcEvent::of(impact, ProcTrigger::Hurt, source, amount));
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
        share_with_pool(ctx, state, impact, target);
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
    share_with_pool(ctx, state, impact, target);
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
    share_with_pool(ctx, state, impact, target);
}

/// Gives the teammates that share health with `id` its fraction of health, or kills them with it.
#[inline]
pub(crate) fn share_with_pool(ctx: &Context, state: &mut State, impact: &Impact, id: UnitId) {
    if ctx.kinds[state.units[id].kind].health_pool.is_some() {
        level_pool(ctx, state, impact, id);
    }
}

#[cold]
fn level_pool(ctx: &Context, state: &mut State, impact: &Impact, id: UnitId) {
    let (unit, pool) = (&state.units[id], |unit: &Unit| &ctx.kinds[unit.kind].health_pool);
    let (team, shared, share) = (unit.team, pool(unit), unit.health_share());
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        list.extend(
            state.teams[team]
                .everyone()
                .filter(|&other| other != id && pool(&state.units[other]) == shared),
        );
    };
    state.for_each(gather, |state, other| {
        let Some(unit) = state.units.living(other) else { return };
        if share > 0.0 {
            let health = ((unit.max_health as f64 * share + 0.5) as i64).max(1);
            regen::set_health(ctx, state, other, health);
            script::check_health(ctx, state, other, impact.depth);
        } else {
            let amount = -std::mem::take(&mut state.units[other].health);
            state.emit(EventKind::HealthChanged { unit: other, amount });
            lifecycle::die(ctx, state, other, impact);
        }
    });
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

/// Rounds an amount to whole points, clamped to `0..=limits::AMOUNT`.
fn round_amount(amount: f64) -> i64 {
    ((amount + 0.5) as i64).clamp(0, limits::AMOUNT)
}
