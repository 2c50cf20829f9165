//! Everything that changes a world, and the step itself.

use crate::brain::ThinkOutput;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::context::Context;
use crate::event::Event;
use crate::id::{Millis, UnitId};
use crate::limits;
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
        state.forget_shown_events();
        thought.explanations.iter_mut().for_each(Vec::clear);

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
        state.shown = state.events.len();
        &state.events
    }
}
