//! Works out from their effects what each ability and aura is for, so that content need not say.
//! Targeting checks, the AI and default gambits read the results, and never the effects.
//!
//! It follows `cast`, `one_of`, the ticks of auras and their procs. Every match is exhaustive, so
//! that a new effect does not compile until it has been classified here.
#![deny(clippy::wildcard_enum_match_arm)]

use super::ability::{Ability, MainEffect, Profile, TargetType};
use super::aura::{Aura, AuraProfile};
use super::effect::{Effect, EffectKind, Recipient, ThreatChange};
use super::{Definitions, Expr, Modifier, mechanics};
use crate::id::{EffectsId, Id, SchoolId, StatId};
use crate::limits;

/// Sets the profile of every aura and ability in `defs`.
///
/// Auras and abilities can refer to each other in any order, and in cycles. So this iterates to a
/// fixed point, for at most as many rounds as the deepest chain of effects needs.
pub fn analyse_effects(defs: &mut Definitions) {
    defs.has_groups_or_modify =
        defs.auras.iter().any(|aura| aura.group.is_some() || !aura.modify.is_empty());
    for _ in 0..=2 * limits::CHAIN_DEPTH {
        let auras: Vec<_> = defs.auras.iter().map(|aura| aura_profile(aura, defs)).collect();
        let abilities: Vec<_> = defs.abilities.iter().map(|it| profile(it, defs)).collect();
        let mut changed = false;
        // A definition is written to only if it changes, as it may be shared with other content.
        for (id, profile) in defs.auras.ids().zip(auras) {
            if defs.auras[id].profile != profile {
                (defs.auras[id].profile, changed) = (profile, true);
            }
        }
        for (id, profile) in defs.abilities.ids().zip(abilities) {
            if defs.abilities[id].profile != profile {
                (defs.abilities[id].profile, changed) = (profile, true);
            }
        }
        if !changed {
            return;
        }
    }
}

/// The profile of `ability`, from the profiles that `defs` has so far for what it refers to.
pub fn profile(ability: &Ability, defs: &Definitions) -> Profile {
    let Summary { mut profile, aim, .. } =
        summarise(defs, ability.effects, ability.school, |effect| !effect.names_recipient());
    // A tower is hostile even if standing in it does nothing, and a placed area needs no target.
    let aim = aim.or(ability.area.as_ref().filter(|area| area.needs > 0).map(|_| TargetType::Foe));
    let placed = ability
        .area
        .as_ref()
        .filter(|area| !area.at.is_empty() && !area.follows && area.chases.is_none());
    profile.aim =
        ability.target.or(placed.map(|_| TargetType::Caster)).or(aim).unwrap_or(TargetType::Caster);
    profile.harmful = match profile.aim {
        TargetType::Foe => true,
        TargetType::Caster | TargetType::Ground => {
            ability.area.is_some() && aim == Some(TargetType::Foe)
        }
        TargetType::Ally | TargetType::DeadAlly => false,
    };
    let (effects, rules) = (&defs.effects[ability.effects], &defs.rules);
    let first = effects.iter().find(|effect| !effect.names_recipient());
    profile.main_effect = first.and_then(|first| main_effect(defs, &first.action));
    if ability.area.is_some() {
        profile.main_effect.take_if(|main| matches!(main, MainEffect::Aura(_)));
    }
    for effect in effects.iter().filter(|it| it.when.is_none() && !it.names_recipient()) {
        if let EffectKind::Damage(amount, _) = &effect.action {
            profile.always_damages |= amount.max.is_some() || amount.min != Expr::Number(0.0);
        } else if let EffectKind::Charge(metres) = effect.action {
            profile.charge = Some(metres);
        }
    }
    profile.side_effects = effects.iter().any(Effect::names_recipient);
    let frontal = ability.area.as_ref().map(|area| area.shape).filter(|shape| shape.is_frontal());
    profile.range =
        ability.range.or(frontal.map(|shape| shape.reach())).unwrap_or(rules.default_range);
    profile.starts_global = ability.starts_global(rules, ability.cast);
    let longest = rules.melee_range * if ability.school == SchoolId::PHYSICAL { 2.0 } else { 1.0 };
    let is_direct = ability.area.is_none() && ability.projectile.is_none();
    profile.melee = ability.melee.unwrap_or(is_direct && profile.range <= longest);
    profile.is_mechanic = mechanics::is_mechanic(defs, ability, profile.harmful);
    profile
}

