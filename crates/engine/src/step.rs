//! Everything that changes a world, and the step itself.

use crate::brain::ThinkOutput;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::context::Context;
use crate::event::Event;
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::operation::{Created, Operation, WorldChange};
use crate::query::drift;
use crate::state::State;
use crate::systems::{commands, factions, host_changes, movement, outcome, resolve};
use crate::thinking;

/// A world on a game's own level, for one call. [`World::within`](crate::World::within) makes it.
#[must_use]
pub struct Within<'w, 's> {
    pub(crate) ctx: Context<'s>,
    pub(crate) state: &'w mut State,
    pub(crate) thought: &'w mut ThinkOutput,
}

impl<'w> Within<'w, '_> {
    /// [`World::command`](crate::World::command), on this level.
    pub fn command(self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        commands::execute(&self.ctx, self.state, unit, command)
    }

    /// [`World::change`](crate::World::change), on this level.
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| host_changes::apply(ctx, state, unit, change))
    }

    /// [`World::spawn`](crate::World::spawn), on this level.
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.apply_host_change(|ctx, state| host_changes::spawn(ctx, state, spawn))
    }

    /// [`World::realign`](crate::World::realign), on this level.
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| factions::apply(ctx, state, change))
    }

    /// Carries out any row of the table of operations.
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
                return host_changes::add_team(&self.ctx, self.state, faction, &route)
                    .map(Created::Team);
            }
            Operation::World(WorldChange::Variable(variable, value)) => {
                host_changes::set_variable(&self.ctx, self.state, variable, value)?
            }
        }
        Ok(Created::Nothing)
    }

    /// [`World::step`](crate::World::step), on this level.
    pub fn step(self) -> &'w [Event] {
        let time = self.state.step_ends - self.state.now;
        self.run(time, false)
    }

    /// [`World::advance`](crate::World::advance), on this level.
    pub fn advance(self, time: Millis) -> &'w [Event] {
        self.run(time, false)
    }

    /// Lets the commands so far land, makes a change, and lets that play out.
    fn apply_host_change<T>(
        self,
        change: impl FnOnce(&Context, &mut State) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        resolve::run_queues(&self.ctx, self.state);
        change(&self.ctx, self.state).inspect(|_| resolve::run_queues(&self.ctx, self.state))
    }

    pub(crate) fn run(self, time: Millis, stop_at_event: bool) -> &'w [Event] {
        let Self { ref ctx, state, thought } = self;
        let until = state.now + time.clamp(0, limits::ADVANCE);
        if !std::mem::take(&mut state.keeps_results) {
            state.forget_shown_events();
            state.units.forget_reported_changes(state.now);
            thought.explanations.iter_mut().for_each(Vec::clear);
        }

        resolve::run_queues(ctx, state);
        loop {
            resolve::run_until(ctx, state, until.min(state.step_ends));
            if state.now < state.step_ends {
                break;
            }
            movement::advance(ctx, state);
            thinking::run_bucket(ctx, state, thought);
            outcome::check_outcome(ctx, state);
            state.begin_step(ctx.rules.step);
            if stop_at_event && !state.events.is_empty() {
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
