//! The world.

use holdthreat::{
    Dropped, Migrated, Point, Refusal, SaveError, Setup, Space, UnitId, Within, Word,
};
use holdthreat_replay::camera;
use holdthreat_replay::edicts::Resolved;
use holdthreat_replay::roster::{Roster, team_name};
use holdthreat_replay::scene::{Action, Decree, Edict};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::border::{Thrown, failure, from_js, refused, to_js};
use crate::content::Content;
use crate::level::Level;

/// A fight, or a zone of a game. A call that is refused throws a `HoldthreatError`.
#[wasm_bindgen]
#[derive(Clone)]
pub struct World {
    world: holdthreat::World,
    level: Option<Level>,
    roster: Roster,
    dropped: Vec<Dropped>,
}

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
        let one = |it: &Dropped| json!({ "what": it.what.name(), "name": it.name, "message": it.to_string() });
        to_js(&self.dropped.iter().map(one).collect::<Vec<_>>())
    }

    /// The whole world and its content.
    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    /// A copy that goes on exactly as this one does, for rollback.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> World {
        self.clone()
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
        self.level = level.is_object().then_some(Level(level));
    }

    /// Has a unit act, through the rules' checks.
    pub fn command(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Action")] action: JsValue,
    ) -> Thrown<()> {
        let (unit, action) = (self.id(unit)?, from_js::<Action>(action)?);
        let command =
            action.command(&self.world, unit, |name| self.roster.id(name)).map_err(refused)?;
        self.call(|world| world.command(unit, command))
    }

    /// Changes a unit by the game's authority.
    pub fn change(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Decree")] change: JsValue,
    ) -> Thrown<()> {
        let unit = self.id(unit)?;
        let change = from_js::<Decree>(change)?
            .change(self.world.content(), &self.roster)
            .ok_or_else(unknown_name)?;
        self.call(|world| world.change(unit, change))
    }

    /// Changes the world. Returns the name of the unit or the team that this adds, if it adds one.
    pub fn decree(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Edict")] edict: JsValue,
    ) -> Thrown<Option<String>> {
        match from_js::<Edict>(edict)?
            .resolve(self.world.content(), &self.roster)
            .ok_or_else(unknown_name)?
        {
            Resolved::Spawn(spawn) => self
                .call(|world| world.spawn(spawn))
                .map(|id| Some(self.roster.name(id).to_string())),
            Resolved::Team(faction, route) => {
                let team = self.world.add_team(faction, &route).map_err(refused)?;
                Ok(Some(team_name(self.world.content(), team).into()))
            }
            Resolved::Variable(variable, value) => {
                self.world.set_variable(variable, value).map(|()| None).map_err(refused)
            }
            Resolved::Politics(change) => self.call(|world| world.realign(change)).map(|()| None),
            Resolved::Refused => Err(refused(Refusal::BadValue)),
        }
    }

    /// Runs to the end of the present step. Returns every event not yet returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn step(&mut self) -> Thrown<JsValue> {
        self.pass_time(|world| _ = world.step())
    }

    /// Lets whole milliseconds pass, up to an hour. Returns every event not yet returned.
    #[wasm_bindgen(unchecked_return_type = "Happening[]")]
    pub fn advance(&mut self, ms: f64) -> Thrown<JsValue> {
        self.pass_time(|world| _ = world.advance(ms as i64))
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

    /// A unit, alive or dead.
    #[wasm_bindgen(unchecked_return_type = "Unit")]
    pub fn unit(&self, name: &str) -> Thrown<JsValue> {
        let unit = self.world.unit(self.id(name)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        to_js(&camera::unit(self.world.content(), &self.roster, unit))
    }

    /// The milliseconds until a unit has a charge of an ability.
    pub fn cooldown(&self, unit: &str, ability: &str) -> Thrown<f64> {
        let unit = self.world.unit(self.id(unit)?).ok_or_else(|| refused(Refusal::UnknownUnit))?;
        Ok(unit.cooldown(self.world.content().find(ability).ok_or_else(unknown_name)?) as f64)
    }

    /// Everyone who wishes to walk. The rest should stand still.
    #[wasm_bindgen(unchecked_return_type = "Walk[]")]
    pub fn walks(&self) -> Thrown<JsValue> {
        let point = |Point { x, y, z }| [x, y, z];
        let walks = self.world.walks().map(|walk| {
            let from = self.world.unit(walk.unit).map(|unit| point(unit.position()));
            json!({ "unit": self.roster.name(walk.unit), "from": from, "to": point(walk.to), "speed": walk.speed })
        });
        to_js(&walks.collect::<Vec<_>>())
    }

    /// The telegraphs and lingering areas.
    #[wasm_bindgen(unchecked_return_type = "Zone[]")]
    pub fn zones(&self) -> Thrown<JsValue> {
        let zones =
            self.world.zones().map(|zone| camera::zone(self.world.content(), &self.roster, zone));
        to_js(&zones.collect::<Vec<_>>())
    }
}

impl World {
    fn of(world: holdthreat::World, dropped: Vec<Dropped>) -> Self {
        Self { roster: Roster::of(&world), world, level: None, dropped }
    }

    fn id(&self, name: &str) -> Thrown<UnitId> {
        self.roster.id(name).ok_or_else(|| refused(Refusal::UnknownUnit))
    }

    fn on_level(&mut self) -> Within<'_, '_> {
        self.world.on(self.level.as_ref().map(|level| level as &dyn Space))
    }

    fn call<T>(&mut self, call: impl FnOnce(Within) -> Result<T, Refusal>) -> Thrown<T> {
        let before = self.world.coming_events().len();
        let result = call(self.on_level());
        self.roster.meet(&self.world, &self.world.coming_events()[before..]);
        result.map_err(refused)
    }

    fn pass_time(&mut self, pass: impl FnOnce(Within)) -> Thrown<JsValue> {
        self.roster.part_with(self.world.events());
        pass(self.on_level());
        let events = self.world.events();
        self.roster.meet(&self.world, events);
        to_js(
            &events
                .iter()
                .map(|event| self.roster.happening(&self.world, event))
                .collect::<Vec<_>>(),
        )
    }
}

fn bad_save(error: SaveError) -> JsValue {
    failure("bad_save", error)
}

fn unknown_name() -> JsValue {
    failure(
        Refusal::BadValue.name(),
        "it names something that neither the content nor the world has",
    )
}
