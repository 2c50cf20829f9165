// The ground that walls and pillars shelter from an area's origin. It is only drawn: the engine decides who is hit.

import { distance } from "../client/history.js";
import { levelOf } from "../client/level.js";
import { angleTo, offsetPoint, polyline, rect, TAU } from "./drawing.js";

/** @import { Box } from "../client/level.js" */
/** @import { Place } from "../client/types.js" */
/** @import { DrawState } from "./draw-state.js" */

/** Only this many of the nearest walls cast a shadow, as each costs a clip. */
const MOST_SHADOWS = 60;

/**
 * The shadow on the canvas of each wall within `reach` metres of `origin`. All are wound the same way, so they can be
 * filled as one path.
 * @param {DrawState} drawState @param {Place} origin @param {number} reach
 * @returns {Path2D[]}
 */
export function shadows({ camera, history, snapshot }, origin, reach) {
  const { walls, doors } = levelOf(history.stage);
  /** @type {Box} */
  const view = [origin[0] - reach, origin[1] - reach, origin[0] + reach, origin[1] + reach];
  const closed = doors.filter(([name]) => !snapshot.openDoors.includes(name)).map(([, door]) => door);
  const edges = [walls, ...closed].flatMap((tree) => tree.edgesIn(view)).map(([from, to]) => ({ from, to, radius: 0 }));
  const away = (/** @type {typeof edges[0]} */ { from, to }) => Math.min(distance(from, origin), distance(to, origin));
  const near = [...history.stage.obstacles.filter(({ pit }) => !pit), ...edges].sort(
    (one, other) => away(one) - away(other),
  );
  const light = camera.toScreen(origin);
  return near.slice(0, MOST_SHADOWS).flatMap(({ from, to, radius }) => {
    const ends = [from, to].map((end) => camera.toScreen(end));
    if (ends.some((end) => distance(end, light) <= radius * camera.scale)) return [];
    // A capsule's outline touches four rays from the light. The outermost two bound its shadow.
    const first = angleTo(light, ends[0]);
    const rays = ends.flatMap((end) => {
      const [length, turn] = [distance(light, end), ((angleTo(light, end) - first + 1.5 * TAU) % TAU) - TAU / 2];
      const half = Math.asin((radius * camera.scale) / length);
      return [-half, half].map((side) => ({ angle: first + turn + side, length: length * Math.cos(half) }));
    });
    const [right, , , left] = rays.sort((one, other) => one.angle - other.angle);
    const far = Math.max(2 * reach * camera.scale, left.length, right.length);
    const beyond = [right.angle, (right.angle + left.angle) / 2, left.angle].map((angle) =>
      offsetPoint(light, angle, far),
    );
    return polyline(
      [offsetPoint(light, right.angle, right.length), ...beyond, offsetPoint(light, left.angle, left.length)],
      true,
    );
  });
}

/** Runs `draw` on all of the canvas but the shadows. @param {DrawState} drawState @param {Path2D[]} shadows @param {() => void} draw */
export function outside({ ctx, camera }, shadows, draw) {
  ctx.save();
  for (const shadow of shadows) {
    const rest = rect(0, 0, camera.width, camera.height);
    rest.addPath(shadow);
    ctx.clip(rest, "evenodd");
  }
  draw();
  ctx.restore();
}

/** Whether something that blocks sight lies between two points. @param {DrawState} drawState @param {Place} from @param {Place} to */
export function isSheltered(drawState, from, to) {
  const { ctx, camera } = drawState;
  const { x, y } = ctx.getTransform().transformPoint(new DOMPoint(...camera.toScreen(to)));
  return shadows(drawState, from, distance(from, to) + 1).some((shadow) => ctx.isPointInPath(shadow, x, y));
}
