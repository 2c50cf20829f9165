//! The types that an operation's parameters can have.

use crate::character::Character;
use crate::command::Order;
use crate::content::Definition;
use crate::defs::{Gambits, Relation};
use crate::id::{
    AbilityId, AuraId, DoorId, FactionId, KindId, ResourceId, SchoolId, TeamId, UnitId, VariableId,
};
use crate::space::{Heading, Point};

/// A Rust type that a parameter can have.
pub(super) trait ParameterType: Sized {
    const TYPE: Type;
    const OPTIONAL: bool = false;

    fn into_argument(self) -> Option<Argument>;

    /// `None` if the argument is of another type, or is left out and must not be.
    fn from_argument(argument: Option<Argument>) -> Option<Self>;
}

impl<T: ParameterType> ParameterType for Option<T> {
    const TYPE: Type = T::TYPE;
    const OPTIONAL: bool = true;

    fn into_argument(self) -> Option<Argument> {
        self?.into_argument()
    }

    fn from_argument(argument: Option<Argument>) -> Option<Self> {
        if argument.is_none() { Some(None) } else { T::from_argument(argument).map(Some) }
    }
}

macro_rules! types {
    ($($variant:ident($type:ty) $noun:literal,)*) => {
        /// The type of a parameter.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Type { $(#[doc = $noun] $variant,)* }

        impl Type {
            /// What docs and errors call a value of this type.
            pub fn noun(self) -> &'static str {
                match self { $(Self::$variant => $noun,)* }
            }
        }

        /// The value of a parameter.
        #[derive(Clone, Debug)]
        pub enum Argument { $(#[doc = $noun] $variant($type),)* }

        $(impl ParameterType for $type {
            const TYPE: Type = Type::$variant;

            fn into_argument(self) -> Option<Argument> {
                Some(Argument::$variant(self))
            }

            fn from_argument(argument: Option<Argument>) -> Option<Self> {
                if let Argument::$variant(value) = argument? { Some(value) } else { None }
            }
        })*
    };
}

types! {
    Unit(UnitId) "unit",
    Team(TeamId) "team",
    Ability(AbilityId) "ability",
    Aura(AuraId) "aura",
    Kind(KindId) "kind of unit",
    Resource(ResourceId) "resource",
    Variable(VariableId) "variable",
    Door(DoorId) "door",
    Faction(FactionId) "faction",
    Factions([FactionId; 2]) "pair of factions",
    Relation(Relation) "relation",
    Flag(bool) "flag",
    Amount(i64) "whole number",
    Number(f64) "number",
    Point(Point) "point",
    Route(Vec<Point>) "list of points",
    Heading(Heading) "direction",
    Order(Order) "order",
    Gambits(Gambits) "list of gambits",
    School(SchoolId) "school",
    Level(i32) "level",
    Name(String) "name",
    Names(Vec<String>) "list of names",
    Stats(Vec<(String, f64)>) "table of numbers by statistic",
    Definition(Definition) "TOML text",
    Character(Character) "exported character",
}
