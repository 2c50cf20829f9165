// Draws a map's walls, pits and doors. A frame costs by what is in view, and never by the size of the map.

import { levelOf } from "../client/level.js";
import { fill, stroke } from "./drawing.js";
import { PRIORITY } from "./labels.js";
import { COLOURS } from "./palette.js";

/** @import { Box, PolygonTree } from "../client/level.js" */
/** @import { Camera } from "./camera.js" */
/** @import { DrawState } from "./draw-state.js" */

/** With more corners than this in view, a picture of the whole map is drawn in place of the polygons. */
const MOST_CORNERS = 6000;
/** The pixels along the longer side of that picture. */
const PICTURE_SIDE = 2048;
/** Doors are named from this zoom on, in pixels per metre. */
const NAMING_SCALE = 6;

/** @type {WeakMap<PolygonTree, HTMLCanvasElement>} */
const pictures = new WeakMap();

/** @param {Pick<DrawState, "ctx" | "camera" | "history" | "snapshot" | "labels">} drawState */
export function drawMap({ ctx, camera, history, snapshot, labels }) {
  const { walls, pits, doors } = levelOf(history.stage);
  const view = /** @type {Box} */ ([...camera.toWorld([0, camera.height]), ...camera.toWorld([camera.width, 0])]);
  drawPolygons(ctx, camera, view, pits, COLOURS.pit);
  drawPolygons(ctx, camera, view, walls, COLOURS.rock);
  for (const [name, door] of doors) {
    const pieces = door.piecesIn(view);
    if (!pieces.length) continue;
    const [path, isOpen] = [toPath(pieces, camera.toScreen([0, 0]), camera.scale), snapshot.openDoors.includes(name)];
    if (!isOpen) fill(ctx, path, COLOURS.door);
    stroke(ctx, path, { colour: COLOURS.door, width: 1.5, dash: isOpen ? [4, 4] : [] });
    const [x, y] = camera.toScreen([(door.box[0] + door.box[2]) / 2, door.box[3]]);
    const label = `${name} (${isOpen ? "open" : "closed"})`;
    if (camera.scale >= NAMING_SCALE)
      labels.add(label, PRIORITY.scenery, { colour: COLOURS.door, size: 11, weight: 400 }, [[x, y]]);
  }
}

/** @param {CanvasRenderingContext2D} ctx @param {Camera} camera @param {Box} view @param {PolygonTree} tree @param {string} colour */
function drawPolygons(ctx, camera, view, tree, colour) {
  const pieces = tree.piecesIn(view);
  if (pieces.reduce((sum, piece) => sum + piece.corners, 0) <= MOST_CORNERS)
    return fill(ctx, toPath(pieces, camera.toScreen([0, 0]), camera.scale), colour);
  const [west, south, east, north] = tree.box;
  const [x, y] = camera.toScreen([west, north]);
  const side = Math.max(east - west, north - south) * camera.scale;
  ctx.drawImage(picture(tree, colour), x, y, side, side);
}

/** A square picture of all the polygons, which is drawn once. @param {PolygonTree} tree @param {string} colour */
function picture(tree, colour) {
  const known = pictures.get(tree);
  if (known) return known;
  const canvas = Object.assign(document.createElement("canvas"), { width: PICTURE_SIDE, height: PICTURE_SIDE });
  const [west, south, east, north] = tree.box;
  const [ctx, scale] = [canvas.getContext("2d"), PICTURE_SIDE / Math.max(east - west, north - south)];
  if (ctx) fill(ctx, toPath([tree], [-west * scale, north * scale], scale), colour);
  pictures.set(tree, canvas);
  return canvas;
}

/**
 * One path of all the pieces, so that no seam shows between them.
 * @param {PolygonTree[]} pieces
 * @param {number[]} origin The pixel of the point [0, 0].
 * @param {number} scale
 */
function toPath(pieces, [left, top], scale) {
  const path = new Path2D();
  for (const polygon of pieces.flatMap((piece) => piece.polygons)) {
    // A last line closes each outline, as `closePath` takes longer the more a path already holds.
    path.moveTo(left + polygon[polygon.length - 2] * scale, top - polygon[polygon.length - 1] * scale);
    for (let at = 0; at < polygon.length; at += 2)
      path.lineTo(left + polygon[at] * scale, top - polygon[at + 1] * scale);
  }
  return path;
}
