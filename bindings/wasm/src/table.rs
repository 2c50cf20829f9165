//! Defines the JavaScript `ThreatTable` class: a standalone table, keyed by the game's own ids.

use holdthreat::threat::{self, Candidate, Source};
use holdthreat_bindings::table;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, bad_value, from_js, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** The game's own name or number for an attacker. */
export type AttackerId = string | number;

/** A living attacker's current state. `health` and `resource` are fractions, and are 1 unless given. */
export interface Candidate {
  id: AttackerId; distance: number; health?: number; resource?: number;
  standing?: "online" | "out_of_reach" | "last" | "suppressed" | "offline";
}

/** Whom the monster attacks, why as a stable name such as `overtaken`, and whether that has just changed. */
export interface Decision { target: AttackerId | null; reason: string; switched: boolean }

/** An attacker's threat, and what it has done to earn it. */
export interface ThreatEntry {
  id: AttackerId; threat: number; points: number; hits: number; damage: number; healing: number; spent: number;
}
"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attacker {
    id: Value,
    distance: f32,
    health: Option<f32>,
    resource: Option<f32>,
    standing: Option<String>,
}

/// One monster's threat (aggro) table. It needs no world.
#[wasm_bindgen]
pub struct ThreatTable {
    /// It is keyed by an index into `ids`.
    table: threat::ThreatTable<usize>,
    ids: Vec<Value>,
}

#[wasm_bindgen]
impl ThreatTable {
    /// Creates an empty table. The model is `classic` unless given.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(
            unchecked_optional_param_type = "\"classic\" | \"aggro_points\" | \"weighted\""
        )]
        model: Option<String>,
    ) -> JsResult<ThreatTable> {
        let table = table::of_model(model.as_deref().unwrap_or("classic")).map_err(bad_value)?;
        Ok(Self { table, ids: Vec::new() })
    }

    /// Changes one of the table's rules, by its path: `set("switch.melee_margin", 1.2)`.
    pub fn set(&mut self, rule: &str, value: JsValue) -> JsResult<()> {
        table::set_rule(&mut self.table, rule, from_js(value)?).map_err(bad_value)
    }

    /// Records that an attacker hit the monster. `multiplier` is its threat multiplier, such as 2.5 for a tank.
    pub fn damage(&mut self, id: AttackerId, amount: f64, multiplier: Option<f64>) -> JsResult<()> {
        let source = Source::new(self.key(id)?).multiplier(multiplier.unwrap_or(1.0));
        self.table.damage(source, amount).map_err(bad_value)
    }

    /// Records that a healer healed one of the monster's opponents, without overhealing. Call it on the table
    /// of each monster in the fight, and pass their number as `enemies`.
    pub fn healing(
        &mut self,
        id: AttackerId,
        amount: f64,
        multiplier: Option<f64>,
        enemies: Option<usize>,
    ) -> JsResult<()> {
        let source = Source::new(self.key(id)?).multiplier(multiplier.unwrap_or(1.0));
        self.table.healing(source, amount, enemies.unwrap_or(1)).map_err(bad_value)
    }

    /// Adds threat to an attacker, with no multipliers. A negative amount removes threat, down to 0.
    pub fn add(&mut self, id: AttackerId, points: f64) -> JsResult<()> {
        self.change(id, points, threat::ThreatTable::add)
    }

    /// Multiplies an attacker's threat, if the attacker is on the table.
    pub fn scale(&mut self, id: AttackerId, factor: f64) -> JsResult<()> {
        self.change(id, factor, threat::ThreatTable::scale)
    }

    /// Raises the taunter's threat to the top, and forces the monster to target it for a time.
    pub fn taunt(&mut self, id: AttackerId, seconds: f64) -> JsResult<()> {
        self.change(id, seconds, threat::ThreatTable::taunt_for)
    }

    /// Forces the monster to target an attacker for a time, overriding any taunt. No threat changes.
    pub fn fixate(&mut self, id: AttackerId, seconds: f64) -> JsResult<()> {
        self.change(id, seconds, threat::ThreatTable::fixate)
    }

    /// Makes an attacker rank last as a target for a time. It keeps its threat.
    pub fn detaunt(&mut self, id: AttackerId, seconds: f64) -> JsResult<()> {
        self.change(id, seconds, threat::ThreatTable::detaunt)
    }

    /// Removes an attacker from the table.
    pub fn remove(&mut self, id: AttackerId) -> JsResult<()> {
        self.key(id).map(|key| _ = self.table.remove(key))
    }

    /// Removes every attacker from the table.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Advances the table's clock: threat decays, and timed effects such as taunts end.
    pub fn tick(&mut self, seconds: f64) -> JsResult<()> {
        self.table.tick(seconds).map_err(bad_value)
    }

    /// Lists the attackers, in the order in which they joined the table.
    #[wasm_bindgen(unchecked_return_type = "ThreatEntry[]")]
    pub fn entries(&self) -> JsResult<JsValue> {
        to_js(&table::describe(&self.table, |key| self.ids[key].clone())["entries"])
    }

    /// Chooses the monster's target, and remembers it for the next choice. An attacker that is missing from
    /// `candidates` counts as dead. With a random `roll` from 0 to 1, the rule `choice.variety` applies.
    #[wasm_bindgen(unchecked_return_type = "Decision")]
    pub fn choose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Candidate[]")] candidates: JsValue,
        roll: Option<f64>,
    ) -> JsResult<JsValue> {
        let candidates = self.candidates(candidates)?;
        let decision = self.table.choose_with(|key| candidates[key], || roll.unwrap_or(1.0));
        let target = decision.target.map(|key| &self.ids[key]);
        to_js(
            &json!({ "target": target, "reason": decision.reason.name(), "switched": decision.switched }),
        )
    }

    /// An attacker's threat as a fraction of what would pull aggro, if the monster has a target.
    pub fn meter(
        &mut self,
        id: AttackerId,
        #[wasm_bindgen(unchecked_param_type = "Candidate[]")] candidates: JsValue,
    ) -> JsResult<Option<f64>> {
        let (key, candidates) = (self.key(id)?, self.candidates(candidates)?);
        Ok(self.table.meter(key, |key| candidates[key]))
    }
}