fn aura_profile(aura: &Aura, defs: &Definitions) -> AuraProfile {
    let lists = [aura.effects, aura.on_expiry];
    let is_blow =
        |effect: &Effect| matches!(effect.action, EffectKind::Damage(..) | EffectKind::Kill);
    let damages_directly = lists.iter().flat_map(|&list| &defs.effects[list]).any(is_blow);
    let on_bearer =
        lists.map(|list| summarise(defs, list, aura.school, |effect| !effect.names_recipient()));
    let damages = damages_directly || on_bearer.iter().any(|summary| summary.hurts);
    // In a proc, `self` is the bearer.
    let backfires = aura.procs.iter().any(|proc| {
        summarise(defs, proc.effects, aura.school, |it| it.on == Some(Recipient::Caster))
            .deals_damage
    });
    let typical = |(stat, formula): &(StatId, Expr)| Modifier::adding(*stat, formula.typical());
    let first = aura.modifiers.first().copied().or(aura.add_formulas.first().map(typical));
    let weakens = first.is_some_and(|first| {
        let (lowers, raises) =
            (first.add < 0.0 || first.multiply < 1.0, first.add > 0.0 || first.multiply > 1.0);
        if [StatId::DAMAGE_TAKEN, StatId::MISS].contains(&first.stat) {
            raises
        } else {
            lowers && first.stat != StatId::THREAT
        }
    });
    let controls =
        aura.control.is_some() || on_bearer.iter().any(|it| it.profile.control.is_some());
    let harmful = aura.harmful.unwrap_or(controls || damages || weakens || backfires);
    AuraProfile {
        harmful,
        damages,
        damages_directly,
        schools: on_bearer.iter().fold(0, |schools, summary| schools | summary.profile.schools),
        reads_amount: [aura.effects, aura.on_expiry, aura.on_dispel]
            .iter()
            .flat_map(|&list| defs.effects[list].iter().flat_map(Effect::formulas))
            .any(|formula| formula.contains(&|part| *part == Expr::Amount)),
        pulse: mechanics::pulse_of(defs, aura),
        is_mechanic: mechanics::is_aura_mechanic(defs, aura),
    }
}

/// What a list of effects does to one of its recipients.
#[derive(Default)]
struct Summary {
    profile: Profile,
    /// The kind of target that the effects suit, if any of them implies one.
    aim: Option<TargetType>,
    /// Whether the list itself has a `damage` effect.
    deals_damage: bool,
    /// Whether the recipient itself is damaged or killed, directly or through an aura or a cast. An
    /// area around the caster does not count.
    hurts: bool,
}

/// Summarises the effects in `list` that pass the filter `counts`. Their damage is of `school`,
/// unless it names another.
fn summarise(
    defs: &Definitions,
    list: EffectsId,
    school: SchoolId,
    counts: impl Fn(&Effect) -> bool,
) -> Summary {
    let (mut summary, mut casts) = (Summary::default(), Vec::new());
    let mut pending: Vec<_> = defs.effects[list].iter().rev().filter(|it| counts(it)).collect();
    while let Some(effect) = pending.pop() {
        let profile = &mut summary.profile;
        let aim = match &effect.action {
            EffectKind::Damage(_, own) => {
                profile.schools |= 1 << own.unwrap_or(school).0;
                (profile.damages, profile.damages_directly) = (true, true);
                (summary.deals_damage, summary.hurts) = (true, true);
                Some(TargetType::Foe)
            }
            EffectKind::Kill => {
                summary.hurts = true;
                Some(TargetType::Foe)
            }
            EffectKind::Heal(amount) => {
                profile.heal.get_or_insert_with(|| amount.clone());
                Some(TargetType::Ally)
            }
            EffectKind::Aura(id, _) => {
                let aura = &defs.auras[*id];
                profile.lasting = true;
                profile.auras.push(*id);
                profile.schools |= aura.profile.schools;
                profile.control = profile.control.or(aura.control);
                profile.damages |= aura.profile.damages;
                profile.damages_directly |= aura.profile.damages_directly;
                summary.hurts |= aura.profile.damages;
                Some(if aura.profile.harmful { TargetType::Foe } else { TargetType::Ally })
            }
            EffectKind::Interrupt(_) => {
                profile.interrupts = true;
                Some(TargetType::Foe)
            }
            EffectKind::Threat(change, _) => {
                profile.taunts |= matches!(change, ThreatChange::Taunt(_));
                Some(TargetType::Foe)
            }
            EffectKind::Dispel(types, _) => {
                profile.dispels.extend(types);
                Some(TargetType::Ally)
            }
            EffectKind::Resurrect(_) => {
                profile.lasting = true;
                Some(TargetType::DeadAlly)
            }
            EffectKind::Summon(_) => {
                profile.lasting = true;
                None
            }
            EffectKind::OneOf(choices) => {
                // What is chosen goes to this effect's recipient, unless it names its own.
                let chosen = choices.iter().flat_map(|choice| &defs.effects[choice.1]);
                pending.extend(chosen.filter(|it| !it.names_recipient() || counts(it)));
                None
            }
            EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                // An ability that has yet to be read counts as an attack until the next round.
                let cast = defs.abilities.get(id.index()).map(|ability| &ability.profile);
                casts.extend(cast);
                cast.is_none_or(|cast| cast.harmful).then_some(TargetType::Foe)
            }
            EffectKind::Knockback(_)
            | EffectKind::Pull(_)
            | EffectKind::Charge(_)
            | EffectKind::Ally(true) => Some(TargetType::Foe),
            EffectKind::Redirect(..) => Some(TargetType::Ally),
            EffectKind::Resource(_)
            | EffectKind::RemoveAura(_)
            | EffectKind::ResetCooldown(_)
            | EffectKind::Faction(_)
            | EffectKind::Ally(false)
            | EffectKind::MoveTo(..)
            | EffectKind::Jump(_)
            | EffectKind::Teleport(_)
            | EffectKind::Face(..)
            | EffectKind::Phase(_)
            | EffectKind::Say(_)
            | EffectKind::Door(..)
            | EffectKind::Host(..) => None,
        };
        summary.aim = summary.aim.or(aim);
    }
    add_casts(&mut summary, &casts);
    summary
}

