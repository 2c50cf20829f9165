//! The table of operations: everything that can be done to a world from outside, described once.
//!
//! Recordings, the wire protocol, scenario tests and each binding's generic `call` all read this
//! table, and name no operation themselves. To add a host call, add a variant to [`Change`] or
//! [`WorldChange`], handle it, and give it a row in `table.rs`. The build fails until it has one.

mod argument;
mod order_kind;
mod table;

pub use argument::{Argument, Type};
pub use order_kind::OrderKind;

use crate::character::Import;
use crate::command::{Change, Command, Politics, Spawn};
use crate::content::Definition;
use crate::id::{DoorId, FactionId, TeamId, UnitId, VariableId};
use crate::space::Point;

/// One call that changes a world.
#[derive(Clone, Debug)]
pub enum Operation {
    /// A unit acts.
    Command(UnitId, Command),
    /// The host changes a unit.
    Change(UnitId, Change),
    /// The host changes the world as a whole.
    World(WorldChange),
}

/// A change by the host that is not to one unit.
#[derive(Clone, Debug)]
pub enum WorldChange {
    /// [`World::spawn`](crate::World::spawn).
    Spawn(Spawn),
    /// [`World::add_team`](crate::World::add_team).
    AddTeam(Option<FactionId>, Vec<Point>),
    /// [`World::set_variable`](crate::World::set_variable).
    Variable(VariableId, f64),
    /// [`World::realign`](crate::World::realign).
    Realign(Politics),
    /// [`World::remove_team`](crate::World::remove_team).
    RemoveTeam(TeamId),
    /// [`World::set_route`](crate::World::set_route).
    Route(TeamId, Vec<Point>),
    /// [`World::define`](crate::World::define).
    Define(Definition),
    /// [`World::import`](crate::World::import).
    Import(Import),
    /// [`World::set_door`](crate::World::set_door).
    Door(DoorId, bool),
}

/// What an operation added to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Created {
    /// It added nothing.
    Nothing,
    /// It spawned this unit.
    Unit(UnitId),
    /// It added this team.
    Team(TeamId),
}

/// Who may call an operation, and on what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// A unit's own command. The rules check it, so a client may send it.
    Command,
    /// The host's change to a unit.
    Change,
    /// The host's change to the world.
    World,
}

/// One row of the table.
#[derive(Debug, PartialEq)]
pub struct Signature {
    /// Its name in files, on the wire and in bindings.
    pub name: &'static str,
    /// Who may call it.
    pub scope: Scope,
    /// What it does.
    pub doc: &'static str,
    /// Its parameters, besides the unit that acts or is changed.
    pub parameters: &'static [Parameter],
}

/// One parameter of an operation.
#[derive(Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// The type of its argument.
    pub kind: Type,
    /// Whether it can be left out.
    pub optional: bool,
    /// What it means.
    pub doc: &'static str,
}

/// The arguments of a call, in the order of the parameters. One that is left out is `None`.
pub type Arguments = Vec<Option<Argument>>;

impl Signature {
    /// Every row of the table.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        Command::SIGNATURES.iter().chain(Change::SIGNATURES).chain(WorldChange::SIGNATURES)
    }

    /// The row with this scope and name.
    pub fn find(scope: Scope, name: &str) -> Option<&'static Self> {
        Self::all().find(|row| row.scope == scope && row.name == name)
    }

    /// The row with this name. Where a unit and the world both have one, as for `variable`,
    /// `has_unit` decides.
    pub fn named(name: &str, has_unit: bool) -> Option<&'static Self> {
        Self::all().filter(|row| row.name == name).min_by_key(|row| row.needs_unit() != has_unit)
    }

    /// Whether a call must say which unit acts or is changed.
    pub fn needs_unit(&self) -> bool {
        self.scope != Scope::World
    }

    /// Builds the operation. It is `None` if the unit or an argument is missing or of the wrong type.
    pub fn bind(&self, unit: Option<UnitId>, arguments: Arguments) -> Option<Operation> {
        Some(match self.scope {
            Scope::Command => Operation::Command(unit?, Command::bind(self.name, arguments)?),
            Scope::Change => Operation::Change(unit?, Change::bind(self.name, arguments)?),
            Scope::World => Operation::World(WorldChange::bind(self.name, arguments)?),
        })
    }
}

impl Operation {
    /// Whether the effects of earlier commands land first. They do so even if it is then refused.
    pub fn lands_earlier_commands(&self) -> bool {
        use WorldChange::*;
        match self {
            Self::Change(..)
            | Self::World(
                Spawn(_) | Realign(_) | RemoveTeam(_) | Route(..) | Import(_) | Door(..),
            ) => true,
            Self::Command(..) | Self::World(AddTeam(..) | Variable(..) | Define(_)) => false,
        }
    }

    /// The reverse of [`Signature::bind`]: the operation's row, unit and arguments.
    pub fn unbind(self) -> (&'static Signature, Option<UnitId>, Arguments) {
        let (unit, (signature, arguments)) = match self {
            Self::Command(unit, command) => (Some(unit), command.unbind()),
            Self::Change(unit, change) => (Some(unit), change.unbind()),
            Self::World(change) => (None, change.unbind()),
        };
        (signature, unit, arguments)
    }
}
