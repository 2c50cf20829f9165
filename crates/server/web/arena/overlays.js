// The open world's unseen geometry: social ranges, territories, routes and alliances.

import { between, distance } from "../shared/history.js";
import { INK } from "./palette.js";
import { ahead, arrow, bearing, circle, paint, polyline, stroke, write } from "./strokes.js";

/** @import { Shot } from "./shot.js" */

/** The ranges of those who are still looking for a fight, and of the selected. @param {Shot} shot */
export function drawRanges({ pen, camera, tokens, selected }) {
  for (const { unit, colour } of tokens.values()) {
    if (unit.social === null || unit.health === 0 || (unit.stance === "engaged" && unit.name !== selected)) continue;
    const range = circle(camera.toScreen(unit.at), unit.social * camera.scale);
    paint(pen, range, colour, 0.018);
    stroke(pen, range, { colour, dash: [2, 5], alpha: unit.name === selected ? 0.9 : 0.3 });
  }
}

/** @param {Shot} shot */
export function drawTerritories({ pen, camera, tokens }) {
  for (const { unit, colour } of tokens.values()) {
    if (!unit.territory || unit.owner || unit.health === 0) continue;
    const [centre, radius] = [camera.toScreen(unit.territory[0]), unit.territory[1] * camera.scale];
    stroke(pen, circle(centre, radius), { colour, width: 2, dash: [14, 8], alpha: 0.5 });
    write(pen, `${unit.name}'s territory`, [centre[0], centre[1] + radius + 11], { colour, size: 11, weight: 400 });
  }
}

/** @param {Shot} shot */
export function drawRoutes({ pen, camera, history, tokens }) {
  for (const [team, waypoints] of history.stage.routes) {
    const walker = [...tokens.values()].find(({ unit }) => unit.team === team && unit.health > 0);
    if (!walker) continue;
    const points = waypoints.map((waypoint) => camera.toScreen(waypoint));
    stroke(pen, polyline(points, points.length > 2), { colour: walker.colour, width: 1.5, alpha: 0.25 });
    for (const point of points) paint(pen, circle(point, 3), walker.colour, 0.5);
    points.slice(1).forEach((to, leg) => {
      const middle = between(points[leg], to, 0.5);
      arrow(pen, ahead(middle, bearing(middle, to), -1), middle, { colour: walker.colour, width: 1.5, alpha: 0.5 });
    });
  }
}

/** A beaded chain from each unit to whom it is allied with, ending in a ring. @param {Shot} shot */
export function drawAlliances({ pen, tokens }) {
  for (const { unit, at } of tokens.values()) {
    const patron = unit.patron === null ? undefined : tokens.get(unit.patron);
    if (!patron || unit.health === 0 || distance(at, patron.at) < patron.radius + 8) continue;
    const end = ahead(patron.at, bearing(patron.at, at), patron.radius + 5);
    stroke(pen, polyline([at, end]), { colour: INK.heal, width: 3, dash: [0.1, 7], alpha: unit.owner ? 0.3 : 0.6 });
    stroke(pen, circle(end, 3), { colour: INK.heal, width: 1.5, alpha: 0.8 });
  }
}
