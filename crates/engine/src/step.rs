//! Runs the simulation step, and applies commands and changes, against the game's level or the
//! content's arena.

use crate::brain::ThinkOutput;
use crate::character::{Arrival, Import};
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::content::{Content, Definition};
use crate::context::Context;
use crate::event::Event;
use crate::id::{DoorId, FactionId, Millis, TeamId, UnitId, VariableId};
use crate::limits;
use crate::operation::{Created, Operation, WorldChange};
use crate::query::cast_checks::check_value;
use crate::query::drift;
use crate::space::{Point, Space};
use crate::state::State;
use crate::systems::{
    commands, doors, factions, host_changes, movement, outcome, resolve, teams, zones,
};
use crate::thinking;

/// A world borrowed together with the game's own level (a [`Space`](crate::Space)), for one call.
///
/// [`World::within`](crate::World::within) creates it. Its methods are those of
/// [`World`](crate::World), but their line-of-sight and path queries go to that level instead of
/// the content's arena.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::{OpenGround, Setup, World};
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::with(&content, Setup::new(7).hosted());
///
/// // A game passes its own implementation of `Space` here.
/// let level = OpenGround;
/// world.within(&level).advance(16);
/// assert_eq!(world.now(), 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "WorldWithLevel", alias = "level", alias = "navmesh", alias = "line of sight")]
#[must_use]
pub struct Within<'w, 's> {
    pub(crate) content: &'w mut Content,
    pub(crate) space: Option<&'s dyn Space>,
    pub(crate) state: &'w mut State,
    pub(crate) thought: &'w mut ThinkOutput,
}

/// What ends a call that advances time before all of that time has passed.
#[derive(Clone, Copy)]
pub(crate) enum EarlyStop {
    Never,
    AtEvent,
    /// The fight is decided, or a despawned unit is about to be forgotten.
    AtOutcome,
}

