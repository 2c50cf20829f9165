//! Defines the JavaScript `World` class: its creation, saves, commands, time and queries.

use holdthreat::{
    Dropped, Migrated, Millis, Named, Point, Refusal, SaveError, Setup, Space, UnitId, Word, limits,
};
use holdthreat_replay::calls::HostAction;
use holdthreat_replay::minds::Minds;
use holdthreat_replay::scene::NamedEvent;
use holdthreat_replay::unit_names::UnitNames;
use holdthreat_replay::{OnRecord, Recorder, snapshot};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::content::Content;
use crate::convert::{JsResult, bad_value, failure, from_js, refused, to_js};
use crate::level::Level;

/// The simulation of one fight, or of one region of an open world. A call that is refused throws a
/// `HoldthreatError`.
#[wasm_bindgen]
pub struct World {
    pub(crate) world: holdthreat::World,
    pub(crate) level: Option<Level>,
    recorder: Option<Recorder<Vec<u8>>>,
    pub(crate) unit_names: UnitNames,
    /// The AI's reasons in words, while `explain` is on.
    pub(crate) minds: Option<Minds>,
    dropped: Vec<Dropped>,
    /// Events from a `step` or `advance` that threw because the level did. The next returns them.
    unreturned: Vec<NamedEvent>,
    /// The fraction of a millisecond left over from the last `advance`, which is added to the next.
    leftover_time: f64,
}

type Access<'a> = OnRecord<'a, Vec<u8>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    seed: u64,
    hosted: bool,
    empty: bool,
}

#[wasm_bindgen]
impl World {
    /// Creates a world. The same content, seed and calls always give the same fight.
    #[wasm_bindgen(constructor)]
    pub fn new(
        content: &Content,
        #[wasm_bindgen(unchecked_optional_param_type = "Setup")] setup: JsValue,
    ) -> JsResult<World> {
        let options = from_js::<Option<Options>>(setup)?.unwrap_or_default();
        let mut setup = Setup::new(options.seed);
        (setup.hosted, setup.empty) = (options.hosted, options.empty);
        Ok(Self::of(holdthreat::World::with(&content.0.content, setup), Vec::new()))
    }

    /// Creates a world from a save, using the content stored in the save. The level is not saved,
    /// so call `setLevel` again.
    pub fn load(save: &[u8]) -> JsResult<World> {
        Ok(Self::of(holdthreat::load(save).map_err(bad_save)?, Vec::new()))
    }

    /// Like `load`, but migrates the save to `content`, which may have been edited since.
    /// Everything is matched by name, and `dropped` lists what no longer exists.
    #[wasm_bindgen(js_name = loadInto)]
    pub fn load_into(save: &[u8], content: &Content) -> JsResult<World> {
        let Migrated { world, dropped, .. } =
            holdthreat::load_into(save, &content.0.content).map_err(bad_save)?;
        Ok(Self::of(world, dropped))
    }

    /// Moves this running world onto edited content. `dropped` lists what no longer exists. It throws
    /// while the world is being recorded.
    pub fn reload(&mut self, content: &Content) -> JsResult<()> {
        if self.recorder.is_some() {
            return Err(bad_value("finish the recording before reloading"));
        }
        Migrated { world: self.world, dropped: self.dropped, .. } =
            holdthreat::reload(&self.world, &content.0.content).map_err(bad_save)?;
        self.unit_names = UnitNames::of(&self.world);
        self.explain(self.minds.is_some());
        Ok(())
    }

    /// What `loadInto` or `reload` dropped from this world because the new content no longer has it.
    #[wasm_bindgen(getter, unchecked_return_type = "Dropped[]")]
    pub fn dropped(&self) -> JsResult<JsValue> {
        let one = |dropped: &Dropped| {
            let mut it = dropped.clone();
            let unit = it.unit.take().and_then(|id| self.world.unit(id)).map(|unit| unit.name());
            json!({ "what": it.what.name(), "name": it.name, "unit": unit, "message": it.to_string() })
        };
        to_js(&self.dropped.iter().map(one).collect::<Vec<_>>())
    }

