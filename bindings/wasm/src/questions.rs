//! Defines `World.ask`, and declares the types of its questions and answers.

use holdthreat::Space;
use holdthreat_replay::calls::Question;
use wasm_bindgen::prelude::*;

use crate::convert::{JsResult, call_failure, from_js, to_js};
use crate::level::Level;
use crate::world::World;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface World {
  /** Whether a unit could start a cast at this moment, and if not, why. */
  ask(question: { ask: "can_cast", unit: string, ability: string, target?: string, at?: Spot }): Castable;
  /** An ability's real numbers for a unit. With a `target`, the amounts are after its defences. */
  ask(question: { ask: "tooltip", unit: string, ability: string, target?: string }): Tooltip;
  /** A unit's level, statistics, equipment, talents and abilities. */
  ask(question: { ask: "sheet", unit: string }): Sheet;
  /** A unit and its summons as text, for the `import` call. With a `key`, it is signed. */
  ask(question: { ask: "export", unit: string, key?: string }): string;
  /** Reads an exported character against this world's content. With a `key`, its signature is checked. */
  ask(question: { ask: "character", character: string, key?: string }): ReadCharacter;
  /** How a unit stands towards another. */
  ask(question: { ask: "relation", unit: string, other: string }): "friend" | "neutral" | "enemy";
  /** The AI's reasons in words, as the viewer shows them. Call `explain(true)` first. */
  ask(question: { ask: "why", unit: string }): Section[];
  /** All that Rust can read of a unit, the world, its content or the AI's last thoughts. See docs/operations.md. */
  ask(question: { ask: "unit", unit: string } | { ask: "world" | "content" | "explanations" }): any;
}

/** Whether a cast could start. `refusal` is a code such as `out_of_range`, and `why` says it in words. */
export interface Castable { can: boolean; refusal: string | null; why: string | null }

/** What an ability costs and does. Each of `amounts` is one hit or tick, which happens `times` times. */
export interface Tooltip {
  costs: Record<string, number>; min_range: number; range: number;
  cast_ms: number; channel_ms: number; cooldown_ms: number;
  charges: number; max_charges: number; crit: number; description: string;
  amounts: { kind: "damage" | "heal" | "absorb", school: string, min: number, max: number, times: number, aura: string | null }[];
}

/** A character sheet. A talent is listed once for each rank. */
export interface Sheet {
  name: string; kind: string; team: string; level: number; stats: Record<string, number>;
  equipment: { name: string, like?: string[], add?: [string, number][], multiply?: [string, number][] }[];
  talents: string[]; abilities: string[]; first_attacker: string | null; charmer: string | null;
}

/** An exported character. `character` is its text for the `import` call, and `dropped` is what it would lose. */
export interface ReadCharacter { name: string; kind: string; dropped: { what: string, name: string }[]; character: string }
"#;

#[wasm_bindgen]
impl World {
    /// Answers a question about the world, and changes nothing.
    #[wasm_bindgen(skip_typescript)]
    pub fn ask(&self, question: JsValue) -> JsResult<JsValue> {
        let level = self.level.as_ref().map(|level| level as &dyn Space);
        let answer = from_js::<Question>(question)?.answer(
            &self.world,
            level,
            self.minds.as_ref(),
            &|name| self.unit_names.id(name),
        );
        self.level.iter().try_for_each(Level::rethrow)?;
        to_js(&answer.map_err(call_failure)?)
    }
}
