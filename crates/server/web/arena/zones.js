// Draws AoE zones: telegraphs, which fill up until they land, and areas that linger on the ground.

import { fill, offsetPoint, radians, stroke, TAU } from "./drawing.js";
import { floorPath } from "./ground.js";
import { around, PRIORITY } from "./labels.js";
import { drawMechanic, mechanicColour } from "./mechanics.js";
import { COLOURS } from "./palette.js";
import { areaExtent, areaPath, isFrontal } from "./shapes.js";
import { outside, shadows } from "./shelter.js";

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

/** @param {DrawState} drawState @param {Zone} zone */
function shelterFrom(drawState, { ability, ground }) {
  return drawState.history.abilities.get(ability)?.needs_sight ? shadows(drawState, ground.at, areaExtent(ground)) : [];
}

/** @param {DrawState} drawState */
export function drawZones(drawState) {
  const { ctx, camera, history, snapshot, sprites } = drawState;
  const { ms, zones } = snapshot;
  const dangers = zones.filter((zone) => isDanger(drawState, zone));
  ctx.save();
  ctx.clip(floorPath(drawState));
  // A friendly area asks nothing of anyone, so it has no label and no flash.
  for (const zone of zones.filter((zone) => !dangers.includes(zone))) {
    const [colour, whole] = [sprites.get(zone.source)?.colour ?? COLOURS.heal, areaPath(camera, zone.ground)];
    fill(ctx, whole, colour, 0.03);
    stroke(ctx, whole, { colour, alpha: 0.3, dash: [3, 6] });
  }
  for (const zone of dangers) drawDanger(drawState, zone);
  for (const zone of history.zones(ms - FLASH_MS).filter((zone) => isDanger(drawState, zone))) {
    const [age, colour] = [(ms - zone.lands_ms) / FLASH_MS, mechanicColour(history.abilities.get(zone.ability))];
    // A cancelled telegraph must not flash, so check that the zone still existed just before it was due to land.
    const landed = () =>
      history
        .zones(zone.lands_ms - 1)
        .some((other) => other.source === zone.source && other.since_ms === zone.since_ms);
    if (age >= 0 && age < 1 && landed())
      outside(drawState, shelterFrom(drawState, zone), () =>
        fill(ctx, areaPath(camera, zone.ground), colour, 0.4 * (1 - age)),
      );
  }
  ctx.restore();
  for (const zone of dangers) drawMechanic(drawState, zone, mechanicColour(history.abilities.get(zone.ability)));
  labelDangers(drawState, dangers);
}

/** @param {DrawState} drawState @param {Zone} zone */
function drawDanger(drawState, zone) {
  const { ctx, camera, history, snapshot } = drawState;
  const ability = history.abilities.get(zone.ability);
  const [colour, whole, isPending] = [
    mechanicColour(ability),
    areaPath(camera, zone.ground),
    snapshot.ms < zone.lands_ms,
  ];
  stroke(ctx, whole, { colour, width: 1.5, alpha: 0.9 });
  // An area that nobody is meant to leave can cover the room, so its symbol speaks for it.
  if (UNFILLED.has(ability?.mechanic ?? "")) return;
  const shelter = shelterFrom(drawState, zone);
  outside(drawState, shelter, () => {
    fill(ctx, whole, colour, isPending ? 0.16 : 0.24);
    const progress = (snapshot.ms - zone.since_ms) / (zone.lands_ms - zone.since_ms);
    if (isPending) fill(ctx, areaPath(camera, zone.ground, progress), colour, 0.16);
  });
  const safe = new Path2D();
  shelter.forEach((shadow) => safe.addPath(shadow));
  ctx.save();
  ctx.clip(whole, "evenodd");
  Object.assign(ctx, { fillStyle: COLOURS.heal, globalAlpha: 0.16 });
  ctx.fill(safe);
  ctx.restore();
}

/** Names each area and counts it down. Of several alike, only the first is named. @param {DrawState} drawState @param {Zone[]} zones */
function labelDangers({ camera, history, labels, looks, snapshot: { ms } }, zones) {
  const named = new Set();
  for (const zone of zones) {
    const [size, colour] = [
      areaExtent(zone.ground) * camera.scale,
      mechanicColour(history.abilities.get(zone.ability)),
    ];
    const angle = isFrontal(zone.ground) ? radians(zone.ground.facing) : TAU / 4;
    const at = offsetPoint(camera.toScreen(zone.ground.at), angle, Math.min(size * 0.7, 110));
    const [timer, kind] = [
      ms < zone.lands_ms ? ((zone.lands_ms - ms) / 1000).toFixed(1) : "",
      `${zone.ability} ${ms < zone.lands_ms}`,
    ];
    const text = `${named.has(kind) ? "" : looks.ability(zone.ability).label} ${timer}`.trim();
    named.add(kind);
    if (text) labels.add(text, timer ? PRIORITY.timer : PRIORITY.name, { colour, size: timer ? 13 : 11 }, around(at));
  }
}
