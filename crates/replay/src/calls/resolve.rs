//! Looks up the names in a call, to make an operation of it.

use holdthreat_content::{Errors, compile_definition, compile_gambits, read_character};
use holdthreat_engine::operation::{Argument, Operation, Type};
use holdthreat_engine::{
    CharacterError, Heading, Named, Refusal, Relation, TeamId, UnitId, Word, World,
};

use super::{NamedArgument, NamedCall};
use crate::unit_names::{Name, team_named};

/// Why a named call could not be made.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The world has nothing of this type with this name.
    #[error("there is no {} `{}`", .0.noun(), .1.escape_debug())]
    UnknownName(Type, Name),
    /// Its gambits or its definition do not compile.
    #[error("{0}")]
    BadContent(Errors),
    /// Its character cannot be read.
    #[error("{0}")]
    BadCharacter(#[from] CharacterError),
    /// It asks for the AI's reasons, which are not being kept.
    #[error("turn explanations on first")]
    NotExplaining,
    /// It was refused.
    #[error("{0}")]
    Refused(#[from] Refusal),
}

impl CallError {
    /// The nearest of the engine's refusals.
    pub fn refusal(&self) -> Refusal {
        match self {
            Self::UnknownName(Type::Unit, _) => Refusal::UnknownUnit,
            Self::UnknownName(Type::Ability, _) => Refusal::NotInLoadout,
            Self::UnknownName(..)
            | Self::BadContent(_)
            | Self::BadCharacter(_)
            | Self::NotExplaining => Refusal::BadValue,
            Self::Refused(refusal) => *refusal,
        }
    }
}

/// Turns named arguments into the engine's.
pub(super) struct Resolver<'a> {
    pub(super) world: &'a World,
    pub(super) find_unit: &'a dyn Fn(&str) -> Option<UnitId>,
}

