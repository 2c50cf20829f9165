//! Tooltips: an ability's real numbers for one unit, worked out with no side effect.

mod description;

use crate::command::Intent;
use crate::defs::{Ability, Amount, Aura, Definitions, Effect, EffectKind, EffectsId, StatId};
use crate::id::{AbilityId, AuraId, Millis, ResourceId, SchoolId};
use crate::query::formula::Scope;
use crate::query::potency::{self, Potency, round_amount};
use crate::query::{aura_strength, cast_checks};
use crate::state::{Cooldown, Snapshot, State, Unit};
use crate::word::words;

/// What an ability costs and does for one unit at this moment, with its level, equipment, talents and
/// auras. Get one from [`UnitView::tooltip`](crate::UnitView::tooltip).
#[doc(alias = "SpellInfo", alias = "AbilityView")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tooltip {
    /// What a cast would take of each resource. Where the cost is a range, that depends on what the unit has.
    pub costs: Vec<(ResourceId, i64)>,
    /// The minimum range, in metres.
    pub min_range: f32,
    /// The maximum range, in metres.
    pub range: f32,
    /// The cast time with haste, which is 0 for an instant.
    pub cast: Millis,
    /// The length of the channel with haste, which is 0 if there is none.
    pub channel: Millis,
    /// The length of the cooldown. [`UnitView::cooldown`](crate::UnitView::cooldown) has the time left.
    pub cooldown: Millis,
    /// The charges that the unit has now.
    pub charges: u32,
    /// The most charges that it can have.
    pub max_charges: u32,
    /// The chance that a hit is critical, from 0 to 1.
    pub crit: f64,
    /// The damage, healing and shields that it gives, in order.
    pub amounts: Vec<TooltipAmount>,
    /// What it does, in English sentences.
    pub description: String,
}

/// One amount in a [`Tooltip`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TooltipAmount {
    /// Whether it is damage, healing or a shield.
    pub kind: AmountKind,
    /// Its school.
    pub school: SchoolId,
    /// The lowest roll of one hit or tick that is not critical.
    pub min: i64,
    /// The highest such roll.
    pub max: i64,
    /// How often it happens: 1, or the ticks of a channel, a lingering area or an aura.
    pub times: u32,
    /// The aura that it comes from, if it does.
    pub aura: Option<AuraId>,
}

words! {
    /// What a [`TooltipAmount`] is an amount of.
    AmountKind {
        Damage "damage" "damage",
        Heal "heal" "healing",
        Absorb "absorb" "damage that a shield absorbs",
    }
}

/// How many casts and auras deep a tooltip looks.
const DEPTH: u8 = 3;
/// The most effects that a tooltip describes.
const MOST_EFFECTS: usize = 256;

/// The tooltip of `unit` for an ability. With a `target`, the amounts are after that unit's defences.
pub(crate) fn of(
    defs: &Definitions,
    state: &State,
    unit: &Unit,
    id: AbilityId,
    target: Option<&Unit>,
) -> Tooltip {
    let ability = unit.ability(defs, id);
    let intent = Intent { target: target.map(|it| it.id), ..Intent::new(id) };
    let snapshot = cast_checks::expected_snapshot(defs, state, unit, ability);
    let scope = Scope {
        snapshot: snapshot.as_ref(),
        ..Scope::of(defs, state, unit, target.or(Some(unit)))
    };
    let mut reader =
        Reader { defs, caster: unit, target, amounts: Vec::new(), effects_left: MOST_EFFECTS };
    let description = reader.ability(scope, ability, 0);
    let cost = |part| {
        let (resource, least) = cast_checks::cost(defs, state, unit, ability, part);
        let is_ranged = ability.spends_up_to.as_ref().is_some_and(|it| it.0 == resource);
        (resource, snapshot.as_ref().filter(|_| is_ranged).map_or(least, |it| it.spent))
    };
    let recharging = (unit.combat().locked_until(Cooldown::Ability(id)) - state.now).max(0) as u64;
    let missing = recharging.div_ceil(ability.cooldown.max(1) as u64).min(ability.charges.into());
    Tooltip {
        costs: (0..ability.cost.len()).map(cost).collect(),
        min_range: ability.min_range,
        range: ability.profile.range,
        cast: cast_checks::cast_time(defs, state, unit, ability, intent),
        channel: ability.channel.as_ref().map_or(0, |it| unit.hasted(defs, it.duration)),
        cooldown: cast_checks::cooldown(defs, state, unit, ability, intent),
        charges: ability.charges - missing as u32,
        max_charges: ability.charges,
        crit: Potency::of(&scope, unit, 0.0, 1.0, None).crit_chance.clamp(0.0, 1.0),
        amounts: reader.amounts,
        description,
    }
}

/// Goes through an ability's effects, and collects their amounts while it describes them.
struct Reader<'a> {
    defs: &'a Definitions,
    caster: &'a Unit,
    target: Option<&'a Unit>,
    amounts: Vec<TooltipAmount>,
    effects_left: usize,
}

/// What a list of effects belongs to.
#[derive(Clone, Copy)]
struct Source<'a> {
    scope: Scope<'a>,
    school: SchoolId,
    times: u32,
    aura: Option<AuraId>,
    depth: u8,
}

