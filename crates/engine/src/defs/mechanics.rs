//! Reads the content once for the party's AI: which abilities and auras are boss mechanics that
//! need a plan, and what each kind of unit is known to do.

use super::Definitions;
use super::ability::{Ability, TargetType};
use super::aura::Aura;
use super::effect::{Amount, Effect, EffectKind, Recipient};
use super::expr::{Expr, Fact, Side, Subject};
use super::gambit::{GambitTarget, Preference};
use super::script::TriggerCondition;
use super::unit::{Kind, KindProfile};
use crate::id::{AbilityId, EffectsId, Id, Millis};
use crate::space::Shape;

/// An area with less warning than this cannot be dodged by reacting to it.
pub(crate) const TOO_SUDDEN: Millis = 700;

/// An area that its caster repeats around itself at least this often is avoided as a pool is.
const PULSE_INTERVAL: Millis = 3000;
/// The furthest that such an area reaches, in metres. A larger one is healed through.
const PULSE_REACH: f32 = 15.0;

/// What the outcome of some effects depends on, and what they lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Traits {
    /// They depend on where their recipient stands.
    pub(crate) position: bool,
    /// They depend on how many units stand near or between, or on how many are hit.
    pub(crate) crowd: bool,
    /// They depend on the distance to their recipient's partner in a tether.
    pub(crate) tether: bool,
    /// They depend on whether their recipient is moving.
    pub(crate) moving: bool,
    /// They depend on which way their recipient faces.
    pub(crate) facing: bool,
    /// They move their recipient by force.
    pub(crate) throws: bool,
    /// They cast an area.
    pub(crate) casts_area: bool,
    /// Some of them have a condition, so they may spare some units.
    pub(crate) conditional: bool,
}

impl Traits {
    /// The traits of what `list` does to the unit that it hits.
    pub(crate) fn of(defs: &Definitions, list: EffectsId) -> Self {
        let mut traits = Self::default();
        traits.add_list(defs, list, 0);
        traits
    }

    /// Whether there is something to do about the effects, besides not being hit.
    pub(crate) fn are_playable(self) -> bool {
        Self { conditional: false, ..self } != Self::default()
    }

    /// Whether the effects depend on where any unit stands other than their recipient.
    pub(crate) fn depend_on_others(self) -> bool {
        self.crowd || self.tether
    }

