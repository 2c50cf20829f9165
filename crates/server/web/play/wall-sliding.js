// How far a straight walk gets. The server would go round a wall, and a held key should not.

import { distance, lerp } from "../shared/history.js";

/** @import { Place, Stage } from "../shared/types.js" */

/** A little more than the gap that the server keeps, so that its way is the same straight line. */
const WALL_GAP = 0.4;
const PROBE_STEP = 0.1;
/** Against a wall, these turns are tried, so that a unit slides along it. */
const SLIDE_ANGLES = [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2];

/** The distance to the nearest wall or edge. @param {Stage} stage @param {Place} position */
function clearance({ bounds: [low, high], obstacles }, position) {
  const walls = obstacles.map(({ from, to, radius }) => {
    const [x, y] = [to[0] - from[0], to[1] - from[1]];
    const along = ((position[0] - from[0]) * x + (position[1] - from[1]) * y) / (x * x + y * y || 1);
    return distance(position, lerp(from, to, Math.max(0, Math.min(1, along)))) - radius;
  });
  return Math.min(position[0] - low[0], position[1] - low[1], high[0] - position[0], high[1] - position[1], ...walls);
}

/**
 * The end of a walk of up to `length` that gains most in the direction of `angle`.
 * @param {Stage} stage @param {Place} from @param {number} angle @param {number} length
 */
export function slideAlongWalls(stage, from, angle, length) {
  const minClearance = Math.min(WALL_GAP, clearance(stage, from)) - 1e-4;
  let best = { end: from, gain: 0 };
  for (const turn of SLIDE_ANGLES) {
    for (let walked = PROBE_STEP; walked <= length; walked += PROBE_STEP) {
      /** @type {Place} */
      const end = [from[0] + Math.cos(angle + turn) * walked, from[1] + Math.sin(angle + turn) * walked];
      if (clearance(stage, end) < minClearance) break;
      if (walked * Math.cos(turn) > best.gain) best = { end, gain: walked * Math.cos(turn) };
    }
    // With a metre of room it goes straight on, and turns only when it has to.
    if (turn === 0 && best.gain >= Math.min(1, length - PROBE_STEP)) break;
  }
  return best.end;
}
