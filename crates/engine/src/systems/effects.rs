//! Executes effects (damage, heal, aura, summon, knockback and so on). An `Impact` is a list of
//! effects from one source to one target, and they run in the order listed.

use crate::command::{Intent, Politics};
use crate::context::Context;
use crate::defs::{
    Amount, Definitions, EffectKind, EffectsId, ProcTrigger, Recipient, StatId, TargetType,
    ThreatChange,
};
use crate::event::{EventKind, Origin, Saying};
use crate::id::{AbilityId, SchoolId, UnitId};
use crate::limits::{self, Limit};
use crate::query::formula::Scope;
use crate::query::{cast_checks, leash, relations};
use crate::rng::Purpose;
use crate::space::Point;
use crate::state::{Cooldown, Impact, Part, State};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{
    auras, casting, delivery, factions, health, hostility, lifecycle, movement, regen, script,
    spawning, threat,
};

/// The distance at which a pull or a charge stops, as a fraction of melee range.
const PULL_STOP_SHARE: f32 = 0.7;

/// Resolves one queued impact: rolls for a miss, then runs its effects. Does nothing if its source
/// or its target has despawned.
pub(crate) fn resolve(ctx: &Context, state: &mut State, impact: &Impact) {
    let in_play = |state: &State| {
        state.units.get(impact.source).and(state.units.get(impact.target)).is_some()
    };
    if !in_play(state) || misses(ctx, state, impact) {
        return;
    }
    run(ctx, state, impact, impact.effects);
    // Health triggers fire one at a time, so look for the next now that this one has run.
    if impact.origin == Origin::Script && in_play(state) {
        script::check_health(ctx, state, impact.source, impact.depth);
    }
}

/// Runs each effect in a list that has a recipient and whose `when` condition holds.
fn run(ctx: &Context, state: &mut State, impact: &Impact, effects: EffectsId) {
    for effect in &ctx.effects[effects] {
        // An AoE or a chain sends a `Hit` impact to each victim, and one `SideEffects` impact for the
        // effects that name their own recipient, so that those run once per cast.
        let skipped_part = if effect.on.is_some() { Part::Hit } else { Part::SideEffects };
        let Some(target) =
            recipient(state, impact, effect.on).filter(|_| impact.part != skipped_part)
        else {
            continue;
        };
        let applies = effect.when.as_ref().is_none_or(|condition| {
            let random_bits = if condition.has_chance() {
                state.units[impact.source].rng.bits(Purpose::Effect)
            } else {
                0
            };
            Scope { random_bits, ..scope(ctx, state, impact, impact.target) }.holds(condition)
        });
        if applies && state.spend_work(impact.source) {
            apply_effect(ctx, state, impact, target, &effect.action);
        }
    }
}

/// Whether an ability used on a non-friend is evaded, misses or is dodged. Unless the target
/// evades, the attempt starts a fight whether it hits or not.
fn misses(ctx: &Context, state: &mut State, impact: &Impact) -> bool {
    let (Origin::Ability(id), source, target) = (impact.origin, impact.source, impact.target)
    else {
        return false;
    };
    if impact.part == Part::SideEffects
        || relations::are_friends(state, &state.units[source], &state.units[target])
    {
        return false;
    }
    if leash::evades(ctx, state, &state.units[target], &state.units[source]) {
        state.emit(EventKind::Immune { source, target, by: impact.origin });
        return true;
    }
    hostility::provoke(ctx, state, source, target);
    if impact.depth == 0 && state.units[target].behaviour.is_some() {
        state.units.combat(target).provoked_at = state.now;
    }
    let dodgeable = state.units[source].ability(ctx, id).school == SchoolId::PHYSICAL
        && cast_checks::can_act(&state.units[target]).is_ok();
    let dodge = if dodgeable { state.units[target].stat(ctx, StatId::DODGE) } else { 0.0 };
    let chance = state.units[source].stat(ctx, StatId::MISS) + dodge;
    let missed = state.units[source].rng.passes(Purpose::Miss, chance);
    if missed {
        state.emit(EventKind::Missed { source, target, by: impact.origin });
        procs::trigger(ctx, state, target, ProcEvent::of(impact, ProcTrigger::Dodge, source, 0));
    }
    missed
}

