//! Damage and healing: crits, armour, resistance and absorbs, and then the threat, procs, pushback
//! and deaths that follow.

use smallvec::SmallVec;

use crate::context::Context;
use crate::defs::{Defence, ProcTrigger, Protections, StatId};
use crate::event::{EventKind, Origin};
use crate::id::{SchoolId, UnitId};
use crate::query::formula::Scope;
use crate::query::potency::{self, Potency, round_amount};
use crate::query::{areas, leash, relations};
use crate::rng::Purpose;
use crate::state::{Impact, Part, State, Unit};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{auras, casting, credit, hostility, lifecycle, regen, script, threat};

/// Deals damage from the impact's source. A unit can hurt itself, but not its friends.
#[inline]
pub(crate) fn damage(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) {
    deal(ctx, state, impact, target, Amount::Raw(raw), school);
}

/// An amount of damage on its way to a unit.
#[derive(Clone, Copy)]
enum Amount {
    /// An effect's amount, before anyone's statistics.
    Raw(f64),
    /// A part of a hit on another unit. It is not lessened again, and is not passed on further.
    PassedOn(i64),
}

/// The one caller of [`land`], so that all which that calls is inlined.
#[inline(never)]
fn deal(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    amount: Amount,
    school: SchoolId,
) {
    let mut parts = None;
    let hit = match amount {
        Amount::PassedOn(total) => Hit { total, school, critical: false },
        Amount::Raw(raw) => {
            let Some(mut hit) = work_out(ctx, state, impact, target, raw, school) else { return };
            if state.units[target].status.immune.protections.has(Protections::DIVERTS) {
                parts = Some(divert(ctx, state, impact, target, &mut hit));
            }
            hit
        }
    };
    land(ctx, state, impact, target, hit);
    if let Some(parts) = parts {
        pass_on(ctx, state, parts, school);
    }
}

/// Starts the fight, and works out the hit that `raw` damage makes. `None` if the target takes none.
#[inline(always)]
fn work_out(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    raw: f64,
    school: SchoolId,
) -> Option<Hit> {
    let (source, by) = (impact.source, impact.origin);
    if source != target && relations::are_friends(state, &state.units[source], &state.units[target])
    {
        return None;
    }
    if source != target && leash::evades(ctx, state, &state.units[target], &state.units[source]) {
        state.emit(EventKind::Immune { source, target, by });
        return None;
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
        state.emit(EventKind::Immune { source, target, by });
        return None;
    }
    let scope = &Scope::of_impact(ctx, state, impact, target);
    let (potency, victim) = (potency(scope, impact, raw, Some(school)), &state.units[target]);
    let taken = potency::taken_factor(scope, victim, school);
    let critical = state.units[source].rng.passes(Purpose::Crit, potency.crit_chance);
    let mut total = round_amount(potency.total(critical) * taken);
    if impact.is_blocked {
        total -= block(ctx, state, impact, target, total);
    }
    Some(Hit { total, school, critical })
}

/// Damage after its target's armour, resistance and block, but before its shields.
#[derive(Clone, Copy)]
struct Hit {
    total: i64,
    school: SchoolId,
    critical: bool,
}

/// Reports a block of `damage`, and returns how much of it the block takes off.
#[cold]
fn block(ctx: &Context, state: &mut State, impact: &Impact, target: UnitId, damage: i64) -> i64 {
    let amount = round_amount(state.units[target].stat(ctx, StatId::BLOCK_VALUE)).min(damage);
    let source = impact.source;
    state.emit(EventKind::Blocked { source, target, by: impact.origin, amount });
    procs::trigger(ctx, state, target, ProcEvent::of(impact, ProcTrigger::Block, source, amount));
    amount
}

/// The parts of a hit that other units take instead, each with its amount.
type Parts = SmallVec<[(Impact, i64); 2]>;