    fn add_list(&mut self, defs: &Definitions, list: EffectsId, depth: u8) {
        for effect in &defs.effects[list] {
            self.conditional |= effect.when.is_some();
            effect.when.iter().for_each(|condition| self.add_expr(condition));
            match &effect.action {
                EffectKind::Damage(Amount { min, max }, _) => {
                    max.iter().chain([min]).for_each(|amount| self.add_expr(amount))
                }
                EffectKind::Knockback(_) | EffectKind::Pull(_) => self.throws = true,
                EffectKind::Aura(id, _) => {
                    self.throws |=
                        defs.auras.get(id.index()).is_some_and(|aura| aura.march.is_some())
                }
                // One level of nesting is followed, which keeps cycles of casts cheap.
                EffectKind::OneOf(choices) if depth == 0 => {
                    choices.iter().for_each(|choice| self.add_list(defs, choice.1, 1))
                }
                EffectKind::Cast(id) => match defs.abilities.get(id.index()) {
                    Some(cast) if cast.area.is_some() => self.casts_area = true,
                    Some(cast) if depth == 0 => self.add_list(defs, cast.effects, 1),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    fn add_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Not(inner) => self.add_expr(inner),
            Expr::Binary(_, pair) => pair.iter().for_each(|side| self.add_expr(side)),
            Expr::Fact(Subject::Partner, Fact::Distance)
            | Expr::Between(Subject::Partner, _)
            | Expr::Between(_, Subject::Partner) => self.tether = true,
            Expr::Count(..) | Expr::Between(..) | Expr::Hits => self.crowd = true,
            Expr::FromPlace(..) | Expr::Fact(_, Fact::Distance | Fact::Side(_)) => {
                self.position = true
            }
            Expr::Fact(_, Fact::Moving) => self.moving = true,
            Expr::Fact(_, Fact::Facing) => self.facing = true,
            _ => {}
        }
    }
}

/// Whether what `effects` do to a unit depends on where it stands, as damage that falls off with distance does.
pub fn depends_on_position(defs: &Definitions, effects: EffectsId) -> bool {
    Traits::of(defs, effects).position
}

/// Whether a party needs a plan for `ability`. Its `harmful` is passed in, as it is being analysed.
pub(super) fn is_mechanic(defs: &Definitions, ability: &Ability, harmful: bool) -> bool {
    let traits = Traits::of(defs, ability.effects);
    match &ability.area {
        Some(area) => {
            let is_plain = traits == Traits::default() && ability.channel.is_none();
            harmful && !area.trap && !(area.is_sidestepped() && is_plain)
        }
        None => traits.are_playable() || (harmful && ability.chain.is_some()),
    }
}

/// Whether a party needs a plan for what `aura` does when it ticks or expires.
pub(super) fn is_aura_mechanic(defs: &Definitions, aura: &Aura) -> bool {
    Traits::of(defs, aura.effects).are_playable() || !defs.effects[aura.on_expiry].is_empty()
}

/// The harmful area that `aura` keeps casting around its caster, as an aura of flames does.
pub(super) fn pulse_of(defs: &Definitions, aura: &Aura) -> Option<AbilityId> {
    aura.every.filter(|&every| every <= PULSE_INTERVAL)?;
    defs.effects[aura.effects].iter().find_map(|effect| match effect.action {
        EffectKind::Cast(id) => {
            defs.abilities.get(id.index()).filter(|it| is_pulse(it)).map(|_| id)
        }
        _ => None,
    })
}

/// Whether `ability` hits those near its caster with no warning, and can be kept clear of.
fn is_pulse(ability: &Ability) -> bool {
    ability.profile.harmful
        && ability.profile.aim == TargetType::Caster
        && warning(ability) < TOO_SUDDEN
        && ability.area.as_ref().is_some_and(|area| {
            area.is_aimed() && !area.is_soaked() && !area.gaze && area.shape.reach() <= PULSE_REACH
        })
}

/// Sets the profile of every kind of unit. Call it once the abilities and kinds are all read.
pub fn analyse_kinds(defs: &mut Definitions) {
    for id in defs.kinds.ids() {
        let profile = kind_profile(defs, &defs.kinds[id]);
        if defs.kinds[id].profile != profile {
            defs.kinds[id].profile = profile;
        }
    }
    defs.largest_radius = defs.kinds.iter().map(|kind| kind.radius).fold(0.0, f32::max);
    let has_behaviours = defs.kinds.iter().any(|kind| kind.behaviour.is_some());
    defs.has_behaviours = has_behaviours;
    let of_auras = defs.auras.iter().flat_map(|aura| {
        aura.modifiers.iter().map(|it| it.stat).chain(aura.add_formulas.iter().map(|it| it.0))
    });
    let formulas = (defs.kinds.iter().flat_map(|kind| &kind.basics.stat_formulas))
        .chain(defs.equipment.iter().chain(defs.talents.iter()).flat_map(|it| &it.add_formulas));
    defs.has_changing_maxima =
        of_auras.chain(formulas.map(|it| it.0)).any(|stat| defs.names.is_maximum(stat));
    defs.has_pulses = defs.auras.iter().any(|aura| aura.profile.pulse.is_some())
        || defs.kinds.iter().any(|kind| kind.role.is_none() && !kind.profile.pulses.is_empty());
}

fn kind_profile(defs: &Definitions, kind: &Kind) -> KindProfile {
    let chosen: Vec<_> = kind.loadout.gambits.abilities().chain(kind.loadout.attack).collect();
    let is_timed = |condition| matches!(condition, TriggerCondition::Time(..));
    let timed = kind.triggers.iter().filter(|trigger| is_timed(trigger.condition));
    let scheduled: Vec<_> =
        timed.map(|it| it.effects).chain(kind.timeline.iter().map(|it| it.effects)).collect();
    let scripted: Vec<_> = scheduled.iter().flat_map(|&list| casts(defs, list)).collect();

    let is_blow = |id: &AbilityId| {
        let ability = &defs.abilities[*id];
        let is_foreseen = warning(ability) >= TOO_SUDDEN || scripted.contains(id);
        ability.profile.damages
            && is_foreseen
            && (ability.area.is_none() || ability.profile.is_mechanic)
    };
    let mut blows: Vec<_> = chosen.iter().chain(&scripted).copied().filter(is_blow).collect();
    blows.sort_unstable();
    blows.dedup();

    let ticks = kind.loadout.auras.iter().map(|&id| defs.auras[id].effects);
    let triggers = kind.triggers.iter().map(|trigger| trigger.effects);
    let recurring = ticks.chain(triggers).chain(kind.timeline.iter().map(|step| step.effects));
    let on_allies =
        |list: &EffectsId| defs.effects[*list].iter().any(|it| depends_on_allies(defs, it));
    let near_allies: Vec<_> = recurring.filter(on_allies).collect();

    let has_scripted_attacks = scripted.iter().any(|&id| defs.abilities[id].profile.harmful);
    let has_aura_mechanic = kind.loadout.auras.iter().any(|&id| defs.auras[id].profile.is_mechanic);
    let keeps_casting = |id: &AbilityId| {
        let ability = &defs.abilities[*id];
        // An area that only applies a debuff is not cast again while the debuff lasts.
        let repeats = ability.profile.always_damages || ability.profile.auras.is_empty();
        is_pulse(ability)
            && repeats
            && ability.cooldown <= PULSE_INTERVAL
            && ability.shared.is_empty()
    };
    KindProfile {
        pulses: chosen.iter().copied().filter(keeps_casting).collect(),
        surprises: chosen.into_iter().filter(|&id| is_surprise(&defs.abilities[id])).collect(),
        needs_plan: kind.role.is_none()
            && (has_scripted_attacks || has_aura_mechanic || blows.len() + near_allies.len() > 0),
        blows,
        near_allies,
    }
}

/// The time from the first sign of an ability until it hits.
pub(crate) fn warning(ability: &Ability) -> Millis {
    let first_tick = ability.channel.as_ref().map_or(0, |it| it.duration / Millis::from(it.ticks));
    ability.cast + first_tick + ability.area.as_ref().map_or(0, |area| area.delay)
}

/// Whether `ability` strikes without warning where a party's usual formation would stand, and
/// leaves somewhere else to fight from.
fn is_surprise(ability: &Ability) -> bool {
    let Some(area) = ability.area.as_ref().filter(|_| ability.profile.harmful) else {
        return false;
    };
    let is_in_the_way = match area.shape {
        Shape::Cone { edge, .. } | Shape::Arc { edge, .. } => edge.x < 0.3 || !area.is_aimed(),
        Shape::Line { .. } => !area.is_aimed(),
        shape => ability.profile.aim == TargetType::Caster && (9.0..=30.0).contains(&shape.reach()),
    };
    is_in_the_way && warning(ability) < TOO_SUDDEN && area.pick.is_none() && !area.is_soaked()
}

/// The abilities that `list` casts, and those that they cast in turn.
fn casts(defs: &Definitions, list: EffectsId) -> impl Iterator<Item = AbilityId> {
    let direct = |list: EffectsId| {
        defs.effects[list].iter().filter_map(|effect| match effect.action {
            EffectKind::Cast(id) | EffectKind::StartCast(id) => Some(id),
            _ => None,
        })
    };
    direct(list).flat_map(move |id| direct(defs.abilities[id].effects).chain([id]))
}

/// Whether a unit's effect on itself or its allies depends on how near those allies are.
fn depends_on_allies(defs: &Definitions, effect: &Effect) -> bool {
    fn counts_allies(expr: &Expr) -> bool {
        match expr {
            Expr::Not(inner) => counts_allies(inner),
            Expr::Binary(_, pair) => pair.iter().any(counts_allies),
            Expr::Count(_, side, ..) => *side == Side::Allies,
            _ => false,
        }
    }
    let selects_by_distance = effect.selector.as_ref().is_some_and(|selector| {
        let mut traits = Traits::default();
        selector.condition.iter().for_each(|clause| traits.add_expr(&clause.expr));
        selector.who == GambitTarget::Ally
            && traits.position
            && matches!(selector.preference, Preference::Usual)
    });
    let helps_in_area = matches!(effect.action, EffectKind::Cast(id)
        if defs.abilities[id].area.is_some() && defs.abilities[id].area_side() == Side::Allies);
    let is_on_itself =
        effect.selector.is_none() && matches!(effect.on, None | Some(Recipient::Caster));
    selects_by_distance
        || (is_on_itself && (helps_in_area || effect.when.as_ref().is_some_and(counts_allies)))
}

impl Ability {
    /// The word for what the ability's area asks of those in it, if not simply to leave. It is for
    /// drawing the area: the AI works from the effects themselves.
    pub fn mechanic(&self, defs: &Definitions) -> Option<&'static str> {
        let area = self.area.as_ref().filter(|_| self.profile.is_mechanic)?;
        let has = |wanted: fn(&EffectKind) -> bool| {
            defs.effects[self.effects].iter().any(|it| wanted(&it.action))
        };
        Some(match () {
            () if area.gaze => "gaze",
            () if area.needs > 0 && !area.follows => "tower",
            () if area.is_soaked() => "stack",
            () if area.chases.is_some() => "chases",
            () if has(|action| matches!(action, EffectKind::Knockback(_))) => "knockback",
            () if has(|action| matches!(action, EffectKind::Pull(_))) => "pull",
            () if area.follows => "follows",
            () if Traits::of(defs, self.effects).position => "proximity",
            () => return None,
        })
    }
}

impl Aura {
    /// The harmful area that goes off around the aura's bearer when it expires or ticks, if any does.
    pub fn blast(&self, defs: &Definitions) -> Option<AbilityId> {
        let mut cast =
            [self.on_expiry, self.effects].into_iter().flat_map(|list| casts(defs, list));
        cast.find(|&id| {
            let ability = &defs.abilities[id];
            ability.profile.harmful
                && ability
                    .area
                    .as_ref()
                    .is_some_and(|area| area.is_aimed() && !area.shape.is_frontal())
        })
    }
}
