//! A running fight: commands in, a step, events out.

use crate::brain::ThinkOutput;
use crate::command::{Change, Command, Politics, Refusal, Spawn};
use crate::content::Content;
use crate::context::Context;
use crate::defs::Gambits;
use crate::event::{Event, Outcome};
use crate::explanation::Explanation;
use crate::id::{FactionId, KindId, Millis, TeamId, UnitId, VariableId};

use crate::query::drift;
use crate::save::{self, Dropped, Save, SaveError};
use crate::setup::Setup;
use crate::space::{Point, Space};
use crate::state::{State, Unit};
use crate::step::Within;
use crate::systems::{host_changes, resolve, spawning};
use crate::view::{UnitView, Walk, ZoneView};

/// Counts the changes to the rules. Within one revision, the same content, seed and calls give the
/// same fight in every release.
pub const RULES_REVISION: u32 = 2;

/// One fight or one zone of a game. The same content, seed and calls give the same events.
///
/// It has no clock, thread or I/O of its own: the caller owns the loop. A clone goes on exactly as
/// the original does.
#[derive(Clone, Debug)]
pub struct World {
    content: Content,
    state: State,
    thought: ThinkOutput,
}

impl World {
    /// The start of an encounter, with its teams in place.
    pub fn new(content: &Content, seed: u64) -> Self {
        Self::with(content, Setup::new(seed))
    }

    /// The start of a world that a game may move, or fill, itself.
    pub fn with(content: &Content, setup: Setup) -> Self {
        let ctx = &Context::new(&content.0, None, setup.hosted);
        let mut state = State::new(ctx, setup.seed, setup.hosted);
        spawning::populate(ctx, &mut state, !setup.empty);
        state.allow_work();
        resolve::run_queues(ctx, &mut state);
        Self::of(content, state)
    }

    /// The world in a save. `compile` is for the gambits that units were given.
    #[doc(hidden)]
    pub fn load(
        save: &Save,
        content: &Content,
        compile: &dyn Fn(&[&str]) -> Option<Gambits>,
    ) -> Result<(Self, Vec<Dropped>), SaveError> {
        save.load(&content.0, compile).map(|(state, dropped)| (Self::of(content, state), dropped))
    }

    fn of(content: &Content, state: State) -> Self {
        content.0.arena.prepare();
        Self { content: content.clone(), state, thought: ThinkOutput::default() }
    }

