// Draws AoE zones: telegraphs, which fill up until they land, and areas that linger on the ground.

import { drawText, fill, offsetPoint, radians, stroke, TAU } from "./drawing.js";
import { drawMechanic, mechanicColour } from "./mechanics.js";
import { COLOURS } from "./palette.js";
import { areaExtent, areaPath, isFrontal } from "./shapes.js";

/** @import { Zone } from "../client/types.js" */

/** @import { DrawState } from "./draw-state.js" */

/** How long an area flashes after its telegraph lands. */
const FLASH_MS = 300;
/** The mechanics whose areas are drawn as an outline only. */
const UNFILLED = new Set(["gaze", "knockback", "pull", "proximity"]);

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
    isDanger(drawState, zone)
      ? mechanicColour(history.abilities.get(zone.ability))
      : (drawState.sprites.get(zone.source)?.colour ?? COLOURS.heal);
  for (const zone of zones) {
    const [colour, whole, pending] = [colourOf(zone), areaPath(camera, zone.ground), ms < zone.lands_ms];
    // An area that nobody is meant to leave can cover the room, so its symbol speaks for it.
    const isFilled = !UNFILLED.has(history.abilities.get(zone.ability)?.mechanic ?? "");
    if (isFilled) fill(ctx, whole, colour, pending ? 0.1 : 0.16);
    if (pending && isFilled)
      fill(ctx, areaPath(camera, zone.ground, (ms - zone.since_ms) / (zone.lands_ms - zone.since_ms)), colour, 0.24);
    stroke(ctx, whole, { colour, width: 1.5, alpha: 0.9, dash: isDanger(drawState, zone) ? [] : [5, 5] });
    if (isDanger(drawState, zone)) drawMechanic(drawState, zone, colour);
    const size = areaExtent(zone.ground) * camera.scale;
    const labelAngle = isFrontal(zone.ground) ? radians(zone.ground.facing) : TAU / 4;
    const label = offsetPoint(camera.toScreen(zone.ground.at), labelAngle, Math.min(size * 0.62, 110));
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
