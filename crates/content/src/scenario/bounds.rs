//! Reads the range that a test expects a number to be in: `5`, `> 5`, `2..3` or `55% to 70%`.

use serde_json::{Value as Json, json};

use super::model::ExpectedValue;
use crate::errors::Error;
use crate::language::time_unit;
use crate::read::form::{Form, Reader, Schemas};
use crate::read::numbers::quantity;
use crate::tree::{Node, Value};

/// A number, or text such as `> 5` or `2..3`. Times carry their units.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    timed: bool,
}

impl Bounds {
    pub(super) const NUMBER: Self = Self { timed: false };
    pub(super) const TIME: Self = Self { timed: true };
    /// How far each bound is widened, to allow for rounding in threat and in positions.
    const TOLERANCE: f64 = 1e-4;

    /// Parses `text` into its lowest and highest allowed values. Times are in milliseconds.
    pub(super) fn parse(self, text: &str) -> Option<(f64, f64)> {
        let value = |text: &str| match quantity(text)? {
            (value, unit) if self.timed => {
                time_unit(unit).or((value == 0.0).then_some(0.0)).map(|scale| value * scale)
            }
            (value, "") => Some(value),
            (value, "%") => Some(value / 100.0),
            _ => None,
        };
        // A strict bound moves in by twice the tolerance, so that it stays strict once widened.
        let (text, strictly) = (text.trim(), 2.0 * Self::TOLERANCE);
        Some(
            match (
                text.split_once("..").or(text.split_once(" to ")),
                text.split_at_checked(2),
                text.split_at_checked(1),
            ) {
                (Some((low, high)), ..) => (value(low)?, value(high)?),
                (_, Some((">=", rest)), _) => (value(rest)?, f64::MAX),
                (_, Some(("<=", rest)), _) => (f64::MIN, value(rest)?),
                (.., Some((">", rest))) => (value(rest)? + strictly, f64::MAX),
                (.., Some(("<", rest))) => (f64::MIN, value(rest)? - strictly),
                _ => (value(text)?, value(text)?),
            },
        )
    }
}

impl Form for Bounds {
    type Value = ExpectedValue;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<ExpectedValue> {
        let text = if let Value::Number(number) = node.value {
            number.to_string()
        } else {
            node.text().unwrap_or_default().into()
        };
        let example = if self.timed {
            "a time such as \"3s\", \"< 3s\" or \"2s..3s\""
        } else {
            "a number, or text such as \"> 5\" or \"2..3\""
        };
        match self.parse(&text).filter(|(low, high)| low <= high) {
            Some((low, high)) => {
                Some(ExpectedValue::Between(low - Self::TOLERANCE, high + Self::TOLERANCE, text))
            }
            None => reader.fail(Error::at(&node.span, format!("expected {example}"))),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "bounds", "type": ["number", "string"] })
    }
}
