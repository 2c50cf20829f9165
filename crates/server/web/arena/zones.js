// Telegraphs, which fill until they land, and areas that linger.

import { INK } from "./palette.js";
import { ahead, circle, paint, polyline, radians, stroke, TURN, write } from "./strokes.js";

/** @import { Ground, Zone } from "../shared/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Shot } from "./shot.js" */

/** How long the ground glows after a strike. */
const FLASH = 300;

/**
 * The outline of some ground, or of the first `share` of it.
 * @param {Camera} camera
 * @param {Ground} ground
 */
export function outline(camera, { shape, at, facing }, share = 1) {
  const [origin, angle, scale] = [camera.toScreen(at), radians(facing), camera.scale];
  if ("circle" in shape) return circle(origin, shape.circle * scale * share);
  if ("ring" in shape) {
    const [inner, outer] = shape.ring;
    const path = circle(origin, (inner + (outer - inner) * share) * scale);
    path.addPath(circle(origin, inner * scale));
    return path;
  }
  if ("cone" in shape) {
    const [path, half] = [polyline([origin]), radians(shape.cone[1] / 2)];
    path.arc(origin[0], origin[1], Math.max(0, shape.cone[0] * scale * share), -angle - half, -angle + half);
    path.closePath();
    return path;
  }
  const [left, right] = [1, -1].map((side) => ahead(origin, angle + (side * TURN) / 4, (shape.line[1] * scale) / 2));
  const length = shape.line[0] * scale * share;
  return polyline([left, ahead(left, angle, length), ahead(right, angle, length), right], true);
}

/** How far some ground extends from its origin. @param {Ground} ground */
export function reach({ shape }) {
  return "circle" in shape
    ? shape.circle
    : "ring" in shape
      ? shape.ring[1]
      : "cone" in shape
        ? shape.cone[0]
        : shape.line[0];
}

/** Whether the party should keep out of it. @param {Shot} shot @param {Zone} zone */
export function isDanger({ history, tokens }, zone) {
  return Boolean(history.abilities.get(zone.ability)?.harmful) && !tokens.get(zone.source)?.ours;
}

/** @param {Shot} shot */
export function drawZones(shot) {
  const {
    pen,
    camera,
    history,
    picture: { ms, zones },
  } = shot;
  const colourOf = (/** @type {Zone} */ zone) =>
    isDanger(shot, zone) ? INK.danger : (shot.tokens.get(zone.source)?.colour ?? INK.heal);
  for (const zone of zones) {
    const [colour, whole, waits] = [colourOf(zone), outline(camera, zone.ground), ms < zone.lands_ms];
    paint(pen, whole, colour, waits ? 0.1 : 0.16);
    if (waits)
      paint(pen, outline(camera, zone.ground, (ms - zone.since_ms) / (zone.lands_ms - zone.since_ms)), colour, 0.24);
    stroke(pen, whole, { colour, width: 1.5, alpha: 0.9, dash: isDanger(shot, zone) ? [] : [5, 5] });
    const round = "circle" in zone.ground.shape || "ring" in zone.ground.shape;
    const size = reach(zone.ground) * camera.scale;
    const label = ahead(camera.toScreen(zone.ground.at), round ? TURN / 4 : radians(zone.ground.facing), size * 0.62);
    const wait = waits ? ` ${((zone.lands_ms - ms) / 1000).toFixed(1)}` : "";
    if (size > 30) write(pen, zone.ability + wait, label, { colour, size: 11 });
  }
  for (const zone of history.zones(ms - FLASH)) {
    const age = (ms - zone.lands_ms) / FLASH;
    // One that was called off is gone before its time.
    const landed = () =>
      history
        .zones(zone.lands_ms - 1)
        .some((other) => other.source === zone.source && other.since_ms === zone.since_ms);
    if (age >= 0 && age < 1 && landed()) paint(pen, outline(camera, zone.ground), colourOf(zone), 0.55 * (1 - age));
  }
}