impl Reader<'_> {
    fn ability(&mut self, scope: Scope, ability: &Ability, depth: u8) -> String {
        let of_area = ability.area.as_ref().map_or(1, |area| 1 + area.lingers / area.every);
        let times =
            ability.channel.as_ref().map_or(1, |it| it.ticks).saturating_mul(of_area as u32);
        let source = Source { scope, school: ability.school, times, aura: None, depth };
        description::ability(self.defs, ability, &self.list(source, ability.effects))
    }

    /// Describes each effect of a list, as a phrase that starts with a verb.
    fn list(&mut self, source: Source, list: EffectsId) -> Vec<String> {
        let effects = &self.defs.effects[list];
        let count = if source.depth > DEPTH { 0 } else { effects.len().min(self.effects_left) };
        self.effects_left -= count;
        effects[..count].iter().map(|effect| self.effect(source, effect)).collect()
    }

    fn effect(&mut self, source: Source, effect: &Effect) -> String {
        let (defs, Source { scope, .. }) = (self.defs, source);
        let deeper = Source { depth: source.depth + 1, ..source };
        let phrase = match &effect.action {
            EffectKind::Damage(amount, school) => {
                let source = Source { school: school.unwrap_or(source.school), ..source };
                description::amount(defs, self.amount(source, effect, AmountKind::Damage, amount))
            }
            EffectKind::Heal(amount) => {
                description::amount(defs, self.amount(source, effect, AmountKind::Heal, amount))
            }
            EffectKind::Aura(id, stacks) => self.aura(deeper, *id, scope.number(stacks)),
            EffectKind::Cast(id) | EffectKind::StartCast(id) => {
                let cast = self.caster.ability(defs, *id);
                let spent = scope.snapshot.map_or(0, |it| it.spent);
                let snapshot = Snapshot {
                    spent,
                    bonus: cast.bonus.unwrap_or(Snapshot::NONE.bonus),
                    ..Snapshot::NONE
                };
                let told =
                    self.ability(Scope { snapshot: Some(&snapshot), ..scope }, cast, deeper.depth);
                description::cast(&defs.names.abilities[*id], &told)
            }
            EffectKind::OneOf(choices) => {
                // Which choice will come is not known, so its amounts are described but not listed.
                let listed = self.amounts.len();
                let told: Vec<_> =
                    choices.iter().map(|it| self.list(deeper, it.1).join(" and ")).collect();
                self.amounts.truncate(listed);
                format!("at random {}", told.join(", or "))
            }
            other => description::action(&scope, other),
        };
        description::qualified(effect, phrase)
    }

    fn amount(
        &mut self,
        source: Source,
        effect: &Effect,
        kind: AmountKind,
        amount: &Amount,
    ) -> TooltipAmount {
        let Source { scope, school, times, aura, .. } = source;
        let damage_school = (kind == AmountKind::Damage).then_some(school);
        let target = self.target.filter(|_| !effect.names_recipient());
        let taken = target.map_or(1.0, |target| match kind {
            AmountKind::Damage if target.status.immune.to_school(school) => 0.0,
            AmountKind::Damage => potency::taken_factor(&scope, target, school),
            _ => target.stat(self.defs, StatId::HEALING_TAKEN).max(0.0),
        });
        let [min, max] = [0.0, 1.0].map(|roll| {
            let raw = scope.between(amount, roll);
            let plain = Potency::flat(raw, 1.0);
            let potency = if effect.flat {
                plain
            } else {
                Potency::of(&scope, self.caster, raw, 1.0, damage_school)
            };
            round_amount(potency.total(false) * taken)
        });
        let amount = TooltipAmount { kind, school, min, max, times, aura };
        self.amounts.push(amount);
        amount
    }

    fn aura(&mut self, source: Source, id: AuraId, stacks: f64) -> String {
        let (defs, scope) = (self.defs, source.scope);
        let aura: &Aura = &defs.auras[id];
        let duration = aura_strength::full_duration(&scope, aura);
        let shield = aura.absorb.as_ref().map(|amount| {
            let [min, max] =
                [0.0, 1.0].map(|roll| round_amount(aura_strength::shield(&scope, amount, roll)));
            TooltipAmount {
                kind: AmountKind::Absorb,
                school: aura.school,
                min,
                max,
                times: 1,
                aura: Some(id),
            }
        });
        self.amounts.extend(shield);
        let snapshot =
            scope.snapshot.map(|it| Snapshot { bonus: it.bonus.for_ticks(), ..it.clone() });
        let scope = Scope { snapshot: snapshot.as_ref(), ..scope };
        let once = Source { scope, school: aura.school, times: 1, aura: Some(id), ..source };
        let times = aura.every.zip(duration).map_or(1, |(every, lasts)| (lasts / every) as u32);
        let ticks = self.list(Source { times, ..once }, aura.effects);
        let expiry = self.list(once, aura.on_expiry);
        let shield = shield.map(|it| description::amount(defs, it));
        description::aura(&scope, id, (stacks, duration), shield, &ticks, &expiry)
    }
}
