// How far a straight walk gets. The server would go round a wall, and a held key should not.

import { between, distance } from "../shared/history.js";

/** @import { Place, Stage } from "../shared/types.js" */

/** A little more than the gap that the server keeps, so that its way is the same straight line. */
const GAP = 0.4;
const PROBE = 0.1;
/** Against a wall, these turns are tried, so that a unit slides along it. */
const TURNS = [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2];

/** The distance to the nearest wall or edge. @param {Stage} stage @param {Place} place */
function clearance({ bounds: [low, high], obstacles }, place) {
  const walls = obstacles.map(({ from, to, radius }) => {
    const [x, y] = [to[0] - from[0], to[1] - from[1]];
    const along = ((place[0] - from[0]) * x + (place[1] - from[1]) * y) / (x * x + y * y || 1);
    return distance(place, between(from, to, Math.max(0, Math.min(1, along)))) - radius;
  });
  return Math.min(place[0] - low[0], place[1] - low[1], high[0] - place[0], high[1] - place[1], ...walls);
}

/**
 * The end of a walk of up to `length` that gains most in the direction of `angle`.
 * @param {Stage} stage @param {Place} from @param {number} angle @param {number} length
 */
export function stride(stage, from, angle, length) {
  const least = Math.min(GAP, clearance(stage, from)) - 1e-4;
  let best = { end: from, gain: 0 };
  for (const turn of TURNS) {
    for (let walked = PROBE; walked <= length; walked += PROBE) {
      /** @type {Place} */
      const end = [from[0] + Math.cos(angle + turn) * walked, from[1] + Math.sin(angle + turn) * walked];
      if (clearance(stage, end) < least) break;
      if (walked * Math.cos(turn) > best.gain) best = { end, gain: walked * Math.cos(turn) };
    }
    // With a metre of room it goes straight on, and turns only when it has to.
    if (turn === 0 && best.gain >= Math.min(1, length - PROBE)) break;
  }
  return best.end;
}
