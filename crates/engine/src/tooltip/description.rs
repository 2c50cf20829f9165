//! Puts what an ability does into English. A phrase starts with a verb in lower case, such as "deals".
#![deny(clippy::wildcard_enum_match_arm)]

use super::{AmountKind, TooltipAmount};
use crate::defs::{
    Ability, Amount, Control, Definitions, Effect, EffectKind, Expr, Recipient, Side, StatId,
    ThreatChange,
};
use crate::id::{AuraId, Id, Millis};
use crate::query::formula::{Scope, seconds};

/// The sentences for an ability, from the `phrases` for its effects.
pub(super) fn ability(defs: &Definitions, ability: &Ability, phrases: &[String]) -> String {
    let mut phrases = phrases.to_vec();
    if let Some(area) = &ability.area {
        let side = if ability.area_side() == Side::Foes { "foes" } else { "allies" };
        let lingers = (area.lingers > 0)
            .then(|| format!(" every {} for {}", time(area.every), time(area.lingers)));
        let reach = number(area.shape.reach().into());
        phrases.push(format!("hits {side} within {reach} m{}", lingers.unwrap_or_default()));
    }
    phrases.extend(
        ability
            .chain
            .as_ref()
            .map(|chain| format!("jumps on to hit up to {} targets", chain.targets)),
    );
    phrases.extend(
        ability
            .channel
            .as_ref()
            .map(|channel| format!("repeats {} times while channelled", channel.ticks)),
    );
    phrases.extend(ability.next_swing.then(|| "takes the place of the next swing".into()));
    let spends = ability.spends_up_to.as_ref().map(|it| &defs.names.resources[it.0]);
    phrases.extend(spends.map(|resource| format!("depends on the {} spent", name(resource))));
    let sentence = |phrase: &String| {
        let mut letters = phrase.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .chain(['.'])
            .collect()
    };
    phrases.iter().map(sentence).collect::<Vec<String>>().join(" ")
}

pub(super) fn amount(defs: &Definitions, amount: TooltipAmount) -> String {
    let size = span(amount.min as f64, amount.max as f64);
    match amount.kind {
        AmountKind::Damage => {
            format!("deals {size} {} damage", name(&defs.names.schools[amount.school]))
        }
        AmountKind::Heal => format!("heals for {size}"),
        AmountKind::Absorb => format!("absorbs {size} damage"),
    }
}

/// The phrase for casting another ability, whose own description is `told`.
pub(super) fn cast(ability: &str, told: &str) -> String {
    let told = told.trim_end_matches('.');
    format!(
        "casts {}{}",
        name(ability),
        if told.is_empty() { String::new() } else { format!(" ({told})") }
    )
}

/// Adds to the `phrase` for an effect whom it is for, and whether it has a condition.
pub(super) fn qualified(effect: &Effect, phrase: String) -> String {
    let recipient = match effect.on {
        Some(Recipient::Caster) => "to the caster, ",
        Some(Recipient::Victim) => "to the caster's target, ",
        Some(Recipient::Pet) => "to the caster's pet, ",
        Some(Recipient::Owner) => "to the caster's owner, ",
        None if effect.selector.is_some() => "to chosen units, ",
        None => "",
    };
    let condition = match &effect.when {
        None => String::new(),
        Some(Expr::Chance(chance, _)) => format!(", with a chance of {}", percent(*chance)),
        Some(_) => ", if its condition holds".into(),
    };
    format!("{recipient}{phrase}{condition}")
}

/// The phrase for applying an aura, from those for its shield, its ticks and its expiry.
pub(super) fn aura(
    scope: &Scope,
    id: AuraId,
    (stacks, duration): (f64, Option<Millis>),
    shield: Option<String>,
    ticks: &[String],
    expiry: &[String],
) -> String {
    let (aura, names) = (&scope.defs.auras[id], &scope.defs.names);
    let mut parts: Vec<String> =
        aura.control.map(control).map(String::from).into_iter().chain(shield).collect();
    parts.extend(aura.every.map(|every| format!("{} every {}", ticks.join(" and "), time(every))));
    let change = |amount: f64, what: &str, size: String| {
        format!("{} {} by {size}", if amount < 0.0 { "lowers" } else { "raises" }, name(what))
    };
    let formulas = aura.add_formulas.iter().map(|it| (it.0, scope.number(&it.1)));
    for (stat, add) in aura.modifiers.iter().map(|it| (it.stat, it.add)).chain(formulas) {
        let size = if is_fraction(stat, &names.stats[stat]) {
            percent(add.abs())
        } else {
            number(add.abs())
        };
        parts.extend((add != 0.0).then(|| change(add, &names.stats[stat], size)));
    }
    for (stat, by) in aura.modifiers.iter().map(|it| (it.stat, it.multiply - 1.0)) {
        parts.extend((by != 0.0).then(|| change(by, &names.stats[stat], percent(by.abs()))));
    }
    let flags = [
        (aura.reflect > 0.0, format!("reflects {} of damage", percent(aura.reflect))),
        (aura.share > 0.0, format!("passes {} of damage to the caster", percent(aura.share))),
        (aura.immune != Default::default(), "gives immunity".into()),
        (aura.hidden, "gives stealth".into()),
        (!aura.modify.is_empty(), "changes some abilities".into()),
        (!expiry.is_empty(), format!("{} when it ends", expiry.join(" and "))),
    ];
    parts.extend(flags.into_iter().filter(|it| it.0).map(|it| it.1));
    let stacks =
        if stacks > 1.0 { format!("{} stacks of ", number(stacks)) } else { String::new() };
    let lasts = duration.map(|it| format!(" for {}", time(it))).unwrap_or_default();
    let does =
        if parts.is_empty() { String::new() } else { format!(", which {}", parts.join(" and ")) };
    format!("applies {stacks}{}{lasts}{does}", name(&names.auras[id]))
}