    /// Serializes the whole world and its content, for `load` or `loadInto`.
    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    /// Copies the world, for rollback. The copy shares this world's level, and given the same calls
    /// it continues exactly as this world does. It is not recorded.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> World {
        Self {
            world: self.world.clone(),
            level: self.level.clone(),
            recorder: None,
            minds: None,
            unit_names: self.unit_names.clone(),
            dropped: self.dropped.clone(),
            unreturned: self.unreturned.clone(),
            leftover_time: self.leftover_time,
        }
    }

    /// Starts recording, in memory, every call that changes the world, the level's answers, and the
    /// reasons for the AI's decisions. Call it before time first advances.
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&mut self, title: &str) -> JsResult<()> {
        self.recorder = Some(Recorder::start_for_host(&mut self.world, title).map_err(bad_value)?);
        Ok(())
    }

    /// Ends the recording at the last complete step. Returns the contents of a file that the
    /// commands `holdthreat watch`, `why` and `verify` can read.
    #[wasm_bindgen(js_name = finishRecording)]
    pub fn finish_recording(&mut self) -> JsResult<Vec<u8>> {
        let recorder =
            self.recorder.take().ok_or_else(|| bad_value("nothing is being recorded"))?;
        recorder.finish().map_err(bad_value)
    }

    /// Hashes the world's whole state, to detect desyncs. The hash is in hexadecimal, and is the
    /// same on every platform. Compare only hashes from the same release.
    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&self) -> String {
        format!("{:016x}", self.world.state_hash())
    }

    /// Makes the world query the game's own level for line of sight and reachability. `null` goes
    /// back to the content's arena. The level's methods must not call this world.
    #[wasm_bindgen(js_name = setLevel)]
    pub fn set_level(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Level | null")] level: JsValue,
    ) {
        self.level = level.is_object().then(|| Level::new(level));
    }

    /// Turns on or off the keeping of the AI's reasons, for the questions `why` and `explanations`. It costs
    /// time, and has no effect on the fight.
    pub fn explain(&mut self, on: bool) {
        self.world.explain(self.recorder.is_some());
        self.minds = on.then(|| Minds::start(&mut self.world));
    }

    /// Asks a unit to act, and throws if the combat rules refuse the action, or if it has an unknown field.
    pub fn command(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Action")] action: JsValue,
    ) -> JsResult<()> {
        let (unit, HostAction(action)) = (self.id(unit)?, from_js(action)?);
        let operation = action.operation(&self.world, Some(unit), &|name| self.unit_names.id(name));
        let operation = operation.map_err(|error| failure(error.refusal().name(), error))?;
        self.apply(|world| world.apply(operation).map(drop))
    }

    /// Advances to the end of the current simulation step (tick). Returns every event not yet
    /// returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn step(&mut self) -> JsResult<JsValue> {
        let step = self.world.content().step();
        self.pass_time(step - self.world.now() % step)
    }

    /// Advances by `ms` milliseconds, up to an hour. Any fraction of a millisecond carries over to
    /// the next call. Returns every event not yet returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn advance(&mut self, ms: f64) -> JsResult<JsValue> {
        if !(0.0..=limits::ADVANCE as f64).contains(&ms) {
            return Err(bad_value("the time must be from 0 to an hour"));
        }
        let due = self.leftover_time + ms;
        self.leftover_time = due.fract();
        self.pass_time(due as Millis)
    }

    /// The world time: the milliseconds simulated since the world was created.
    #[wasm_bindgen(getter)]
    pub fn now(&self) -> f64 {
        self.world.now() as f64
    }

    /// How the fight ended, or `undefined` while it is undecided.
    #[wasm_bindgen(getter, unchecked_return_type = "\"win\" | \"wipe\" | \"timeout\" | undefined")]
    pub fn outcome(&self) -> Option<String> {
        self.world.outcome().map(|outcome| outcome.name().into())
    }

    /// Lists the name of every unit, alive or dead. A unit that was spawned later is named by its
    /// kind and a number, such as `archer#2`.
    pub fn units(&self) -> Vec<String> {
        self.world.units().map(|unit| unit.name()).collect()
    }

    /// Lists the units that may have changed in the last `step` or `advance`, in the calls that led
    /// up to it, or in any made since. Every other unit is exactly as it was, so a game that
    /// mirrors the world need only read these.
    #[wasm_bindgen(js_name = changedUnits)]
    pub fn changed_units(&self) -> Vec<String> {
        self.world.changed_units().map(|unit| unit.name()).collect()
    }

    /// Returns the current state of a unit, alive or dead.
    #[wasm_bindgen(unchecked_return_type = "UnitState")]
    pub fn unit(&self, name: &str) -> JsResult<JsValue> {
        let unit = self.world.unit(self.id(name)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        let (mut state, Point { x, y, z }) =
            (json!(snapshot::unit(self.world.content(), &self.unit_names, unit)), unit.position());
        (state["position"], state["speed"], state["in_combat"]) =
            (json!([x, y, z]), json!(unit.speed()), json!(unit.in_combat()));
        to_js(&state)
    }

    /// Returns the milliseconds until a unit has a charge of an ability, or 0 if it has one now.
    pub fn cooldown(&self, unit: &str, ability: &str) -> JsResult<f64> {
        let unit = self.world.unit(self.id(unit)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        Ok(unit.cooldown(self.find("ability", ability)?) as f64)
    }

    /// Lists the move request of every unit that wants to walk. Any other unit should stand still.
    #[wasm_bindgen(unchecked_return_type = "Walk[]")]
    pub fn walks(&self) -> JsResult<JsValue> {
        let point = |Point { x, y, z }| [x, y, z];
        let walks = self.world.walks().map(|walk| {
            let from = self.world.unit(walk.unit).map(|unit| point(unit.position()));
            json!({ "unit": self.unit_names.name(walk.unit), "from": from, "to": point(walk.to), "speed": walk.speed })
        });
        to_js(&walks.collect::<Vec<_>>())
    }

    /// Lists the telegraphs and lingering areas on the ground.
    #[wasm_bindgen(unchecked_return_type = "Zone[]")]
    pub fn zones(&self) -> JsResult<JsValue> {
        let zones = self
            .world
            .zones()
            .map(|zone| snapshot::zone(self.world.content(), &self.unit_names, zone));
        to_js(&zones.collect::<Vec<_>>())
    }
}

impl World {
    fn of(world: holdthreat::World, dropped: Vec<Dropped>) -> Self {
        Self {
            unit_names: UnitNames::of(&world),
            world,
            level: None,
            recorder: None,
            minds: None,
            dropped,
            unreturned: Vec::new(),
            leftover_time: 0.0,
        }
    }

    pub(crate) fn id(&self, name: &str) -> JsResult<UnitId> {
        let refusal = Refusal::UnknownUnit;
        self.unit_names
            .id(name)
            .ok_or_else(|| failure(refusal.name(), format!("`{name}`: {refusal}")))
    }

    /// Looks a name up in the content. `noun`, such as "ability", is for the error message.
    pub(crate) fn find<I: Named>(&self, noun: &str, name: &str) -> JsResult<I> {
        self.world
            .content()
            .find(name)
            .ok_or_else(|| bad_value(format!("there is no {noun} `{name}`")))
    }

    /// Makes one call that changes the world, registers the name of any unit that it spawns, and
    /// rethrows any exception from the level.
    pub(crate) fn apply<T>(
        &mut self,
        call: impl FnOnce(Access) -> Result<T, Refusal>,
    ) -> JsResult<T> {
        let before = self.world.coming_events().len();
        let result = call(self.access());
        self.unit_names.add_spawned(&self.world, &self.world.coming_events()[before..]);
        self.level.iter().try_for_each(Level::rethrow).and(result.map_err(refused))
    }

    /// Advances time, and returns every event not yet returned. It goes one step at a time, so that
    /// a unit that spawns and despawns within the call still has its name registered.
    fn pass_time(&mut self, time: Millis) -> JsResult<JsValue> {
        let (until, step) = (self.world.now() + time, self.world.content().step());
        // Forget the units whose despawn the previous call reported. Skip this at time 0, when
        // `events` may hold opening events that starting a recording produced, and that JavaScript
        // has not seen yet.
        if self.world.now() > 0 {
            self.unit_names.remove_despawned(self.world.events());
        }
        let mut seen = 0;
        loop {
            let time = step.min(until - self.world.now());
            self.access().advance(time).map_err(bad_value)?;
            let events = self.world.events();
            self.unit_names.add_spawned(&self.world, &events[seen..]);
            if self.world.now() >= until {
                break;
            }
            seen = events.len();
            self.access().keep_results();
        }
        self.minds.iter_mut().for_each(|minds| minds.observe(&self.world));
        let named = |event| NamedEvent::of(event, self.world.content(), &self.unit_names);
        self.unreturned.extend(self.world.events().iter().map(named));
        self.level.iter().try_for_each(Level::rethrow)?;
        to_js(&std::mem::take(&mut self.unreturned))
    }

    /// Borrows the world for one call that changes it. The call runs on the game's level if one is
    /// set, and is recorded if a recording has been started.
    fn access(&mut self) -> Access<'_> {
        let level = self.level.as_ref().map(|level| level as &dyn Space);
        OnRecord::new(self.recorder.as_mut(), &mut self.world, level)
    }
}

fn bad_save(error: SaveError) -> JsValue {
    failure("bad_save", error)
}
