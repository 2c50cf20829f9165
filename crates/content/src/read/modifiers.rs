//! Reads what auras, equipment and talents have in common: their changes to statistics and to
//! abilities, and their immunities.

use holdthreat_engine::Word;
use holdthreat_engine::defs::{
    AbilityModifier, AbilityNumber, Control, Expr, Id, Immunity, Modifier, StatId,
};
use serde_json::{Value as Json, json};

use super::compound::{Anything, ByName, list};
use super::form::{Form, Keys, Reader, Record, Schemas};
use super::formulas::{OrFormula, or_stat_formula};
use super::numbers::{FACTOR, Number, SIGNED, quantity};
use super::words::{ABILITY, SCHOOL, STAT, TAG, Text, word};
use crate::errors::Error;
use crate::language;
use crate::tree::{Node, Value};

/// A number, or a formula of the unit's level and statistics.
pub(crate) const STAT_VALUE: OrFormula<Number> = or_stat_formula(SIGNED, |value| value);

/// The values of `add`, `multiply` and `modify`.
pub(crate) struct Modifiers {
    pub(crate) fixed: Vec<Modifier>,
    pub(crate) add_formulas: Vec<(StatId, Expr)>,
    pub(crate) modify: Vec<AbilityModifier>,
}

/// Reads `add`, whose amounts have the form `amount`, with `multiply` and `modify`.
pub(crate) fn modifiers(keys: &mut Keys, amount: OrFormula<Number>) -> Modifiers {
    let add = keys.get("add", ByName(STAT, amount), "Amounts to add to stats or attributes, such as `{ armour = 500, max_mana = \"10 * level\" }`.").unwrap_or_default();
    let multiply = keys.get(
        "multiply",
        ByName(STAT, FACTOR),
        "Multipliers on stats or attributes, such as `{ speed = 0.5 }`. They apply after every \
         `add`.",
    );
    let modify = keys.get(
        "modify",
        list(MODIFY),
        "Changes to the unit's abilities, such as a shorter cast.",
    );
    check_resistances(keys, "add", &add);
    let (mut fixed, mut add_formulas) = (Vec::new(), Vec::new());
    for (stat, amount) in add {
        match amount {
            Expr::Number(add) => fixed.push(Modifier::adding(stat, add)),
            formula => add_formulas.push((stat, formula)),
        }
    }
    fixed.extend(multiply.into_iter().flatten().map(|(stat, multiply)| Modifier {
        stat,
        add: 0.0,
        multiply,
    }));
    Modifiers { fixed, add_formulas, modify: modify.unwrap_or_default() }
}

const MODIFY: Record<AbilityModifier> = Record::new(
    "modify",
    "a change to abilities",
    |keys, modifier| {
        keys.set("ability", &mut modifier.abilities, list(ABILITY), "Picks only these abilities.");
        keys.set(
            "tag",
            &mut modifier.tags,
            list(TAG),
            "Picks only abilities with one of these tags.",
        );
        keys.set(
            "school",
            &mut modifier.schools,
            list(SCHOOL),
            "Picks only abilities of these schools.",
        );
        let numbers =
            AbilityNumber::ALL.iter().map(|it| format!("`{}`: {}.", it.name(), it.meaning()));
        let about = format!(
            "Amounts to add, such as `{{ cast = \"-0.5s\" }}`. {}",
            numbers.collect::<Vec<_>>().join(" ")
        );
        keys.set("add", &mut modifier.add, Additions, &about);
        keys.set("multiply", &mut modifier.multiply, ByName(word(), FACTOR), "Multipliers on the same numbers, such as `{ damage = 1.1 }`. They apply after every `add`.");
        keys.ensure(
            keys.has("add") || keys.has("multiply"),
            "",
            "this needs an `add` or a `multiply`",
        );
    },
);

/// The `add` of a `modify`. Each amount must have the unit that suits its number.
struct Additions;

