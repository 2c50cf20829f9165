//! Defines `CombatSimulation`: the engine's world as a Godot object.

use godot::prelude::*;
use holdthreat::operation::Created;
use holdthreat::{
    Change, Heading, Migrated, Millis, Refusal, SaveError, Setup, Space, UnitView, Word, World,
    load_into, reload,
};
use holdthreat_replay::calls::{CallError, HostCall, Question};
use holdthreat_replay::minds::Minds;
use holdthreat_replay::unit_names::team_name;
use holdthreat_replay::{OnRecord, Recorder};

use crate::content::CompiledCombatContent;
use crate::convert::{Fighters, Scale, dictionary, from_json, texts, unit_id};
use crate::level::Level;
use crate::views::Views;

/// One combat world, with no nodes. `CombatWorld` holds one and drives it. Use it directly to play a fight that
/// nobody sees, such as an auto-battle.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub(crate) struct CombatSimulation {
    world: World,
    scale: Scale,
    level: Option<InstanceId>,
    fighters: Fighters,
    recorder: Option<Recorder<Vec<u8>>>,
    /// A recording that ended because the world was replaced.
    ended_recording: Option<Vec<u8>>,
    minds: Option<Minds>,
    /// The fraction of a millisecond left over from the last `advance`.
    leftover_ms: f64,
}

#[godot_api]
impl CombatSimulation {
    /// Creates a world, or returns null if `content` has errors. In a `hosted` one the game moves the units. An
    /// `empty` one starts without the members of the content's teams.
    #[func]
    fn create(
        content: Gd<CompiledCombatContent>,
        seed: i64,
        hosted: bool,
        empty: bool,
    ) -> Option<Gd<Self>> {
        let mut setup = Setup::new(seed as u64);
        (setup.hosted, setup.empty) = (hosted, empty);
        Some(Gd::from_object(Self {
            world: World::with(content.bind().content().ok()?, setup),
            scale: Scale::default(),
            level: None,
            fighters: Fighters::default(),
            recorder: None,
            ended_recording: None,
            minds: None,
            leftover_ms: 0.0,
        }))
    }

    /// Has the world ask `level` about sight and paths, as it asks a `CombatWorld`. With `pixels_per_metre` above 0,
    /// all positions are `Vector2`.
    #[func]
    fn set_level(&mut self, level: Gd<Object>, pixels_per_metre: f32) {
        self.level = Some(level.instance_id());
        self.scale.pixels_per_metre = Some(pixels_per_metre).filter(|&it| it > 0.0);
    }

    /// Makes `fighter` stand for a unit in arguments and in events. Null undoes that.
    #[func]
    fn bind_fighter(&mut self, unit: i64, fighter: Option<Gd<Object>>) {
        let object = fighter.map(|it| it.instance_id());
        unit_id(unit).inspect(|&unit| self.fighters.bind(unit, object));
    }

    /// Runs any operation, such as `{"call": "damage", "unit": fighter, "amount": 50}`. The result has a `refusal`,
    /// which is empty if it was done, a `message`, and the id of the unit or the name of the team that it `created`.
    #[func]
    fn perform(&mut self, operation: Variant) -> VarDictionary {
        let json = self.fighters.to_json(self.scale, &operation);
        let done = match serde_json::from_value::<HostCall>(json) {
            Ok(call) => self.call(&call).map_err(|error| (error.refusal(), error.to_string())),
            Err(error) => Err((Refusal::BadValue, error.to_string())),
        };
        let (refusal, message) =
            done.as_ref().err().map(|(it, text)| (it.name(), &text[..])).unwrap_or_default();
        let created = match done {
            Ok(Created::Unit(unit)) => (unit.to_bits() as i64).to_variant(),
            Ok(Created::Team(team)) => team_name(self.world.content(), team).as_str().to_variant(),
            _ => Variant::nil(),
        };
        dictionary([
            ("refusal", refusal.to_variant()),
            ("message", message.to_variant()),
            ("created", created),
        ])
    }

