//! Defines `World`, the running simulation, which takes commands and returns events.

use crate::brain::ThinkOutput;
use crate::character::{self, Import};
use crate::command::{Change, Command, Intent, Politics, Refusal, Spawn};
use crate::content::{Content, Definition};
use crate::defs::Gambits;
use crate::event::{Event, Outcome};
use crate::explanation::Explanation;
use crate::id::{DoorId, FactionId, KindId, Millis, TeamId, UnitId, VariableId};
use crate::query::{cast_checks, drift, names};
use crate::save::{self, Dropped, Save, SaveError};
use crate::setup::Setup;
use crate::space::{Point, Space};
use crate::state::{State, Unit};
use crate::step::{EarlyStop, Within};
use crate::systems::{resolve, spawning, teams};
use crate::view::{UnitView, Walk, ZoneView};

/// The version number of the combat rules. Within one revision, the same content, seed and calls
/// give the same fight in every release.
pub const RULES_REVISION: u32 = 2;

/// The simulation of one fight, or of one region of an open world. The same content, seed and calls
/// always give the same events.
///
/// A world has no clock, thread or I/O of its own: the caller owns the loop. A clone that is given
/// the same calls continues exactly as the original does.
///
/// ```
/// # use holdthreat_content::Encounter;
/// # use holdthreat_engine::World;
/// let content = Encounter::open("warchief")?.with(&[], &[])?;
/// let mut world = World::new(&content, 7);
/// let boss = world.find("warchief").ok_or("no boss")?;
///
/// // The AI plays both sides for five seconds.
/// world.advance(5000);
/// assert_eq!(world.now(), 5000);
/// assert!(world.unit(boss).is_some_and(|boss| boss.health() < boss.max_health()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "Simulation", alias = "Battle")]
#[derive(Clone, Debug)]
pub struct World {
    content: Content,
    state: State,
    thought: ThinkOutput,
}

impl World {
    /// Creates a world at the start of an encounter, with the content's units in place.
    pub fn new(content: &Content, seed: u64) -> Self {
        Self::with(content, Setup::new(seed))
    }

    /// Creates a world with a [`Setup`], for a game that moves or spawns the units itself.
    pub fn with(content: &Content, setup: Setup) -> Self {
        let mut state = State::new(&content.0, setup.seed, setup.hosted);
        let ctx = &state.context(&content.0, None);
        spawning::populate(ctx, &mut state, !setup.empty);
        state.allow_work();
        resolve::run_queues(ctx, &mut state);
        Self::of(content, state)
    }

    /// Restores a world from a save, and lists what was dropped because `content` no longer has it.
    /// `compile` recompiles the gambits that units were given at run time.
    #[doc(hidden)]
    pub fn load(
        save: &Save,
        content: &Content,
        compile: &dyn Fn(&[&str]) -> Option<Gambits>,
    ) -> Result<(Self, Vec<Dropped>), SaveError> {
        save.load(&content.0, compile).map(|(state, dropped)| (Self::of(content, state), dropped))
    }

    fn of(content: &Content, state: State) -> Self {
        Self { content: content.clone(), state, thought: ThinkOutput::default() }
    }

