//! One argument of a named call, and how each type of parameter is written.

use std::collections::BTreeMap;

use holdthreat_engine::operation::{Argument, OrderKind, Type};
use holdthreat_engine::{Content, Point, Word};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::unit_names::{Name, UnitNames, team_name};

/// An argument as JSON, MessagePack or JavaScript gives it. Unlike `serde_json::Value` it keeps NaN,
/// which the engine must refuse rather than take for an argument that was left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NamedArgument {
    /// An argument that is left out, or `null`.
    Nothing,
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// A number that is written with only the digits of an `f32`. It is read back as a `Number`.
    #[serde(skip_deserializing)]
    Coordinate(f32),
    /// A name, a word or a gambit.
    Text(Name),
    /// A list, such as a point.
    List(Vec<Self>),
    /// An object, such as an order with a target.
    Object(BTreeMap<Name, Self>),
    /// Anything else, such as bytes. No parameter accepts it, but an unknown field may hold it.
    #[serde(skip_serializing)]
    Other(IgnoredAny),
}

impl NamedArgument {
    /// Writes an argument, with names in place of its ids.
    pub(super) fn of(argument: Argument, content: &Content, unit_names: &UnitNames) -> Self {
        let text = |text: &str| Self::Text(text.into());
        let point = |Point { x, y, z }| Self::coordinates(&[x, y, z]);
        match argument {
            Argument::Unit(id) => text(unit_names.name(id)),
            Argument::Team(id) => Self::Text(team_name(content, id)),
            Argument::Ability(id) => text(content.name(id)),
            Argument::Aura(id) => text(content.name(id)),
            Argument::Kind(id) => text(content.name(id)),
            Argument::Resource(id) => text(content.name(id)),
            Argument::Door(id) => text(content.name(id)),
            Argument::Variable(id) => text(content.name(id)),
            Argument::Faction(id) => text(content.name(id)),
            Argument::Factions(ids) => Self::List(ids.map(|id| text(content.name(id))).into()),
            Argument::Relation(relation) => text(relation.name()),
            Argument::Flag(flag) => Self::Flag(flag),
            Argument::Amount(amount) => Self::Integer(amount),
            Argument::Number(number) => Self::Number(number),
            Argument::Point(at) => point(at),
            Argument::Route(points) => Self::List(points.into_iter().map(point).collect()),
            // A vector is read back exactly, which degrees are not.
            Argument::Heading(heading) => Self::coordinates(&<[f32; 2]>::from(heading.vector())),
            Argument::Order(order) => match OrderKind::of(order) {
                (kind, None) => text(kind.name()),
                (kind, Some(target)) => {
                    Self::Object([(kind.name().into(), text(unit_names.name(target)))].into())
                }
            },
            Argument::Gambits(gambits) => Self::List(gambits.lines().map(text).collect()),
            Argument::School(id) => text(content.name(id)),
            Argument::Level(level) => Self::Integer(level.into()),
            Argument::Name(name) => text(&name),
            Argument::Names(names) => Self::List(names.iter().map(|name| text(name)).collect()),
            // An object would lose their order, and any statistic that is there twice.
            Argument::Stats(stats) => Self::List(
                stats.iter().map(|it| Self::List(vec![text(&it.0), Self::Number(it.1)])).collect(),
            ),
            Argument::Definition(definition) => text(definition.text()),
            Argument::Character(character) => text(character.text()),
        }
    }

    /// A point or a direction.
    pub fn coordinates(values: &[f32]) -> Self {
        Self::List(values.iter().copied().map(Self::Coordinate).collect())
    }

    /// Whether it has the shape of a value of this type.
    pub(super) fn fits(&self, kind: Type, allows_ids: bool) -> bool {
        match kind {
            Type::Unit | Type::Team => {
                self.text().is_some() || (allows_ids && self.integer().is_some())
            }
            Type::Ability
            | Type::Aura
            | Type::Kind
            | Type::Resource
            | Type::Variable
            | Type::Door
            | Type::Faction
            | Type::School
            | Type::Name
            | Type::Definition
            | Type::Character
            | Type::Relation => self.text().is_some(),
            Type::Factions => self.texts().is_some_and(|names| names.len() == 2),
            Type::Flag => matches!(self, Self::Flag(_)),
            Type::Amount | Type::Level => self.integer().is_some(),
            Type::Number => self.number().is_some(),
            Type::Point => self.point(0.0).is_some(),
            Type::Route => self.route().is_some(),
            Type::Heading => {
                self.number().is_some() || matches!(self.floats().as_deref(), Some([_, _]))
            }
            Type::Order => self.order().is_some_and(|(kind, target)| match target {
                Self::Nothing => !kind.needs_target(),
                target => kind.needs_target() && target.fits(Type::Unit, allows_ids),
            }),
            Type::Gambits | Type::Names => self.texts().is_some(),
            Type::Stats => self.stats().is_some(),
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.number().is_none_or(f64::is_finite)
            && self.list().into_iter().flatten().all(Self::is_finite)
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn texts(&self) -> Option<Vec<&str>> {
        self.list()?.iter().map(Self::text).collect()
    }

    pub(super) fn integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(whole) => Some(whole),
            _ => self.number().filter(|number| number.fract() == 0.0).map(|whole| whole as i64),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            Self::Coordinate(number) => Some(number.into()),
            _ => None,
        }
    }

    pub(super) fn floats(&self) -> Option<Vec<f32>> {
        self.list()?.iter().map(|item| Some(item.number()? as f32)).collect()
    }

    /// A point, which is at `height` if it has only two coordinates.
    pub(super) fn point(&self, height: f32) -> Option<Point> {
        match self.floats()?[..] {
            [x, y] => Some(Point { x, y, z: height }),
            [x, y, z] => Some(Point { x, y, z }),
            _ => None,
        }
    }

    pub(super) fn route(&self) -> Option<Vec<Point>> {
        self.list()?.iter().map(|point| point.point(0.0)).collect()
    }

    /// Numbers by name: `{ "armour": 5 }`, or `[["armour", 5]]`.
    pub(super) fn stats(&self) -> Option<Vec<(String, f64)>> {
        let pair = |item: &Self| match item.list()? {
            [name, value] => Some((name.text()?.into(), value.number()?)),
            _ => None,
        };
        match self {
            Self::Object(fields) => {
                fields.iter().map(|(name, it)| Some((name.to_string(), it.number()?))).collect()
            }
            _ => self.list()?.iter().map(pair).collect(),
        }
    }

    /// An order's kind and target: `"hold"`, or `{ "focus": "ogre" }`.
    pub(super) fn order(&self) -> Option<(OrderKind, &Self)> {
        let (name, target) = match self {
            Self::Text(name) => (name, &Self::Nothing),
            Self::Object(fields) if fields.len() == 1 => fields.first_key_value()?,
            _ => return None,
        };
        Some((OrderKind::named(name)?, target))
    }

    fn list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }
}