    /// The world on a game's own level, for one call: `world.within(&level).step()`. A call that
    /// does not go through here asks the content's arena instead.
    pub fn within<'w: 's, 's>(&'w mut self, space: &'s dyn Space) -> Within<'w, 's> {
        self.on(Some(space))
    }

    /// [Within](Self::within) a level if there is one, and otherwise in the content's arena.
    pub fn on<'w: 's, 's>(&'w mut self, space: Option<&'s dyn Space>) -> Within<'w, 's> {
        let Self { content, state, thought } = self;
        Within { ctx: Context::new(&content.0, space, state.units.hosted), state, thought }
    }

    /// Has a unit act. It starts at once, and its effects land when time next passes.
    pub fn command(&mut self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        self.on(None).command(unit, command)
    }

    /// Changes a unit by the host's authority.
    pub fn change(&mut self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.on(None).change(unit, change)
    }

    /// Adds a unit.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.on(None).spawn(spawn)
    }

    /// Adds an empty team for [`spawn`](Self::spawn) to fill. With a route, its members patrol
    /// it, each as far from its first waypoint as where they are spawned. A team lasts as long as
    /// its world, so fill an emptied one again.
    pub fn add_team(
        &mut self,
        faction: Option<FactionId>,
        route: &[Point],
    ) -> Result<TeamId, Refusal> {
        host_changes::add_team(&self.content.0, &mut self.state, faction, route)
    }

    /// Changes a faction, a relation or an alliance.
    pub fn realign(&mut self, change: Politics) -> Result<(), Refusal> {
        self.on(None).realign(change)
    }

    /// Sets a variable, for every unit that has no [value of its own](Change::Variable).
    pub fn set_variable(&mut self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        host_changes::set_variable(&self.content.0, &mut self.state, variable, value)
    }

    /// Runs to the end of the present step. Returns every event not yet returned.
    pub fn step(&mut self) -> &[Event] {
        self.on(None).step()
    }

    /// Lets any time pass, up to [an hour](crate::limits::ADVANCE). How it is cut into calls
    /// changes nothing. Returns every event not yet returned.
    pub fn advance(&mut self, time: Millis) -> &[Event] {
        self.on(None).advance(time)
    }

    /// Runs whole steps until one has an event, or `time` has passed. Returns those events.
    pub fn advance_to_event(&mut self, time: Millis) -> &[Event] {
        self.on(None).run(time, true)
    }

    /// The whole world and its content, at any moment, for `holdthreat::load`.
    pub fn save(&self) -> Vec<u8> {
        save::write(&self.content.0, &self.state)
    }

    /// A hash of the whole state, the same on every platform. Worlds of one content whose hashes
    /// are equal go on alike. Compare only hashes that one release has made.
    pub fn state_hash(&self) -> u64 {
        save::hash(&self.content.0, &self.state)
    }

    /// The events that the last call to pass time returned.
    pub fn events(&self) -> &[Event] {
        &self.state.events[..self.state.shown]
    }

    /// The events since then, which the next such call will return first.
    pub fn coming_events(&self) -> &[Event] {
        &self.state.events[self.state.shown..]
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

    /// Whether the game moves its units.
    pub fn is_hosted(&self) -> bool {
        self.state.units.hosted
    }

    /// The world's value of a variable.
    pub fn variable(&self, variable: VariableId) -> Option<f64> {
        self.state.variables.shared.get(variable.0 as usize).copied()
    }

    /// Everyone who wishes to walk. A unit that is not among them should stand still.
    pub fn walks(&self) -> impl Iterator<Item = Walk> {
        self.state.movers.iter().filter_map(|&id| self.unit(id)?.walk())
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
        self.state.units.get_or_removed(id).map(|unit| self.view(unit))
    }

    /// Every unit in the world.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        self.state.units.iter().map(|unit| self.view(unit))
    }

    /// The units that may have changed during the last call to pass time, before it (since the call
    /// before), or after it, in the order of [`units`](Self::units). Every other unit's view is
    /// exactly as it was, so a game that mirrors the world need only read these. Units that left are
    /// told by [`Despawned`](crate::EventKind::Despawned) events.
    ///
    /// The list holds the units that are awake, and sleepers only while they patrol, wander or
    /// regenerate. Monsters that stand idle cost nothing.
    pub fn changed_units(&self) -> impl Iterator<Item = UnitView<'_>> {
        let (state, since) = (&self.state, self.state.units.changes_since());
        let drifting =
            state.units.drifting().filter(|unit| drift::drifts_after(state, unit, since));
        let mut changed: Vec<_> = state.units.touched().chain(drifting).collect();
        changed.sort_unstable_by_key(|unit| unit.id.slot());
        changed.dedup_by_key(|unit| unit.id);
        changed.into_iter().map(|unit| self.view(unit))
    }

    /// [`changed_units`](Self::changed_units) without those that only [drift](UnitView::drifts_after),
    /// for a reader that follows a part of the world. They come in any order, and some twice.
    #[doc(hidden)]
    pub fn touched_units(&self) -> impl Iterator<Item = UnitId> {
        self.state.units.touched().map(|unit| unit.id)
    }

    /// Visits at least the units within `range` of `point`, dead or alive, in no fixed order.
    #[doc(hidden)]
    pub fn units_near<'a>(&'a self, point: Point, range: f32, mut visit: impl FnMut(UnitView<'a>)) {
        self.state.units.near_dead_or_alive(point, range, |unit| visit(self.view(unit)));
    }

    fn view<'a>(&'a self, unit: &'a Unit) -> UnitView<'a> {
        UnitView { defs: &self.content.0, state: &self.state, unit }
    }

    /// Makes the next call to pass time return the events, explanations and changed units of the
    /// last call again, before its own. A recorder uses it to cut one call into steps.
    #[doc(hidden)]
    pub fn keep_results(&mut self) {
        (self.state.shown, self.state.keeps_results) = (0, true);
        self.state.units.keep_reported_changes();
    }

    /// Checks every index inside the world, and describes the first that is wrong. It is slow, and
    /// is for tests.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.state.validate(&self.content.0)
    }

    /// Every team: the content's, and then the host's.
    pub fn teams(&self) -> impl Iterator<Item = TeamId> + use<> {
        self.state.teams.ids()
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
    #[doc(hidden)]
    pub fn gambits_fired(&self, kind: KindId) -> Option<u64> {
        self.state
            .kind_counts
            .get(kind.0 as usize)
            .filter(|kind_counts| kind_counts.spawned > 0)
            .map(|kind_counts| kind_counts.fired)
    }

    /// A count of the effects, deadlines and thoughts since it was made or loaded: a
    /// measure of cost that no clock disturbs. Its scale may differ between releases.
    pub fn work(&self) -> u64 {
        self.state.work + self.state.thinking + self.state.query_budget.total() / 8
    }
}
