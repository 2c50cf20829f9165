//! The game's direct changes to the world. They skip the checks that a command goes through, so
//! they must never come from a player.

use holdthreat::operation::Created;
use holdthreat::{Change, FactionId, Politics, Relation, Spawn, TeamId, UnitId, Word};
use holdthreat_replay::calls::HostCall;
use holdthreat_replay::unit_names::{team_name, team_named};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bad_value, call_failure, from_js, heading, point};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// Runs any operation in docs/operations.md. Returns the name of the unit or team that it
    /// added, if any. Operations can bypass the combat rules, so never pass one from a player.
    pub fn call(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Call")] call: JsValue,
    ) -> JsResult<Option<String>> {
        let call: HostCall = from_js(call)?;
        let operation = call.operation(&self.world, &|name| self.unit_names.id(name));
        let operation = operation.map_err(call_failure)?;
        Ok(match self.apply(|world| world.apply(operation))? {
            Created::Nothing => None,
            Created::Unit(unit) => Some(self.unit_names.name(unit).to_string()),
            Created::Team(team) => Some(team_name(self.world.content(), team).into()),
        })
    }

    /// Adds a unit to `team`, facing `degrees` anticlockwise from east, and returns its name.
    /// `kind` names an entry of `[units]` in the content.
    pub fn spawn(
        &mut self,
        kind: &str,
        team: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] at: &[f32],
        degrees: Option<f32>,
    ) -> JsResult<String> {
        let spawn = Spawn::new(self.find("kind of unit", kind)?, self.team(team)?, point(at)?)
            .facing(heading(degrees.unwrap_or(0.0))?);
        self.apply(|world| world.spawn(spawn)).map(|id| self.unit_names.name(id).to_string())
    }

    /// Adds an empty team for `spawn` to fill, and returns its name. If a `route` is given, the
    /// members patrol it.
    #[wasm_bindgen(js_name = addTeam)]
    pub fn add_team(
        &mut self,
        faction: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Where[]")] route: JsValue,
    ) -> JsResult<String> {
        let route = from_js::<Option<Vec<Vec<f32>>>>(route)?.unwrap_or_default();
        let route = route.iter().map(|place| point(place)).collect::<JsResult<Vec<_>>>()?;
        let faction = self.faction(faction)?;
        let team = self.apply(|world| world.add_team(faction, &route))?;
        Ok(team_name(self.world.content(), team).into())
    }

    /// Removes a unit from the world.
    pub fn despawn(&mut self, unit: &str) -> JsResult<()> {
        self.change(unit, Change::Despawn)
    }

    /// Reports where the game's own movement has taken a unit.
    #[wasm_bindgen(js_name = setPosition)]
    pub fn set_position(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] at: &[f32],
    ) -> JsResult<()> {
        self.change(unit, Change::Position(point(at)?))
    }

    /// Turns a unit to face `degrees` anticlockwise from east.
    #[wasm_bindgen(js_name = setFacing)]
    pub fn set_facing(&mut self, unit: &str, degrees: f32) -> JsResult<()> {
        self.change(unit, Change::Facing(heading(degrees)?))
    }

    /// Moves a unit instantly, and cancels any move that it has under way.
    pub fn teleport(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] to: &[f32],
    ) -> JsResult<()> {
        self.change(unit, Change::Teleport(point(to)?))
    }

    /// Sets a unit's health. Setting it to 0 kills the unit.
    #[wasm_bindgen(js_name = setHealth)]
    pub fn set_health(&mut self, unit: &str, health: f64) -> JsResult<()> {
        self.change(unit, Change::Health(to_integer(health)?))
    }

    /// Sets the current amount of one of a unit's resources, such as mana.
    #[wasm_bindgen(js_name = setResource)]
    pub fn set_resource(&mut self, unit: &str, resource: &str, amount: f64) -> JsResult<()> {
        self.change(unit, Change::Resource(self.find("resource", resource)?, to_integer(amount)?))
    }

    /// Deals physical damage to a unit, optionally from an attacker. Armour, absorb shields and
    /// threat apply as usual.
    pub fn damage(&mut self, unit: &str, amount: f64, from: Option<String>) -> JsResult<()> {
        self.change(unit, Change::Damage(to_integer(amount)?, self.source(from)?))
    }

    /// Heals a unit, optionally crediting a healer.
    pub fn heal(&mut self, unit: &str, amount: f64, from: Option<String>) -> JsResult<()> {
        self.change(unit, Change::Heal(to_integer(amount)?, self.source(from)?))
    }

    /// Applies one stack of an aura to a unit. `from` is the caster, and defaults to the unit
    /// itself.
    #[wasm_bindgen(js_name = applyAura)]
    pub fn apply_aura(&mut self, unit: &str, aura: &str, from: Option<String>) -> JsResult<()> {
        self.change(unit, Change::Aura(self.find("aura", aura)?, self.source(from)?))
    }

    /// Removes an aura from a unit.
    #[wasm_bindgen(js_name = removeAura)]
    pub fn remove_aura(&mut self, unit: &str, aura: &str) -> JsResult<()> {
        self.change(unit, Change::RemoveAura(self.find("aura", aura)?))
    }

    /// Sets the threat of `attacker` on the threat table of `unit`.
    #[wasm_bindgen(js_name = setThreat)]
    pub fn set_threat(&mut self, unit: &str, attacker: &str, points: f64) -> JsResult<()> {
        self.change(unit, Change::Threat(self.id(attacker)?, points))
    }

    /// Hands a hero (a party member) to a player, or with `false` back to the AI.
    #[wasm_bindgen(js_name = setPlayed)]
    pub fn set_played(&mut self, unit: &str, played: bool) -> JsResult<()> {
        self.change(unit, Change::Played(played))
    }

    /// Resurrects a unit with full health. Throws for a summon or a living unit.
    pub fn revive(&mut self, unit: &str) -> JsResult<()> {
        self.change(unit, Change::Revive)
    }

    /// Sets the world's value of a variable, which applies to every unit that has no override.
    #[wasm_bindgen(js_name = setVariable)]
    pub fn set_variable(&mut self, name: &str, value: f64) -> JsResult<()> {
        let variable = self.find("variable", name)?;
        self.apply(|world| world.set_variable(variable, value))
    }

    /// Overrides a variable for one unit. Omit `value` to go back to the world's value.
    #[wasm_bindgen(js_name = setUnitVariable)]
    pub fn set_unit_variable(
        &mut self,
        unit: &str,
        name: &str,
        value: Option<f64>,
    ) -> JsResult<()> {
        self.change(unit, Change::Variable(self.find("variable", name)?, value))
    }

    /// Moves a team to a faction. Omit `faction` to take it out of any faction.
    #[wasm_bindgen(js_name = setFaction)]
    pub fn set_faction(&mut self, team: &str, faction: Option<String>) -> JsResult<()> {
        self.realign(Politics::Faction(self.team(team)?, self.faction(faction)?))
    }

    /// Makes two factions friends, neutral or enemies.
    #[wasm_bindgen(js_name = setRelation)]
    pub fn set_relation(
        &mut self,
        one: &str,
        other: &str,
        #[wasm_bindgen(unchecked_param_type = "\"friend\" | \"neutral\" | \"enemy\"")]
        relation: &str,
    ) -> JsResult<()> {
        let relation = Relation::named(relation)
            .ok_or_else(|| bad_value(format!("there is no relation `{relation}`")))?;
        self.realign(Politics::Relation(
            self.find("faction", one)?,
            self.find("faction", other)?,
            relation,
        ))
    }

    /// Allies `team` with the team `other`, whose leader it then follows.
    #[wasm_bindgen(js_name = allyWithTeam)]
    pub fn ally_with_team(&mut self, team: &str, other: &str) -> JsResult<()> {
        self.realign(Politics::AllyWithTeam(self.team(team)?, self.team(other)?))
    }

    /// Allies a team with one unit, until that unit dies.
    #[wasm_bindgen(js_name = allyWithUnit)]
    pub fn ally_with_unit(&mut self, team: &str, unit: &str) -> JsResult<()> {
        self.realign(Politics::AllyWithUnit(self.team(team)?, self.id(unit)?))
    }

    /// Ends a team's alliance.
    #[wasm_bindgen(js_name = breakAlliance)]
    pub fn break_alliance(&mut self, team: &str) -> JsResult<()> {
        self.realign(Politics::BreakAlliance(self.team(team)?))
    }
}

impl World {
    fn change(&mut self, unit: &str, change: Change) -> JsResult<()> {
        let unit = self.id(unit)?;
        self.apply(|world| world.change(unit, change))
    }

    fn realign(&mut self, change: Politics) -> JsResult<()> {
        self.apply(|world| world.realign(change))
    }

    fn source(&self, name: Option<String>) -> JsResult<Option<UnitId>> {
        name.map(|name| self.id(&name)).transpose()
    }

    fn faction(&self, name: Option<String>) -> JsResult<Option<FactionId>> {
        name.map(|name| self.find("faction", &name)).transpose()
    }

    fn team(&self, name: &str) -> JsResult<TeamId> {
        team_named(self.world.content(), name)
            .ok_or_else(|| bad_value(format!("there is no team `{name}`")))
    }
}

fn to_integer(amount: f64) -> JsResult<i64> {
    amount
        .is_finite()
        .then(|| amount.round() as i64)
        .ok_or_else(|| bad_value("an amount must be a number"))
}
