// Draws units and the lines to their targets. Each role has its own shape, and a unit with no role shows its faction's
// initial. Party members are filled solid.

import { distance } from "../client/history.js";
import { iconsAndDots } from "./draw-state.js";
import { angleTo, circle, drawArrow, fill, font, offsetPoint, polyline, radians, stroke, TAU } from "./drawing.js";
import { COLOURS } from "./palette.js";

/** @import { Place, Unit } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */

/** The corners of each role's polygon, for a radius of 1. @type {Map<string, Place[]>} */
const ROLE_SHAPES = new Map([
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
const BOSS_SHAPE = Array.from({ length: 20 }, (_, index) =>
  offsetPoint([0, 0], (index * TAU) / 20, index % 2 ? 0.86 : 1.1),
);

/**
 * Draws a unit's icon. The arena, the party frames and the legend all use it.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Pick<Sprite, "at" | "radius" | "colour" | "inParty" | "glyph"> &
 *   { unit: Pick<Unit, "role" | "rank" | "faction"> }} sprite
 */
export function drawUnitIcon(ctx, { unit, at, radius, colour, inParty, glyph }) {
  const corners = ROLE_SHAPES.get(unit.role ?? "") ?? (unit.rank === "boss" ? BOSS_SHAPE : undefined);
  const body = corners
    ? polyline(
        corners.map(([x, y]) => [at[0] + x * radius, at[1] + y * radius]),
        true,
      )
    : circle(at, radius * 0.92);
  stroke(ctx, body, { colour: COLOURS.shadow, width: 4 });
  fill(ctx, body, COLOURS.shadow);
  fill(ctx, body, colour, inParty ? 1 : 0.25);
  if (!inParty) stroke(ctx, body, { colour, width: Math.min(2, radius / 4) });
  if (unit.role && !glyph) return;
  Object.assign(ctx, {
    font: font(radius * 1.1, 700),
    fillStyle: inParty ? COLOURS.shadow : colour,
    textAlign: "center",
    textBaseline: "middle",
  });
  ctx.fillText(glyph ?? [...(unit.faction ?? "·")][0]?.toUpperCase() ?? "", at[0], at[1] + radius * 0.07, 1.4 * radius);
}

/**
 * Draws a line from each unit to its target: an arrow if the unit has a threat table or is selected, and otherwise a
 * dotted line.
 * @param {DrawState} drawState
 */
export function drawTargetLines({ ctx, sprites, selected, isDetailed }) {
  for (const { unit, at, radius, colour } of [...sprites.values()].filter(
    (it) => isDetailed(it) || it.unit.threat.length,
  )) {
    const target = unit.target === null ? undefined : sprites.get(unit.target);
    if (!target || unit.health === 0 || target.unit.health === 0) continue;
    if (distance(at, target.at) < radius + target.radius + 12) continue;
    const angle = angleTo(at, target.at);
    const [from, to] = [offsetPoint(at, angle, radius + 4), offsetPoint(target.at, angle, -target.radius - 5)];
    if (unit.threat.length || unit.name === selected)
      drawArrow(ctx, from, to, { colour, width: unit.rank === "boss" ? 2.5 : 1.5, alpha: 0.8 });
    else stroke(ctx, polyline([from, to]), { colour, dash: [2, 6], alpha: 0.4 });
  }
}

/** Draws a ring at the edge of each unit whose body has a radius. @param {DrawState} drawState */
export function drawBodies({ ctx, camera, history, sprites }) {
  for (const { unit, radius, colour } of sprites.values()) {
    const pixels = (history.radii.get(unit.kind) ?? 0) * camera.scale;
    if (pixels <= radius || unit.health === 0) continue;
    const body = circle(camera.toScreen(unit.at), pixels);
    fill(ctx, body, colour, 0.1);
    stroke(ctx, body, { colour, alpha: 0.6 });
  }
}

/**
 * Draws corpses as crosses, then living units with a pointer for their facing, then the selection ring.
 * @param {DrawState} drawState
 */
export function drawSprites({ ctx, camera, sprites, selected }) {
  const { icons: shown, dots } = iconsAndDots({ camera, sprites, selected });
  for (const { at, colour } of dots.filter((sprite) => sprite.unit.health > 0)) {
    ctx.fillStyle = colour;
    ctx.fillRect(at[0] - 1.5, at[1] - 1.5, 3, 3);
  }
  for (const { at, radius, colour, inParty } of shown.filter((sprite) => sprite.unit.health === 0)) {
    for (const angle of [TAU / 8, -TAU / 8]) {
      stroke(ctx, polyline([offsetPoint(at, angle, radius * 0.7), offsetPoint(at, angle, -radius * 0.7)]), {
        colour,
        width: 3,
        alpha: inParty ? 0.7 : 0.3,
      });
    }
  }
  for (const sprite of shown.filter((sprite) => sprite.unit.health > 0)) {
    const [angle, out] = [radians(sprite.unit.facing), sprite.radius * 1.12 + 2];
    const nose = offsetPoint(sprite.at, angle, out + Math.min(6, sprite.radius * 0.6));
    const base = [1, -1].map((side) =>
      offsetPoint(offsetPoint(sprite.at, angle, out), angle + (side * TAU) / 4, Math.min(4, sprite.radius * 0.4)),
    );
    fill(ctx, polyline([nose, ...base], true), COLOURS.text, 0.85);
    drawUnitIcon(ctx, sprite);
  }
  const chosen = selected === null ? undefined : sprites.get(selected);
  if (chosen)
    stroke(ctx, circle(chosen.at, chosen.radius * 1.15 + 6), { colour: COLOURS.text, width: 1.5, dash: [6, 4] });
}
