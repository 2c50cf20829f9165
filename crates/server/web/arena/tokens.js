// Units. A role is a shape, and a unit with none shows its faction's initial. The party's are solid.

import { distance } from "../shared/history.js";
import { INK } from "./palette.js";
import { isInView } from "./shot.js";
import { ahead, arrow, bearing, circle, font, paint, polyline, radians, stroke, TURN } from "./strokes.js";

/** @import { Place, Unit } from "../shared/types.js" */
/** @import { Shot, Token } from "./shot.js" */

/** Corners, for a radius of 1. @type {Map<string, Place[]>} */
const ROLES = new Map([
  [
    "tank",
    [
      [-0.9, -0.85],
      [0.9, -0.85],
      [0.9, 0.2],
      [0.55, 0.72],
      [0, 1.1],
      [-0.55, 0.72],
      [-0.9, 0.2],
    ],
  ],
  [
    "melee",
    [
      [0, -1.15],
      [1.05, 0],
      [0, 1.15],
      [-1.05, 0],
    ],
  ],
  [
    "ranged",
    [
      [0, -1.15],
      [1.1, 0.8],
      [-1.1, 0.8],
    ],
  ],
  [
    "healer",
    [
      [-0.38, -1],
      [0.38, -1],
      [0.38, -0.38],
      [1, -0.38],
      [1, 0.38],
      [0.38, 0.38],
      [0.38, 1],
      [-0.38, 1],
      [-0.38, 0.38],
      [-1, 0.38],
      [-1, -0.38],
      [-0.38, -0.38],
    ],
  ],
]);
const SPIKES = Array.from({ length: 20 }, (_, place) => ahead([0, 0], (place * TURN) / 20, place % 2 ? 0.86 : 1.1));

/**
 * The mark of a unit, as the arena, the frames and the key all show it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Pick<Token, "at" | "radius" | "colour" | "ours"> & { unit: Pick<Unit, "role" | "rank" | "faction"> }} token
 */
export function drawEmblem(pen, { unit, at, radius, colour, ours }) {
  const corners = ROLES.get(unit.role ?? "") ?? (unit.rank === "boss" ? SPIKES : undefined);
  const body = corners
    ? polyline(
        corners.map(([x, y]) => [at[0] + x * radius, at[1] + y * radius]),
        true,
      )
    : circle(at, radius * 0.92);
  stroke(pen, body, { colour: INK.shadow, width: 4 });
  paint(pen, body, INK.shadow);
  paint(pen, body, colour, ours ? 1 : 0.25);
  if (!ours) stroke(pen, body, { colour, width: Math.min(2, radius / 4) });
  if (unit.role) return;
  Object.assign(pen, {
    font: font(radius * 1.1, 700),
    fillStyle: ours ? INK.shadow : colour,
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.fillText([...(unit.faction ?? "·")][0]?.toUpperCase() ?? "", at[0], at[1] + radius * 0.07);
}

/** Who is after whom: bold for those who go by threat, and for the selected. @param {Shot} shot */
export function drawTargetLines({ pen, tokens, selected }) {
  for (const { unit, at, radius, colour } of tokens.values()) {
    const target = unit.target === null ? undefined : tokens.get(unit.target);
    if (!target || unit.health === 0 || target.unit.health === 0) continue;
    if (distance(at, target.at) < radius + target.radius + 12) continue;
    const angle = bearing(at, target.at);
    const [from, to] = [ahead(at, angle, radius + 4), ahead(target.at, angle, -target.radius - 5)];
    if (unit.threat.length || unit.name === selected)
      arrow(pen, from, to, { colour, width: unit.rank === "boss" ? 2.5 : 1.5, alpha: 0.8 });
    else stroke(pen, polyline([from, to]), { colour, dash: [2, 6], alpha: 0.4 });
  }
}

/** @param {Shot} shot */
export function drawTokens({ pen, camera, tokens, selected }) {
  const shown = [...tokens.values()].filter((token) => isInView(camera, token.at));
  for (const { at, radius, colour, ours } of shown.filter((token) => token.unit.health === 0)) {
    for (const angle of [TURN / 8, -TURN / 8]) {
      stroke(pen, polyline([ahead(at, angle, radius * 0.7), ahead(at, angle, -radius * 0.7)]), {
        colour,
        width: 3,
        alpha: ours ? 0.7 : 0.3,
      });
    }
  }
  for (const token of shown.filter((token) => token.unit.health > 0)) {
    const [angle, out] = [radians(token.unit.facing), token.radius * 1.12 + 2];
    const nose = ahead(token.at, angle, out + Math.min(6, token.radius * 0.6));
    const base = [1, -1].map((side) =>
      ahead(ahead(token.at, angle, out), angle + (side * TURN) / 4, Math.min(4, token.radius * 0.4)),
    );
    paint(pen, polyline([nose, ...base], true), INK.text, 0.85);
    drawEmblem(pen, token);
  }
  const chosen = selected === null ? undefined : tokens.get(selected);
  if (chosen) stroke(pen, circle(chosen.at, chosen.radius * 1.15 + 6), { colour: INK.text, width: 1.5, dash: [6, 4] });
}
