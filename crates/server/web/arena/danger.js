// The danger map, and the sixteen directions that a unit rates on it.

import { INK } from "./palette.js";
import { ahead, arrow, bearing, circle, polyline, radians, stroke, TURN, write } from "./strokes.js";
import { isDanger } from "./zones.js";

/** @import { Ground, Place, Steering } from "../shared/types.js" */
/** @import { Shot, Token } from "./shot.js" */

/** The side of a cell, in pixels. */
const CELL = 10;

/**
 * How deep a place is in some ground. This only shades the map: the ratings come from the engine.
 * @param {Ground} ground
 * @param {Place} place
 */
function depth({ shape, at, facing }, [east, north]) {
  const [x, y, angle] = [east - at[0], north - at[1], radians(facing)];
  const [far, along, aside] = [
    Math.hypot(x, y),
    x * Math.cos(angle) + y * Math.sin(angle),
    Math.abs(y * Math.cos(angle) - x * Math.sin(angle)),
  ];
  if ("circle" in shape) return shape.circle - far;
  if ("ring" in shape) return Math.min(shape.ring[1] - far, far - shape.ring[0]);
  if ("line" in shape) return Math.min(along, shape.line[0] - along, shape.line[1] / 2 - aside);
  const spare = radians(shape.cone[1] / 2) - Math.atan2(aside, along);
  return Math.min(shape.cone[0] - far, far * Math.sin(Math.max(-TURN / 4, Math.min(TURN / 4, spare))));
}

/** The hazards that the selected unit has noticed, or with none selected, all. Deeper is larger. @param {Shot} shot */
export function drawDangerMap(shot) {
  const { pen, camera, history, picture, selected } = shot;
  const all = () => picture.zones.filter((zone) => isDanger(shot, zone)).map((zone) => zone.ground);
  const hazards = selected === null ? all() : (history.mind(selected, picture.ms)?.steering?.hazards ?? []);
  if (!hazards.length) return;
  const [zeroX, zeroY] = camera.toScreen([0, 0]);
  Object.assign(pen, { fillStyle: INK.danger, globalAlpha: 0.5 });
  for (let x = zeroX % CELL; x < camera.width; x += CELL) {
    for (let y = zeroY % CELL; y < camera.height; y += CELL) {
      const place = camera.toGround([x, y]);
      const danger = hazards.reduce((sum, hazard) => sum + Math.max(0, depth(hazard, place) + 0.5), 0);
      const side = Math.min(CELL - 1, 1.5 + 1.6 * danger);
      if (danger > 0) pen.fillRect(x - side / 2, y - side / 2, side, side);
    }
  }
  pen.globalAlpha = 1;
}

/** The directions of the selected unit, or with none selected, of all who are near danger. @param {Shot} shot */
export function drawDirections(shot) {
  for (const token of shot.tokens.values()) {
    const steering = shot.history.mind(token.unit.name, shot.picture.ms)?.steering;
    const shown = shot.selected === null ? steering?.danger.some(Boolean) : token.unit.name === shot.selected;
    if (shown && token.unit.health > 0) drawRose(shot, token, steering ?? undefined);
  }
}

/**
 * A safe direction is a line, longer the more it leads where the unit wants to go. A dangerous
 * one ends in a bar, longer the worse it is. A wall is a cross.
 * @param {Shot} shot
 * @param {Token} token
 * @param {Steering | undefined} steering
 */
function drawRose({ pen, camera }, { at, radius }, steering) {
  const [inner, dangers] = [radius * 1.15 + 8, steering?.danger ?? Array(16).fill(0)];
  const worst = Math.max(1, ...dangers.map(Number));
  dangers.forEach((danger, place) => {
    const angle = (place * TURN) / 16;
    if (danger === null) return write(pen, "×", ahead(at, angle, inner + 6), { colour: INK.faint });
    const interest = typeof steering?.wish === "number" ? Math.max(0, Math.cos(angle - radians(steering.wish))) : 0;
    const tip = ahead(at, angle, inner + 6 + 26 * (danger ? danger / worst : interest));
    const path = polyline([ahead(at, angle, inner), tip]);
    if (danger) path.addPath(polyline([ahead(tip, angle + TURN / 4, 4), ahead(tip, angle - TURN / 4, 4)]));
    stroke(pen, path, { colour: INK.shadow, width: 4, alpha: 0.7 });
    return stroke(pen, path, { colour: danger ? INK.hostile : INK.heal, width: 2 });
  });
  if (steering?.spot)
    stroke(pen, circle(camera.toScreen(steering.spot), 5), { colour: INK.heal, width: 1.5, dash: [2, 3] });
  if (steering?.way) {
    const angle = bearing(at, camera.toScreen(steering.way));
    arrow(pen, ahead(at, angle, inner), ahead(at, angle, inner + 44), { colour: INK.text, width: 2.5 });
  }
}