    /// Answers any question, such as `{"ask": "sheet", "unit": fighter}`. A bad one prints an error and gives null.
    #[func]
    fn ask(&self, question: Variant) -> Variant {
        let (json, level) = (self.fighters.to_json(self.scale, &question), self.level());
        let (level, find) =
            (level.as_ref().map(|it| it as &dyn Space), |name: &str| self.world.find(name));
        let answer = serde_json::from_value::<Question>(json)
            .map_err(|it| it.to_string())
            .and_then(|question| {
                question
                    .answer(&self.world, level, self.minds.as_ref(), &find)
                    .map_err(|it| it.to_string())
            });
        answer
            .inspect_err(|cause| godot_error!("holdthreat: {cause}"))
            .map_or(Variant::nil(), |it| from_json(&it))
    }

    /// Tells the world where the game has moved a unit to.
    #[func]
    fn set_position(&mut self, unit: i64, position: Variant) {
        self.change(unit, self.scale.point(&position).map(Change::Position));
    }

    /// Tells the world which way the game has turned a unit.
    #[func]
    fn set_facing(&mut self, unit: i64, direction: Variant) {
        let heading = self.scale.point(&direction).and_then(|it| Heading::of(it.x, it.y));
        self.change(unit, heading.map(Change::Facing));
    }

    /// Lets time pass. The fight is the same however the time is split between calls.
    #[func]
    fn advance(&mut self, seconds: f64) {
        let due =
            self.leftover_ms + (1000.0 * seconds).max(0.0).min(holdthreat::limits::ADVANCE as f64);
        self.leftover_ms = due.fract();
        self.pass_time(due as Millis);
    }

    /// Advances to the end of the current simulation step.
    #[func]
    fn step(&mut self) {
        let step = self.world.content().step();
        self.pass_time(step - self.world.now() % step);
    }

    /// The events of the last `advance` or `step`. Each has `event`, `ms` and its own fields.
    #[func]
    fn get_events(&self) -> Array<VarDictionary> {
        self.world.events().iter().map(|event| self.views().event(event)).collect()
    }

    /// The ids of all units, or of only those that may have changed since time last passed.
    #[func]
    fn get_units(&self, changed_only: bool) -> PackedInt64Array {
        let id = |unit: UnitView| unit.id().to_bits() as i64;
        match changed_only {
            true => self.world.changed_units().map(id).collect(),
            false => self.world.units().filter(|unit| !unit.is_despawned()).map(id).collect(),
        }
    }

    /// Whether the world has this unit, alive or dead.
    #[func]
    fn has_unit(&self, unit: i64) -> bool {
        self.read(unit, |_, unit| !unit.is_despawned())
    }

    /// A unit's health, target, position and walk. It is empty if there is no such unit.
    #[func]
    fn get_state(&self, unit: i64) -> VarDictionary {
        self.read(unit, Views::state)
    }

    /// See `CombatFighter.get_cast`.
    #[func]
    fn get_cast(&self, unit: i64) -> VarDictionary {
        self.read(unit, Views::cast)
    }

    /// See `CombatFighter.get_callout`.
    #[func]
    fn get_callout(&self, unit: i64) -> VarDictionary {
        self.read(unit, Views::callout)
    }

    /// See `CombatFighter.get_threat`.
    #[func]
    fn get_threat(&self, unit: i64) -> Array<VarDictionary> {
        self.read(unit, Views::threat)
    }

    /// See `CombatWorld.get_telegraphs`.
    #[func]
    fn get_telegraphs(&self) -> Array<VarDictionary> {
        self.world.zones().map(|zone| self.views().telegraph(zone)).collect()
    }

    /// `win`, `wipe` or `timeout`. It is empty while the fight is undecided.
    #[func]
    fn get_outcome(&self) -> String {
        self.world.outcome().map_or("", Word::name).into()
    }

    /// A hash of the whole state, which is the same on every platform.
    #[func]
    fn get_state_hash(&self) -> String {
        format!("{:016x}", self.world.state_hash())
    }

