// The floor, its grid, and what is built on it.

import { INK } from "./palette.js";
import { box, circle, paint, polyline, stroke, write } from "./strokes.js";

/** @import { Shot } from "./shot.js" */

/** The metres between grid lines: the roundest number that keeps them well apart. @param {number} scale */
function spacing(scale) {
  return [1, 2, 5, 10, 20, 50, 100, 500].find((metres) => metres * scale >= 56) ?? 2000;
}

/** @param {Shot} shot */
export function drawGround({ pen, camera, history }) {
  const { bounds, obstacles } = history.stage;
  const [[left, bottom], [right, top]] = bounds.map((corner) => camera.toScreen(corner));
  const [x, y] = [Math.max(-9, left), Math.max(-9, top)];
  const floor = box(x, y, Math.min(camera.width + 9, right) - x, Math.min(camera.height + 9, bottom) - y);
  paint(pen, box(0, 0, camera.width, camera.height), INK.void);
  paint(pen, floor, INK.floor);

  const [gap, [zeroX, zeroY], grid] = [spacing(camera.scale) * camera.scale, camera.toScreen([0, 0]), new Path2D()];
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
  pen.save();
  pen.clip(floor);
  stroke(pen, grid, { colour: INK.grid });
  pen.restore();
  stroke(pen, floor, { colour: INK.wall, width: 2 });

  for (const { from, to, radius, pit } of obstacles) {
    const [ends, width] = [[from, to].map((end) => camera.toScreen(end)), Math.max(4, 2 * radius * camera.scale)];
    for (const [colour, inset] of /** @type {const} */ ([
      [INK.wall, 0],
      [pit ? INK.void : "#394455", 4],
    ])) {
      for (const end of ends) paint(pen, circle(end, (width - inset) / 2), colour);
      if (width > inset) stroke(pen, polyline(ends), { colour, width: width - inset });
    }
  }
}

/** @param {Shot} shot */
export function drawScale({ pen, camera }) {
  const metres = spacing(camera.scale);
  const [right, y, length] = [camera.width - 14, camera.height - 14, metres * camera.scale];
  stroke(
    pen,
    polyline([
      [right - length, y - 4],
      [right - length, y],
      [right, y],
      [right, y - 4],
    ]),
    { colour: INK.faint },
  );
  write(pen, `${metres} m`, [right - length / 2, y - 9], { colour: INK.faint, size: 11, weight: 400 });
}
