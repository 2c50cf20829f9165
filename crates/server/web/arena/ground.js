// Draws the arena's floor, grid, obstacles and scale bar.

import { circle, fill, polyline, rect, stroke } from "./drawing.js";
import { PRIORITY } from "./labels.js";
import { COLOURS } from "./palette.js";

/** @import { DrawState } from "./draw-state.js" */

/**
 * The metres between grid lines: the smallest round number that keeps them at least 56 pixels apart.
 * @param {number} scale
 */
function gridSpacing(scale) {
  return [1, 2, 5, 10, 20, 50, 100, 500].find((metres) => metres * scale >= 56) ?? 2000;
}

/** @param {DrawState} drawState */
export function drawGround(drawState) {
  const { ctx, camera, history } = drawState;
  const [{ obstacles, falls }, floor] = [history.stage, floorPath(drawState)];
  fill(ctx, rect(0, 0, camera.width, camera.height), COLOURS.void);
  fill(ctx, floor, COLOURS.floor);

  const [gap, [zeroX, zeroY], grid] = [gridSpacing(camera.scale) * camera.scale, camera.toScreen([0, 0]), new Path2D()];
  for (let x = zeroX % gap; x < camera.width; x += gap)
    grid.addPath(
      polyline([
        [x, 0],
        [x, camera.height],
      ]),
    );
  for (let y = zeroY % gap; y < camera.height; y += gap)
    grid.addPath(
      polyline([
        [0, y],
        [camera.width, y],
      ]),
    );
  ctx.save();
  ctx.clip(floor);
  stroke(ctx, grid, { colour: COLOURS.grid });
  ctx.restore();
  // An edge that units can fall from is drawn broken, where a wall is solid.
  stroke(ctx, floor, falls ? { colour: COLOURS.cast, width: 3, dash: [10, 10] } : { colour: COLOURS.wall, width: 2 });

  // An obstacle is a capsule, drawn twice: once in the wall's colour, then smaller for its inside.
  for (const { from, to, radius, pit } of obstacles) {
    const [ends, width] = [[from, to].map((end) => camera.toScreen(end)), Math.max(4, 2 * radius * camera.scale)];
    for (const [colour, inset] of /** @type {const} */ ([
      [COLOURS.wall, 0],
      [pit ? COLOURS.void : COLOURS.rock, 4],
    ])) {
      for (const end of ends) fill(ctx, circle(end, (width - inset) / 2), colour);
      if (width > inset) stroke(ctx, polyline(ends), { colour, width: width - inset });
    }
  }
}

/** @param {DrawState} drawState */
export function drawScaleBar({ ctx, camera, labels }) {
  const metres = gridSpacing(camera.scale);
  const [right, y, length] = [camera.width - 14, camera.height - 14, metres * camera.scale];
  stroke(
    ctx,
    polyline([
      [right - length, y - 4],
      [right - length, y],
      [right, y],
      [right, y - 4],
    ]),
    { colour: COLOURS.faint },
  );
  labels.add(`${metres} m`, PRIORITY.scenery, { colour: COLOURS.faint, size: 11, weight: 400 }, [
    [right - length / 2, y - 9],
  ]);
}

/** The outline of the ground on the canvas. @param {DrawState} drawState */
export function floorPath({ camera, history }) {
  const { bounds, circle: round } = history.stage;
  const [[left, bottom], [right, top]] = bounds.map((corner) => camera.toScreen(corner));
  // Clamp the floor to just outside the canvas, since the world's bounds can be huge.
  const [x, y] = [Math.max(-9, left), Math.max(-9, top)];
  return round
    ? circle(camera.toScreen(round[0]), round[1] * camera.scale)
    : rect(x, y, Math.min(camera.width + 9, right) - x, Math.min(camera.height + 9, bottom) - y);
}