/// Takes off `hit` what its target's auras pass on, to the attacker or to their casters.
#[cold]
fn divert(ctx: &Context, state: &State, impact: &Impact, target: UnitId, hit: &mut Hit) -> Parts {
    let mut parts = Parts::new();
    for applied in state.units[target].combat().auras.iter().filter(|it| !it.is_suppressed) {
        let aura = &ctx.auras[applied.aura];
        let reflected = Impact {
            depth: impact.depth + 1,
            ..Impact::new(target, impact.source, impact.effects, Origin::Aura(applied.aura))
        };
        let shared =
            Impact { target: applied.source, ..Impact { source: impact.source, ..reflected } };
        for (part, fraction) in [(reflected, aura.reflect), (shared, aura.share)] {
            let takes_it = part.target != target && state.units.is_alive(part.target);
            if fraction > 0.0 && takes_it && aura.absorbs_school(hit.school) {
                let fraction = (fraction * f64::from(applied.stacks)).min(1.0);
                parts.push((part, round_amount(hit.total as f64 * fraction)));
                hit.total -= parts[parts.len() - 1].1;
            }
        }
    }
    parts
}

#[cold]
fn pass_on(ctx: &Context, state: &mut State, parts: Parts, school: SchoolId) {
    for (part, total) in parts {
        let Impact { source, target, origin: by, .. } = part;
        match state.units.living(target).filter(|_| state.units.get(source).is_some()) {
            Some(unit) if unit.status.immune.to_school(school) => {
                state.emit(EventKind::Immune { source, target, by })
            }
            Some(_) => {
                hostility::provoke(ctx, state, source, target);
                deal(ctx, state, &part, target, Amount::PassedOn(total), school);
            }
            None => {}
        }
    }
}

/// Takes a hit off a unit's shields and health, with the threat, credit, procs and death that follow.
#[inline(always)]
fn land(ctx: &Context, state: &mut State, impact: &Impact, target: UnitId, hit: Hit) {
    let (Hit { total, school, critical }, source, by) = (hit, impact.source, impact.origin);
    let absorbed = auras::absorb(ctx, state, target, total, school);
    let unit = &mut state.units[target];
    let (was_alive, amount) = (unit.is_alive(), (total - absorbed).min(unit.health));
    unit.health -= amount;
    let has_source = !procs::has_no_source(unit, impact);
    if unit.behaviour(ctx).is_some_and(|behaviour| behaviour.defends_by(Defence::Flee)) {
        state.units.notify(target);
    }
    let overkill = total - absorbed - amount;
    state.emit(EventKind::Damage { source, target, by, amount, overkill, absorbed, critical });
    if !was_alive {
        return;
    }
    // Procs such as a leech go by the health that was lost. Threat counts what a shield took too.
    let dealt = amount + absorbed;
    let event = |occurrence, other| ProcEvent {
        school: Some(school),
        ..ProcEvent::of(impact, occurrence, other, amount)
    };
    if source != target {
        credit::damage(state, target, source, dealt);
    }
    if has_source {
        procs::trigger(ctx, state, source, event(ProcTrigger::Hit, target));
        if critical {
            procs::trigger(ctx, state, source, event(ProcTrigger::Crit, target));
        }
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
    procs::trigger(ctx, state, target, event(ProcTrigger::Hurt, source));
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
    let potency = potency(&Scope::of_impact(ctx, state, impact, target), impact, raw, None);
    let critical = state.units[impact.source].rng.passes(Purpose::Crit, potency.crit_chance);
    let (source, unit) = (impact.source, &mut state.units[target]);
    let total =
        round_amount(potency.total(critical) * unit.stat(ctx, StatId::HEALING_TAKEN).max(0.0));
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
    if !procs::has_no_source(&state.units[target], impact) {
        if amount > 0 {
            threat::healing(ctx, state, impact, target, school, amount);
            credit::healing(state, target, source, amount);
        }
        procs::trigger(
            ctx,
            state,
            source,
            ProcEvent::of(impact, ProcTrigger::Heal, target, amount),
        );
    }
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
    if source != target {
        credit::damage(state, target, source, amount);
    }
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

/// What the source of `impact` makes of an amount of damage of `school`, or of healing if there is
/// none. It has no say in an amount from the host, or in a `flat` one.
#[inline(always)]
fn potency(scope: &Scope, impact: &Impact, raw: f64, school: Option<SchoolId>) -> Potency {
    match scope.me.filter(|_| impact.origin != Origin::Host && !impact.is_flat) {
        Some(source) => Potency::of(scope, source, raw, impact.scale, school),
        None => Potency::flat(raw, impact.scale),
    }
}