impl Form for Additions {
    type Value = Vec<(AbilityNumber, Expr)>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        use AbilityNumber::*;
        let entries = ByName(word(), Anything).read(reader, node)?;
        let amount = |(number, node): (AbilityNumber, Node)| {
            let written = match node.value {
                Value::Number(value) => Some((value, "")),
                _ => node.text().and_then(quantity),
            };
            let scale = written.and_then(|it| language::time_unit(it.1));
            let amount = match (number, written, scale) {
                (Cast | Channel | Cooldown | Duration, Some((value, _)), Some(scale)) => {
                    Some(Expr::Number((value * scale / 1000.0).clamp(-1e9, 1e9)))
                }
                (Cast | Channel | Cooldown | Duration, Some((value, "")), _) => reader.fail(
                    Error::at(&node.span, "this time needs a unit")
                        .with_help(format!("write \"{value}s\" or \"{value}ms\"")),
                ),
                (_, Some((value, "%")), _) if !matches!(number, Crit | CritDamage | Threat) => {
                    let help = format!(
                        "write `multiply = {{ {} = \"{}%\" }}`",
                        number.name(),
                        100.0 + value
                    );
                    reader.fail(
                        Error::at(&node.span, "`add` takes an amount, not a percentage")
                            .with_help(help),
                    )
                }
                _ => STAT_VALUE.read(reader, &node),
            };
            Some((number, amount?))
        };
        Some(entries.into_iter().filter_map(amount).collect())
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        ByName(word::<AbilityNumber>(), STAT_VALUE).schema(schemas)
    }
}

/// Rejects a resistance above 1. Resistances are fractions, so 50 written for 50% would silently
/// give immunity.
pub(crate) fn check_resistances(keys: &mut Keys, key: &str, values: &[(StatId, Expr)]) {
    let wrong = keys.reader().and_then(|reader| {
        let (names, schools) = (&reader.defs.names.stats, &reader.defs.names.schools);
        let is_resistance = |stat: StatId| {
            names[stat]
                .strip_suffix("_resistance")
                .is_some_and(|school| schools.find(school).is_some())
        };
        values.iter().find_map(|(stat, value)| match *value {
            Expr::Number(value) if value > 1.0 && is_resistance(*stat) => {
                Some((names[*stat].clone(), value))
            }
            _ => None,
        })
    });
    if let Some((name, value)) = wrong {
        keys.ensure(
            false,
            key,
            format!("`{name}` is a share of at most 1; for a percentage, write \"{value}%\""),
        );
    }
}

/// A list of immunities: schools of damage, kinds of crowd control, knockback and taunt.
pub(crate) struct Immunities;

impl Form for Immunities {
    type Value = Immunity;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Immunity> {
        let mut immune = Immunity::default();
        for item in node.items() {
            let Some(name) = Text.read(reader, item) else { continue };
            let schools = &reader.defs.names.schools;
            match (name.as_str(), Control::named(&name), schools.find(&name)) {
                ("damage", ..) => immune.schools = Immunity::ALL_DAMAGE,
                ("control", ..) => {
                    immune.controls =
                        Control::ALL.iter().fold(immune.controls, |all, &one| all.with(one))
                }
                ("knockback", ..) => immune.knockback = true,
                ("taunt", ..) => immune.taunt = true,
                // Content may have a school of this name, which then wins.
                (_, Some(Control::Charm), Some(school)) => immune.schools |= 1 << school.index(),
                (_, Some(control), _) => immune.controls = immune.controls.with(control),
                (.., Some(school)) => immune.schools |= 1 << school.index(),
                _ => {
                    let fixed = ["damage", "control", "knockback", "taunt"]
                        .into_iter()
                        .chain(Control::ALL.iter().map(|c| c.name()));
                    let error = Error::at(&item.span, format!("nothing can be immune to `{name}`"));
                    let error =
                        error.suggesting(&name, fixed.chain(schools.iter().map(String::as_str)));
                    reader.fail::<()>(error);
                }
            }
        }
        Some(immune)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        let title = "list of `damage`, `control`, `knockback`, `taunt`, a school or one control";
        json!({ "title": title, "type": ["array", "string"], "items": { "type": "string" } })
    }
}
