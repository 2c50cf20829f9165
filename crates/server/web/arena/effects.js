// What passes quickly: projectiles, blows, floating numbers and speech. Each is a function of the
// time since its event, so scrubbing shows it just as playing does.

import { between, distance } from "../shared/history.js";
import { INK, schoolColour } from "./palette.js";
import { ahead, bearing, box, circle, font, paint, polyline, stroke, write } from "./strokes.js";

/** @import { Happening } from "../shared/types.js" */
/** @import { Shot, Token } from "./shot.js" */

/** How long each lasts, and how far back a projectile can have set off. */
const LIFE = { blow: 260, burst: 500, number: 1100, speech: 4000, flight: 6000 };
/** The time in which a number rises by its own height. */
const LANE_GAP = 330;

/** @param {Shot} shot */
export function drawBlows(shot) {
  const {
    pen,
    camera,
    history,
    tokens,
    picture: { ms },
  } = shot;
  for (const event of history.during(ms - LIFE.flight, ms)) {
    if (event.event === "launched" && ms < event.lands_ms) {
      const [from, target] = [history.unit(event.source, event.ms)?.at, tokens.get(event.target ?? "")];
      if (!from || !target) continue;
      const head = between(camera.toScreen(from), target.at, (ms - event.ms) / (event.lands_ms - event.ms));
      const colour = schoolColour(history.abilities.get(event.ability)?.school);
      stroke(pen, polyline([head, ahead(head, bearing(head, target.at), -16)]), { colour, width: 3, alpha: 0.4 });
      paint(pen, circle(head, 3.5), colour);
    } else if ((event.event === "damage" || event.event === "healed") && ms - event.ms < LIFE.blow) {
      drawBlow(shot, event, (ms - event.ms) / LIFE.blow);
    } else if (event.event === "cast_finished" && ms - event.ms < LIFE.burst) {
      const [ability, caster, age] = [
        history.abilities.get(event.ability),
        tokens.get(event.unit),
        (ms - event.ms) / LIFE.burst,
      ];
      if (!caster || ability?.aim !== "self" || ability.cast_ms > 0 || !ability.shape || !("circle" in ability.shape))
        continue;
      const radius = Math.min(ability.shape.circle, 20) * camera.scale * age;
      stroke(pen, circle(caster.at, radius), { colour: caster.colour, width: 3, alpha: 0.6 * (1 - age) });
    }
  }
}

/**
 * A streak from the one who struck or healed, for what has no projectile or area to show it.
 * @param {Shot} shot
 * @param {Extract<Happening, { event: "damage" | "healed" }>} event
 * @param {number} age From 0 to 1.
 */
function drawBlow({ pen, history, tokens }, event, age) {
  const [source, target, ability] = [
    tokens.get(event.source),
    tokens.get(event.target),
    history.abilities.get(event.by),
  ];
  if (!target) return;
  const colour = event.event === "healed" ? INK.heal : schoolColour(ability?.school);
  stroke(pen, circle(target.at, target.radius * (1.1 + 0.5 * age)), { colour, width: 2, alpha: 0.6 * (1 - age) });
  if (!source || !ability || ability.projectile || ability.shape || distance(source.at, target.at) < 1) return;
  const tail = between(source.at, target.at, 0.15 + 0.8 * age);
  stroke(pen, polyline([tail, between(source.at, target.at, 0.95)]), { colour, width: 2.5, alpha: 0.75 * (1 - age) });
}

/**
 * What floats up from a unit for an event.
 * @param {Shot} shot
 * @param {Happening} event
 * @returns {[over: string, text: string, colour: string, large?: boolean] | undefined}
 */
function floater({ tokens }, event) {
  switch (event.event) {
    case "damage": {
      const text = event.amount ? `−${event.amount}${event.critical ? "!" : ""}` : "absorbed";
      return [event.target, text, tokens.get(event.target)?.ours ? INK.hostile : INK.hit, event.critical];
    }
    case "healed":
      return event.amount
        ? [event.target, `+${event.amount}${event.critical ? "!" : ""}`, INK.heal, event.critical]
        : undefined;
    case "missed":
      return [event.target, "miss", INK.faint];
    case "immune":
      return [event.target, "immune", INK.faint];
    case "taunted":
      return [event.target, "taunted", INK.cast, true];
    case "interrupted":
      return [event.target, "interrupted", INK.cast, true];
    default:
      return undefined;
  }
}

/**
 * Numbers rise in two lanes. One that would overlap another in both is left to the log.
 * @param {Shot} shot
 */
export function drawNumbers(shot) {
  const {
    pen,
    history,
    tokens,
    picture: { ms },
  } = shot;
  /** When each unit's lanes were last taken. @type {Map<string, number[]>} */
  const lanes = new Map();
  // Lanes are dealt from well before, so that a number keeps its own for as long as it shows.
  for (const event of history.during(Math.floor(ms / LIFE.speech - 1) * LIFE.speech, ms)) {
    const [over, text, colour, large] = floater(shot, event) ?? [];
    const token = tokens.get(over ?? "");
    if (!token || !text || !over) continue;
    const taken = lanes.get(over) ?? [-Infinity, -Infinity];
    const [lane, age] = [taken.findIndex((time) => event.ms - time >= LANE_GAP), (ms - event.ms) / LIFE.number];
    if (lane < 0) continue;
    lanes.set(over, taken.with(lane, event.ms));
    if (age >= 1) continue;
    const size = (token.radius > 8 ? 13 : 11) + (large ? 2 : 0);
    pen.font = font(size, 700);
    const [x, y] = spring(tokens, token);
    write(pen, text, [x + (lane ? -1 : 1) * (pen.measureText(text).width / 2 + 3), y - age * 44], {
      colour,
      size,
      weight: 700,
      alpha: Math.min(1, 2.5 * (1 - age)),
    });
  }
}

/**
 * Where a unit's numbers start: above its name, or if another unit stands there, off to its left.
 * @param {Shot["tokens"]} tokens
 * @param {Token} token
 */
function spring(tokens, { at: [x, y], radius }) {
  const isAbove = (/** @type {Token} */ { unit, at }) =>
    unit.health > 0 && Math.abs(at[0] - x) < 45 && at[1] < y - 5 && at[1] > y - radius - 90;
  return [...tokens.values()].some(isAbove) ? [x - radius - 62, y + 10] : [x, y - radius * 1.15 - 29];
}

/** @param {Shot} shot */
export function drawSpeech({ pen, history, tokens, picture: { ms } }) {
  for (const event of history.during(ms - LIFE.speech, ms)) {
    const token = event.event === "said" && tokens.get(event.unit);
    if (!token) continue;
    pen.font = font(12, 400);
    const [text, [x, y]] = [event.text.slice(0, 80), [token.at[0], token.at[1] - token.radius - 40]];
    const width = pen.measureText(text).width + 16;
    paint(pen, box(x - width / 2, y - 11, width, 22, 6), INK.text, 0.95);
    paint(
      pen,
      polyline(
        [
          [x - 5, y + 10],
          [x + 5, y + 10],
          [x, y + 17],
        ],
        true,
      ),
      INK.text,
      0.95,
    );
    Object.assign(pen, { fillStyle: INK.shadow, textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x, y);
  }
}
