// The map of a whole zone, with its exits, the player and the party.

import { Camera } from "../arena/camera.js";
import { circle, drawText, fill, stroke } from "../arena/drawing.js";
import { Labels } from "../arena/labels.js";
import { drawMap } from "../arena/map.js";
import { COLOURS } from "../arena/palette.js";
import { byId, resetCanvas } from "../shared/dom.js";

/** @import { RoomState } from "../client/index.js" */

/** A whole map is slow to draw, and at its scale nothing moves fast. */
const REDRAW_MS = 500;

/**
 * Sets up the map, and returns the function that updates it.
 * @param {RoomState} roomState
 * @returns {() => void}
 */
export function minimap(roomState) {
  const [canvas, { zone, stage, seat }] = [byId("minimap", HTMLCanvasElement), roomState.welcome];
  const [[west, south], [east, north]] = stage.bounds;
  let drawnAt = -Infinity;
  canvas.hidden = !zone;
  return () => {
    if (!zone || performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    const [{ ctx, width, height }, { history }] = [resetCanvas(canvas), roomState];
    const [camera, snapshot] = [new Camera(), history.snapshot(Infinity)];
    const scale = Math.min(width / (east - west), height / (north - south));
    Object.assign(camera, { width, height, scale, centre: [(west + east) / 2, (south + north) / 2] });
    drawMap({ ctx, camera, history, snapshot, labels: new Labels() });
    for (const [to, at] of zone.exits) {
      const [x, y] = camera.toScreen(at);
      stroke(ctx, circle([x, y], 6), { colour: COLOURS.door, width: 2 });
      drawText(ctx, to, [x, y - 14], { colour: COLOURS.door, size: 11 });
    }
    for (const { at, name } of [...snapshot.units.values()].filter((unit) => unit.team === history.stage.party))
      fill(ctx, circle(camera.toScreen(at), name === seat ? 4 : 3), name === seat ? COLOURS.cast : COLOURS.soak);
  };
}