/// Adds to `summary` what the abilities that its `cast` effects trigger do.
///
/// A helpful ability that is triggered on a foe goes to the caster instead. So it decides the aim
/// only if nothing else does, and it is ignored when the list is an attack.
fn add_casts(summary: &mut Summary, casts: &[&Profile]) {
    let for_friends = casts.iter().map(|cast| cast.aim).find_map(|aim| match aim {
        TargetType::Ally | TargetType::DeadAlly => Some(aim),
        TargetType::Ground => Some(TargetType::Ally),
        TargetType::Caster | TargetType::Foe => None,
    });
    summary.aim = summary.aim.or(for_friends);
    let (is_attack, profile) = (summary.aim == Some(TargetType::Foe), &mut summary.profile);
    for cast in casts.iter().filter(|cast| cast.harmful == is_attack) {
        summary.hurts |= cast.damages && cast.aim != TargetType::Caster;
        profile.damages |= cast.damages;
        profile.schools |= cast.schools;
        for aura in cast.auras.iter().filter(|_| cast.aim != TargetType::Caster) {
            if !profile.auras.contains(aura) {
                profile.auras.push(*aura);
            }
        }
        profile.heal = profile.heal.take().or_else(|| cast.heal.clone());
        profile.control =
            profile.control.or(cast.control.filter(|_| cast.aim != TargetType::Caster));
        profile.taunts |= cast.taunts;
        profile.interrupts |= cast.interrupts;
        profile.lasting |= cast.lasting;
        for dispelled in &cast.dispels {
            if !profile.dispels.contains(dispelled) {
                profile.dispels.push(*dispelled);
            }
        }
    }
}

/// Classifies an ability's first effect, if default gambits have a special rule for that effect.
fn main_effect(defs: &Definitions, effect: &EffectKind) -> Option<MainEffect> {
    match effect {
        EffectKind::Summon(summon) => summon.pet.then_some(MainEffect::Pet),
        EffectKind::Aura(id, _) => Some(MainEffect::Aura(*id)),
        EffectKind::Cast(id) => defs.abilities.get(id.index())?.profile.main_effect,
        EffectKind::Threat(change, _) => match change {
            ThreatChange::Wipe
            | ThreatChange::Detaunt(_)
            | ThreatChange::Scale(_)
            | ThreatChange::Shift(..) => Some(MainEffect::ThreatDrop),
            ThreatChange::Taunt(_) | ThreatChange::Fixate(_) | ThreatChange::Add(_) => None,
        },
        EffectKind::Damage(..)
        | EffectKind::Heal(_)
        | EffectKind::Resource(_)
        | EffectKind::RemoveAura(_)
        | EffectKind::Dispel(..)
        | EffectKind::Interrupt(_)
        | EffectKind::Knockback(_)
        | EffectKind::Pull(_)
        | EffectKind::Charge(_)
        | EffectKind::Resurrect(_)
        | EffectKind::Kill
        | EffectKind::Redirect(..)
        | EffectKind::ResetCooldown(_)
        | EffectKind::OneOf(_)
        | EffectKind::StartCast(_)
        | EffectKind::MoveTo(..)
        | EffectKind::Jump(_)
        | EffectKind::Teleport(_)
        | EffectKind::Face(..)
        | EffectKind::Faction(_)
        | EffectKind::Ally(_)
        | EffectKind::Phase(_)
        | EffectKind::Say(_)
        | EffectKind::Door(..)
        | EffectKind::Host(..) => None,
    }
}
