//! A running fight: commands in, a step, events out.

use crate::brain::Thought;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::content::Content;
use crate::event::{Event, Outcome};
use crate::explanation::Explanation;
use crate::id::{FactionId, KindId, Millis, TeamId, UnitId};
use crate::space::Point;
use crate::state::State;
use crate::systems::{changes, commands, motion, outcome, politics, settling, spawning};
use crate::thinking;
use crate::view::{UnitView, ZoneView};

/// Counts the changes to the rules. Within one revision, the same content, seed and calls give the
/// same fight in every release.
pub const RULES_REVISION: u32 = 1;

/// The most that one call to [`World::advance`] lets pass: an hour.
const LONGEST_ADVANCE: Millis = 3_600_000;

/// One fight or one zone of a game. The same content, seed and calls give the same events.
///
/// It has no clock, thread or I/O of its own: the caller owns the loop.
#[derive(Clone, Debug)]
pub struct World {
    content: Content,
    state: State,
    /// When the present step ends, and whose shift it is then.
    step_ends: Millis,
    shift: usize,
    /// How many events the caller has been shown.
    shown: usize,
    thought: Thought,
}

impl World {
    /// The start of an encounter, with its teams in place.
    pub fn new(content: &Content, seed: u64) -> Self {
        let defs = &*content.0;
        defs.arena.prepare();
        let mut state = State::new(defs, seed);
        spawning::populate(defs, &mut state);
        state.allow_work();
        settling::settle(defs, &mut state);
        let (content, step_ends) = (content.clone(), defs.rules.step);
        Self { content, state, step_ends, shift: 0, shown: 0, thought: Thought::default() }
    }

    /// Has a unit act. It starts at once, and its effects land when time next passes.
    pub fn command(&mut self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        commands::obey(&self.content.0, &mut self.state, unit, command)
    }

    /// Changes a unit by the host's authority.
    pub fn change(&mut self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        let defs = &*self.content.0;
        settling::settle(defs, &mut self.state);
        changes::apply(defs, &mut self.state, unit, change)
            .inspect(|()| settling::settle(defs, &mut self.state))
    }

    /// Adds a unit.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<UnitId, Refusal> {
        let defs = &*self.content.0;
        changes::spawn(defs, &mut self.state, spawn)
            .inspect(|_| settling::settle(defs, &mut self.state))
    }

    /// Adds an empty team for [`spawn`](Self::spawn) to fill. With a route, its members patrol
    /// it, each as far from its first waypoint as where they are spawned.
    pub fn add_team(
        &mut self,
        faction: Option<FactionId>,
        route: &[Point],
    ) -> Result<TeamId, Refusal> {
        changes::add_team(&self.content.0, &mut self.state, faction, route)
    }

    /// Changes a faction, a relation or an alliance.
    pub fn realign(&mut self, change: Politics) -> Result<(), Refusal> {
        let defs = &*self.content.0;
        settling::settle(defs, &mut self.state);
        politics::apply(defs, &mut self.state, change)
            .inspect(|()| settling::settle(defs, &mut self.state))
    }

    /// Runs to the end of the present step. Returns every event not yet returned.
    pub fn step(&mut self) -> &[Event] {
        self.advance(self.step_ends - self.state.now)
    }

    /// Lets any time pass, up to an hour. How it is cut into calls changes nothing. Returns every
    /// event not yet returned.
    pub fn advance(&mut self, time: Millis) -> &[Event] {
        self.run(time, false)
    }

    /// Runs whole steps until one has an event, or `time` has passed. Returns those events.
    pub fn advance_to_event(&mut self, time: Millis) -> &[Event] {
        self.run(time, true)
    }

    fn run(&mut self, time: Millis, stop_at_event: bool) -> &[Event] {
        let (defs, state) = (&*self.content.0, &mut self.state);
        let until = state.now + time.clamp(0, LONGEST_ADVANCE);
        state.events.drain(..self.shown);
        self.thought.explanations.iter_mut().for_each(Vec::clear);

        settling::settle(defs, state);
        loop {
            settling::run_until(defs, state, until.min(self.step_ends));
            if state.now < self.step_ends {
                break;
            }
            motion::advance(defs, state);
            thinking::run_shift(defs, state, self.shift, &mut self.thought);
            outcome::judge(defs, state, self.shift == 0);
            self.shift = if self.shift + 1 < state.units.shifts() { self.shift + 1 } else { 0 };
            self.step_ends += defs.rules.step;
            state.allow_work();
            state.units.free_slots(state.now);
            if stop_at_event && !state.events.is_empty() {
                break;
            }
        }
        self.shown = state.events.len();
        &state.events
    }

    /// The events that the last call to pass time returned.
    pub fn events(&self) -> &[Event] {
        &self.state.events[..self.shown]
    }

    /// Starts or stops keeping the reasons behind each thought. It changes nothing in the fight.
    pub fn explain(&mut self, on: bool) {
        self.thought.explanations = on.then(Vec::new);
    }

    /// Whether it is keeping them.
    pub fn is_explaining(&self) -> bool {
        self.thought.explanations.is_some()
    }

    /// The thoughts of the last call to pass time, if they are [being kept](Self::explain).
    pub fn explanations(&self) -> &[Explanation] {
        self.thought.explanations.as_deref().unwrap_or_default()
    }

    /// The content that it plays.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// The time since it began.
    pub fn now(&self) -> Millis {
        self.state.now
    }

    /// How the fight ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// A unit, alive or dead. One that was despawned stays readable for one more step.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        let (defs, state) = (&*self.content.0, &self.state);
        state.units.recall(id).map(|unit| UnitView { defs, state, unit })
    }

    /// Every unit in the world.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        let (defs, state) = (&*self.content.0, &self.state);
        state.units.iter().map(move |unit| UnitView { defs, state, unit })
    }

    /// The unit with this [name](UnitView::name). It looks at them all, so keep the id.
    pub fn find(&self, name: &str) -> Option<UnitId> {
        self.units().find(|unit| unit.name() == name).map(UnitView::id)
    }

    /// The telegraphs and lingering areas on the ground.
    pub fn zones(&self) -> impl Iterator<Item = ZoneView> {
        self.state.zones.iter().map(|zone| ZoneView {
            source: zone.source,
            ability: zone.ability,
            footprint: zone.footprint,
            since: zone.since,
            lands: zone.lands,
            ends: zone.ends,
        })
    }

    /// Which of a kind's gambits have fired for any unit: bit `n` for line `n`. `None` if no such
    /// unit has been in the world.
    pub fn gambits_fired(&self, kind: KindId) -> Option<u64> {
        self.state
            .census
            .get(kind.0 as usize)
            .filter(|census| census.spawned > 0)
            .map(|census| census.fired)
    }

    /// A count of the effects, deadlines and thoughts so far: a measure of cost that no clock disturbs.
    pub fn work(&self) -> u64 {
        self.state.work + self.state.thinking + self.state.glances.total() / 8
    }
}
