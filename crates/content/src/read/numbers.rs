//! Reads quantities: numbers, percentages, times, distances and points.

use holdthreat_engine::defs::Id;
use holdthreat_engine::{Heading, Millis, Point, limits as engine_limits};
use serde_json::{Value as Json, json};

use super::compound::list;
use super::form::{Form, Reader, Schemas};
use super::words::PLACE;
use crate::errors::Error;
use crate::tree::{Node, Value};
use crate::{language, limits};

/// Splits text such as `1.5 s` into its number and its unit.
pub(crate) fn quantity(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    Some((text[..text.len() - unit.len()].parse().ok()?, unit.trim_start()))
}

fn in_range(
    reader: &mut Reader,
    node: &Node,
    value: f64,
    (min, max): (f64, f64),
    show: impl Fn(f64) -> String,
) -> Option<f64> {
    if (min..=max).contains(&value) {
        // Adding 0.0 turns -0.0 into 0.0.
        return Some(value + 0.0);
    }
    reader.fail(Error::at(&node.span, format!("this must be from {} to {}", show(min), show(max))))
}

fn number_json(value: f64) -> Json {
    if value.fract() == 0.0 { json!(value as i64) } else { json!((value * 1e6).round() / 1e6) }
}

/// A number between a minimum and a maximum. It may be written as a percentage.
#[derive(Clone, Copy)]
pub(crate) struct Number(pub(crate) f64, pub(crate) f64);

pub(crate) const SHARE: Number = Number(0.0, 1.0);
pub(crate) const FACTOR: Number = Number(0.0, 1e6);
pub(crate) const SIGNED: Number = Number(-1e9, 1e9);

impl Form for Number {
    type Value = f64;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<f64> {
        let Self(min, max) = *self;
        let value = match (&node.value, node.text().and_then(quantity)) {
            (&Value::Number(value), _)
                if value > max && max <= 100.0 && (min..=max).contains(&(value / 100.0)) =>
            {
                let error = Error::at(&node.span, format!("this must be from {min} to {max}"));
                return reader
                    .fail(error.with_help(format!("for a percentage, write \"{value}%\"")));
            }
            (&Value::Number(value), _) | (_, Some((value, ""))) => value,
            (_, Some((value, "%"))) => value / 100.0,
            _ => return reader.expected(node, "a number, or a percentage such as \"50%\""),
        };
        in_range(reader, node, value, (min, max), |bound| {
            if max == 1.0 { format!("{}%", bound * 100.0) } else { bound.to_string() }
        })
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        let title = if (self.0, self.1) == (0.0, 1.0) { "share" } else { "number" };
        json!({
            "title": title,
            "type": ["number", "string"],
            "minimum": self.0,
            "maximum": self.1,
            "pattern": "^[-+]?[0-9.]+ *%?$",
        })
    }

    fn show(&self, value: &f64) -> Option<Json> {
        Some(number_json(*value))
    }
}

/// A whole number between a minimum and a maximum. `5.0` is accepted.
#[derive(Clone, Copy)]
pub(crate) struct Whole(pub(crate) u32, pub(crate) u32);

pub(crate) const LEVEL: Whole = Whole(0, engine_limits::LEVEL as u32);

impl Form for Whole {
    type Value = u32;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<u32> {
        match (&node.value, node.text().and_then(quantity)) {
            (&Value::Number(value), _) | (_, Some((value, ""))) => {
                whole(reader, node, value, (self.0.into(), self.1.into())).map(|n| n as u32)
            }
            _ => reader.expected(node, "a whole number"),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "whole number", "type": "integer", "minimum": self.0, "maximum": self.1 })
    }

    fn show(&self, value: &u32) -> Option<Json> {
        Some(json!(value))
    }
}

fn whole(reader: &mut Reader, node: &Node, value: f64, bounds: (f64, f64)) -> Option<f64> {
    let value = in_range(reader, node, value, bounds, |bound| bound.to_string())?;
    if value.fract() == 0.0 {
        Some(value)
    } else {
        reader.fail(Error::at(&node.span, "this must be a whole number"))
    }
}

/// A whole number of health points, with the given minimum.
#[derive(Clone, Copy)]
pub(crate) struct Points(pub(crate) i64);