impl<'w> Within<'w, '_> {
    /// Like [`World::command`](crate::World::command), but using the game's level.
    pub fn command(self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        let ctx = &self.state.context(&self.content.0, self.space);
        ctx.terrain.ask_for(Some(unit));
        match self.state.units.get(unit).and_then(|unit| unit.combat().charm) {
            Some(charm) if charm.played => Err(Refusal::Charmed),
            _ => commands::execute(ctx, self.state, unit, command)
                .map(|()| self.state.notify_around(unit)),
        }
    }

    /// Like [`World::change`](crate::World::change), but using the game's level.
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| {
            ctx.terrain.ask_for(Some(unit));
            host_changes::apply(ctx, state, unit, change).map(|()| state.notify_around(unit))
        })
    }

    /// Like [`World::spawn`](crate::World::spawn), but using the game's level.
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.apply_host_change(|ctx, state| host_changes::spawn(ctx, state, spawn))
    }

    /// Like [`World::realign`](crate::World::realign), but using the game's level.
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| factions::apply(ctx, state, change))
    }

    /// Like [`World::import`](crate::World::import), but using the game's level.
    pub fn import(self, import: Import) -> Result<UnitId, Refusal> {
        let Import { character, team, at, facing, name } = &import;
        let Self { content, space, state, thought } = self;
        resolve::run_queues(&state.context(&content.0, space), state);
        let extended = character.definition().applied_to(content).ok_or(Refusal::BadValue)?.clone();
        let arrival = Arrival { team: *team, at: *at, facing: *facing, name: name.as_deref() };
        let name = character.check_arrival(&extended.0, state, arrival)?;
        *content = extended;
        Within { content, space, state, thought }.apply_host_change(|ctx, state| {
            Ok(character.arrive(ctx, state, Arrival { name, ..arrival }))
        })
    }

    /// Like [`World::set_route`](crate::World::set_route), but using the game's level.
    pub fn set_route(self, team: TeamId, route: &[Point]) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| teams::set_route(ctx, state, team, route))
    }

    /// Like [`World::remove_team`](crate::World::remove_team), but using the game's level.
    pub fn remove_team(self, team: TeamId) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| teams::remove(ctx, state, team))
    }

    /// Like [`World::set_door`](crate::World::set_door), but using the game's level, which must by now
    /// answer as the door is to be.
    pub fn set_door(self, door: DoorId, open: bool) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| {
            check_value(ctx.names.doors.defines(door)).map(|()| doors::set(ctx, state, door, open))
        })
    }

    /// [`World::add_team`](crate::World::add_team), which asks the level nothing.
    pub fn add_team(self, faction: Option<FactionId>, route: &[Point]) -> Result<TeamId, Refusal> {
        teams::add(&self.content.0, self.state, faction, route)
    }

    /// [`World::set_variable`](crate::World::set_variable), which asks the level nothing.
    pub fn set_variable(self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        host_changes::set_variable(&self.content.0, self.state, variable, value)
    }

    /// [`World::define`](crate::World::define), which asks the level nothing.
    pub fn define(self, definition: &Definition) -> Result<(), Refusal> {
        *self.content = definition.applied_to(self.content).ok_or(Refusal::BadValue)?.clone();
        Ok(())
    }

    /// Carries out any `Operation`, and returns the unit or team that it created, if any.
    #[doc(hidden)]
    pub fn apply(self, operation: Operation) -> Result<Created, Refusal> {
        match operation {
            Operation::Command(unit, command) => self.command(unit, command)?,
            Operation::Change(unit, change) => self.change(unit, change)?,
            Operation::World(WorldChange::Spawn(spawn)) => {
                return self.spawn(spawn).map(Created::Unit);
            }
            Operation::World(WorldChange::Realign(change)) => self.realign(change)?,
            Operation::World(WorldChange::AddTeam(faction, route)) => {
                return self.add_team(faction, &route).map(Created::Team);
            }
            Operation::World(WorldChange::Variable(variable, value)) => {
                self.set_variable(variable, value)?
            }
            Operation::World(WorldChange::RemoveTeam(team)) => self.remove_team(team)?,
            Operation::World(WorldChange::Route(team, route)) => self.set_route(team, &route)?,
            Operation::World(WorldChange::Door(door, open)) => self.set_door(door, open)?,
            Operation::World(WorldChange::Define(definition)) => self.define(&definition)?,
            Operation::World(WorldChange::Import(import)) => {
                return self.import(import).map(Created::Unit);
            }
        }
        Ok(Created::Nothing)
    }

    /// Like [`World::step`](crate::World::step), but using the game's level.
    pub fn step(self) -> &'w [Event] {
        let time = self.state.step_ends - self.state.now;
        self.run(time, EarlyStop::Never)
    }

    /// Like [`World::advance`](crate::World::advance), but using the game's level.
    pub fn advance(self, time: Millis) -> &'w [Event] {
        self.run(time, EarlyStop::Never)
    }

    /// Resolves the pending effects of earlier commands, applies `change`, and then resolves the
    /// effects that it caused, so that everything happens in the order of the calls.
    fn apply_host_change<T>(
        self,
        change: impl FnOnce(&Context, &mut State) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let ctx = &self.state.context(&self.content.0, self.space);
        resolve::run_queues(ctx, self.state);
        ctx.terrain.ask_for(None);
        change(ctx, self.state).inspect(|_| resolve::run_queues(ctx, self.state))
    }

    /// Advances the world by `time`, or until the end of the first step that meets `stop`, and
    /// returns the events.
    pub(crate) fn run(self, time: Millis, stop: EarlyStop) -> &'w [Event] {
        let Self { content, space, state, thought } = self;
        let ctx = &state.context(&content.0, space);
        let until = state.now + time.clamp(0, limits::ADVANCE);
        if !std::mem::take(&mut state.keeps_results) {
            state.forget_returned_events();
            state.units.forget_reported_changes(state.now);
            thought.explanations.iter_mut().for_each(Vec::clear);
        }

        resolve::run_queues(ctx, state);
        let slice = ctx.rules.time_slice();
        loop {
            let boundary = state.step_ends.min(state.slice_ends);
            resolve::run_until(ctx, state, until.min(boundary));
            if state.now < boundary {
                break;
            }
            movement::advance(ctx, state);
            ctx.terrain.ask_for(None);
            zones::advance(ctx, state);
            state.moved_at = state.now;
            let ends_slice = state.now == state.slice_ends;
            if ends_slice {
                thinking::run_bucket(ctx, state, thought);
            }
            outcome::check_outcome(ctx, state);
            if ends_slice {
                state.begin_slice(slice);
            }
            state.allow_work();
            if state.now < state.step_ends {
                continue;
            }
            state.begin_step(ctx.rules.step);
            let stops = match stop {
                EarlyStop::Never => false,
                EarlyStop::AtEvent => !state.events.is_empty(),
                EarlyStop::AtOutcome => state.outcome.is_some() || state.units.has_leavers(),
            };
            if stops {
                break;
            }
        }
        while let Some(id) = state.units.report_next_change() {
            let drifts = drift::drifts_after(state, &state.units[id], state.now);
            state.units.set_drifting(id, drifts);
        }
        state.shown = state.events.len();
        &state.events
    }
}
