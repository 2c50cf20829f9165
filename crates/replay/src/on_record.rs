//! A world's methods, with each call recorded.

use std::io::{self, Write};

use holdthreat_engine::operation::{Created, Operation, WorldChange};
use holdthreat_engine::{
    Change, Command, Definition, DoorId, FactionId, Import, Millis, Point, Politics, Refusal,
    Space, Spawn, TeamId, UnitId, VariableId, World,
};

use crate::recorder::{Recorder, rest_of_step};

/// A world and its recorder, borrowed for one call. Each method does what [`World`]'s own does, and
/// records it.
#[must_use]
pub struct OnRecord<'a, W: Write> {
    recorder: Option<&'a mut Recorder<W>>,
    world: &'a mut World,
    level: Option<&'a dyn Space>,
    /// Whether the borrower may not let time pass, because the lender steps the world.
    is_time_locked: bool,
}

impl<W: Write> Recorder<W> {
    /// Borrows the world for one recorded call: `recorder.on(&mut world).step()`.
    pub fn on<'a>(&'a mut self, world: &'a mut World) -> OnRecord<'a, W> {
        OnRecord::new(Some(self), world, None)
    }
}

impl<'a, W: Write> OnRecord<'a, W> {
    /// For a host that records only some of its worlds. With no recorder, calls go straight through.
    #[doc(hidden)]
    pub fn new(
        recorder: Option<&'a mut Recorder<W>>,
        world: &'a mut World,
        level: Option<&'a dyn Space>,
    ) -> Self {
        Self { recorder, world, level, is_time_locked: false }
    }

    /// Makes `step` and `advance` fail, for a host that lends its world between its own steps.
    #[doc(hidden)]
    pub fn with_time_locked(self) -> Self {
        Self { is_time_locked: true, ..self }
    }

    fn check_time_is_free(&self) -> io::Result<()> {
        match self.is_time_locked {
            true => Err(io::Error::other("only the server can step a room's world")),
            false => Ok(()),
        }
    }

    /// Makes the call [on a game's level](World::within), whose answers are recorded too.
    pub fn within(self, level: &'a dyn Space) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Carries out any row of the table of operations.
    #[doc(hidden)]
    pub fn apply(self, operation: Operation) -> Result<Created, Refusal> {
        match self.recorder {
            Some(recorder) => recorder.apply(self.world, self.level, operation),
            None => self.world.on(self.level).apply(operation),
        }
    }

    /// [`World::keep_results`].
    #[doc(hidden)]
    pub fn keep_results(self) {
        match self.recorder {
            Some(recorder) => recorder.keep_results(self.world),
            None => self.world.keep_results(),
        }
    }

    /// [`World::command`].
    pub fn command(self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        self.apply(Operation::Command(unit, command)).map(drop)
    }

    /// [`World::change`].
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.apply(Operation::Change(unit, change)).map(drop)
    }

    /// [`World::spawn`].
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        let created = self.apply(Operation::World(WorldChange::Spawn(spawn)))?;
        if let Created::Unit(unit) = created { Ok(unit) } else { Err(Refusal::BadValue) }
    }

    /// [`World::import`].
    pub fn import(self, import: Import) -> Result<UnitId, Refusal> {
        let created = self.apply(Operation::World(WorldChange::Import(import)))?;
        if let Created::Unit(unit) = created { Ok(unit) } else { Err(Refusal::BadValue) }
    }

    /// [`World::define`].
    pub fn define(self, definition: &Definition) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::Define(definition.clone()))).map(drop)
    }

    /// [`World::remove_team`].
    pub fn remove_team(self, team: TeamId) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::RemoveTeam(team))).map(drop)
    }

    /// [`World::set_route`].
    pub fn set_route(self, team: TeamId, route: &[Point]) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::Route(team, route.into()))).map(drop)
    }

    /// [`World::realign`].
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::Realign(change))).map(drop)
    }

    /// [`World::add_team`].
    pub fn add_team(self, faction: Option<FactionId>, route: &[Point]) -> Result<TeamId, Refusal> {
        let created = self.apply(Operation::World(WorldChange::AddTeam(faction, route.into())))?;
        if let Created::Team(team) = created { Ok(team) } else { Err(Refusal::BadValue) }
    }

    /// [`World::set_door`].
    pub fn set_door(self, door: DoorId, open: bool) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::Door(door, open))).map(drop)
    }

    /// [`World::set_variable`].
    pub fn set_variable(self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        self.apply(Operation::World(WorldChange::Variable(variable, value))).map(drop)
    }

    /// [`World::step`], after which [`World::events`] has the events. The step is run even if
    /// writing fails.
    pub fn step(self) -> io::Result<()> {
        self.check_time_is_free()?;
        match self.recorder {
            Some(recorder) => recorder.advance(self.world, self.level, rest_of_step(self.world)),
            None => {
                self.world.on(self.level).step();
                Ok(())
            }
        }
    }

    /// [`World::advance`], after which [`World::events`] has the events. The time passes even if
    /// writing fails. A recording ends at its last whole step.
    pub fn advance(self, time: Millis) -> io::Result<()> {
        self.check_time_is_free()?;
        match self.recorder {
            Some(recorder) => recorder.advance(self.world, self.level, time),
            None => {
                self.world.on(self.level).advance(time);
                Ok(())
            }
        }
    }
}
