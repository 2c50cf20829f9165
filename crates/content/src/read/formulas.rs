//! Reads formulas, conditions, random amounts and rates.

use holdthreat_engine::defs::{Amount, Expr, Fact, Operator, Rate, StatId, Subject, millis};
use holdthreat_engine::{Millis, ResourceId, limits};
use serde_json::{Value as Json, json};

use super::compound::{Anything, ByName};
use super::form::{Form, Reader, Record, Schemas};
use super::numbers::{Number, Time, quantity};
use super::words::RESOURCE;
use crate::errors::Error;
use crate::language::{self, Parsed};
use crate::tree::{Node, Value};

/// A number, or a formula as text.
#[derive(Clone, Copy)]
pub(crate) struct Formula {
    /// What a bare percentage such as `"10%"` is a percentage of. With `None`, one is an error.
    percent_of: Option<(Subject, Fact)>,
    signed: bool,
}

const HEALTH: Formula =
    Formula { percent_of: Some((Subject::Target, Fact::Stat(StatId::MAX_HEALTH))), signed: false };

impl Form for Formula {
    type Value = Expr;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Expr> {
        let most = limits::AMOUNT as f64;
        let text = match &node.value {
            Value::Number(_) => {
                return Number(if self.signed { -most } else { 0.0 }, most)
                    .read(reader, node)
                    .map(Expr::Number);
            }
            Value::Text(text) => text,
            _ => return reader.expected(node, "a number or a formula"),
        };
        match (language::expression(text, &node.span, &reader.defs.names), self.percent_of) {
            (Err(errors), _) => reader.fail_all(errors),
            (Ok(Parsed { expr, percentage: false }), _) => Some(expr),
            (Ok(share), Some((subject, fact))) => Some(Expr::Binary(
                Operator::Multiply,
                Box::new([share.expr, Expr::Fact(subject, fact)]),
            )),
            (Ok(_), None) => reader.fail(
                Error::at(&node.span, "a percentage of what?")
                    .with_help("multiply it, as in \"10% * max_health\""),
            ),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "formula", "type": ["number", "string"] })
    }
}

/// A formula in which a bare percentage is a fraction, such as a chance.
pub(crate) const FRACTION: OrFormula<Number> = or_formula(Number(-1e9, 1e9), |value| value);

/// A plain value, which its own form checks, or else a formula. A time is in seconds.
#[derive(Clone, Copy)]
pub(crate) struct OrFormula<F: Form> {
    plain: F,
    to_number: fn(F::Value) -> f64,
    only_stats: bool,
}

pub(crate) const fn or_formula<F: Form>(plain: F, to_number: fn(F::Value) -> f64) -> OrFormula<F> {
    OrFormula { plain, to_number, only_stats: false }
}

/// A plain value, or a formula that reads only the unit's level and its statistics.
pub(crate) const fn or_stat_formula<F: Form>(
    plain: F,
    to_number: fn(F::Value) -> f64,
) -> OrFormula<F> {
    OrFormula { plain, to_number, only_stats: true }
}

/// Whether a value is meant as a formula: it has an operator or a bracket, or is one known word such
/// as `level`. Anything else gets the errors of a plain value.
fn is_formula(reader: &Reader, node: &Node) -> bool {
    node.text().is_some_and(|text| {
        let is_word = || {
            quantity(text).is_none()
                && language::expression(text, &node.span, &reader.defs.names).is_ok()
        };
        text.trim()
            .trim_start_matches(['+', '-'])
            .contains(['+', '-', '*', '/', '(', '<', '>', '='])
            || is_word()
    })
}

impl<F: Form> Form for OrFormula<F> {
    type Value = Expr;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Expr> {
        if !is_formula(reader, node) {
            return self.plain.read(reader, node).map(self.to_number).map(Expr::Number);
        }
        let formula = Condition.read(reader, node)?;
        if self.only_stats && !formula.reads_only_stats() {
            let error = Error::at(
                &node.span,
                "this formula can read only `level`, statistics and attributes",
            );
            return reader.fail(error.with_help(
                "a maximum is `max_health` or `max_mana`; for a value that changes in a fight, use the `add` of an aura",
            ));
        }
        Some(formula)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        or_text(self.plain.schema(schemas))
    }

    fn show(&self, value: &Expr) -> Option<Json> {
        if let Expr::Number(number) = *value { Number(0.0, 0.0).show(&number) } else { None }
    }
}

