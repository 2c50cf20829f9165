//! Operations with names in place of ids, as recordings, the wire and the bindings carry them.
//!
//! Everything here is driven by the engine's [table of operations](holdthreat_engine::operation),
//! so a new operation needs no edit in this module.

mod argument;
mod layouts;
mod questions;
mod resolve;
#[cfg(feature = "typescript")]
pub mod typescript;
mod views;

pub use argument::NamedArgument;
use holdthreat_engine::operation::{Operation, Parameter, Scope, Signature, Type};
use holdthreat_engine::{Content, UnitId, World};
pub use layouts::{Action, HostAction, HostCall};
pub use questions::Question;
pub use resolve::CallError;
use resolve::Resolver;
pub use views::describe_content;

use crate::unit_names::UnitNames;

/// An operation and its arguments, without the unit that acts or is changed. Each argument has the
/// shape of its parameter's type, but the names in it have not been looked up.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "layouts::Fields")]
pub struct NamedCall {
    signature: &'static Signature,
    /// One for each parameter.
    arguments: Vec<NamedArgument>,
}

impl NamedCall {
    /// Checks the shapes of the arguments, and says what is wrong. Those at the end may be left out.
    /// Units and teams can be given by id only if `allows_ids`.
    fn new(
        signature: &'static Signature,
        mut arguments: Vec<NamedArgument>,
        allows_ids: bool,
    ) -> Result<Self, String> {
        let call = signature.name;
        if arguments.len() > signature.parameters.len() {
            return Err(format!("`{call}` has too many arguments"));
        }
        arguments.resize(signature.parameters.len(), NamedArgument::Nothing);
        for (Parameter { name, kind, optional, .. }, argument) in
            signature.parameters.iter().zip(&arguments)
        {
            match argument {
                NamedArgument::Nothing if *optional => {}
                NamedArgument::Nothing => return Err(format!("`{call}` needs `{name}`")),
                _ if argument.fits(*kind, allows_ids) => {}
                _ => {
                    return Err(format!("the `{name}` of `{call}` is not a valid {}", kind.noun()));
                }
            }
        }
        Ok(Self { signature, arguments })
    }

    /// Names the ids in an operation. Also returns the unit that acts or is changed.
    pub(crate) fn of(
        operation: Operation,
        content: &Content,
        unit_names: &UnitNames,
    ) -> (Option<UnitId>, Self) {
        let (signature, unit, arguments) = operation.unbind();
        let named = |argument: Option<_>| {
            argument.map_or(NamedArgument::Nothing, |it| NamedArgument::of(it, content, unit_names))
        };
        (unit, Self { signature, arguments: arguments.into_iter().map(named).collect() })
    }

    /// Whether this is a unit's own command, which a client may send.
    pub fn is_command(&self) -> bool {
        self.signature.scope == Scope::Command
    }

    /// Whether JSON can hold every number in it.
    pub(crate) fn is_finite(&self) -> bool {
        self.arguments.iter().all(NamedArgument::is_finite)
    }

    /// The gambit lines in it, if it takes any. They are costly to compile and to run, so a server
    /// limits them.
    pub fn gambit_lines(&self) -> Option<Vec<&str>> {
        self.by_parameter().find(|(parameter, _)| parameter.kind == Type::Gambits)?.1.texts()
    }

    /// Looks up the names in `world`, and builds the operation for `unit`. `find_unit` looks up the
    /// names of units, so that a server can hide those that a client has not been shown.
    pub fn operation(
        &self,
        world: &World,
        unit: Option<UnitId>,
        find_unit: &dyn Fn(&str) -> Option<UnitId>,
    ) -> Result<Operation, CallError> {
        Resolver { world, find_unit }.operation(self, unit)
    }

    fn by_parameter(&self) -> impl Iterator<Item = (&Parameter, &NamedArgument)> {
        self.signature.parameters.iter().zip(&self.arguments)
    }
}