/// The phrase for an effect that has no damage or healing, and leads to no other effects.
pub(super) fn action(scope: &Scope, action: &EffectKind) -> String {
    let (names, metres) = (&scope.defs.names, |metres: &f32| number((*metres).into()));
    match action {
        EffectKind::Resource(changes) => {
            let change = |(resource, amount): &(_, Amount)| {
                let [min, max] = [0.0, 1.0].map(|roll| scope.between(amount, roll));
                let verb = if min < 0.0 { "drains" } else { "gives" };
                format!(
                    "{verb} {} {}",
                    span(min.abs(), max.abs()),
                    name(&names.resources[*resource])
                )
            };
            changes.iter().map(change).collect::<Vec<_>>().join(" and ")
        }
        EffectKind::RemoveAura(id) => format!("removes {}", name(&names.auras[*id])),
        EffectKind::Dispel(types, _) => {
            let types: Vec<_> = types.iter().map(|&id| name(&names.aura_types[id])).collect();
            format!("dispels {}", types.join(" or "))
        }
        EffectKind::Interrupt(lockout) => {
            format!("interrupts a cast, and locks its school for {}", time(*lockout))
        }
        EffectKind::Knockback(far) => format!("knocks back {} m", metres(far)),
        EffectKind::Pull(far) => format!("pulls up to {} m closer", metres(far)),
        EffectKind::Charge(far) => format!("charges up to {} m", metres(far)),
        EffectKind::Summon(summon) => {
            let lasts = summon.lasts.map(|it| format!(" for {}", time(it))).unwrap_or_default();
            format!("summons {}{lasts}", name(&names.kinds[summon.kind]))
        }
        EffectKind::Resurrect(share) => format!("resurrects with {} health", percent(*share)),
        EffectKind::Kill => "kills outright".into(),
        EffectKind::Threat(ThreatChange::Taunt(_) | ThreatChange::Fixate(_), _) => "taunts".into(),
        EffectKind::Threat(change, _) => {
            let raises = change.amount().is_some_and(|it| scope.between(it, 0.5) > 0.0)
                || matches!(change, ThreatChange::Scale(factor) if *factor > 1.0);
            format!("{} threat", if raises { "raises" } else { "lowers" })
        }
        EffectKind::Redirect(share, lasts) => {
            format!("redirects {} of threat for {}", percent(*share), time(*lasts))
        }
        EffectKind::ResetCooldown(id) => format!("makes {} ready", name(&names.abilities[*id])),
        EffectKind::MoveTo(..) | EffectKind::Jump(_) | EffectKind::Teleport(_) => {
            "moves to another place".into()
        }
        EffectKind::Face(..) => "turns".into(),
        EffectKind::Faction(_) | EffectKind::Ally(_) => "changes allegiance".into(),
        EffectKind::Phase(id) => format!("starts the phase {}", name(&names.phases[*id])),
        EffectKind::Say(_) => "speaks".into(),
        EffectKind::Door(_, true) => "opens a door".into(),
        EffectKind::Door(_, false) => "closes a door".into(),
        EffectKind::Host(id, _) => format!("causes {}", name(&names.host_effects[*id])),
        // `Reader` describes these, as it works out their amounts.
        EffectKind::Damage(..)
        | EffectKind::Heal(_)
        | EffectKind::Aura(..)
        | EffectKind::Cast(_)
        | EffectKind::StartCast(_)
        | EffectKind::OneOf(_) => String::new(),
    }
}

fn control(control: Control) -> &'static str {
    match control {
        Control::Stun => "stuns",
        Control::Root => "roots",
        Control::Silence => "silences",
        Control::Slow => "slows",
        Control::Fear => "frightens",
        Control::Sleep => "puts to sleep",
        Control::Charm => "charms",
    }
}

/// Whether a statistic is a chance or a multiplier, which reads best as a percentage.
fn is_fraction(stat: StatId, name: &str) -> bool {
    let is_points =
        [StatId::MAX_HEALTH, StatId::SPEED, StatId::ARMOUR, StatId::BLOCK_VALUE].contains(&stat);
    (stat.index() <= StatId::BLOCK_VALUE.index() && !is_points) || name.ends_with("_resistance")
}

/// A name from the content, as it reads in a sentence.
fn name(name: &str) -> String {
    name.replace('_', " ")
}

fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

fn percent(fraction: f64) -> String {
    number(100.0 * fraction) + "%"
}

fn time(time: Millis) -> String {
    number(seconds(time)) + " s"
}

fn span(min: f64, max: f64) -> String {
    if min == max { number(min) } else { format!("{} to {}", number(min), number(max)) }
}
