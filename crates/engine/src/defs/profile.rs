//! Works out what an ability is for, so that content need not say.

use super::ability::{Ability, Profile, TargetType};
use super::aura::Aura;
use super::effect::{Effect, EffectKind, Recipient, ThreatChange};
use super::encounter::Rules;
use crate::id::{AuraId, AuraTypeId, EffectsId, List, StatId};

type Effects = List<EffectsId, Vec<Effect>>;

/// The profile of `ability`.
pub fn profile(
    ability: &Ability,
    rules: &Rules,
    effects: &Effects,
    auras: &List<AuraId, Aura>,
) -> Profile {
    let mut profile = Profile::default();
    let mut aim = None;
    let mut pending: Vec<&Effect> = effects[ability.effects].iter().rev().collect();
    profile.side_effects = pending.iter().any(|effect| effect.on.is_some());
    while let Some(effect) = pending.pop() {
        if effect.on.is_some() {
            continue;
        }
        aim = aim.or(natural_aim(&effect.action, effects, auras));
        match &effect.action {
            EffectKind::Damage(..) => profile.damages = true,
            EffectKind::Heal(amount) => {
                profile.heal = profile.heal.or_else(|| Some(amount.clone()))
            }
            EffectKind::Interrupt(_) => profile.interrupts = true,
            EffectKind::Dispel(types, _) => profile.dispels.extend(types),
            EffectKind::Threat(ThreatChange::Taunt(_), _) => profile.taunts = true,
            EffectKind::Aura(aura, _) => {
                profile.lasting = true;
                profile.control = profile.control.or(auras[*aura].control);
                profile.damages |= auras[*aura].deals_damage(effects);
            }
            EffectKind::Summon(_) | EffectKind::Resurrect(_) => profile.lasting = true,
            EffectKind::OneOf(choices) => {
                pending.extend(choices.iter().flat_map(|c| &effects[c.1]))
            }
            _ => {}
        }
    }
    profile.aim = ability.target.or(aim).unwrap_or(TargetType::Caster);
    profile.harmful = match profile.aim {
        TargetType::Foe => true,
        TargetType::Caster | TargetType::Ground => {
            ability.area.is_some() && aim == Some(TargetType::Foe)
        }
        TargetType::Ally | TargetType::DeadAlly => false,
    };
    let frontal = ability.area.as_ref().map(|area| area.shape).filter(|shape| shape.is_frontal());
    profile.range =
        ability.range.or(frontal.map(|shape| shape.reach())).unwrap_or(rules.default_range);
    profile.starts_global =
        ability.global_cooldown.unwrap_or(ability.cast == 0 || rules.casts_start_global);
    profile
}

/// Whom an action is usually meant for, if it tells.
fn natural_aim(
    action: &EffectKind,
    effects: &Effects,
    auras: &List<AuraId, Aura>,
) -> Option<TargetType> {
    Some(match action {
        EffectKind::Damage(..)
        | EffectKind::Interrupt(_)
        | EffectKind::Kill
        | EffectKind::Threat(..) => TargetType::Foe,
        EffectKind::Knockback(_)
        | EffectKind::Pull(_)
        | EffectKind::Charge(_)
        | EffectKind::Cast(_)
        | EffectKind::Ally(true) => TargetType::Foe,
        EffectKind::Aura(aura, _) if auras[*aura].is_harmful(effects) => TargetType::Foe,
        EffectKind::Aura(..)
        | EffectKind::Heal(_)
        | EffectKind::Dispel(..)
        | EffectKind::Redirect(..) => TargetType::Ally,
        EffectKind::Resurrect(_) => TargetType::DeadAlly,
        _ => return None,
    })
}

impl Aura {
    /// Whether it is a debuff.
    pub fn is_harmful(&self, effects: &Effects) -> bool {
        let weakens = self.modifiers.first().is_some_and(|first| {
            let (lowers, raises) =
                (first.add < 0.0 || first.multiply < 1.0, first.add > 0.0 || first.multiply > 1.0);
            if [StatId::DAMAGE_TAKEN, StatId::MISS].contains(&first.stat) {
                raises
            } else {
                lowers && first.stat != StatId::THREAT
            }
        });
        let mut procs = self.procs.iter().flat_map(|proc| &effects[proc.effects]);
        let backfires = procs.any(|effect| {
            effect.on == Some(Recipient::Caster) && matches!(effect.action, EffectKind::Damage(..))
        });
        self.harmful
            .unwrap_or(self.control.is_some() || self.deals_damage(effects) || weakens || backfires)
    }

    /// Whether a dispel of these types, from a friend or from a foe, ends it.
    pub(crate) fn yields_to(&self, types: &[AuraTypeId], friend: bool, effects: &Effects) -> bool {
        self.aura_type.is_some_and(|own| types.contains(&own)) && self.is_harmful(effects) == friend
    }

    fn deals_damage(&self, effects: &Effects) -> bool {
        let mut all = effects[self.effects].iter().chain(&effects[self.on_expiry]);
        all.any(|effect| matches!(effect.action, EffectKind::Damage(..) | EffectKind::Kill))
    }
}
