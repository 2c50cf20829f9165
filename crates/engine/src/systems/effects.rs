//! Carries out the effects of an impact, in order.

use crate::command::{Intent, Politics};
use crate::defs::{
    Action, Aim, Amount, Definitions, EffectsId, Occasion, Recipient, StatId, ThreatChange,
};
use crate::dice::Purpose;
use crate::event::{EventKind, Origin, Saying};
use crate::id::{AbilityId, SchoolId, UnitId};
use crate::limits::{self, Limit};
use crate::query::formula::Scope;
use crate::query::{checks, senses, sides};
use crate::realm::Realm;
use crate::space::Point;
use crate::state::{Impact, Lock, Part, State};
use crate::systems::procs::{self, Happening};
use crate::systems::{
    auras, casting, delivery, health, hostility, life, motion, politics, script, spawning, threat,
    upkeep,
};

/// How near a pull or a charge brings two units, as a share of melee reach.
const CLOSE: f32 = 0.7;

pub(crate) fn resolve(realm: &Realm, state: &mut State, impact: &Impact) {
    let in_play = |state: &State| {
        state.units.get(impact.source).and(state.units.get(impact.target)).is_some()
    };
    if !in_play(state) || misses(realm, state, impact) {
        return;
    }
    run(realm, state, impact, impact.effects);
    if impact.origin == Origin::Script && in_play(state) {
        script::check_health(realm, state, impact.source, impact.depth);
    }
}

fn run(realm: &Realm, state: &mut State, impact: &Impact, effects: EffectsId) {
    for effect in &realm.effects[effects] {
        let left_out = if effect.on.is_some() { Part::Hit } else { Part::Side };
        let Some(target) = recipient(state, impact, effect.on).filter(|_| impact.part != left_out)
        else {
            continue;
        };
        let applies = effect.when.as_ref().is_none_or(|condition| {
            let luck = if condition.has_chance() {
                state.units[impact.source].dice.bits(Purpose::Effect)
            } else {
                0
            };
            Scope { luck, ..scope(realm, state, impact, impact.target) }.holds(condition)
        });
        if applies && state.spend(impact.source) {
            act(realm, state, impact, target, &effect.action);
        }
    }
}

/// Rolls for a harmful ability to miss. Hit or miss, it starts a fight.
fn misses(realm: &Realm, state: &mut State, impact: &Impact) -> bool {
    let (Origin::Ability(id), source, target) = (impact.origin, impact.source, impact.target)
    else {
        return false;
    };
    if impact.part == Part::Side
        || sides::are_friends(state, &state.units[source], &state.units[target])
    {
        return false;
    }
    if senses::evades(realm, state, &state.units[target], &state.units[source]) {
        state.emit(EventKind::Immune { source, target, by: impact.origin });
        return true;
    }
    hostility::provoke(realm, state, source, target);
    if impact.depth == 0 && state.units[target].behaviour.is_some() {
        state.units.combat(target).provoked_at = state.now;
    }
    let dodgeable = realm.abilities[id].school == SchoolId::PHYSICAL
        && checks::able(&state.units[target]).is_ok();
    let dodge = if dodgeable { state.units[target].stat(realm, StatId::DODGE) } else { 0.0 };
    let chance = state.units[source].stat(realm, StatId::MISS) + dodge;
    let missed = state.units[source].dice.passes(Purpose::Miss, chance);
    if missed {
        state.emit(EventKind::Missed { source, target, by: impact.origin });
        procs::offer(realm, state, target, Happening::of(impact, Occasion::Dodge, source, 0));
    }
    missed
}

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

fn roll(
    defs: &Definitions,
    state: &mut State,
    impact: &Impact,
    target: UnitId,
    amount: &Amount,
) -> f64 {
    let share = if amount.max.is_some() {
        state.units[impact.source].dice.roll(Purpose::Amount)
    } else {
        0.0
    };
    scope(defs, state, impact, target).between(amount, share)
}