    /// Turns on or off the keeping of the AI's reasons, for the question `why`. It has no effect on the fight.
    #[func]
    fn explain(&mut self, on: bool) {
        self.world.explain(self.recorder.is_some());
        self.minds = on.then(|| Minds::start(&mut self.world));
    }

    /// Starts to record, which must be before time first passes. Returns whether it did.
    #[func]
    fn start_recording(&mut self, title: String) -> bool {
        let started = Recorder::start_for_host(&mut self.world, &title);
        started.map(|recorder| self.recorder = Some(recorder)).is_ok()
    }

    /// Ends the recording, and returns the file for `holdthreat watch`. It is empty if nothing was recorded.
    #[func]
    fn finish_recording(&mut self) -> PackedByteArray {
        self.end_recording();
        self.ended_recording.take().unwrap_or_default().into()
    }

    /// The whole world as bytes, for `restore`.
    #[func]
    fn save(&self) -> PackedByteArray {
        self.world.save().into()
    }

    /// Replaces the world with a saved one, fitted to `content`. The result has an `error`, which is empty if it was
    /// done, and says what was `dropped` because the content no longer has it.
    #[func]
    fn restore(
        &mut self,
        save: PackedByteArray,
        content: Gd<CompiledCombatContent>,
    ) -> VarDictionary {
        let loaded = content
            .bind()
            .content()
            .map(|it| load_into(save.as_slice(), it))
            .map_err(ToString::to_string);
        self.replace(loaded)
    }

    /// Moves the running world onto edited content. The result is as for `restore`.
    #[func]
    fn reload(&mut self, content: Gd<CompiledCombatContent>) -> VarDictionary {
        let loaded =
            content.bind().content().map(|it| reload(&self.world, it)).map_err(ToString::to_string);
        self.replace(loaded)
    }
}

impl CombatSimulation {
    fn views(&self) -> Views<'_> {
        Views { world: &self.world, fighters: &self.fighters, scale: self.scale }
    }

    fn read<'a, T: Default>(&'a self, unit: i64, read: fn(&Views<'a>, UnitView) -> T) -> T {
        let unit = unit_id(unit).and_then(|id| self.world.unit(id));
        unit.map(|unit| read(&self.views(), unit)).unwrap_or_default()
    }

    fn level(&self) -> Option<Level> {
        Some(Level { object: Gd::try_from_instance_id(self.level?).ok()?, scale: self.scale })
    }

    /// Makes one call that changes the world, on the game's level, and on the record.
    fn access<T>(&mut self, call: impl FnOnce(OnRecord<Vec<u8>>) -> T) -> T {
        let level = self.level();
        call(OnRecord::new(
            self.recorder.as_mut(),
            &mut self.world,
            level.as_ref().map(|it| it as &dyn Space),
        ))
    }

    fn call(&mut self, call: &HostCall) -> Result<Created, CallError> {
        let operation = call.operation(&self.world, &|name| self.world.find(name))?;
        Ok(self.access(|world| world.apply(operation))?)
    }

    fn change(&mut self, unit: i64, change: Option<Change>) {
        if let Some((unit, change)) = unit_id(unit).zip(change) {
            self.access(|world| world.change(unit, change)).ok();
        }
    }

    fn pass_time(&mut self, time: Millis) {
        // Writing to memory cannot fail.
        self.access(|world| world.advance(time)).ok();
        self.minds.iter_mut().for_each(|minds| minds.observe(&self.world));
    }

    fn end_recording(&mut self) {
        let finished = self.recorder.take().and_then(|recorder| recorder.finish().ok());
        self.ended_recording = finished.or(self.ended_recording.take());
    }

    fn replace(&mut self, loaded: Result<Result<Migrated, SaveError>, String>) -> VarDictionary {
        let (error, dropped) = match loaded.and_then(|it| it.map_err(|error| error.to_string())) {
            Ok(Migrated { world, dropped, .. }) => {
                self.end_recording();
                self.world = world;
                self.explain(self.minds.is_some());
                (String::new(), dropped)
            }
            Err(error) => (error, Vec::new()),
        };
        dictionary([("error", error.to_variant()), ("dropped", texts(dropped).to_variant())])
    }
}