impl Form for Points {
    type Value = i64;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<i64> {
        match (&node.value, node.text().and_then(quantity)) {
            (&Value::Number(value), _) | (_, Some((value, ""))) => {
                whole(reader, node, value, (self.0 as f64, engine_limits::AMOUNT as f64))
                    .map(|n| n as i64)
            }
            _ => reader.expected(node, "a whole number"),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({
            "title": "whole number",
            "type": "integer",
            "minimum": self.0,
            "maximum": engine_limits::AMOUNT,
        })
    }
}

/// A duration, with the given minimum in milliseconds. It must be written with a unit, as 1500
/// could mean seconds or milliseconds.
#[derive(Clone, Copy)]
pub(crate) struct Time(pub(crate) Millis);

pub(crate) const TIME: Time = Time(0);
/// The interval of something that repeats. The minimum keeps it from repeating endlessly in one
/// step.
pub(crate) const PERIOD: Time = Time(50);

pub(crate) fn show_time(time: f64) -> String {
    if time > 0.0 && time < 1000.0 { format!("{time}ms") } else { format!("{}s", time / 1000.0) }
}

impl Form for Time {
    type Value = Millis;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Millis> {
        let written = if let Value::Number(value) = node.value {
            Some((value, ""))
        } else {
            node.text().and_then(quantity)
        };
        let millis = match written.map(|(value, unit)| (value, unit, language::time_unit(unit))) {
            Some((value, _, Some(scale))) => (value * scale).round(),
            Some((0.0, "", _)) => 0.0,
            Some((value, "", _)) => {
                let error = Error::at(&node.span, "this time needs a unit");
                return reader
                    .fail(error.with_help(format!("write \"{value}s\" or \"{value}ms\"")));
            }
            _ if node.text().is_some() => {
                return reader.fail(
                    Error::at(&node.span, "this is not a time")
                        .with_help("write it like \"1.5s\", \"1500ms\" or \"2min\""),
                );
            }
            _ => return reader.expected(node, "a time such as \"1.5s\""),
        };
        in_range(reader, node, millis, (self.0 as f64, limits::TIME as f64), show_time)
            .map(|time| time as Millis)
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({
            "title": "time",
            "type": ["string", "integer"],
            "maximum": 0,
            "pattern": "^[0-9.]+ *(ms|s|sec|min|h)$",
        })
    }

    fn show(&self, value: &Millis) -> Option<Json> {
        Some(show_time(*value as f64).into())
    }
}

/// A distance in metres, with the given minimum, or the word `melee`.
#[derive(Clone, Copy)]
pub(crate) struct Metres(pub(crate) f32);

pub(crate) const METRES: Metres = Metres(0.0);
pub(crate) const SIZE: Metres = Metres(0.1);

impl Form for Metres {
    type Value = f32;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<f32> {
        match (&node.value, node.text().and_then(quantity)) {
            _ if node.text() == Some("melee") => Some(reader.defs.rules.melee_range),
            (&Value::Number(value), _) | (_, Some((value, "" | "m"))) => {
                let least = (f64::from(self.0) * 100.0).round() / 100.0;
                in_range(reader, node, value, (least, 1000.0), |bound| format!("{bound} m"))
                    .map(|metres| metres as f32)
            }
            _ => reader.expected(node, "a number of metres, or \"melee\""),
        }
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({
            "title": "metres",
            "type": ["number", "string"],
            "minimum": 0,
            "maximum": 1000,
            "pattern": "^(melee|[0-9.]+ *m?)$",
        })
    }

    fn show(&self, value: &f32) -> Option<Json> {
        Some(number_json((*value).into()))
    }
}

/// An angle or a direction, in degrees anticlockwise.
#[derive(Clone, Copy)]
pub(crate) struct Degrees;

impl Form for Degrees {
    type Value = Heading;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Heading> {
        Number(-360.0, 360.0)
            .read(reader, node)
            .map(|degrees| Heading::from_degrees(degrees as f32))
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({ "title": "degrees", "type": "number", "minimum": -360, "maximum": 360 })
    }
}

/// A list of places. A single one can be written without the list's brackets.
pub(crate) struct Places;

impl Form for Places {
    type Value = Vec<Point>;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Vec<Point>> {
        match node.items().first().map(|first| &first.value) {
            Some(Value::Number(_)) => Place.read(reader, node).map(|point| vec![point]),
            _ => list(Place).read(reader, node),
        }
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        list(Place).schema(schemas)
    }
}

/// A position, written `[x, y]`, `[x, y, height]` or as the name of one of the `places`.
#[derive(Clone, Copy)]
pub(crate) struct Place;

impl Form for Place {
    type Value = Point;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<Point> {
        if node.text().is_some() {
            let id = PLACE.read(reader, node)?;
            let unread = || Error::at(&node.span, "a place cannot be given as the name of another");
            return reader.defs.places.get(id.index()).copied().or_else(|| reader.fail(unread()));
        } else if !(2..=3).contains(&node.items().len()) {
            return reader
                .fail(Error::at(&node.span, "expected a point: [x, y] or [x, y, height]"));
        }
        let edge = f64::from(engine_limits::COORDINATE);
        let parts: Vec<_> =
            node.items().iter().map(|item| Number(-edge, edge).read(reader, item)).collect();
        Some(Point {
            x: parts[0]? as f32,
            y: parts[1]? as f32,
            z: parts.get(2).map_or(Some(0.0), |z| *z)? as f32,
        })
    }

    fn schema(&self, _: &mut Schemas) -> Json {
        json!({
            "title": "point",
            "type": ["array", "string"],
            "items": { "type": "number" },
            "minItems": 2,
            "maxItems": 3,
        })
    }
}
