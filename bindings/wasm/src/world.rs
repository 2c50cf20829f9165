//! The world.

use holdthreat::{
    Dropped, Migrated, Millis, Named, Point, Refusal, SaveError, Setup, Space, UnitId, Word, limits,
};
use holdthreat_replay::calls::Action;
use holdthreat_replay::scene::NamedEvent;
use holdthreat_replay::unit_names::UnitNames;
use holdthreat_replay::{OnRecord, Recorder, snapshot};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::content::Content;
use crate::convert::{Thrown, bad_value, failure, from_js, refused, to_js};
use crate::level::Level;

/// A fight, or a zone of a game. A call that is refused throws a `HoldthreatError`.
#[wasm_bindgen]
pub struct World {
    pub(crate) world: holdthreat::World,
    level: Option<Level>,
    recorder: Option<Recorder<Vec<u8>>>,
    pub(crate) unit_names: UnitNames,
    dropped: Vec<Dropped>,
    /// Events that an exception has kept from being returned.
    unreturned: Vec<NamedEvent>,
    /// The part of a millisecond that has yet to pass.
    spare_time: f64,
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
    /// The start of a world.
    #[wasm_bindgen(constructor)]
    pub fn new(
        content: &Content,
        #[wasm_bindgen(unchecked_optional_param_type = "Setup")] setup: JsValue,
    ) -> Thrown<World> {
        let options = from_js::<Option<Options>>(setup)?.unwrap_or_default();
        let mut setup = Setup::new(options.seed);
        (setup.hosted, setup.empty) = (options.hosted, options.empty);
        Ok(Self::of(holdthreat::World::with(&content.0, setup), Vec::new()))
    }

    /// The world in a save, with the content that the save carries. Set its level again.
    pub fn load(save: &[u8]) -> Thrown<World> {
        Ok(Self::of(holdthreat::load(save).map_err(bad_save)?, Vec::new()))
    }

    /// The world in a save, under content that may have been edited since. See `dropped`.
    #[wasm_bindgen(js_name = loadInto)]
    pub fn load_into(save: &[u8], content: &Content) -> Thrown<World> {
        let Migrated { world, dropped, .. } =
            holdthreat::load_into(save, &content.0).map_err(bad_save)?;
        Ok(Self::of(world, dropped))
    }

    /// What loading this world dropped.
    #[wasm_bindgen(getter, unchecked_return_type = "Dropped[]")]
    pub fn dropped(&self) -> Thrown<JsValue> {
        let one = |dropped: &Dropped| {
            let mut it = dropped.clone();
            let unit = it.unit.take().and_then(|id| self.world.unit(id)).map(|unit| unit.name());
            json!({ "what": it.what.name(), "name": it.name, "unit": unit, "message": it.to_string() })
        };
        to_js(&self.dropped.iter().map(one).collect::<Vec<_>>())
    }