/// The unit that an effect applies to: the one that its `on` key names, or else the impact's
/// target.
fn recipient(state: &State, impact: &Impact, on: Option<Recipient>) -> Option<UnitId> {
    let source = state.units.get(impact.source)?;
    let id = match on {
        None => impact.target,
        Some(Recipient::Caster) => impact.source,
        Some(Recipient::Victim) => source.target?,
        Some(Recipient::Pet) => source.combat().pet?,
        Some(Recipient::Owner) => source.owner?,
    };
    state.units.get(id).map(|unit| unit.id)
}

fn scope<'a>(
    defs: &'a Definitions,
    state: &'a State,
    impact: &Impact,
    target: UnitId,
) -> Scope<'a> {
    let scope = Scope::of(defs, state, &state.units[impact.source], state.units.get(target));
    Scope { stacks: impact.stacks, amount: impact.amount, ..scope }
}

/// Evaluates an amount, rolling between its minimum and maximum if it is a range.
fn roll(
    defs: &Definitions,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    amount: &Amount,
) -> f64 {
    let share = if amount.max.is_some() {
        state.units[impact.source].rng.roll(Purpose::Amount)
    } else {
        0.0
    };
    scope(defs, state, impact, target).between(amount, share)
}

/// Applies one effect to `target`.
fn apply_effect(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    action: &EffectKind,
) {
    let (source, by, now) = (impact.source, impact.origin, state.now);
    let school = match by {
        Origin::Ability(id) => state.units[source].ability(ctx, id).school,
        Origin::Aura(id) => ctx.auras[id].school,
        _ => SchoolId::PHYSICAL,
    };
    let place = |state: &State, id: UnitId| state.units[id].at(now);
    match *action {
        EffectKind::Damage(ref amount, own) => {
            let raw = roll(ctx, state, impact, target, amount);
            health::damage(ctx, state, impact, target, raw, own.unwrap_or(school));
        }
        EffectKind::Summon(ref summon) => {
            spawning::summon(
                ctx,
                state,
                source,
                summon,
                impact.point.unwrap_or(place(state, target)),
            );
        }
        EffectKind::Cast(ability) => cast(ctx, state, impact, target, ability),
        EffectKind::OneOf(ref choices) => {
            if matches!(by, Origin::Ability(_))
                && (impact.part == Part::SideEffects || impact.target != target)
            {
                // The chosen effects treat `target` as the unit that the ability hit, and so assume
                // that it has been provoked. The miss roll did not do that for this unit.
                hostility::provoke(ctx, state, source, target);
            }
            let total: f64 = choices.iter().map(|choice| choice.0).sum();
            let mut left = state.units[source].rng.roll(Purpose::Effect) * total;
            let chosen = choices.iter().find(|choice| {
                left -= choice.0;
                left < 0.0
            });
            chosen.into_iter().for_each(|choice| {
                run(ctx, state, &Impact { target, part: Part::All, ..*impact }, choice.1)
            });
        }
        EffectKind::Say(line) => state.emit(EventKind::Said { unit: source, text: Saying(line) }),
        EffectKind::Host(effect, ref amount) => {
            let amount = roll(ctx, state, impact, target, amount);
            let point = impact.point.unwrap_or(place(state, target));
            state.emit(EventKind::HostEffect { effect, source, target, by, amount, point });
        }
        EffectKind::Resurrect(share) => {
            if cast_checks::is_valid_target(
                state,
                &state.units[source],
                TargetType::DeadAlly,
                &state.units[target],
            ) {
                lifecycle::revive(ctx, state, target, share);
            }
        }
        // The effects below this arm apply only to a living recipient.
        _ if !state.units[target].is_alive() => {}
        EffectKind::Heal(ref amount) => {
            let raw = roll(ctx, state, impact, target, amount);
            health::heal(ctx, state, impact, target, raw, school);
        }
        EffectKind::Kill => health::kill(ctx, state, impact, target),
        EffectKind::Resource(ref changes) => {
            for (resource, amount) in changes {
                let amount = roll(ctx, state, impact, target, amount);
                regen::gain(state, target, *resource, amount);
            }
        }
        EffectKind::Aura(aura, stacks) => {
            auras::apply(ctx, state, source, target, aura, stacks, by)
        }
        EffectKind::RemoveAura(aura) => auras::remove(ctx, state, target, aura),
        EffectKind::Dispel(ref types, most) => {
            let friend = relations::are_friends(state, &state.units[source], &state.units[target]);
            auras::dispel(ctx, state, target, friend, types, most);
        }
        EffectKind::Interrupt(lockout) => casting::interrupt(ctx, state, source, target, lockout),
        EffectKind::Knockback(metres) => {
            throw(
                ctx,
                state,
                impact,
                target,
                impact.point.unwrap_or(place(state, source)),
                -metres,
            );
        }
        EffectKind::Pull(metres) => {
            throw(ctx, state, impact, target, impact.point.unwrap_or(place(state, source)), metres);
        }
        EffectKind::Charge(metres) => {
            throw(ctx, state, impact, source, place(state, target), metres)
        }
        EffectKind::Threat(ref change, whose) => {
            let amount = match change {
                ThreatChange::Add(amount) | ThreatChange::Shift(amount, _) => {
                    roll(ctx, state, impact, target, amount)
                }
                ThreatChange::Taunt(_)
                | ThreatChange::Fixate(_)
                | ThreatChange::Detaunt(_)
                | ThreatChange::Scale(_)
                | ThreatChange::Wipe => 0.0,
            };
            threat::effect(ctx, state, impact, target, (change, whose), amount);
        }
        EffectKind::Redirect(share, lasts) => {
            state.units.combat(source).redirect = Some((target, share, now + lasts))
        }
        EffectKind::ResetCooldown(ability) => {
            state.units.combat(target).cooldown_ends(Cooldown::Ability(ability), 0)
        }
        EffectKind::Faction(faction) => {
            _ = factions::apply(ctx, state, Politics::Faction(state.units[target].team, faction))
        }
        EffectKind::Ally(forms) => {
            let team = state.units[target].team;
            // The refusal is ignored: an effect that would ally a team with itself does nothing.
            _ = factions::apply(
                ctx,
                state,
                if forms {
                    Politics::AllyWithUnit(team, source)
                } else {
                    Politics::BreakAlliance(team)
                },
            );
        }
        EffectKind::Phase(phase) => script::enter(ctx, state, source, phase),
    }
}

