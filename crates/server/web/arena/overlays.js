// Open-world overlays: aggro radii (social ranges), territories, patrol routes and alliances.

import { distance, lerp } from "../client/history.js";
import { isInView, MOST_ICONS } from "./draw-state.js";
import { angleTo, circle, drawArrow, fill, offsetPoint, polyline, stroke } from "./drawing.js";
import { PRIORITY } from "./labels.js";
import { COLOURS } from "./palette.js";

/** @import { DrawState } from "./draw-state.js" */

/**
 * Draws the aggro radius of each unit that is not yet fighting, and of the selected unit.
 * @param {DrawState} drawState
 */
export function drawRanges({ ctx, camera, sprites, selected }) {
  const near = [...sprites.values()].filter(({ unit, at }) => isInView(camera, at, (unit.social ?? 0) * camera.scale));
  for (const { unit, colour } of near.length > MOST_ICONS ? [] : near) {
    if (unit.social === null || unit.health === 0 || (unit.stance === "engaged" && unit.name !== selected)) continue;
    const range = circle(camera.toScreen(unit.at), unit.social * camera.scale);
    fill(ctx, range, colour, 0.018);
    stroke(ctx, range, { colour, dash: [2, 5], alpha: unit.name === selected ? 0.9 : 0.3 });
  }
}

/** @param {DrawState} drawState */
export function drawTerritories({ ctx, camera, history, sprites, labels, looks }) {
  const regions = new Map(history.stage.territories);
  // Several teams can share one region, which is drawn once.
  for (const corners of new Map([...regions.values()].map((corners) => [`${corners}`, corners])).values()) {
    const outline = polyline(
      corners.map((corner) => camera.toScreen(corner)),
      true,
    );
    stroke(ctx, outline, { colour: COLOURS.faint, width: 2, dash: [14, 8], alpha: 0.5 });
  }
  for (const { unit, at, colour } of sprites.values()) {
    if (!unit.territory || unit.owner || unit.health === 0 || regions.has(unit.team)) continue;
    if (!isInView(camera, at, 2 * unit.territory[1] * camera.scale)) continue;
    const [centre, radius] = [camera.toScreen(unit.territory[0]), unit.territory[1] * camera.scale];
    stroke(ctx, circle(centre, radius), { colour, width: 2, dash: [14, 8], alpha: 0.5 });
    labels.add(`${looks.unit(unit.name)}'s territory`, PRIORITY.scenery, { colour, size: 11, weight: 400 }, [
      [centre[0], centre[1] + radius + 11],
    ]);
  }
}

/** Draws the patrol route of each team that has a living member. @param {DrawState} drawState */
export function drawRoutes({ ctx, camera, history, sprites }) {
  const living = [...sprites.values()].filter(({ unit }) => unit.health > 0);
  const byTeam = new Map(living.reverse().map((sprite) => [sprite.unit.team, sprite]));
  for (const [team, waypoints] of history.stage.routes) {
    const patroller = byTeam.get(team);
    if (!patroller) continue;
    const points = waypoints.map((waypoint) => camera.toScreen(waypoint));
    stroke(ctx, polyline(points, points.length > 2), { colour: patroller.colour, width: 1.5, alpha: 0.25 });
    for (const point of points) fill(ctx, circle(point, 3), patroller.colour, 0.5);
    points.slice(1).forEach((to, leg) => {
      const middle = lerp(points[leg], to, 0.5);
      drawArrow(ctx, offsetPoint(middle, angleTo(middle, to), -1), middle, {
        colour: patroller.colour,
        width: 1.5,
        alpha: 0.5,
      });
    });
  }
}

/**
 * Draws a dotted line from each unit to its owner or to the ally that it follows, with a ring at that end.
 * @param {DrawState} drawState
 */
export function drawAlliances({ ctx, sprites }) {
  for (const { unit, at } of sprites.values()) {
    const patron = unit.patron === null ? undefined : sprites.get(unit.patron);
    if (!patron || unit.health === 0 || distance(at, patron.at) < patron.radius + 8) continue;
    const end = offsetPoint(patron.at, angleTo(patron.at, at), patron.radius + 5);
    stroke(ctx, polyline([at, end]), { colour: COLOURS.heal, width: 3, dash: [0.1, 7], alpha: unit.owner ? 0.3 : 0.6 });
    stroke(ctx, circle(end, 3), { colour: COLOURS.heal, width: 1.5, alpha: 0.8 });
  }
}