    /// The whole world and its content.
    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    /// A copy that goes on exactly as this one does, for rollback. It is not recorded.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> World {
        Self {
            world: self.world.clone(),
            level: self.level.clone(),
            recorder: None,
            unit_names: self.unit_names.clone(),
            dropped: self.dropped.clone(),
            unreturned: self.unreturned.clone(),
            spare_time: self.spare_time,
        }
    }

    /// Starts to record every call, the level's answers and the AI's reasons, in memory. It must come
    /// before time first passes.
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&mut self, title: &str) -> Thrown<()> {
        self.recorder = Some(Recorder::start_for_host(&mut self.world, title).map_err(bad_value)?);
        Ok(())
    }

    /// Ends the recording at the last whole step. Returns a file for `holdthreat watch`, `why` and
    /// `verify`.
    #[wasm_bindgen(js_name = finishRecording)]
    pub fn finish_recording(&mut self) -> Thrown<Vec<u8>> {
        let recorder =
            self.recorder.take().ok_or_else(|| bad_value("nothing is being recorded"))?;
        recorder.finish().map_err(bad_value)
    }

    /// A hash of the whole state in hex, the same on every platform.
    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&self) -> String {
        format!("{:016x}", self.world.state_hash())
    }

    /// Has the world ask the game's level, in place of the content's arena. The level must not call
    /// the world.
    #[wasm_bindgen(js_name = setLevel)]
    pub fn set_level(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Level | null")] level: JsValue,
    ) {
        self.level = level.is_object().then(|| Level::new(level));
    }

    /// Has a unit act, through the rules' checks.
    pub fn command(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Action")] action: JsValue,
    ) -> Thrown<()> {
        let (unit, action) = (self.id(unit)?, from_js::<Action>(action)?);
        let operation = action.operation(&self.world, Some(unit), &|name| self.unit_names.id(name));
        let operation = operation.map_err(|error| failure(error.refusal().name(), error))?;
        self.apply(|world| world.apply(operation).map(drop))
    }

    /// Runs to the end of the present step. Returns every event not yet returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn step(&mut self) -> Thrown<JsValue> {
        let step = self.world.content().step();
        self.pass_time(step - self.world.now() % step)
    }

    /// Lets milliseconds pass, up to an hour. Fractions add up. Returns every event not yet returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn advance(&mut self, ms: f64) -> Thrown<JsValue> {
        if !(0.0..=limits::ADVANCE as f64).contains(&ms) {
            return Err(bad_value("the time must be from 0 to an hour"));
        }
        let due = self.spare_time + ms;
        self.spare_time = due.fract();
        self.pass_time(due as Millis)
    }

    /// The milliseconds since it began.
    #[wasm_bindgen(getter)]
    pub fn now(&self) -> f64 {
        self.world.now() as f64
    }

    /// How the fight ended, once it has.
    #[wasm_bindgen(getter, unchecked_return_type = "\"win\" | \"wipe\" | \"timeout\" | undefined")]
    pub fn outcome(&self) -> Option<String> {
        self.world.outcome().map(|outcome| outcome.name().into())
    }

    /// The name of every unit. One that came later has its kind and a number: `archer#2`.
    pub fn units(&self) -> Vec<String> {
        self.world.units().map(|unit| unit.name()).collect()
    }

    /// The units that may have changed in the last `step` or `advance`, or by calls before and since.
    /// All others are as they were, so a game that mirrors the world need only read these.
    #[wasm_bindgen(js_name = changedUnits)]
    pub fn changed_units(&self) -> Vec<String> {
        self.world.changed_units().map(|unit| unit.name()).collect()
    }

    /// A unit, alive or dead.
    #[wasm_bindgen(unchecked_return_type = "UnitState")]
    pub fn unit(&self, name: &str) -> Thrown<JsValue> {
        let unit = self.world.unit(self.id(name)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        let (mut state, Point { x, y, z }) =
            (json!(snapshot::unit(self.world.content(), &self.unit_names, unit)), unit.position());
        (state["position"], state["speed"], state["in_combat"]) =
            (json!([x, y, z]), json!(unit.speed()), json!(unit.in_combat()));
        to_js(&state)
    }

    /// The milliseconds until a unit has a charge of an ability.
    pub fn cooldown(&self, unit: &str, ability: &str) -> Thrown<f64> {
        let unit = self.world.unit(self.id(unit)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        Ok(unit.cooldown(self.find("ability", ability)?) as f64)
    }

    /// Everyone who wishes to walk. The rest should stand still.
    #[wasm_bindgen(unchecked_return_type = "Walk[]")]
    pub fn walks(&self) -> Thrown<JsValue> {
        let point = |Point { x, y, z }| [x, y, z];
        let walks = self.world.walks().map(|walk| {
            let from = self.world.unit(walk.unit).map(|unit| point(unit.position()));
            json!({ "unit": self.unit_names.name(walk.unit), "from": from, "to": point(walk.to), "speed": walk.speed })
        });
        to_js(&walks.collect::<Vec<_>>())
    }

    /// The telegraphs and lingering areas.
    #[wasm_bindgen(unchecked_return_type = "Zone[]")]
    pub fn zones(&self) -> Thrown<JsValue> {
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
            dropped,
            unreturned: Vec::new(),
            spare_time: 0.0,
        }
    }

    pub(crate) fn id(&self, name: &str) -> Thrown<UnitId> {
        let refusal = Refusal::UnknownUnit;
        self.unit_names
            .id(name)
            .ok_or_else(|| failure(refusal.name(), format!("`{name}`: {refusal}")))
    }

    /// The id of something in the content.
    pub(crate) fn find<I: Named>(&self, noun: &str, name: &str) -> Thrown<I> {
        self.world
            .content()
            .find(name)
            .ok_or_else(|| bad_value(format!("there is no {noun} `{name}`")))
    }

    /// Makes one call that changes the world, and names any unit that it spawns.
    pub(crate) fn apply<T>(
        &mut self,
        call: impl FnOnce(Access) -> Result<T, Refusal>,
    ) -> Thrown<T> {
        let before = self.world.coming_events().len();
        let result = call(self.access());
        self.unit_names.add_spawned(&self.world, &self.world.coming_events()[before..]);
        self.level.iter().try_for_each(Level::rethrow).and(result.map_err(refused))
    }

    /// Lets time pass, and returns every event not yet returned. It goes a step at a time, so that
    /// even a unit that comes and goes meanwhile is named.
    fn pass_time(&mut self, time: Millis) -> Thrown<JsValue> {
        let (until, step) = (self.world.now() + time, self.world.content().step());
        // At time 0 these may be the opening events, which a recorder has run but not returned.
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
        let named = |event| NamedEvent::of(event, self.world.content(), &self.unit_names);
        self.unreturned.extend(self.world.events().iter().map(named));
        self.level.iter().try_for_each(Level::rethrow)?;
        to_js(&std::mem::take(&mut self.unreturned))
    }

    /// Borrows the world for one call, on the game's level and with the recorder, where those are set.
    fn access(&mut self) -> Access<'_> {
        let level = self.level.as_ref().map(|level| level as &dyn Space);
        OnRecord::new(self.recorder.as_mut(), &mut self.world, level)
    }
}

fn bad_save(error: SaveError) -> JsValue {
    failure("bad_save", error)
}
