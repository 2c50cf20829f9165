// Turns combat events into the sentences of the combat log.

import { WORDS } from "../client/words.js";

/** @import { Happening } from "../client/types.js" */
/** @typedef {"story" | "damage" | "healing" | "threat" | "casts" | "auras" | "hostility"} Topic */

/** @param {number} amount @param {string} what */
const extra = (amount, what) => (amount ? `, ${amount} ${what}` : "");
/** @param {string | null} target @param {string} unit */
const onTarget = (target, unit) => (target && target !== unit ? ` on ${target}` : "");
/**
 * The description of one of the engine's words, such as a refusal, from the generated `WORDS`.
 * @param {string} list
 * @param {string} word
 */
const describeWord = (list, word) => WORDS[list][word] ?? word;

/**
 * An event's log topic and sentence, or `undefined` for an event that is not worth logging.
 * @param {Happening} e
 * @returns {[Topic, string] | undefined}
 */
export function describeEvent(e) {
  switch (e.event) {
    case "damage": {
      const more = (e.critical ? ", critical" : "") + extra(e.absorbed, "absorbed") + extra(e.overkill, "overkill");
      return ["damage", `${e.source}'s ${e.by} hits ${e.target} for ${e.amount}${more}`];
    }
    case "missed":
      return ["damage", `${e.source}'s ${e.by} misses ${e.target}`];
    case "parried":
      return ["damage", `${e.target} parries ${e.source}'s ${e.by}`];
    case "blocked":
      return ["damage", `${e.target} blocks ${e.amount} of ${e.source}'s ${e.by}`];
    case "immune":
      return ["damage", `${e.target} is immune to ${e.source}'s ${e.by}`];
    case "healed":
      return ["healing", `${e.source}'s ${e.by} heals ${e.target} for ${e.amount}${extra(e.overheal, "overheal")}`];
    case "switched":
      return e.target
        ? ["threat", `${e.unit} now targets ${e.target}: ${describeWord("reason", e.reason)}`]
        : undefined;
    case "taunted":
      return ["threat", `${e.source} taunts ${e.target}`];
    case "cast_started":
      return ["casts", `${e.unit} ${e.ends_ms > e.ms ? "starts" : "uses"} ${e.ability}${onTarget(e.target, e.unit)}`];
    case "cast_stopped":
      return [
        "casts",
        `${e.unit} stops ${e.ability}: ${e.refusal ? describeWord("refusal", e.refusal) : describeWord("stop", e.why)}`,
      ];
    case "refused":
      return ["casts", `${e.unit} cannot cast ${e.ability}: ${describeWord("refusal", e.refusal)}`];
    case "interrupted":
      return ["casts", `${e.source} interrupts ${e.target}'s ${e.ability}`];
    case "aura_applied":
      return ["auras", `${e.target} has ${e.aura}${e.stacks > 1 ? ` ×${e.stacks}` : ""}, from ${e.source}`];
    case "aura_ended":
      return ["auras", `${e.target} loses ${e.aura}: ${describeWord("ending", e.why)}`];
    case "hostile":
      return e.cause === "whistle"
        ? undefined
        : ["hostility", `${e.unit} becomes hostile to ${e.target}: ${describeWord("cause", e.cause)}`];
    case "calmed":
      return e.why === "death"
        ? undefined
        : ["hostility", `${e.unit} gives up on ${e.target}: ${describeWord("calm", e.why)}`];
    case "stance":
      return ["hostility", `${e.unit} is ${describeWord("stance", e.stance)}`];
    case "changed_faction":
      return ["story", `${e.unit} joins ${e.faction ?? "no faction"}`];
    case "changed_team":
      return ["story", e.charmer ? `${e.unit} is charmed by ${e.charmer}` : `${e.unit} changes team`];
    case "changed_relation":
      return ["story", `${e.faction} and ${e.other} change their relation to ${e.relation}`];
    case "door":
      return ["story", `${e.door} ${e.open ? "opens" : "closes"}`];
    case "allied":
      return ["story", `${e.unit} is now allied with ${e.target ?? "nobody"}`];
    case "caught":
      return ["story", `${e.unit} is caught by ${e.ability}`];
    case "unmet":
      return ["story", `${e.source}'s ${e.ability} lands ${e.missing} short of those it needs`];
    case "fell":
      return ["story", `${e.unit} falls over the edge, thrown by ${e.by}`];
    case "displaced":
      return ["story", `${e.unit} is moved by ${e.by}`];
    case "spawned":
      return e.owner ? ["story", `${e.owner} summons ${e.unit}`] : undefined;
    case "died":
      return ["story", `${e.unit} dies to ${e.source}'s ${e.by}`];
    case "revived":
      return ["story", `${e.unit} comes back to life`];
    case "phase":
      return ["story", `${e.unit} enters phase ${e.phase}`];
    case "said":
      return ["story", `${e.unit}: “${e.text}”`];
    case "reset":
      return ["story", `${e.unit} resets`];
    case "limit_reached":
      return ["story", `${e.unit} reaches the engine's limit on ${e.limit}`];
    case "ended":
      return ["story", describeOutcome(e.outcome)];
    default:
      return undefined;
  }
}

/** @param {string} word */
export function describeOutcome(word) {
  return word === "win" ? "The party wins" : word === "wipe" ? "The party wipes" : "Time runs out";
}
