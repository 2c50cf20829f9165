//! Works out the value that a relative setting, such as `PATH*=X` or `PATH+=X`, gives to one key.

use holdthreat_engine::defs::SCHOOL_STATS;
use serde_json::Value as Json;

use crate::key_types::KeyType;
use crate::read::numbers::quantity;
use crate::read::units::TANK_THREAT;
use crate::tree::{Entry, Node, Value};
use crate::{language, paths};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Scale,
    Shift,
}

/// The value of the key at `keys` if the content does not set it. `tree` has its templates filled in.
pub(crate) fn default_value(tree: &Node, keys: &[String]) -> Option<Value> {
    let (key_type, keys): (_, Vec<_>) =
        (KeyType::at(keys), keys.iter().map(String::as_str).collect());
    let is_tank =
        || paths::get(tree, &[keys[0], keys[1], "role"]).and_then(Node::text) == Some("tank");
    match keys[..] {
        ["units" | "templates", _, "threat_multiplier"] if is_tank() => {
            Some(Value::Number(TANK_THREAT))
        }
        ["units" | "templates", _, "gambits"] => Some(Value::Text("defaults".into())),
        ["units" | "templates", _, "attributes", name] => {
            let of_school = SCHOOL_STATS
                .iter()
                .find(|it| name.rsplit_once('_').is_some_and(|name| name.1 == it.0));
            let declared = paths::get(tree, &["attributes", name]).map(|it| it.value.clone());
            declared.or(of_school.map(|it| Value::Number(it.1)))
        }
        _ if key_type.takes_list() && !key_type.takes_point() => Some(Value::List(Vec::new())),
        // The defaults of deeper keys can come from a preset, which the schema does not know.
        [_, _] | [_, _, _] => match key_type.default()? {
            Json::String(text) => Some(Value::Text(text.clone())),
            other => other.as_f64().map(Value::Number),
        },
        _ => None,
    }
}

/// The result of changing `current`, which is the value of a key of this type, by `operand`.
pub(crate) fn apply(
    current: &Node,
    key_type: &KeyType,
    operator: Operator,
    operand: &Node,
) -> Result<Node, String> {
    let value = match &current.value {
        _ if key_type.takes_list() && !key_type.takes_number() && operator == Operator::Shift => {
            Value::List([current.items(), operand.items()].concat())
        }
        Value::Table(entries) if !entries.is_empty() => {
            let part = |Entry { key, span, node }: &Entry| {
                let part_type =
                    if is_range(current) { key_type.clone() } else { key_type.child(key) };
                Ok(Entry {
                    key: key.clone(),
                    span: span.clone(),
                    node: apply(node, &part_type, operator, operand)?,
                })
            };
            Value::Table(entries.iter().map(part).collect::<Result<_, String>>()?)
        }
        _ if key_type.takes_number() => {
            let by = number_and_unit(operand).ok_or("the change must be a number")?;
            let formula = || {
                if operator == Operator::Shift && by.1 == "%" && !key_type.takes_fraction() {
                    return Err(scale_instead(by.0));
                }
                let sign = if operator == Operator::Scale { '*' } else { '+' };
                let text = current.text().filter(|_| key_type.takes_formula()).ok_or(NO_NUMBER)?;
                Ok::<_, String>(Value::Text(format!("({text}) {sign} {}{}", by.0, by.1)))
            };
            match number_and_unit(current) {
                Some(current) => arithmetic(current, key_type, operator, by)?,
                None => formula()?,
            }
        }
        _ => return Err(NO_NUMBER.into()),
    };
    Ok(Node { value, span: operand.span.clone() })
}

const NO_NUMBER: &str = "it is not a number, a time, a range or a formula";

/// Whether the node is a random roll, `{ min, max }`.
pub(crate) fn is_range(node: &Node) -> bool {
    node.entries().len() == 2 && node.get("min").is_some() && node.get("max").is_some()
}

/// A plain number, or one with a unit such as `1.5s` or `20%`.
pub(crate) fn number_and_unit(node: &Node) -> Option<(f64, &str)> {
    match node.value {
        Value::Number(number) => Some((number, "")),
        _ => quantity(node.text()?)
            .filter(|it| ["", "%", "m"].contains(&it.1) || language::time_unit(it.1).is_some()),
    }
}

fn arithmetic(
    (number, unit): (f64, &str),
    key_type: &KeyType,
    operator: Operator,
    (by, by_unit): (f64, &str),
) -> Result<Value, String> {
    /// A plain number up to this size may be a chance or a multiplier, to which a percentage can be added.
    const LARGEST_FACTOR: f64 = 3.0;
    let times = language::time_unit(unit).zip(language::time_unit(by_unit));
    let (result, unit) = match (operator, unit, by_unit, times) {
        (Operator::Scale, _, "", _) => (number * by, unit),
        (Operator::Scale, _, "%", _) => (number * by / 100.0, unit),
        (Operator::Scale, ..) => return Err("a factor has no unit".into()),
        (.., Some((millis, by_millis))) => (number + by * by_millis / millis, unit),
        _ if unit == by_unit || [unit, by_unit].iter().all(|it| ["", "m"].contains(it)) => {
            (number + by, unit)
        }
        _ if number == 0.0 && unit.is_empty() => (by, by_unit),
        (_, "", "%", _) if number.abs() <= LARGEST_FACTOR && !key_type.is_whole() => {
            (number + by / 100.0, unit)
        }
        (_, "", "%", _) => {
            return Err(scale_instead(by));
        }
        _ => return Err(format!("it is {number}{unit}, so write the change in the same unit")),
    };
    Ok(match unit {
        "" => Value::Number(if key_type.is_whole() { result.round() } else { tidy(result) }),
        _ => Value::Text(format!("{}{unit}", tidy(result))),
    })
}

fn scale_instead(percent: f64) -> String {
    format!(
        "it is no percentage, so to change it by {percent}%, write *={}",
        tidy(1.0 + percent / 100.0)
    )
}

/// The number with the other sign.
pub(crate) fn negated(node: &Node) -> Option<Node> {
    let (number, unit) = number_and_unit(node)?;
    let value = if unit.is_empty() {
        Value::Number(-number)
    } else {
        Value::Text(format!("{}{unit}", -number))
    };
    Some(Node { value, span: node.span.clone() })
}

/// Rounds away the error of floating-point arithmetic, so that 1.1 times 100 is 110.
pub(crate) fn tidy(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}
