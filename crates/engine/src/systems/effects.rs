//! Executes effects (damage, heal, aura, summon, knockback and so on). An `Impact` is a list of
//! effects from one source to one target, and they run in the order listed.

use crate::command::{Intent, Politics};
use crate::context::Context;
use crate::defs::{
    Amount, Definitions, Effect, EffectKind, ProcTrigger, Recipient, Selector, TargetType,
};
use crate::event::{EventKind, Origin, Saying};
use crate::id::{AbilityId, SchoolId, UnitId};
use crate::limits::{self, Limit};
use crate::query::attack_table::AttackTable;
use crate::query::formula::Scope;
use crate::query::{cast_checks, leash, relations, selection};
use crate::rng::Purpose;
use crate::state::{Impact, Part, State};
use crate::systems::forced_movement::{self, throw};
use crate::systems::procs::{self, ProcEvent};
use crate::systems::{
    auras, casting, delivery, doors, factions, health, hostility, lifecycle, regen, script,
    spawning, threat,
};

/// Resolves one queued impact: rolls for a miss, then runs its effects. Does nothing if its source
/// or its target has despawned.
pub(crate) fn resolve(ctx: &Context, state: &mut State, impact: &Impact) {
    ctx.terrain.ask_for(Some(impact.source));
    let in_play = |state: &State| {
        state.units.get(impact.source).and(state.units.get(impact.target)).is_some()
    };
    match in_play(state).then(|| roll_attack(ctx, state, impact)) {
        None | Some(Attack::Fails) => return,
        Some(Attack::Lands) => run(ctx, state, impact, &ctx.effects[impact.effects]),
        Some(Attack::IsBlocked) => run_blocked(ctx, state, impact),
    }
    // Health triggers fire one at a time, so look for the next now that this one has run.
    if impact.origin == Origin::Script && in_play(state) {
        script::check_health(ctx, state, impact.source, impact.depth);
    }
}

/// Runs each effect in a list that has a recipient and whose `when` condition holds.
fn run(ctx: &Context, state: &mut State, impact: &Impact, effects: &[Effect]) {
    for effect in effects {
        // An AoE or a chain sends a `Hit` impact to each victim, and one `SideEffects` impact for the
        // effects that name their own recipient, so that those run once per cast.
        let skipped_part = if effect.names_recipient() { Part::Hit } else { Part::SideEffects };
        if impact.part == skipped_part {
            continue;
        } else if let Some(selector) = &effect.selector {
            run_on_selection(ctx, state, impact, effect, selector);
        } else if let Some(target) = recipient(state, impact, effect.on) {
            run_if_due(ctx, state, impact, effect, target);
        }
    }
}

/// Runs the effects of a blow that was blocked. The block takes its value off the first damage.
#[cold]
fn run_blocked(ctx: &Context, state: &mut State, impact: &Impact) {
    let mut is_blocked = true;
    for effect in ctx.effects[impact.effects].chunks(1) {
        let seen = state.events.len();
        let is_on_target = !effect[0].names_recipient();
        run(ctx, state, &Impact { is_blocked: is_blocked && is_on_target, ..*impact }, effect);
        is_blocked &=
            !state.events[seen..].iter().any(|it| matches!(it.kind, EventKind::Blocked { .. }));
    }
}

/// Applies an effect to `target`, if its `when` condition holds.
#[inline(always)]
fn run_if_due(ctx: &Context, state: &mut State, impact: &Impact, effect: &Effect, target: UnitId) {
    let applies = effect.when.as_ref().is_none_or(|condition| {
        let random_bits = if condition.has_chance() {
            state.units[impact.source].rng.bits(Purpose::Effect)
        } else {
            0
        };
        Scope { random_bits, ..Scope::of_impact(ctx, state, impact, impact.target) }
            .holds(condition)
    });
    if applies && state.spend_work(impact.source) {
        let flat = effect.flat.then_some(Impact { is_flat: true, ..*impact });
        apply_effect(ctx, state, flat.as_ref().unwrap_or(impact), target, &effect.action);
    }
}

/// Runs an effect on each unit that its selector chooses, as if that unit had been hit.
#[inline(never)]
fn run_on_selection(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    effect: &Effect,
    selector: &Selector,
) {
    let random_bits = state.units[impact.source].rng.bits(Purpose::Effect);
    let mut ranking = std::mem::take(&mut state.ranking);
    let gather = |state: &State, list: &mut Vec<UnitId>| {
        selection::select(
            Scope { random_bits, ..Scope::of_impact(ctx, state, impact, impact.target) },
            selector,
            &mut ranking,
        );
        list.extend(ranking.drain(..).map(|ranked| ranked.1));
    };
    state.with_list(gather, |state, chosen| {
        for (index, &target) in chosen.iter().enumerate() {
            let partner = selector.pairs.then(|| chosen[index ^ 1]);
            let impact = Impact {
                target,
                partner,
                part: Part::SideEffects,
                hits: chosen.len() as u16,
                ..*impact
            };
            if state.units.get(target).and(state.units.get(impact.source)).is_some() {
                run_if_due(ctx, state, &impact, effect, target);
            }
        }
    });
    state.ranking = ranking;
}

