// Short-lived visual effects: projectiles, hits, floating combat text and speech. Each is drawn from the time
// since its event and keeps no state, so scrubbing shows the same as playing.

import { distance, lerp } from "../client/history.js";
import { angleTo, circle, fill, offsetPoint, polyline, stroke } from "./drawing.js";
import { around, PRIORITY } from "./labels.js";
import { COLOURS, schoolColour } from "./palette.js";

/** @import { Happening } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */

/** How long each effect lasts. `flight` is how far back to search for projectiles that are still in the air. */
const LIFETIME_MS = { hit: 260, burst: 500, number: 1100, speech: 4000, flight: 6000 };
/** The least time between two texts in one lane: about how long a text takes to rise by its own height. */
const LANE_GAP_MS = 330;

/** Whether what a unit does gets an effect. @param {DrawState} drawState @param {string} name */
function isWorthShowing({ sprites, isDetailed }, name) {
  const sprite = sprites.get(name);
  return !sprite || isDetailed(sprite);
}

/**
 * Draws projectiles in flight, hits and heals, and the expanding ring of an instant area spell around its caster.
 * @param {DrawState} drawState
 */
export function drawHitEffects(drawState) {
  const {
    ctx,
    camera,
    history,
    sprites,
    snapshot: { ms },
  } = drawState;
  for (const event of history.eventsBetween(ms - LIFETIME_MS.flight, ms)) {
    if (event.event === "launched" && ms < event.lands_ms) {
      const [from, target] = [history.unit(event.source, event.ms)?.at, sprites.get(event.target ?? "")];
      if (!from || !target || !isWorthShowing(drawState, event.source)) continue;
      const head = lerp(camera.toScreen(from), target.at, (ms - event.ms) / (event.lands_ms - event.ms));
      const colour = schoolColour(history.abilities.get(event.ability)?.school);
      stroke(ctx, polyline([head, offsetPoint(head, angleTo(head, target.at), -16)]), { colour, width: 3, alpha: 0.4 });
      fill(ctx, circle(head, 3.5), colour);
    } else if ((event.event === "damage" || event.event === "healed") && ms - event.ms < LIFETIME_MS.hit) {
      if (isWorthShowing(drawState, event.source)) drawHit(drawState, event, (ms - event.ms) / LIFETIME_MS.hit);
    } else if (event.event === "cast_finished" && ms - event.ms < LIFETIME_MS.burst) {
      const [ability, caster, age] = [
        history.abilities.get(event.ability),
        sprites.get(event.unit),
        (ms - event.ms) / LIFETIME_MS.burst,
      ];
      if (!caster || ability?.aim !== "self" || ability.cast_ms > 0 || !ability.shape || !("circle" in ability.shape))
        continue;
      if (!drawState.isDetailed(caster)) continue;
      const radius = Math.min(ability.shape.circle, 20) * camera.scale * age;
      stroke(ctx, circle(caster.at, radius), { colour: caster.colour, width: 3, alpha: 0.6 * (1 - age) });
    }
  }
}

/**
 * Draws a ring on the target of a hit or heal. If no projectile or area shows the source, adds a streak from it.
 * @param {DrawState} drawState
 * @param {Extract<Happening, { event: "damage" | "healed" }>} event
 * @param {number} age How far the effect has run, from 0 to 1.
 */
function drawHit({ ctx, history, sprites }, event, age) {
  const [source, target, ability] = [
    sprites.get(event.source),
    sprites.get(event.target),
    history.abilities.get(event.by),
  ];
  if (!target) return;
  const colour = event.event === "healed" ? COLOURS.heal : schoolColour(ability?.school);
  stroke(ctx, circle(target.at, target.radius * (1.1 + 0.5 * age)), { colour, width: 2, alpha: 0.6 * (1 - age) });
  if (!source || !ability || ability.projectile || ability.shape || distance(source.at, target.at) < 1) return;
  const tail = lerp(source.at, target.at, 0.15 + 0.8 * age);
  stroke(ctx, polyline([tail, lerp(source.at, target.at, 0.95)]), { colour, width: 2.5, alpha: 0.75 * (1 - age) });
}

