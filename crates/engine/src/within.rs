//! Everything that changes a world, and the step itself.

use crate::brain::Thought;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::event::Event;
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::realm::Realm;
use crate::state::State;
use crate::systems::{changes, commands, motion, outcome, politics, settling};
use crate::thinking;

/// A world on a game's own level, for one call. [`World::within`](crate::World::within) makes it.
#[must_use]
pub struct Within<'w, 's> {
    pub(crate) realm: Realm<'s>,
    pub(crate) state: &'w mut State,
    pub(crate) thought: &'w mut Thought,
}

impl<'w> Within<'w, '_> {
    /// [`World::command`](crate::World::command), on this level.
    pub fn command(self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        commands::obey(&self.realm, self.state, unit, command)
    }

    /// [`World::change`](crate::World::change), on this level.
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.decree(|realm, state| changes::apply(realm, state, unit, change))
    }

    /// [`World::spawn`](crate::World::spawn), on this level.
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.decree(|realm, state| changes::spawn(realm, state, spawn))
    }

    /// [`World::realign`](crate::World::realign), on this level.
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        self.decree(|realm, state| politics::apply(realm, state, change))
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
    fn decree<T>(
        self,
        change: impl FnOnce(&Realm, &mut State) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        settling::settle(&self.realm, self.state);
        change(&self.realm, self.state).inspect(|_| settling::settle(&self.realm, self.state))
    }

    pub(crate) fn run(self, time: Millis, stop_at_event: bool) -> &'w [Event] {
        let Self { ref realm, state, thought } = self;
        let until = state.now + time.clamp(0, limits::ADVANCE);
        state.forget_shown_events();
        thought.explanations.iter_mut().for_each(Vec::clear);

        settling::settle(realm, state);
        loop {
            settling::run_until(realm, state, until.min(state.step_ends));
            if state.now < state.step_ends {
                break;
            }
            motion::advance(realm, state);
            thinking::run_shift(realm, state, thought);
            outcome::judge(realm, state);
            state.begin_step(realm.rules.step);
            if stop_at_event && !state.events.is_empty() {
                break;
            }
        }
        state.shown = state.events.len();
        &state.events
    }
}
