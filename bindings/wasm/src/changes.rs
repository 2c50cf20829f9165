//! What the game makes so. No rule of combat refuses these, so they must never come from a player.

use holdthreat::operation::Created;
use holdthreat::{Change, FactionId, Politics, Relation, Spawn, TeamId, UnitId, Word};
use holdthreat_replay::calls::HostCall;
use holdthreat_replay::unit_names::{team_name, team_named};
use wasm_bindgen::prelude::*;

use crate::convert::{Thrown, bad_value, failure, from_js, heading, point};
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// Makes any call of docs/operations.md. Returns the name of the unit or team that it added, if any.
    pub fn call(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Call")] call: JsValue,
    ) -> Thrown<Option<String>> {
        let call: HostCall = from_js(call)?;
        let operation = call.operation(&self.world, &|name| self.unit_names.id(name));
        let operation = operation.map_err(|error| failure(error.refusal().name(), error))?;
        Ok(match self.apply(|world| world.apply(operation))? {
            Created::Nothing => None,
            Created::Unit(unit) => Some(self.unit_names.name(unit).to_string()),
            Created::Team(team) => Some(team_name(self.world.content(), team).into()),
        })
    }

    /// Adds a unit, which looks `degrees` anticlockwise from east. Returns its name.
    pub fn spawn(
        &mut self,
        kind: &str,
        team: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] at: &[f32],
        degrees: Option<f32>,
    ) -> Thrown<String> {
        let spawn = Spawn::new(self.find("kind of unit", kind)?, self.team(team)?, point(at)?)
            .facing(heading(degrees.unwrap_or(0.0))?);
        self.apply(|world| world.spawn(spawn)).map(|id| self.unit_names.name(id).to_string())
    }

    /// Adds an empty team, which patrols any route. Returns its name.
    #[wasm_bindgen(js_name = addTeam)]
    pub fn add_team(
        &mut self,
        faction: Option<String>,
        #[wasm_bindgen(unchecked_optional_param_type = "Where[]")] route: JsValue,
    ) -> Thrown<String> {
        let route = from_js::<Option<Vec<Vec<f32>>>>(route)?.unwrap_or_default();
        let route = route.iter().map(|place| point(place)).collect::<Thrown<Vec<_>>>()?;
        let faction = self.faction(faction)?;
        let team = self.apply(|world| world.add_team(faction, &route))?;
        Ok(team_name(self.world.content(), team).into())
    }

    /// Takes a unit out of the world.
    pub fn despawn(&mut self, unit: &str) -> Thrown<()> {
        self.change(unit, Change::Despawn)
    }

    /// Tells where the game's own movement has brought a unit.
    #[wasm_bindgen(js_name = setPosition)]
    pub fn set_position(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] at: &[f32],
    ) -> Thrown<()> {
        self.change(unit, Change::Position(point(at)?))
    }

    /// Turns a unit to look `degrees` anticlockwise from east.
    #[wasm_bindgen(js_name = setFacing)]
    pub fn set_facing(&mut self, unit: &str, degrees: f32) -> Thrown<()> {
        self.change(unit, Change::Facing(heading(degrees)?))
    }

    /// Moves a unit at once, which ends its walk.
    pub fn teleport(
        &mut self,
        unit: &str,
        #[wasm_bindgen(unchecked_param_type = "Where")] to: &[f32],
    ) -> Thrown<()> {
        self.change(unit, Change::Teleport(point(to)?))
    }

    /// Sets a unit's health. At 0 it dies.
    #[wasm_bindgen(js_name = setHealth)]
    pub fn set_health(&mut self, unit: &str, health: f64) -> Thrown<()> {
        self.change(unit, Change::Health(whole(health)?))
    }

    /// Sets one of a unit's resources.
    #[wasm_bindgen(js_name = setResource)]
    pub fn set_resource(&mut self, unit: &str, resource: &str, amount: f64) -> Thrown<()> {
        self.change(unit, Change::Resource(self.find("resource", resource)?, whole(amount)?))
    }

    /// Deals damage, from a unit or from nobody. Armour, shields and threat all count.
    pub fn damage(&mut self, unit: &str, amount: f64, from: Option<String>) -> Thrown<()> {
        self.change(unit, Change::Damage(whole(amount)?, self.source(from)?))
    }

    /// Heals, from a unit or from nobody.
    pub fn heal(&mut self, unit: &str, amount: f64, from: Option<String>) -> Thrown<()> {
        self.change(unit, Change::Heal(whole(amount)?, self.source(from)?))
    }

    /// Applies an aura, from a unit or from its bearer.
    #[wasm_bindgen(js_name = applyAura)]
    pub fn apply_aura(&mut self, unit: &str, aura: &str, from: Option<String>) -> Thrown<()> {
        self.change(unit, Change::Aura(self.find("aura", aura)?, self.source(from)?))
    }

    /// Ends an aura.
    #[wasm_bindgen(js_name = removeAura)]
    pub fn remove_aura(&mut self, unit: &str, aura: &str) -> Thrown<()> {
        self.change(unit, Change::RemoveAura(self.find("aura", aura)?))
    }

    /// Sets an attacker's threat on a unit's table.
    #[wasm_bindgen(js_name = setThreat)]
    pub fn set_threat(&mut self, unit: &str, attacker: &str, points: f64) -> Thrown<()> {
        self.change(unit, Change::Threat(self.id(attacker)?, points))
    }

    /// Hands a hero to a player, or back to its brain.
    #[wasm_bindgen(js_name = setPlayed)]
    pub fn set_played(&mut self, unit: &str, played: bool) -> Thrown<()> {
        self.change(unit, Change::Played(played))
    }

    /// Raises a unit from the dead, whole.
    pub fn revive(&mut self, unit: &str) -> Thrown<()> {
        self.change(unit, Change::Revive)
    }

    /// Sets a variable, for every unit that has no value of its own.
    #[wasm_bindgen(js_name = setVariable)]
    pub fn set_variable(&mut self, name: &str, value: f64) -> Thrown<()> {
        let variable = self.find("variable", name)?;
        self.apply(|world| world.set_variable(variable, value))
    }

    /// Gives a unit a value of its own for a variable, or with none the world's again.
    #[wasm_bindgen(js_name = setUnitVariable)]
    pub fn set_unit_variable(&mut self, unit: &str, name: &str, value: Option<f64>) -> Thrown<()> {
        self.change(unit, Change::Variable(self.find("variable", name)?, value))
    }

    /// Moves a team to a faction, or to none.
    #[wasm_bindgen(js_name = setFaction)]
    pub fn set_faction(&mut self, team: &str, faction: Option<String>) -> Thrown<()> {
        self.realign(Politics::Faction(self.team(team)?, self.faction(faction)?))
    }

    /// Sets how two factions stand.
    #[wasm_bindgen(js_name = setRelation)]
    pub fn set_relation(
        &mut self,
        one: &str,
        other: &str,
        #[wasm_bindgen(unchecked_param_type = "\"friend\" | \"neutral\" | \"enemy\"")]
        relation: &str,
    ) -> Thrown<()> {
        let relation = Relation::named(relation)
            .ok_or_else(|| bad_value(format!("there is no relation `{relation}`")))?;
        self.realign(Politics::Relation(
            self.find("faction", one)?,
            self.find("faction", other)?,
            relation,
        ))
    }

    /// Allies a team with another, whose leader it then follows.
    #[wasm_bindgen(js_name = allyWithTeam)]
    pub fn ally_with_team(&mut self, team: &str, other: &str) -> Thrown<()> {
        self.realign(Politics::AllyWithTeam(self.team(team)?, self.team(other)?))
    }

    /// Allies a team with one unit, until that dies.
    #[wasm_bindgen(js_name = allyWithUnit)]
    pub fn ally_with_unit(&mut self, team: &str, unit: &str) -> Thrown<()> {
        self.realign(Politics::AllyWithUnit(self.team(team)?, self.id(unit)?))
    }

    /// Ends a team's alliance.
    #[wasm_bindgen(js_name = breakAlliance)]
    pub fn break_alliance(&mut self, team: &str) -> Thrown<()> {
        self.realign(Politics::BreakAlliance(self.team(team)?))
    }
}

impl World {
    fn change(&mut self, unit: &str, change: Change) -> Thrown<()> {
        let unit = self.id(unit)?;
        self.apply(|world| world.change(unit, change))
    }

    fn realign(&mut self, change: Politics) -> Thrown<()> {
        self.apply(|world| world.realign(change))
    }

    fn source(&self, name: Option<String>) -> Thrown<Option<UnitId>> {
        name.map(|name| self.id(&name)).transpose()
    }

    fn faction(&self, name: Option<String>) -> Thrown<Option<FactionId>> {
        name.map(|name| self.find("faction", &name)).transpose()
    }

    fn team(&self, name: &str) -> Thrown<TeamId> {
        team_named(self.world.content(), name)
            .ok_or_else(|| bad_value(format!("there is no team `{name}`")))
    }
}

fn whole(amount: f64) -> Thrown<i64> {
    amount
        .is_finite()
        .then(|| amount.round() as i64)
        .ok_or_else(|| bad_value("an amount must be a number"))
}
