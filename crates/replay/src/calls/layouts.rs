//! How named calls are laid out as objects.
//!
//! | Where | Example |
//! |---|---|
//! | A command, on the wire or in a recording | `{"do": "move", "to": [3, 4]}` |
//! | A change to a unit, in a recording | `{"change": "damage", "with": [50, "ogre"]}` |
//! | A change to the world, in a recording | `{"world": "break_alliance", "team": "party"}` |
//! | Any operation, given to a binding | `{"call": "damage", "unit": "mage", "amount": 50}` |

use std::collections::BTreeMap;

use holdthreat_engine::operation::{Operation, Scope, Signature, Type};
use holdthreat_engine::{UnitId, World};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::resolve::Resolver;
use super::{CallError, NamedArgument, NamedCall};
use crate::unit_names::Name;

/// The fields of an object that holds a call.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<Name, NamedArgument>);

impl Fields {
    fn take(&mut self, name: &str) -> NamedArgument {
        self.0.remove(name).unwrap_or(NamedArgument::Nothing)
    }

    /// Takes out the field of each parameter.
    fn take_arguments(&mut self, signature: &Signature) -> Vec<NamedArgument> {
        signature.parameters.iter().map(|parameter| self.take(parameter.name)).collect()
    }

    /// Reads a call of this scope, and ignores fields that it does not know.
    fn into_call(mut self, scope: Scope) -> Result<NamedCall, String> {
        let name = self.take(tag(scope));
        let name = name.text().ok_or_else(|| format!("`{}` is missing", tag(scope)))?;
        let signature = Signature::find(scope, name).ok_or_else(|| unknown("operation", name))?;
        if scope != Scope::Change {
            return NamedCall::new(signature, self.take_arguments(signature), false);
        }
        // `with` is a list of the arguments, or the first argument alone.
        match self.take("with") {
            NamedArgument::Nothing => NamedCall::new(signature, Vec::new(), false),
            with => {
                NamedCall::new(signature, vec![with.clone()], false).or_else(|error| match with {
                    NamedArgument::List(arguments) => NamedCall::new(signature, arguments, false),
                    _ => Err(error),
                })
            }
        }
    }
}

/// The field that holds the name of an operation of this scope.
pub(super) fn tag(scope: Scope) -> &'static str {
    match scope {
        Scope::Command => "do",
        Scope::Change => "change",
        Scope::World => "world",
    }
}

fn unknown(noun: &str, name: &str) -> String {
    format!("there is no {noun} `{}`", name.escape_debug())
}

impl TryFrom<Fields> for NamedCall {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let is_tagged = |&scope: &Scope| fields.0.contains_key(tag(scope));
        let scope = [Scope::Command, Scope::Change].into_iter().find(is_tagged);
        fields.into_call(scope.unwrap_or(Scope::World))
    }
}

impl Serialize for NamedCall {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut object = to.serialize_map(None)?;
        object.serialize_entry(tag(self.signature.scope), self.signature.name)?;
        match (self.signature.scope, &self.arguments[..]) {
            (Scope::Change, []) => {}
            (Scope::Change, [alone]) => object.serialize_entry("with", alone)?,
            (Scope::Change, several) => object.serialize_entry("with", several)?,
            (Scope::Command | Scope::World, _) => self
                .by_parameter()
                .filter(|(_, argument)| **argument != NamedArgument::Nothing)
                .try_for_each(|(parameter, argument)| {
                    object.serialize_entry(parameter.name, argument)
                })?,
        }
        object.end()
    }
}

/// A call that is sure to be a unit's own command, and so is safe to take from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Action(NamedCall);

impl Action {
    /// The command of this name, if there is one and the arguments fit it.
    pub fn new(name: &str, arguments: Vec<NamedArgument>) -> Option<Self> {
        NamedCall::new(Signature::find(Scope::Command, name)?, arguments, false).ok().map(Self)
    }
}

impl std::ops::Deref for Action {
    type Target = NamedCall;

    fn deref(&self) -> &NamedCall {
        &self.0
    }
}

impl TryFrom<Fields> for Action {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        fields.into_call(Scope::Command).map(Self)
    }
}

/// A command as a game gives it to a binding. An unknown field is an error, as it is in a [`HostCall`].
#[derive(Debug, Deserialize)]
#[serde(try_from = "Fields")]
pub struct HostAction(pub Action);

impl TryFrom<Fields> for HostAction {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        let names: Vec<_> = fields.0.keys().cloned().collect();
        let action = Action::try_from(fields)?;
        let Signature { name, parameters, .. } = action.signature;
        // A game can pass on a client's message as it is, with its `seq`.
        let is_known = |field: &str| {
            ["do", "seq"].contains(&field) || parameters.iter().any(|it| it.name == field)
        };
        match names.iter().find(|field| !is_known(field)) {
            Some(field) => Err(no_such_argument(name, field)),
            None => Ok(Self(action)),
        }
    }
}

fn no_such_argument(call: &str, field: &str) -> String {
    format!("`{call}` has no argument `{}`", field.escape_debug())
}

/// Any operation, as a game gives it to a binding. Units and teams go by name or by id. An unknown
/// field is an error here, since it is most likely a misspelt argument.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Fields")]
pub struct HostCall {
    unit: NamedArgument,
    call: NamedCall,
}

impl HostCall {
    /// Looks up its names in `world`, and builds the operation.
    pub fn operation(
        &self,
        world: &World,
        find_unit: &dyn Fn(&str) -> Option<UnitId>,
    ) -> Result<Operation, CallError> {
        let resolver = Resolver { world, find_unit };
        let unit = self.call.signature.needs_unit().then(|| resolver.unit(&self.unit));
        resolver.operation(&self.call, unit.transpose()?)
    }
}

impl TryFrom<Fields> for HostCall {
    type Error = String;

    fn try_from(mut fields: Fields) -> Result<Self, String> {
        let (name, unit) = (fields.take("call"), fields.take("unit"));
        let name = name.text().ok_or("`call` must be the name of an operation")?;
        let has_unit = unit != NamedArgument::Nothing;
        let signature =
            Signature::named(name, has_unit).ok_or_else(|| unknown("operation", name))?;
        let arguments = fields.take_arguments(signature);
        let stray_unit = (has_unit && !signature.needs_unit()).then_some("unit");
        if let Some(field) = fields.0.keys().map(Name::as_str).chain(stray_unit).next() {
            return Err(no_such_argument(name, field));
        } else if signature.needs_unit() && !unit.fits(Type::Unit, true) {
            return Err(format!("`{name}` needs a `unit`"));
        }
        Ok(Self { unit, call: NamedCall::new(signature, arguments, true)? })
    }
}