fn act(realm: &Realm, state: &mut State, impact: &Impact, target: UnitId, action: &Action) {
    let (source, by, now) = (impact.source, impact.origin, state.now);
    let school = match by {
        Origin::Ability(id) => realm.abilities[id].school,
        Origin::Aura(id) => realm.auras[id].school,
        _ => SchoolId::PHYSICAL,
    };
    let place = |state: &State, id: UnitId| state.units[id].at(now);
    match *action {
        Action::Damage(ref amount, own) => {
            let raw = roll(realm, state, impact, target, amount);
            health::damage(realm, state, impact, target, raw, own.unwrap_or(school));
        }
        Action::Summon(ref summon) => {
            spawning::summon(
                realm,
                state,
                source,
                summon,
                impact.point.unwrap_or(place(state, target)),
            );
        }
        Action::Cast(ability) => cast(realm, state, impact, target, ability),
        Action::OneOf(ref choices) => {
            if matches!(by, Origin::Ability(_))
                && (impact.part == Part::Side || impact.target != target)
            {
                // What it chooses will take this recipient for the unit that was hit.
                hostility::provoke(realm, state, source, target);
            }
            let total: f64 = choices.iter().map(|choice| choice.0).sum();
            let mut left = state.units[source].dice.roll(Purpose::Effect) * total;
            let chosen = choices.iter().find(|choice| {
                left -= choice.0;
                left < 0.0
            });
            chosen.into_iter().for_each(|choice| {
                run(realm, state, &Impact { target, part: Part::All, ..*impact }, choice.1)
            });
        }
        Action::Say(line) => state.emit(EventKind::Said { unit: source, text: Saying(line) }),
        Action::Host(effect, ref amount) => {
            let amount = roll(realm, state, impact, target, amount);
            let point = impact.point.unwrap_or(place(state, target));
            state.emit(EventKind::HostEffect { effect, source, target, by, amount, point });
        }
        Action::Resurrect(share) => {
            if checks::suits(state, &state.units[source], Aim::DeadAlly, &state.units[target]) {
                life::revive(realm, state, target, share);
            }
        }
        // All the rest need a living recipient.
        _ if !state.units[target].is_alive() => {}
        Action::Heal(ref amount) => {
            let raw = roll(realm, state, impact, target, amount);
            health::heal(realm, state, impact, target, raw, school);
        }
        Action::Kill => health::kill(realm, state, impact, target),
        Action::Resource(ref changes) => {
            for (resource, amount) in changes {
                let amount = roll(realm, state, impact, target, amount);
                upkeep::gain(state, target, *resource, amount);
            }
        }
        Action::Aura(aura, stacks) => auras::apply(realm, state, source, target, aura, stacks, by),
        Action::RemoveAura(aura) => auras::remove(realm, state, target, aura),
        Action::Dispel(ref types, most) => {
            let friend = sides::are_friends(state, &state.units[source], &state.units[target]);
            auras::dispel(realm, state, target, friend, types, most);
        }
        Action::Interrupt(lockout) => casting::interrupt(realm, state, source, target, lockout),
        Action::Knockback(metres) => {
            throw(
                realm,
                state,
                impact,
                target,
                impact.point.unwrap_or(place(state, source)),
                -metres,
            );
        }
        Action::Pull(metres) => {
            throw(
                realm,
                state,
                impact,
                target,
                impact.point.unwrap_or(place(state, source)),
                metres,
            );
        }
        Action::Charge(metres) => throw(realm, state, impact, source, place(state, target), metres),
        Action::Threat(ref change, whose) => {
            let amount = match change {
                ThreatChange::Add(amount) | ThreatChange::Shift(amount, _) => {
                    roll(realm, state, impact, target, amount)
                }
                _ => 0.0,
            };
            threat::effect(realm, state, impact, target, (change, whose), amount);
        }
        Action::Redirect(share, lasts) => {
            state.units.combat(source).redirect = Some((target, share, now + lasts))
        }
        Action::ResetCooldown(ability) => {
            state.units.combat(target).lock(Lock::Ability(ability), 0)
        }
        Action::Faction(faction) => {
            _ = politics::apply(realm, state, Politics::Faction(state.units[target].team, faction))
        }
        Action::Ally(forms) => {
            let team = state.units[target].team;
            // A team cannot ally with itself, and trying does nothing.
            _ = politics::apply(
                realm,
                state,
                if forms {
                    Politics::AllyWithUnit(team, source)
                } else {
                    Politics::BreakAlliance(team)
                },
            );
        }
        Action::Phase(phase) => script::enter(realm, state, source, phase),
    }
}

/// Delivers another ability at `target`, or if that does not suit it, at the caster's own target.
fn cast(realm: &Realm, state: &mut State, impact: &Impact, target: UnitId, id: AbilityId) {
    let (ability, source) = (&realm.abilities[id], &state.units[impact.source]);
    let mut intent = Intent::new(id);
    let on_itself = target == source.id && ability.profile.harmful;
    if !on_itself && checks::suits(state, source, ability.profile.aim, &state.units[target]) {
        intent = intent.on(target);
    }
    let intent = checks::aimed(state, source, ability, intent);
    if impact.depth >= limits::CHAIN_DEPTH {
        state.reach(impact.source, Limit::ChainDepth);
    } else if intent.target.is_some() {
        delivery::deliver(realm, state, impact.source, intent, None, impact.depth + 1);
    }
}

/// Moves a living unit up to `metres` towards `anchor`, or away if negative, until a wall.
fn throw(
    realm: &Realm,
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
    let gap =
        (unit.at(state.now).ground_distance(anchor) - realm.rules.melee_range * CLOSE).max(0.0);
    let heading = unit.at(state.now).heading_to(anchor).unwrap_or(unit.facing);
    let mut towards = unit.at(state.now).ahead(heading, metres.min(gap));
    if state.units.hosted && metres > 0.0 {
        towards.z += (anchor.z - towards.z) * (metres / gap).min(1.0);
    }
    casting::stop_for_motion(realm, state, id);
    motion::throw(realm, state, id, towards, impact.origin);
}
