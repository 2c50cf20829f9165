//! Defines `modify`: how a talent, an item or an aura changes the numbers of one unit's abilities.

use super::Definitions;
use super::ability::Ability;
use super::expr::Expr;
use super::scaling::{Bonus, Scaling, millis};
use crate::id::{AbilityId, Millis, SchoolId, TagId};
use crate::limits;
use crate::space::Shape;
use crate::word::words;

/// The shortest that content can make a channel, and so the shortest that a modifier can.
const SHORTEST_CHANNEL: Millis = 50;

words! {
    /// A number of an ability that can be modified.
    AbilityNumber {
        Cast "cast" "the cast time. A cast that is cut to 0 is an instant",
        Channel "channel" "the length of its channel",
        Cooldown "cooldown" "the cooldown, or the time between an auto-attack's swings",
        Charges "charges" "the number of charges, for an ability with a cooldown",
        Cost "cost" "each cost that is not a range",
        Range "range" "the maximum range",
        Radius "radius" "the radius or the length of its area",
        Targets "targets" "the most units that its chain or its area hits",
        Damage "damage" "its damage. Its auras' ticks are multiplied too, but not added to",
        Heal "heal" "its healing and its shields. Its auras' ticks are multiplied too, but not added to",
        Crit "crit" "the chance that it is critical",
        CritDamage "crit_damage" "the multiplier on its critical hits",
        Duration "duration" "the duration of the auras that it applies",
        Threat "threat" "the multiplier on its threat, but not on that of its auras' ticks",
    }
}

definition! {
    /// Changes to the abilities that pass all of its filters. A filter that is empty passes all.
    AbilityModifier {
        /// The abilities that it picks.
        abilities: Vec<AbilityId>,
        /// It picks abilities with one of these tags.
        tags: Vec<TagId>,
        /// It picks abilities of one of these schools.
        schools: Vec<SchoolId>,
        /// What it adds, by formulas that read only the unit's statistics. Times are in seconds.
        add: Vec<(AbilityNumber, Expr)>,
        /// What it multiplies by, after every `add`.
        multiply: Vec<(AbilityNumber, f64)>,
    }
}

impl AbilityModifier {
    /// Whether the modifier applies to `ability`, whose id is `id`.
    pub fn picks(&self, id: AbilityId, ability: &Ability) -> bool {
        (self.abilities.is_empty() || self.abilities.contains(&id))
            && (self.tags.is_empty() || self.tags.iter().any(|tag| ability.tags.contains(tag)))
            && (self.schools.is_empty() || self.schools.contains(&ability.school))
    }

    /// Whether the modifier changes this number.
    pub fn changes(&self, number: AbilityNumber) -> bool {
        self.add.iter().any(|it| it.0 == number) || self.multiply.iter().any(|it| it.0 == number)
    }
}

/// One unit's version of an ability: its formulas for times are estimated by `value_of`, and the
/// `modifiers` that pick it are applied, each for its stacks. `None` if that changes nothing.
pub(super) fn modified<'a>(
    defs: &Definitions,
    id: AbilityId,
    modifiers: impl Iterator<Item = (&'a AbilityModifier, f64)> + Clone,
    value_of: impl Fn(&Expr) -> f64,
) -> Option<Ability> {
    let original = &defs.abilities[id];
    let modifiers = modifiers.filter(|it| it.0.picks(id, original));
    let has_formulas = original.cast_formula.is_some() || original.cooldown_formula.is_some();
    let mut ability =
        (has_formulas || modifiers.clone().next().is_some()).then(|| original.clone())?;
    let sum = |number| {
        modifiers.clone().fold(Scaling::NONE, |mut sum, (modifier, stacks)| {
            for (_, add) in modifier.add.iter().filter(|it| it.0 == number) {
                sum.add += value_of(add) * stacks;
            }
            for (_, factor) in modifier.multiply.iter().filter(|it| it.0 == number) {
                sum.multiply = (sum.multiply * (1.0 + (factor - 1.0) * stacks)).clamp(0.0, 1e15);
            }
            sum
        })
    };
    for (number, time, formula) in [
        (AbilityNumber::Cast, &mut ability.cast, &mut ability.cast_formula),
        (AbilityNumber::Cooldown, &mut ability.cooldown, &mut ability.cooldown_formula),
    ] {
        let known = formula.as_ref().filter(|it| it.reads_only_stats());
        *time = sum(number).of_time(known.map_or(*time, |it| millis(value_of(it))));
        formula.iter_mut().for_each(|formula| sum(number).of_formula(formula));
    }
    ability.profile.starts_global = ability.starts_global(&defs.rules, ability.cast);
    ability.charges = sum(AbilityNumber::Charges).of_count(ability.charges, 100);
    let ranged = ability.spends_up_to.as_ref().map(|it| it.0);
    for (_, cost) in ability.cost.iter_mut().filter(|cost| Some(cost.0) != ranged) {
        sum(AbilityNumber::Cost).of_formula(cost);
    }
    ability.profile.range = sum(AbilityNumber::Range).of_metres(ability.profile.range);
    ability.threat = sum(AbilityNumber::Threat).of(ability.threat);
    if let Some(channel) = &mut ability.channel {
        channel.duration =
            sum(AbilityNumber::Channel).of_time(channel.duration).max(SHORTEST_CHANNEL);
    }
    if let Some(chain) = &mut ability.chain {
        chain.targets = sum(AbilityNumber::Targets).of_count(chain.targets, 32);
    }
    if let Some(area) = &mut ability.area {
        area.max_targets =
            sum(AbilityNumber::Targets).of_count(area.max_targets, limits::AREA_TARGETS);
        resize(&mut area.shape, sum(AbilityNumber::Radius));
    }
    let bonus = Bonus {
        damage: sum(AbilityNumber::Damage),
        heal: sum(AbilityNumber::Heal),
        crit: sum(AbilityNumber::Crit),
        crit_damage: sum(AbilityNumber::CritDamage),
        duration: sum(AbilityNumber::Duration),
    };
    ability.bonus = (bonus != Bonus::NONE).then_some(bonus);
    Some(ability)
}

fn resize(shape: &mut Shape, by: Scaling) {
    let (size, least) = match shape {
        Shape::Circle { radius } | Shape::Cone { radius, .. } => (radius, 0.0),
        Shape::Ring { inner, outer } | Shape::Arc { inner, outer, .. } => (outer, *inner),
        Shape::Line { length, .. }
        | Shape::Rectangle { length, .. }
        | Shape::Cross { length, .. } => (length, 0.0),
    };
    *size = by.of_metres(*size).max(least);
}
