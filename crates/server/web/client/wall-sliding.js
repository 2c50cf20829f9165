// Wall collision and sliding for keyboard movement. The server would find a path around a wall, which a held key should
// not do, so the client sends only destinations that can be reached in a straight line.

import { distance, lerp } from "./history.js";
import { levelOf } from "./level.js";

/** @import { Box } from "./level.js" */
/** @import { Place, Stage } from "./types.js" */

/** The metres that the server keeps a unit from walls, unless the stage says otherwise. */
const MARGIN = 0.3;
/** The client keeps this many times as far, so that the server's path is the same straight line. */
const CAUTION = 4 / 3;
/** The metres between the points at which a walk is tested for collision. */
const PROBE_STEP = 0.1;
/** The turns, in radians, that are tried when a wall is in the way, so that the unit slides along it. */
const SLIDE_ANGLES = [0.4, -0.4, 0.8, -0.8, 1.2, -1.2];

/**
 * `stage` with only the obstacles near `view`, and with the edges of polygons and of closed doors among them.
 * @param {Stage} stage @param {string[]} openDoors @param {Box} view @returns {Stage}
 */
function near(stage, openDoors, view) {
  const { walls, pits, doors } = levelOf(stage);
  const closed = doors.filter(([name]) => !openDoors.includes(name)).map(([, door]) => door);
  const edges = [walls, pits, ...closed].flatMap((tree) => tree.edgesIn(view));
  const all = [...stage.obstacles, ...edges.map(([from, to]) => ({ from, to, radius: 0, pit: false }))];
  const obstacles = all.filter(({ from, to, radius }) =>
    [0, 1].every(
      (axis) =>
        Math.max(from[axis], to[axis]) + radius >= view[axis] &&
        Math.min(from[axis], to[axis]) - radius <= view[2 + axis],
    ),
  );
  return { ...stage, obstacles };
}

/**
 * The distance from a position to the nearest obstacle or edge of the arena.
 * @param {Stage} stage
 * @param {Place} position
 */
function clearance({ bounds: [low, high], obstacles, circle }, position) {
  const walls = obstacles.map(({ from, to, radius }) => {
    const [x, y] = [to[0] - from[0], to[1] - from[1]];
    const along = ((position[0] - from[0]) * x + (position[1] - from[1]) * y) / (x * x + y * y || 1);
    return distance(position, lerp(from, to, Math.max(0, Math.min(1, along)))) - radius;
  });
  if (circle) walls.push(circle[1] - distance(position, circle[0]));
  return Math.min(position[0] - low[0], position[1] - low[1], high[0] - position[0], high[1] - position[1], ...walls);
}

/**
 * The end of the unobstructed straight walk, of up to `length` metres, that gets furthest in the direction of `angle`.
 * @param {Stage} whole @param {string[]} openDoors @param {Place} from @param {number} angle @param {number} length
 */
export function slideAlongWalls(whole, openDoors, from, angle, length) {
  const reach = length + 1;
  const stage = near(whole, openDoors, [from[0] - reach, from[1] - reach, from[0] + reach, from[1] + reach]);
  // A unit that is already closer to a wall than the gap may still move, as long as it gets no closer.
  const minClearance = Math.min(CAUTION * (stage.margin ?? MARGIN), clearance(stage, from)) - 1e-4;
  /** The end of the walk at `turn` from the angle, and the metres that it gains in the angle's direction. */
  const walk = (/** @type {number} */ turn) => {
    let furthest = { end: from, gain: 0 };
    for (let walked = PROBE_STEP; walked <= length; walked += PROBE_STEP) {
      /** @type {Place} */
      const end = [from[0] + Math.cos(angle + turn) * walked, from[1] + Math.sin(angle + turn) * walked];
      if (clearance(stage, end) < minClearance) break;
      furthest = { end, gain: walked * Math.cos(turn) };
    }
    return furthest;
  };
  const straight = walk(0);
  // If there is a metre of room straight ahead, do not slide.
  if (straight.gain >= Math.min(1, length - PROBE_STEP)) return straight.end;
  const slide = SLIDE_ANGLES.map(walk).reduce((best, next) => (next.gain > best.gain ? next : best));
  // The straight walk may stop up to one probe short of the wall. A slide must gain more than that, or a walk
  // straight at a wall would veer metres aside to come a few centimetres nearer.
  return slide.gain > straight.gain + PROBE_STEP ? slide.end : straight.end;
}
