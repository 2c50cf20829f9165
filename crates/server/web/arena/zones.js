// Draws AoE zones: telegraphs, which fill up until they land, and areas that linger on the ground.

import { circle, drawText, fill, offsetPoint, polyline, radians, stroke, TAU } from "./drawing.js";
import { COLOURS } from "./palette.js";

/** @import { Ground, Zone } from "../shared/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { DrawState } from "./draw-state.js" */

/** How long an area flashes after its telegraph lands. */
const FLASH_MS = 300;

/**
 * The canvas path of an area. A `fraction` below 1 gives only the part that a filling telegraph has reached.
 * @param {Camera} camera
 * @param {Ground} ground
 */
export function areaPath(camera, { shape, at, facing }, fraction = 1) {
  const [origin, angle, scale] = [camera.toScreen(at), radians(facing), camera.scale];
  if ("circle" in shape) return circle(origin, shape.circle * scale * fraction);
  if ("ring" in shape) {
    const [inner, outer] = shape.ring;
    const path = circle(origin, (inner + (outer - inner) * fraction) * scale);
    path.addPath(circle(origin, inner * scale));
    return path;
  }
  if ("cone" in shape) {
    const [path, half] = [polyline([origin]), radians(shape.cone[1] / 2)];
    path.arc(origin[0], origin[1], Math.max(0, shape.cone[0] * scale * fraction), -angle - half, -angle + half);
    path.closePath();
    return path;
  }
  const [left, right] = [1, -1].map((side) =>
    offsetPoint(origin, angle + (side * TAU) / 4, (shape.line[1] * scale) / 2),
  );
  const length = shape.line[0] * scale * fraction;
  return polyline([left, offsetPoint(left, angle, length), offsetPoint(right, angle, length), right], true);
}

/** How far an area extends from its origin, in metres. @param {Ground} ground */
export function areaExtent({ shape }) {
  return "circle" in shape
    ? shape.circle
    : "ring" in shape
      ? shape.ring[1]
      : "cone" in shape
        ? shape.cone[0]
        : shape.line[0];
}

/**
 * Whether a zone is a danger to the party: harmful, and not cast by one of its members.
 * @param {DrawState} drawState
 * @param {Zone} zone
 */
export function isDanger({ history, sprites }, zone) {
  return Boolean(history.abilities.get(zone.ability)?.harmful) && !sprites.get(zone.source)?.inParty;
}

/** @param {DrawState} drawState */
export function drawZones(drawState) {
  const {
    ctx,
    camera,
    history,
    snapshot: { ms, zones },
  } = drawState;
  const colourOf = (/** @type {Zone} */ zone) =>
    isDanger(drawState, zone) ? COLOURS.danger : (drawState.sprites.get(zone.source)?.colour ?? COLOURS.heal);
  for (const zone of zones) {
    const [colour, whole, pending] = [colourOf(zone), areaPath(camera, zone.ground), ms < zone.lands_ms];
    fill(ctx, whole, colour, pending ? 0.1 : 0.16);
    if (pending)
      fill(ctx, areaPath(camera, zone.ground, (ms - zone.since_ms) / (zone.lands_ms - zone.since_ms)), colour, 0.24);
    stroke(ctx, whole, { colour, width: 1.5, alpha: 0.9, dash: isDanger(drawState, zone) ? [] : [5, 5] });
    const round = "circle" in zone.ground.shape || "ring" in zone.ground.shape;
    const size = areaExtent(zone.ground) * camera.scale;
    const label = offsetPoint(
      camera.toScreen(zone.ground.at),
      round ? TAU / 4 : radians(zone.ground.facing),
      size * 0.62,
    );
    const countdown = pending ? ` ${((zone.lands_ms - ms) / 1000).toFixed(1)}` : "";
    if (size > 30) drawText(ctx, zone.ability + countdown, label, { colour, size: 11 });
  }
  for (const zone of history.zones(ms - FLASH_MS)) {
    const age = (ms - zone.lands_ms) / FLASH_MS;
    // A cancelled telegraph must not flash, so check that the zone still existed just before it was due to land.
    const landed = () =>
      history
        .zones(zone.lands_ms - 1)
        .some((other) => other.source === zone.source && other.since_ms === zone.since_ms);
    if (age >= 0 && age < 1 && landed()) fill(ctx, areaPath(camera, zone.ground), colourOf(zone), 0.55 * (1 - age));
  }
}
