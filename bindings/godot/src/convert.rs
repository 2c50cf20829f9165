//! Converts positions, units and plain data between Godot and the engine.

use std::collections::BTreeMap;

use godot::prelude::*;
use holdthreat::{Heading, Point, UnitId};
use serde_json::Value;

/// How deeply a game's arrays and dictionaries are followed. They can contain themselves.
const DEEPEST: usize = 8;

/// How the game's positions map to the engine's metres, which have `z` up and `y` to the north.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scale {
    /// For a 2D game. `None` in 3D.
    pub(crate) pixels_per_metre: Option<f32>,
}

impl Scale {
    /// The point of a `Vector2` or a `Vector3`.
    pub(crate) fn point(self, position: &Variant) -> Option<Point> {
        match self.pixels_per_metre {
            Some(pixels) => position
                .try_to_relaxed::<Vector2>()
                .ok()
                .map(|it| Point::new(it.x / pixels, -it.y / pixels)),
            None => position
                .try_to_relaxed::<Vector3>()
                .ok()
                .map(|it| Point::new(it.x, -it.z).raised(it.y)),
        }
    }

    pub(crate) fn position(self, Point { x, y, z }: Point) -> Variant {
        match self.pixels_per_metre {
            Some(pixels) => (Vector2::new(x, -y) * pixels).to_variant(),
            None => Vector3::new(x, z, -y).to_variant(),
        }
    }

    pub(crate) fn direction(self, heading: Heading) -> Variant {
        let (east, north) = heading.vector();
        Self { pixels_per_metre: self.pixels_per_metre.map(|_| 1.0) }
            .position(Point::new(east, north))
    }

    pub(crate) fn length(self, metres: f32) -> f32 {
        metres * self.pixels_per_metre.unwrap_or(1.0)
    }
}

pub(crate) fn unit_id(id: i64) -> Option<UnitId> {
    UnitId::from_bits(id as u64)
}

/// The object that stands for each unit. It holds ids, so that a freed node reads as null.
#[derive(Default)]
pub(crate) struct Fighters {
    objects: BTreeMap<UnitId, InstanceId>,
    units: BTreeMap<InstanceId, UnitId>,
}

impl Fighters {
    pub(crate) fn bind(&mut self, unit: UnitId, object: Option<InstanceId>) {
        self.objects.remove(&unit).and_then(|old| self.units.remove(&old));
        self.objects.extend(object.map(|object| (unit, object)));
        self.units.extend(object.map(|object| (object, unit)));
    }

    pub(crate) fn object(&self, unit: impl Into<Option<UnitId>>) -> Variant {
        let id = unit.into().and_then(|unit| self.objects.get(&unit));
        id.and_then(|&id| Gd::<Object>::try_from_instance_id(id).ok()).to_variant()
    }

    /// A game's arguments as JSON. A fighter becomes its id, and a position becomes a point.
    pub(crate) fn to_json(&self, scale: Scale, value: &Variant) -> Value {
        self.nested_json(scale, value, DEEPEST)
    }

    fn nested_json(&self, scale: Scale, value: &Variant, depth: usize) -> Value {
        let inner = |value: Variant| self.nested_json(scale, &value, depth - 1);
        match value.get_type() {
            _ if depth == 0 => Value::Null,
            VariantType::NIL => Value::Null,
            VariantType::BOOL => value.booleanize().into(),
            VariantType::INT => value.to::<i64>().into(),
            // GDScript's arithmetic gives floats where the engine wants whole amounts.
            VariantType::FLOAT => match value.to::<f64>() {
                whole if whole.fract() == 0.0 => (whole as i64).into(),
                number => number.into(),
            },
            VariantType::OBJECT if !value.booleanize() && value.object_id().is_none() => {
                Value::Null
            }
            VariantType::OBJECT => value
                .object_id()
                .and_then(|id| self.units.get(&id))
                .map_or(0, |unit| unit.to_bits())
                .into(),
            VariantType::DICTIONARY => {
                let entries = value.to::<AnyDictionary>();
                entries.iter_shared().map(|(key, value)| (key.to_string(), inner(value))).collect()
            }
            _ => match (scale.point(value), value.try_to_relaxed::<AnyArray>()) {
                (Some(Point { x, y, z }), _) => [x, y, z].into_iter().collect(),
                (None, Ok(items)) => items.iter_shared().map(inner).collect(),
                (None, Err(_)) => value.to_string().into(),
            },
        }
    }
}

pub(crate) fn from_json(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or(0.0).to_variant(), Variant::from),
        Value::String(text) => text.as_str().to_variant(),
        Value::Array(items) => items.iter().map(from_json).collect::<VarArray>().to_variant(),
        Value::Object(entries) => {
            dictionary(entries.iter().map(|(key, value)| (key.as_str(), from_json(value))))
                .to_variant()
        }
    }
}

pub(crate) fn dictionary<'a>(
    entries: impl IntoIterator<Item = (&'a str, Variant)>,
) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    entries.into_iter().for_each(|(key, value)| dictionary.set(key, &value));
    dictionary
}

pub(crate) fn texts(texts: impl IntoIterator<Item = impl ToString>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(&text.to_string())).collect()
}