/**
 * The floating combat text for an event, if it has any.
 * @param {DrawState} drawState
 * @param {Happening} event
 * @returns {[unitName: string, text: string, colour: string, large?: boolean] | undefined}
 */
function combatTextFor({ sprites }, event) {
  switch (event.event) {
    case "damage": {
      const text = event.amount ? `−${event.amount}${event.critical ? "!" : ""}` : "absorbed";
      return [event.target, text, sprites.get(event.target)?.inParty ? COLOURS.hostile : COLOURS.hit, event.critical];
    }
    case "healed":
      return event.amount
        ? [event.target, `+${event.amount}${event.critical ? "!" : ""}`, COLOURS.heal, event.critical]
        : undefined;
    case "missed":
      return [event.target, "miss", COLOURS.faint];
    case "parried":
      return [event.target, "parry", COLOURS.faint];
    case "immune":
      return [event.target, "immune", COLOURS.faint];
    case "taunted":
      return [event.target, "taunted", COLOURS.cast, true];
    case "interrupted":
      return [event.target, "interrupted", COLOURS.cast, true];
    default:
      return undefined;
  }
}

/**
 * Draws floating combat text, which rises in two lanes above each unit. Text that fits in neither lane is skipped, and
 * can still be read in the log.
 * @param {DrawState} drawState
 */
export function drawCombatText(drawState) {
  const {
    labels,
    history,
    sprites,
    snapshot: { ms },
  } = drawState;
  /** For each unit, the time of the last text in each lane. @type {Map<string, number[]>} */
  const lanes = new Map();
  // Assign lanes from a fixed time well in the past, so that a text does not change lane while it is visible.
  for (const event of history.eventsBetween(Math.floor(ms / LIFETIME_MS.speech - 1) * LIFETIME_MS.speech, ms)) {
    const [unitName, text, colour, large] = combatTextFor(drawState, event) ?? [];
    const sprite = sprites.get(unitName ?? "");
    if (!sprite || !text || !unitName || !drawState.isDetailed(sprite)) continue;
    const taken = lanes.get(unitName) ?? [-Infinity, -Infinity];
    const [lane, age] = [
      taken.findIndex((time) => event.ms - time >= LANE_GAP_MS),
      (ms - event.ms) / LIFETIME_MS.number,
    ];
    if (lane < 0) continue;
    lanes.set(unitName, taken.with(lane, event.ms));
    if (age >= 1) continue;
    const size = (sprite.radius > 8 ? 13 : 11) + (large ? 2 : 0);
    const [[x, y], style] = [
      combatTextOrigin(sprites, sprite),
      { colour, size, weight: 700, alpha: Math.min(1, 2.5 * (1 - age)) },
    ];
    labels.add(text, PRIORITY.number, style, (half) => [[x + (lane ? -1 : 1) * (half + 1), y - age * 44]]);
  }
}

/**
 * The pixel where a unit's combat text starts: above its name, or to its left if another unit stands above it.
 * @param {DrawState["sprites"]} sprites
 * @param {Sprite} sprite
 */
function combatTextOrigin(sprites, { at: [x, y], radius }) {
  const isAbove = (/** @type {Sprite} */ { unit, at }) =>
    unit.health > 0 && Math.abs(at[0] - x) < 45 && at[1] < y - 5 && at[1] > y - radius - 90;
  return [...sprites.values()].some(isAbove) ? [x - radius - 62, y + 10] : [x, y - radius * 1.15 - 29];
}

/** @param {DrawState} drawState */
export function drawSpeech({ history, sprites, labels, snapshot: { ms } }) {
  for (const event of history.eventsBetween(ms - LIFETIME_MS.speech, ms)) {
    const sprite = event.event === "said" && sprites.get(event.unit);
    if (!sprite) continue;
    const spots = [40, 150].flatMap((pixels) => around([sprite.at[0], sprite.at[1] - sprite.radius - pixels]));
    labels.add(`“${event.text.slice(0, 80)}”`, PRIORITY.speech, { colour: COLOURS.hit, size: 14 }, spots);
  }
}