/// Runs a `cast` effect: delivers another ability with no cast time, cost or cooldown. It is aimed
/// at `target` if that is valid for the ability, and otherwise at the caster's default target.
fn cast(ctx: &Context, state: &mut State, impact: &Impact, target: UnitId, id: AbilityId) {
    let source = &state.units[impact.source];
    let ability = source.ability(ctx, id);
    let mut intent = Intent::new(id);
    let on_itself = target == source.id && ability.profile.harmful;
    if !on_itself
        && cast_checks::is_valid_target(state, source, ability.profile.aim, &state.units[target])
    {
        intent = intent.on(target);
    }
    let intent = cast_checks::with_default_target(state, source, ability, intent);
    if impact.depth >= limits::CHAIN_DEPTH {
        state.report_limit(impact.source, Limit::ChainDepth);
    } else if intent.target.is_some() {
        delivery::deliver(ctx, state, impact.source, intent, None, impact.depth + 1);
    }
}

/// Forced movement for knockback, pull and charge. Moves a living unit up to `metres` towards
/// `anchor`, or away from it if `metres` is negative. A wall stops the unit short.
fn throw(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    id: UnitId,
    anchor: Point,
    metres: f32,
) {
    let Some(unit) = state.units.living(id) else { return };
    if id != impact.source && unit.status.immune.knockback {
        return state.emit(EventKind::Immune {
            source: impact.source,
            target: id,
            by: impact.origin,
        });
    }
    let gap = (unit.at(state.now).ground_distance(anchor)
        - ctx.rules.melee_range * PULL_STOP_SHARE)
        .max(0.0);
    let heading = unit.at(state.now).heading_to(anchor).unwrap_or(unit.facing);
    let mut towards = unit.at(state.now).ahead(heading, metres.min(gap));
    if state.units.hosted && metres > 0.0 {
        towards.z += (anchor.z - towards.z) * (metres / gap).min(1.0);
    }
    casting::stop_for_motion(ctx, state, id);
    movement::knock_back(ctx, state, id, towards, impact.origin);
}
