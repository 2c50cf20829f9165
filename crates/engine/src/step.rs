//! Runs the simulation step, and applies commands and changes, against the game's level or the
//! content's arena.

use crate::brain::ThinkOutput;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::context::Context;
use crate::event::Event;
use crate::id::{Millis, UnitId};
use crate::limits;
use crate::operation::{Created, Operation, WorldChange};
use crate::query::drift;
use crate::state::State;
use crate::systems::{commands, factions, host_changes, movement, outcome, resolve, zones};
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
    pub(crate) ctx: Context<'s>,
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
        commands::execute(&self.ctx, self.state, unit, command)
    }

    /// Like [`World::change`](crate::World::change), but using the game's level.
    pub fn change(self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| host_changes::apply(ctx, state, unit, change))
    }

    /// Like [`World::spawn`](crate::World::spawn), but using the game's level.
    pub fn spawn(self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.apply_host_change(|ctx, state| host_changes::spawn(ctx, state, spawn))
    }

    /// Like [`World::realign`](crate::World::realign), but using the game's level.
    pub fn realign(self, change: Politics) -> Result<(), Refusal> {
        self.apply_host_change(|ctx, state| factions::apply(ctx, state, change))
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
                return host_changes::add_team(&self.ctx, self.state, faction, &route)
                    .map(Created::Team);
            }
            Operation::World(WorldChange::Variable(variable, value)) => {
                host_changes::set_variable(&self.ctx, self.state, variable, value)?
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
        resolve::run_queues(&self.ctx, self.state);
        change(&self.ctx, self.state).inspect(|_| resolve::run_queues(&self.ctx, self.state))
    }

    /// Advances the world by `time`, or until the end of the first step that meets `stop`, and
    /// returns the events.
    pub(crate) fn run(self, time: Millis, stop: EarlyStop) -> &'w [Event] {
        let Self { ref ctx, state, thought } = self;
        let until = state.now + time.clamp(0, limits::ADVANCE);
        if !std::mem::take(&mut state.keeps_results) {
            state.forget_returned_events();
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
            zones::advance(ctx, state);
            thinking::run_bucket(ctx, state, thought);
            outcome::check_outcome(ctx, state);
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
