// The danger overlay: the AI's danger map, and the steering scores of the sixteen directions around a unit.

import { angleTo, circle, drawArrow, drawText, offsetPoint, polyline, radians, stroke, TAU } from "./drawing.js";
import { COLOURS } from "./palette.js";
import { depthInside } from "./shapes.js";
import { isDanger } from "./zones.js";

/** @import { Steering } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */

/** The side of one cell of the danger map, in pixels. */
const CELL_SIZE = 10;

/**
 * Shades the hazards that the selected unit has noticed, or every hazard if no unit is selected. The deeper a cell is
 * inside hazards, the larger its square.
 * @param {DrawState} drawState
 */
export function drawDangerMap(drawState) {
  const { ctx, camera, history, snapshot, selected } = drawState;
  const all = () => snapshot.zones.filter((zone) => isDanger(drawState, zone)).map((zone) => zone.ground);
  const hazards = selected === null ? all() : (history.mind(selected, snapshot.ms)?.steering?.hazards ?? []);
  if (!hazards.length) return;
  const [zeroX, zeroY] = camera.toScreen([0, 0]);
  Object.assign(ctx, { fillStyle: COLOURS.danger, globalAlpha: 0.5 });
  for (let x = zeroX % CELL_SIZE; x < camera.width; x += CELL_SIZE) {
    for (let y = zeroY % CELL_SIZE; y < camera.height; y += CELL_SIZE) {
      const position = camera.toWorld([x, y]);
      const danger = hazards.reduce((sum, hazard) => sum + Math.max(0, depthInside(hazard, position) + 0.5), 0);
      const side = Math.min(CELL_SIZE - 1, 1.5 + 1.6 * danger);
      if (danger > 0) ctx.fillRect(x - side / 2, y - side / 2, side, side);
    }
  }
  ctx.globalAlpha = 1;
}

/**
 * Draws the steering of the selected unit, or of every unit near danger if none is selected.
 * @param {DrawState} drawState
 */
export function drawSteering(drawState) {
  for (const sprite of drawState.sprites.values()) {
    const steering = drawState.history.mind(sprite.unit.name, drawState.snapshot.ms)?.steering;
    const shown =
      drawState.selected === null ? steering?.danger.some(Boolean) : sprite.unit.name === drawState.selected;
    if (shown && sprite.unit.health > 0) drawSteeringRays(drawState, sprite, steering ?? undefined);
  }
}

/**
 * Draws one ray for each direction. A safe ray is longer the more it points to where the unit wants to go. A dangerous
 * ray ends in a bar, and is longer the greater the danger. A direction blocked by a wall is a cross.
 * @param {DrawState} drawState
 * @param {Sprite} sprite
 * @param {Steering | undefined} steering
 */
function drawSteeringRays({ ctx, camera }, { at, radius }, steering) {
  const [inner, dangers] = [radius * 1.15 + 8, steering?.danger ?? Array(16).fill(0)];
  const worst = Math.max(1, ...dangers.map(Number));
  dangers.forEach((danger, index) => {
    const angle = (index * TAU) / 16;
    if (danger === null) return drawText(ctx, "×", offsetPoint(at, angle, inner + 6), { colour: COLOURS.faint });
    const interest = typeof steering?.wish === "number" ? Math.max(0, Math.cos(angle - radians(steering.wish))) : 0;
    const tip = offsetPoint(at, angle, inner + 6 + 26 * (danger ? danger / worst : interest));
    const path = polyline([offsetPoint(at, angle, inner), tip]);
    if (danger) path.addPath(polyline([offsetPoint(tip, angle + TAU / 4, 4), offsetPoint(tip, angle - TAU / 4, 4)]));
    stroke(ctx, path, { colour: COLOURS.shadow, width: 4, alpha: 0.7 });
    return stroke(ctx, path, { colour: danger ? COLOURS.hostile : COLOURS.heal, width: 2 });
  });
  // A dotted ring marks where the unit wants to stand, and an arrow the direction that it chose.
  if (steering?.spot)
    stroke(ctx, circle(camera.toScreen(steering.spot), 5), { colour: COLOURS.heal, width: 1.5, dash: [2, 3] });
  if (steering?.way) {
    const angle = angleTo(at, camera.toScreen(steering.way));
    drawArrow(ctx, offsetPoint(at, angle, inner), offsetPoint(at, angle, inner + 44), {
      colour: COLOURS.text,
      width: 2.5,
    });
  }
}