#[wasm_bindgen]
extern "C" {
    /// The game's own name or number for an attacker.
    #[wasm_bindgen(typescript_type = "AttackerId")]
    pub type AttackerId;
}

impl ThreatTable {
    /// The key of an id. A new id takes over the key of one that the table no longer holds.
    fn key(&mut self, id: AttackerId) -> JsResult<usize> {
        let id: Value = from_js(id.into())?;
        if !id.is_string() && !id.is_number() {
            return Err(bad_value("an attacker's id is a string or a number"));
        }
        let is_free = |&key: &usize| !self.table.contains(key) && self.table.target() != Some(key);
        let known = self.ids.iter().position(|known| *known == id);
        let key = known.or_else(|| (0..self.ids.len()).find(is_free)).unwrap_or(self.ids.len());
        self.ids.resize(self.ids.len().max(key + 1), Value::Null);
        self.ids[key] = id;
        Ok(key)
    }

    fn change(
        &mut self,
        id: AttackerId,
        amount: f64,
        change: fn(&mut threat::ThreatTable<usize>, usize, f64) -> Result<(), threat::Error>,
    ) -> JsResult<()> {
        let key = self.key(id)?;
        change(&mut self.table, key, amount).map_err(bad_value)
    }

    /// The candidate for each key, if the game lists one.
    fn candidates(&self, candidates: JsValue) -> JsResult<Vec<Option<Candidate>>> {
        // Going through JSON lets an unknown field be seen.
        let attackers: Vec<Attacker> =
            serde_json::from_value(from_js(candidates)?).map_err(bad_value)?;
        let mut by_key = vec![None; self.ids.len()];
        for Attacker { id, distance, health, resource, standing } in attackers {
            let standing =
                table::standing(standing.as_deref().unwrap_or("online")).map_err(bad_value)?;
            let candidate = Candidate::at(distance)
                .health(health.unwrap_or(1.0))
                .resource(resource.unwrap_or(1.0));
            if let Some(key) = self.ids.iter().position(|known| *known == id) {
                by_key[key] = Some(candidate.standing(standing));
            }
        }
        Ok(by_key)
    }
}