    /// Pairs the world with the game's own level for one call: `world.within(&level).step()`.
    ///
    /// The level answers that call's line-of-sight and path queries. A call made directly on the
    /// world uses the content's arena instead.
    pub fn within<'w: 's, 's>(&'w mut self, space: &'s dyn Space) -> Within<'w, 's> {
        self.on(Some(space))
    }

    /// Like [`within`](Self::within), but the level is optional. `None` uses the content's arena.
    pub fn on<'w: 's, 's>(&'w mut self, space: Option<&'s dyn Space>) -> Within<'w, 's> {
        let Self { content, state, thought } = self;
        Within { content, space, state, thought }
    }

    /// Checks whether a unit could start a cast at this moment, and changes nothing. A command that is
    /// refused here only as `Busy` or `GlobalCooldown` may still be queued.
    #[doc(alias = "is_usable")]
    pub fn can_cast(&self, unit: UnitId, intent: Intent) -> Result<(), Refusal> {
        self.can_cast_within(None, unit, intent)
    }

    /// Like [`can_cast`](Self::can_cast), but on the game's own level if one is given.
    pub fn can_cast_within(
        &self,
        level: Option<&dyn Space>,
        unit: UnitId,
        intent: Intent,
    ) -> Result<(), Refusal> {
        let ctx = &self.state.context(&self.content.0, level);
        ctx.terrain.ask_for(Some(unit));
        let unit = self.state.units.get(unit).ok_or(Refusal::UnknownUnit)?;
        cast_checks::check_now(ctx, &self.state, unit, intent)
    }

    /// Writes one unit and its summons as text, for `holdthreat::read_character`. It has the unit's level,
    /// equipment, talents and abilities, its health and resources, and its cooldowns and auras with their
    /// time left. The unit stays in the world until [`Change::LogOut`].
    #[doc(alias = "logout", alias = "save_character")]
    pub fn export(&self, unit: UnitId) -> Result<String, Refusal> {
        let unit = self.state.units.get(unit).ok_or(Refusal::UnknownUnit)?;
        Ok(character::export(&self.content.0, &self.state, unit))
    }

    /// Adds an exported character to the world with its summons, and returns its id. It is refused as
    /// `BadValue` if the character was read against other content.
    #[doc(alias = "login")]
    pub fn import(&mut self, import: Import) -> Result<UnitId, Refusal> {
        self.on(None).import(import)
    }

    /// Adds abilities, auras, equipment or talents to the world's [content](Self::content), where they can
    /// then be found by name. Every id stays valid. It is refused as `BadValue` if the definition was
    /// compiled against other content. Each call changes the content, so compile a definition just before it.
    pub fn define(&mut self, definition: &Definition) -> Result<(), Refusal> {
        self.on(None).define(definition)
    }

    /// Asks a unit to act, if the combat rules allow it. The action starts at once, and its effects
    /// land when time next advances.
    pub fn command(&mut self, unit: UnitId, command: Command) -> Result<(), Refusal> {
        self.on(None).command(unit, command)
    }

    /// Edits a unit directly, skipping the checks that a command goes through.
    pub fn change(&mut self, unit: UnitId, change: Change) -> Result<(), Refusal> {
        self.on(None).change(unit, change)
    }

    /// Adds a unit to the world, and returns its id.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<UnitId, Refusal> {
        self.on(None).spawn(spawn)
    }

    /// Adds an empty team for [`spawn`](Self::spawn) to fill.
    ///
    /// If `route` is not empty, the members patrol it, each keeping the offset from the first
    /// waypoint that it was spawned with.
    pub fn add_team(
        &mut self,
        faction: Option<FactionId>,
        route: &[Point],
    ) -> Result<TeamId, Refusal> {
        self.on(None).add_team(faction, route)
    }

    /// Removes a team that the game added, once it has no units. Its id is never used again.
    pub fn remove_team(&mut self, team: TeamId) -> Result<(), Refusal> {
        self.on(None).remove_team(team)
    }

    /// Gives a team another patrol route, or with no points takes its route away. Its members walk to
    /// the new one, and keep their places around the first member.
    pub fn set_route(&mut self, team: TeamId, route: &[Point]) -> Result<(), Refusal> {
        self.on(None).set_route(team, route)
    }

    /// Changes a team's faction or alliance, or the relation between two factions.
    #[doc(alias = "set_faction", alias = "set_relation")]
    pub fn realign(&mut self, change: Politics) -> Result<(), Refusal> {
        self.on(None).realign(change)
    }

    /// Opens or closes a door. A unit in a door that closes is pushed out of it.
    pub fn set_door(&mut self, door: DoorId, open: bool) -> Result<(), Refusal> {
        self.on(None).set_door(door, open)
    }

    /// Iterates over every door, with whether it is open.
    pub fn doors(&self) -> impl Iterator<Item = (DoorId, bool)> {
        let defs = &self.content.0;
        let doors = defs.names.doors.ids().filter(|&door| defs.names.doors.defines(door));
        doors.map(|door| (door, self.state.is_door_open(defs, door)))
    }

    /// Sets a variable for every unit that has no [value of its own](Change::Variable).
    pub fn set_variable(&mut self, variable: VariableId, value: f64) -> Result<(), Refusal> {
        self.on(None).set_variable(variable, value)
    }

    /// Advances to the end of the current simulation step (tick). Returns every event not yet
    /// returned.
    #[doc(alias = "tick")]
    pub fn step(&mut self) -> &[Event] {
        self.on(None).step()
    }

    /// Advances by `time` milliseconds, up to [an hour](crate::limits::ADVANCE). Returns every
    /// event not yet returned.
    ///
    /// The fight is the same however the time is split between calls, so a variable frame time is
    /// safe to pass.
    #[doc(alias = "update")]
    pub fn advance(&mut self, time: Millis) -> &[Event] {
        self.on(None).advance(time)
    }

    /// Advances until the end of the first step that has an event, or until `time` has passed.
    /// Returns every event not yet returned.
    pub fn advance_to_event(&mut self, time: Millis) -> &[Event] {
        self.on(None).run(time, EarlyStop::AtEvent)
    }

    /// Advances until the end of the step that decides the fight, or until `time` has passed. It
    /// also stops after a despawn, so that every unit in the returned events can be looked up.
    #[doc(hidden)]
    pub fn advance_to_outcome(&mut self, time: Millis) -> &[Event] {
        self.on(None).run(time, EarlyStop::AtOutcome)
    }

    /// Serializes the whole world and its content, for `holdthreat::load`. It can be called at any
    /// moment, even in the middle of a cast.
    #[doc(alias = "serialize", alias = "snapshot")]
    pub fn save(&self) -> Vec<u8> {
        save::write(&self.content.0, &self.state)
    }

    /// Hashes the whole state, to detect desyncs. The hash is the same on every platform, and two
    /// worlds with the same content and hash continue identically. Compare only hashes from the
    /// same release.
    #[doc(alias = "checksum", alias = "desync")]
    pub fn state_hash(&self) -> u64 {
        save::hash(&self.content.0, &self.state)
    }

    /// The events that the last [`step`](Self::step) or [`advance`](Self::advance) returned.
    pub fn events(&self) -> &[Event] {
        &self.state.events[..self.state.shown]
    }

    /// The events that commands and changes have caused since time last advanced. The next
    /// [`step`](Self::step) or [`advance`](Self::advance) returns these first.
    pub fn coming_events(&self) -> &[Event] {
        &self.state.events[self.state.shown..]
    }

    /// Turns the recording of an [`Explanation`] for each AI decision on or off. It has no effect
    /// on the fight.
    pub fn explain(&mut self, on: bool) {
        self.thought.explanations = on.then(Vec::new);
    }

    /// Starts or empties the [log of threat](Self::threat_log). It has no effect on the fight.
    #[doc(hidden)]
    #[inline]
    pub fn restart_threat_log(&mut self) {
        self.state.threat_log.get_or_insert_default().clear();
    }

    /// Each gain of threat on a unit outside the party since the log was restarted: who gained it, by
    /// what, and how much.
    #[doc(hidden)]
    #[inline]
    pub fn threat_log(&self) -> &[(UnitId, crate::Origin, f64)] {
        self.state.threat_log.as_deref().unwrap_or_default()
    }

    /// Whether the world is [recording explanations](Self::explain).
    pub fn is_explaining(&self) -> bool {
        self.thought.explanations.is_some()
    }

    /// The AI decisions made during the last [`step`](Self::step) or [`advance`](Self::advance).
    /// Empty unless they are [being recorded](Self::explain).
    pub fn explanations(&self) -> &[Explanation] {
        self.thought.explanations.as_deref().unwrap_or_default()
    }

    /// The content that the world was created from, with what has been [defined](Self::define) since.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The random seed that the world was created with.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Whether the game, and not the engine, moves the units.
    pub fn is_hosted(&self) -> bool {
        self.state.units.hosted
    }

    /// The world's value of a variable, or `None` if the content has no such variable.
    pub fn variable(&self, variable: VariableId) -> Option<f64> {
        self.state.variables.shared.get(variable.0 as usize).copied()
    }

    /// The move request of every unit that wants to walk. A unit that is not listed should stand
    /// still.
    pub fn walks(&self) -> impl Iterator<Item = Walk> {
        self.state.movers.iter().filter_map(|&id| self.unit(id)?.walk())
    }

    /// The world time: milliseconds since the world was created.
    pub fn now(&self) -> Millis {
        self.state.now
    }

    /// How the fight ended, or `None` while it is undecided.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// Looks up a unit, alive or dead. A despawned unit stays readable for one more step.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        self.state.units.get_or_removed(id).map(|unit| self.view(unit))
    }

    /// Iterates over every unit in the world, alive or dead.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        self.state.units.iter().map(|unit| self.view(unit))
    }

    /// The units that may have changed, in the order of [`units`](Self::units). Every other unit's
    /// view is exactly as it was, so a game that mirrors the world need only read these.
    ///
    /// The list covers the last [`step`](Self::step) or [`advance`](Self::advance), the commands
    /// and changes that led up to it, and any made since. Removed units are reported by
    /// [`Despawned`](crate::EventKind::Despawned) events instead.
    ///
    /// It holds every awake unit. A sleeping unit (an idle one that the engine skips) is listed
    /// only while it patrols, wanders or regenerates, so monsters that stand still cost nothing.
    #[doc(alias = "dirty")]
    pub fn changed_units(&self) -> impl Iterator<Item = UnitView<'_>> {
        let (state, since) = (&self.state, self.state.units.changes_since());
        let drifting =
            state.units.drifting().filter(|unit| drift::drifts_after(state, unit, since));
        let mut changed: Vec<_> = state.units.touched().chain(drifting).collect();
        changed.sort_unstable_by_key(|unit| unit.id.slot());
        changed.dedup_by_key(|unit| unit.id);
        changed.into_iter().map(|unit| self.view(unit))
    }

    /// Like [`changed_units`](Self::changed_units), but without the sleeping units that only
    /// [drift](UnitView::drifts_after). It is for a reader that mirrors just a part of the world.
    /// The ids come in any order, and may repeat.
    #[doc(hidden)]
    pub fn touched_units(&self) -> impl Iterator<Item = UnitId> {
        self.state.units.touched().map(|unit| unit.id)
    }

    /// Visits every unit within `range` of `point`, dead or alive, in no fixed order. It may also
    /// visit some that are further away.
    #[doc(hidden)]
    pub fn units_near<'a>(&'a self, point: Point, range: f32, mut visit: impl FnMut(UnitView<'a>)) {
        self.state.units.near_dead_or_alive(point, range, |unit| visit(self.view(unit)));
    }

    fn view<'a>(&'a self, unit: &'a Unit) -> UnitView<'a> {
        UnitView { defs: &self.content.0, state: &self.state, unit }
    }

    /// Makes the next `step` or `advance` return the events, explanations and changed units of the
    /// last one again, before its own. A recorder uses it to split one call into steps.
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

    /// Iterates over every team: first the content's, and then those that the game added.
    pub fn teams(&self) -> impl Iterator<Item = TeamId> + use<> {
        let ids =
            self.state.teams.ids().filter(|&id| teams::exists(&self.content.0, &self.state, id));
        ids.collect::<Vec<_>>().into_iter()
    }

    /// Finds the unit with this [name](UnitView::name). One such as `archer#2` takes a search of every
    /// unit, so keep the id instead of calling this each frame.
    pub fn find(&self, name: &str) -> Option<UnitId> {
        names::find(&self.content.0, &self.state, name)
    }

    /// The telegraphs and lingering areas on the ground.
    pub fn zones(&self) -> impl Iterator<Item = ZoneView> {
        self.state.zones.iter().filter(|zone| zone.since <= self.state.now).map(|zone| ZoneView {
            source: zone.source,
            ability: zone.ability,
            footprint: zone.footprint,
            since: zone.since,
            follows: zone.aimed_at.filter(|&id| zone.moves && self.state.units.is_alive(id)),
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

    /// A count of the effects, timers and AI updates processed since the world was created or
    /// loaded. It measures CPU cost deterministically, without a clock. Its scale may differ
    /// between releases.
    pub fn work(&self) -> u64 {
        self.state.work + self.state.think_cost + self.state.query_budget.total() / 8
    }
}
