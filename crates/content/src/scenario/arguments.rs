//! Reads the arguments of a test's steps, by the types that the table of operations gives them.

use holdthreat_engine::operation::{Argument, Parameter, Type};
use holdthreat_engine::{Content, Definition, Gambits, Heading, TeamId, limits};
use serde_json::{Value as Json, json};

use super::model::StepArgument;
use super::unit_name::{NONE, UnitName};
use crate::definitions;
use crate::errors::Error;
use crate::read::ai::Line;
use crate::read::compound::{ByName, OneOrMany, list};
use crate::read::form::{Form, Reader, Schemas};
use crate::read::numbers::{LEVEL, Number, Place, Points, SIGNED};
use crate::read::words::{
    ABILITY, AURA, DOOR, FACTION, Flag, KIND, RESOURCE, SCHOOL, TEAM, Text, VARIABLE, word,
};
use crate::tree::Node;

/// The argument of any of these parameters, which share a key. It is read as the first one's.
pub(super) struct ArgumentOf(pub(super) Vec<&'static Parameter>);

impl Form for ArgumentOf {
    type Value = StepArgument;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<StepArgument> {
        let parameter = self.0.first()?;
        if parameter.optional && node.text() == Some(NONE) {
            return Some(StepArgument::Nothing);
        }
        of_type(parameter.kind).read(reader, node)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        let mut forms = Vec::new();
        for schema in self.0.iter().map(|parameter| of_type(parameter.kind).schema(schemas)) {
            if !forms.contains(&schema) {
                forms.push(schema);
            }
        }
        if let [only] = &forms[..] {
            return only.clone();
        }
        let titles: Vec<_> = forms.iter().filter_map(|form| form["title"].as_str()).collect();
        json!({ "title": titles.join(" or "), "anyOf": forms })
    }
}

/// The form of an argument of this type.
pub(super) fn of_type(kind: Type) -> Box<dyn Form<Value = StepArgument>> {
    fn value<F: Form + 'static>(
        form: F,
        wrap: fn(F::Value) -> Argument,
    ) -> Box<dyn Form<Value = StepArgument>> {
        Box::new(Converted(form, move |value, _: &Reader| Ok(StepArgument::Value(wrap(value)))))
    }
    let most = limits::AMOUNT as f64;
    match kind {
        Type::Unit => Box::new(Converted(UnitName, |name: String, _: &Reader| {
            Ok(if name == NONE { StepArgument::Nothing } else { StepArgument::Unit(name) })
        })),
        Type::Team => value(TeamName, Argument::Team),
        Type::Ability => value(ABILITY, Argument::Ability),
        Type::Aura => value(AURA, Argument::Aura),
        Type::Kind => value(KIND, Argument::Kind),
        Type::Resource => value(RESOURCE, Argument::Resource),
        Type::Door => value(DOOR, Argument::Door),
        Type::Variable => value(VARIABLE, Argument::Variable),
        Type::Faction => value(FACTION, Argument::Faction),
        Type::Factions => Box::new(Converted(OneOrMany(FACTION, 2), |ids: Vec<_>, _: &Reader| {
            let pair = ids.try_into().map_err(|_| "this needs two names")?;
            Ok(StepArgument::Value(Argument::Factions(pair)))
        })),
        Type::Relation => value(word(), Argument::Relation),
        Type::Flag => value(Flag, Argument::Flag),
        Type::Amount => value(Points(0), Argument::Amount),
        Type::Number => value(Number(-most, most), Argument::Number),
        Type::Point => value(Place, Argument::Point),
        Type::Route => value(OneOrMany(Place, limits::LINES), Argument::Route),
        Type::Heading => value(Number(-360.0, 360.0), |degrees| {
            Argument::Heading(Heading::from_degrees(degrees as f32))
        }),
        Type::Order => Box::new(Converted(word(), |kind, _: &Reader| {
            Ok(StepArgument::Order(kind, Box::new(StepArgument::Nothing)))
        })),
        Type::School => value(SCHOOL, Argument::School),
        Type::Level => value(LEVEL, |level| Argument::Level(level as i32)),
        Type::Name => value(Text, Argument::Name),
        Type::Names => value(list(Text), Argument::Names),
        Type::Stats => value(ByName(Text, SIGNED), Argument::Stats),
        Type::Definition => Box::new(DefinitionText),
        Type::Character => Box::new(Converted(Text, |_, _: &Reader| {
            Err("a test imports a character with `relog`")
        })),
        Type::Gambits => {
            Box::new(Converted(OneOrMany(Line, limits::LINES), |lines: Vec<_>, reader: &Reader| {
                let gambits =
                    Gambits::new(lines.into_iter().flatten().collect(), reader.defs.fingerprint);
                Ok(StepArgument::Value(Argument::Gambits(gambits)))
            }))
        }
    }
}

/// A form, and a function that makes an argument of its value or returns an error message.
struct Converted<F, C>(F, C);

impl<F, C> Form for Converted<F, C>
where
    F: Form,
    C: Fn(F::Value, &Reader) -> Result<StepArgument, &'static str>,
{
    type Value = StepArgument;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<StepArgument> {
        let failures = reader.failures;
        let value = self.0.read(reader, node).filter(|_| reader.failures == failures)?;
        self.1(value, reader).map_or_else(|why| reader.fail(Error::at(&node.span, why)), Some)
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        self.0.schema(schemas)
    }
}

/// The name of one of the content's teams, or of one that a step adds, such as `team#1000`.
struct TeamName;

impl Form for TeamName {
    type Value = TeamId;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<TeamId> {
        let added = node.text().and_then(|name| name.strip_prefix("team#")?.parse().ok());
        added.map(TeamId::from_bits).or_else(|| TEAM.read(reader, node))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        TEAM.schema(schemas)
    }
}

/// The TOML of a `define` step. The steps and expectations after it can use the names that it adds.
struct DefinitionText;

impl Form for DefinitionText {
    type Value = StepArgument;

    fn read(&self, reader: &mut Reader, node: &Node) -> Option<StepArgument> {
        let Some(toml) = node.text() else { return reader.expected(node, "TOML, as text") };
        let base = Content::new(reader.defs.clone());
        let at_step = |error: &Error| Error::at(&node.span, error.message());
        let extended = definitions::extended(&base, toml)
            .map_or_else(|errors| reader.fail_all(errors.iter().map(at_step).collect()), Some)?;
        reader.defs = extended.definitions().clone();
        Some(StepArgument::Value(Argument::Definition(Definition::new(&base, extended))))
    }

    fn schema(&self, schemas: &mut Schemas) -> Json {
        Text.schema(schemas)
    }
}