/// What comes of an impact's roll on the attack table.
enum Attack {
    Lands,
    IsBlocked,
    Fails,
}

/// Decides whether an ability used on a non-friend is evaded, misses, or is dodged, parried or blocked.
/// Unless the target evades, the attempt starts a fight. One used on a friend joins its fight.
fn roll_attack(ctx: &Context, state: &mut State, impact: &Impact) -> Attack {
    let (by @ Origin::Ability(id), source, target) = (impact.origin, impact.source, impact.target)
    else {
        return Attack::Lands;
    };
    if impact.part == Part::SideEffects {
        return Attack::Lands;
    } else if relations::are_friends(state, &state.units[source], &state.units[target]) {
        hostility::join_by_helping(ctx, state, source, target);
        return Attack::Lands;
    }
    if leash::evades(ctx, state, &state.units[target], &state.units[source]) {
        state.emit(EventKind::Immune { source, target, by });
        return Attack::Fails;
    }
    hostility::provoke(ctx, state, source, target);
    if impact.depth == 0 && state.units[target].behaviour.is_some() {
        hostility::note_direct_attack(state, source, target);
    }
    let (attacker, victim) = (&state.units[source], &state.units[target]);
    let AttackTable { miss, parry, block } =
        AttackTable::of(ctx, state, attacker, victim, attacker.ability(ctx, id));
    if miss + parry + block <= 0.0 {
        return Attack::Lands;
    }
    let (event, occurrence) = match state.units[source].rng.roll(Purpose::Miss) {
        roll if roll < miss => (EventKind::Missed { source, target, by }, ProcTrigger::Dodge),
        roll if roll < miss + parry => {
            (EventKind::Parried { source, target, by }, ProcTrigger::Parry)
        }
        roll if roll < miss + parry + block => return Attack::IsBlocked,
        _ => return Attack::Lands,
    };
    state.emit(event);
    procs::trigger(ctx, state, target, ProcEvent::of(impact, occurrence, source, 0));
    Attack::Fails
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
    Scope::of_impact(defs, state, impact, target).between(amount, share)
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
    // These effects have no event that would end the waits that they concern.
    if let EffectKind::MoveTo(..) | EffectKind::ResetCooldown(_) = action {
        state.units.notify(target);
    }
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
        EffectKind::Cast(ability) => {
            if let Some(intent) = aim_cast(ctx, state, impact, target, ability) {
                let snapshot = state.units[source].combat().snapshot(impact.snapshot);
                let spent = snapshot.map_or(0, |snapshot| snapshot.spent);
                delivery::trigger(ctx, state, source, intent, impact.depth + 1, spent);
            }
        }
        EffectKind::StartCast(ability) => {
            if let Some(intent) = aim_cast(ctx, state, impact, target, ability) {
                casting::start_scripted(ctx, state, source, intent);
            }
        }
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
                run(
                    ctx,
                    state,
                    &Impact { target, part: Part::All, ..*impact },
                    &ctx.effects[choice.1],
                )
            });
        }
        EffectKind::Door(door, open) => doors::set(ctx, state, door, open),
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
        EffectKind::Aura(aura, ref stacks) => {
            let stacks = Scope::of_impact(ctx, state, impact, target).number(stacks);
            if let stacks @ 1.. = (stacks.min(1000.0) + 0.5) as u32 {
                auras::apply(ctx, state, &Impact { target, stacks, ..*impact }, aura)
            }
        }
        EffectKind::RemoveAura(aura) => auras::remove(ctx, state, target, aura),
        EffectKind::Dispel(ref types, most) => {
            auras::dispel(ctx, state, impact, target, types, most)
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
        EffectKind::MoveTo(place, stay) => {
            forced_movement::move_to(ctx, state, target, place, stay)
        }
        EffectKind::Jump(place) => forced_movement::jump(ctx, state, impact, target, place),
        EffectKind::Teleport(place) => forced_movement::teleport(ctx, state, impact, target, place),
        EffectKind::Face(facing, time) => forced_movement::face(ctx, state, target, facing, time),
        EffectKind::Threat(ref change, whose) => {
            let amount = change.amount().map_or(0.0, |it| roll(ctx, state, impact, target, it));
            threat::effect(ctx, state, impact, target, (change, whose), amount);
        }
        EffectKind::Redirect(share, lasts) => {
            state.units.combat(source).redirect = Some((target, share, now + lasts))
        }
        EffectKind::ResetCooldown(ability) => casting::reset_cooldown(ctx, state, target, ability),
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

/// Aims the ability of a `cast` or `start_cast` effect. `None` if it has no target, or if the chain
/// of effects is too long.
fn aim_cast(
    ctx: &Context,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    id: AbilityId,
) -> Option<Intent> {
    if impact.depth >= limits::CHAIN_DEPTH {
        state.report_limit(impact.source, Limit::ChainDepth);
        return None;
    }
    cast_checks::triggered_intent(ctx, state, &state.units[impact.source], &state.units[target], id)
}
