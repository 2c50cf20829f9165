//! Estimates what a foe's effects would do to a unit, without rolling anything or changing the world.

use crate::defs::{Aura, Effect, EffectKind, EffectsId, StatId};
use crate::event::Origin;
use crate::id::SchoolId;
use crate::query::formula::{Scope, seconds};
use crate::query::potency;
use crate::space::Heading;
use crate::state::Unit;

/// How many casts and auras deep an estimate looks.
const DEPTH: u8 = 3;
/// The most ticks of a damage-over-time aura that count against the hit that applies it.
const MOST_TICKS: i64 = 10;

/// What some effects are expected to do to one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Harm {
    /// The mean damage, after the unit's defences.
    pub(crate) damage: f32,
    /// The part of `damage` that comes later, from the ticks of an aura.
    pub(crate) over_time: f32,
    /// Whether the unit also suffers something that is not damage, such as a debuff.
    pub(crate) debuffs: bool,
    /// The metres by which the unit is pulled. A knockback is negative.
    pub(crate) pull: f32,
    /// A forced march: the angle by which the unit turns, and the metres that it then walks.
    pub(crate) march: Option<(Heading, f32)>,
}

impl Harm {
    /// The damage that lands at once.
    pub(crate) fn blow(&self) -> f32 {
        self.damage - self.over_time
    }

    /// Whether the effects leave the unit as it was.
    pub(crate) fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// Estimates what `effects` do to the target of `scope`, whose `me` is their caster. Areas that
/// the effects cast are taken to hit the target too, if `with_areas` is set.
pub(crate) fn estimate(scope: Scope, by: Origin, effects: EffectsId, with_areas: bool) -> Harm {
    let (Some(source), Some(victim)) = (scope.me, scope.target) else { return Harm::default() };
    let school = match by {
        Origin::Ability(id) => source.ability(scope.defs, id).school,
        Origin::Aura(id) => scope.defs.auras[id].school,
        _ => SchoolId::PHYSICAL,
    };
    let mut estimate = Estimate { scope, source, victim, with_areas, harm: Harm::default() };
    estimate.add_list(effects, school, scope.impact.map_or(1.0, |impact| impact.scale), 0);
    estimate.harm
}

struct Estimate<'a> {
    scope: Scope<'a>,
    source: &'a Unit,
    victim: &'a Unit,
    with_areas: bool,
    harm: Harm,
}

impl Estimate<'_> {
    fn add_list(&mut self, list: EffectsId, school: SchoolId, scale: f64, depth: u8) {
        let Self { scope, .. } = *self;
        if depth > DEPTH || scope.state.query_budget.is_spent() {
            return;
        }
        scope.state.query_budget.add(scope.defs.effects[list].len() as u64);
        // A roll cannot be known beforehand, so an effect that depends on one is expected.
        let happens = |effect: &&Effect| {
            !effect.names_recipient()
                && effect.when.as_ref().is_none_or(|when| when.has_chance() || scope.holds(when))
        };
        for effect in scope.defs.effects[list].iter().filter(happens) {
            self.add_effect(&effect.action, school, scale, depth);
        }
    }

    fn add_effect(&mut self, action: &EffectKind, school: SchoolId, scale: f64, depth: u8) {
        let Self { scope, source, victim, .. } = *self;
        let (defs, immune) = (scope.defs, victim.status.immune);
        match action {
            EffectKind::Damage(amount, own) => {
                let school = own.unwrap_or(school);
                if !immune.to_school(school) {
                    let done = source.stat(defs, StatId::DAMAGE_DONE).max(0.0)
                        * source.stat(defs, school.damage()).max(0.0);
                    let raw = scope.between(amount, 0.5).max(0.0);
                    self.add_damage(
                        raw * scale * done * potency::taken_factor(&scope, victim, school),
                    );
                }
            }
            EffectKind::Kill => self.add_damage(2.0 * victim.max_health as f64 * scale.min(1.0)),
            EffectKind::Knockback(metres) if !immune.knockback => self.harm.pull = -metres,
            EffectKind::Pull(metres) if !immune.knockback => self.harm.pull = *metres,
            EffectKind::Aura(id, stacks) => self.add_aura(
                &defs.auras[*id],
                scale.min(1.0) * scope.number(stacks).max(0.0),
                depth,
            ),
            EffectKind::OneOf(choices) => {
                let total: f64 = choices.iter().map(|choice| choice.0).sum();
                for &(weight, list) in choices.iter().filter(|choice| choice.0 > 0.0) {
                    self.add_list(list, school, scale * weight / total, depth + 1);
                }
            }
            EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                let cast = source.ability(defs, *id);
                if cast.profile.harmful && (cast.area.is_none() || self.with_areas) {
                    self.add_list(cast.effects, cast.school, 1.0, depth + 1);
                }
            }
            EffectKind::Interrupt(_)
            | EffectKind::Dispel(..)
            | EffectKind::Resource(_)
            | EffectKind::Host(..)
            | EffectKind::Teleport(_)
            | EffectKind::Jump(_)
            | EffectKind::Threat(..) => self.harm.debuffs = true,
            _ => {}
        }
    }

    fn add_aura(&mut self, aura: &Aura, scale: f64, depth: u8) {
        if !aura.profile.harmful
            || aura.control.is_some_and(|control| self.victim.status.immune.controls.has(control))
        {
            return;
        }
        self.harm.debuffs = true;
        if let Some((turn, duration)) = aura.march.zip(aura.duration) {
            self.harm.march = Some((turn, self.victim.speed * seconds(duration) as f32));
        }
        // An aura that is a mechanic is planned for once it is on the unit.
        if let Some(every) = aura.every.filter(|_| !aura.profile.is_mechanic) {
            let ticks =
                aura.duration.map_or(MOST_TICKS, |duration| (duration / every).min(MOST_TICKS));
            let Harm { damage, over_time, .. } = self.harm;
            self.add_list(aura.effects, aura.school, scale * ticks as f64, depth + 1);
            self.harm.over_time = over_time + self.harm.damage - damage;
        }
    }

    /// Adds damage, up to an amount at which the planner's costs cannot overflow.
    fn add_damage(&mut self, damage: f64) {
        let most = 1000.0 * self.victim.max_health as f64;
        self.harm.damage = (f64::from(self.harm.damage) + damage).min(most) as f32;
    }
}