impl Resolver<'_> {
    pub(super) fn operation(
        &self,
        call: &NamedCall,
        unit: Option<UnitId>,
    ) -> Result<Operation, CallError> {
        // In a command, a point with no height is level with the unit that acts.
        let actor = unit
            .filter(|_| call.is_command())
            .map(|id| self.world.unit(id).ok_or(Refusal::UnknownUnit));
        let height = actor.transpose()?.map_or(0.0, |actor| actor.position().z);
        let arguments = call.by_parameter().map(|(parameter, argument)| match argument {
            NamedArgument::Nothing => Ok(None),
            _ if parameter.kind == Type::Gambits => self.gambits(call, argument).map(Some),
            _ => self.argument(parameter.kind, argument, height).map(Some),
        });
        Ok(call
            .signature
            .bind(unit, arguments.collect::<Result<_, _>>()?)
            .ok_or(Refusal::UnknownUnit)?)
    }

    pub(super) fn unit(&self, argument: &NamedArgument) -> Result<UnitId, CallError> {
        match argument.text() {
            Some(name) => known(Type::Unit, name, (self.find_unit)(name)),
            None => Ok(id(argument).and_then(UnitId::from_bits).ok_or(Refusal::UnknownUnit)?),
        }
    }

    fn argument(
        &self,
        kind: Type,
        argument: &NamedArgument,
        height: f32,
    ) -> Result<Argument, CallError> {
        let name = argument.text().unwrap_or_default();
        Ok(match kind {
            Type::Unit => Argument::Unit(self.unit(argument)?),
            Type::Team => Argument::Team(match id(argument) {
                Some(bits) => TeamId::from_bits(bits),
                None => known(kind, name, team_named(self.world.content(), name))?,
            }),
            Type::Ability => Argument::Ability(self.find(kind, name)?),
            Type::Aura => Argument::Aura(self.find(kind, name)?),
            Type::Kind => Argument::Kind(self.find(kind, name)?),
            Type::Resource => Argument::Resource(self.find(kind, name)?),
            Type::Door => Argument::Door(self.find(kind, name)?),
            Type::Variable => Argument::Variable(self.find(kind, name)?),
            Type::Faction => Argument::Faction(self.find(kind, name)?),
            Type::Factions => {
                let names: [&str; 2] = valid(argument.texts().and_then(|it| it.try_into().ok()))?;
                let [one, other] = names.map(|name| self.find(Type::Faction, name));
                Argument::Factions([one?, other?])
            }
            Type::Relation => Argument::Relation(known(kind, name, Relation::named(name))?),
            Type::Flag => Argument::Flag(*argument == NamedArgument::Flag(true)),
            Type::Amount => Argument::Amount(valid(argument.integer())?),
            Type::Number => Argument::Number(valid(argument.number())?),
            Type::Point => Argument::Point(valid(argument.point(height))?),
            Type::Route => Argument::Route(valid(argument.route())?),
            Type::Heading => Argument::Heading(valid(heading(argument))?),
            Type::Order => {
                let (order, target) = valid(argument.order())?;
                let target = order.needs_target().then(|| self.unit(target)).transpose()?;
                Argument::Order(valid(order.with(target))?)
            }
            Type::School => Argument::School(self.find(kind, name)?),
            Type::Level => Argument::Level(valid(id(argument))?),
            Type::Name => Argument::Name(name.into()),
            Type::Names => {
                Argument::Names(valid(argument.texts())?.into_iter().map(String::from).collect())
            }
            Type::Stats => Argument::Stats(valid(argument.stats())?),
            Type::Definition => Argument::Definition(
                compile_definition(self.world.content(), name).map_err(CallError::BadContent)?,
            ),
            Type::Character => Argument::Character(read_character(name, self.world.content())?),
            // Gambits depend on the call's other arguments, so `operation` reads them.
            Type::Gambits => return Err(Refusal::BadValue.into()),
        })
    }

    /// Compiles a list of gambits. As in a file, the line `defaults` stands for the default ones of the call's companion.
    fn gambits(&self, call: &NamedCall, argument: &NamedArgument) -> Result<Argument, CallError> {
        let compile = |lines: &[&str]| {
            compile_gambits(self.world.content(), lines.iter().copied())
                .map_err(CallError::BadContent)
        };
        let mut lines = valid(argument.texts())?;
        let Some(place) = lines.iter().position(|line| line.trim() == "defaults") else {
            return compile(&lines).map(Argument::Gambits);
        };
        // A line that names no ability keeps its place, so that an error has the right line number.
        lines[place] = "self -> wait";
        let companion =
            valid(call.by_parameter().find(|(parameter, _)| parameter.kind == Type::Unit))?.1;
        let defaults = self
            .world
            .unit(self.unit(companion)?)
            .ok_or(Refusal::UnknownUnit)?
            .default_gambits(&compile(&lines)?);
        let defaults: Vec<_> = defaults.iter().map(String::as_str).collect();
        compile(&[&lines[..place], &defaults, &lines[place + 1..]].concat()).map(Argument::Gambits)
    }

    pub(super) fn find<I: Named>(&self, kind: Type, name: &str) -> Result<I, CallError> {
        known(kind, name, self.world.content().find(name))
    }
}

/// A direction, given as degrees anticlockwise from east or as a vector.
fn heading(argument: &NamedArgument) -> Option<Heading> {
    match argument.floats().as_deref() {
        Some(&[east, north]) => Heading::of(east, north),
        _ => Some(argument.number()? as f32).filter(|it| it.is_finite()).map(Heading::from_degrees),
    }
}

fn id<T: TryFrom<i64>>(argument: &NamedArgument) -> Option<T> {
    argument.integer()?.try_into().ok()
}

fn known<T>(kind: Type, name: &str, found: Option<T>) -> Result<T, CallError> {
    found.ok_or_else(|| CallError::UnknownName(kind, name.into()))
}

fn valid<T>(value: Option<T>) -> Result<T, Refusal> {
    value.ok_or(Refusal::BadValue)
}