fn or_text(plain: Json) -> Json {
    let title = format!("{} or formula", plain["title"].as_str().unwrap_or_default());
    json!({ "title": title, "anyOf": [plain, { "type": "string" }] })
}

/// A time, or a formula for one. A formula reads as an estimate of the time, and itself.
pub(crate) struct TimeOrFormula(pub(crate) Time);

impl Form for TimeOrFormula {
    type Value = (Millis, Option<Expr>);

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        if !is_formula(reader, node) {
            return self.0.read(reader, node).map(|time| (time, None));
        }
        let formula = Condition.read(reader, node)?;
        Some((millis(formula.typical()).max(self.0.0), Some(formula)))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        or_text(self.0.schema(schemas))
    }

    fn show(&self, value: &Self::Value) -> Option<Json> {
        self.0.show(&value.0)
    }
}

/// A condition as text, such as `"health < 50%"`.
pub(crate) struct Condition;

impl Form for Condition {
    type Value = Expr;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Expr> {
        let Some(text) = node.text() else { return reader.expected(node, "a condition, as text") };
        language::expression(text, &node.span, &reader.defs.names)
            .map_or_else(|errors| reader.fail_all(errors), |parsed| Some(parsed.expr))
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "condition", "type": "string" })
    }
}

/// An amount: one formula, or `{ min, max }` for a random roll between two.
#[derive(Clone, Copy)]
pub(crate) struct Roll(Formula);

/// An amount of damage or healing. A bare percentage is of the target's maximum health.
pub(crate) const HEALTH_ROLL: Roll = Roll(HEALTH);
pub(crate) const SIGNED_ROLL: Roll = Roll(Formula { percent_of: None, signed: true });

const RANGE: Record<[Option<Node>; 2]> = Record::new("range", "a range", |keys, [min, max]| {
    *min = keys.get("min", Anything, "The lowest possible roll: a number or a formula.");
    *max = keys.get(
        "max",
        Anything,
        "The highest possible roll. Every value from `min` to `max` is equally likely.",
    );
    keys.ensure(min.is_some() && max.is_some(), "", "a range needs both `min` and `max`");
});

impl Form for Roll {
    type Value = Amount;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Amount> {
        if !matches!(node.value, Value::Table(_)) {
            return self.0.read(reader, node).map(|min| Amount { min, max: None });
        }
        match RANGE.read(reader, node)?.map(|bound| self.0.read(reader, &bound?)) {
            [Some(Expr::Number(min)), Some(Expr::Number(max))] if min > max => {
                reader.fail(Error::at(&node.span, "`min` is more than `max`"))
            }
            [min, max] => Some(Amount { min: min?, max: Some(max?) }),
        }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        json!({
            "title": "formula or [range](#range)",
            "anyOf": [self.0.schema(schemas), RANGE.schema(schemas)],
        })
    }
}

/// A table of amounts by resource, in which a bare percentage is of that resource's maximum. The
/// fields are whose maximum that is, the form of each amount, and whether it may be negative.
pub(crate) struct PerResource<F>(Subject, fn(Formula) -> F, bool);

pub(crate) const COST: PerResource<Roll> = PerResource(Subject::Me, Roll, false);
pub(crate) const GAIN: PerResource<Roll> = PerResource(Subject::Target, Roll, true);

impl<F: Form> Form for PerResource<F> {
    type Value = Vec<(ResourceId, F::Value)>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Self::Value> {
        let Self(subject, form, signed) = *self;
        let parts =
            ByName(RESOURCE, Anything).read(reader, node)?.into_iter().filter_map(|(id, node)| {
                Some((
                    id,
                    form(Formula { percent_of: Some((subject, Fact::MaxResource(id))), signed })
                        .read(reader, &node)?,
                ))
            });
        Some(parts.collect())
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        ByName(RESOURCE, self.1(HEALTH)).schema(schemas)
    }
}

/// A rate per second, with the given minimum: a flat amount, or a percentage of the maximum.
pub(crate) struct PerSecond(pub(crate) f64);

impl Form for PerSecond {
    type Value = Rate;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Rate> {
        let value = Number(self.0, 1e9).read(reader, node)?;
        let is_share = node.text().and_then(quantity).is_some_and(|(_, unit)| unit == "%");
        Some(if is_share {
            Rate { flat: 0.0, share: value }
        } else {
            Rate { flat: value, share: 0.0 }
        })
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut schema = Number(self.0, 1e9).schema(schemas);
        schema["title"] = "rate".into();
        schema
    }
}
