// The geometry of area shapes: their outline on the canvas, their size, and how deep a point lies in one.

import { circle, offsetPoint, polyline, radians, TAU } from "./drawing.js";

/** @import { Ground, Place, Shape } from "../client/types.js" */
/** @import { Camera } from "./camera.js" */

/**
 * A ring, a cone or an arc as one kind of shape: [inner radius, outer radius, full angle in degrees].
 * @param {Shape} shape
 * @returns {[number, number, number] | undefined}
 */
function asArc(shape) {
  if ("circle" in shape) return [0, shape.circle, 360];
  if ("ring" in shape) return [...shape.ring, 360];
  if ("cone" in shape) return [0, ...shape.cone];
  return "arc" in shape ? shape.arc : undefined;
}

/**
 * The corners of a shape with straight sides, each as [metres ahead of its origin, metres to the left].
 * @param {Shape} shape
 * @param {number} fraction
 * @returns {Place[]}
 */
function corners(shape, fraction) {
  /** @type {(back: number, front: number, side: number) => Place[]} */
  const box = (back, front, side) => [
    [back, side],
    [front, side],
    [front, -side],
    [back, -side],
  ];
  if ("line" in shape) return box(0, shape.line[0] * fraction, shape.line[1] / 2);
  if ("rectangle" in shape)
    return box(-shape.rectangle[0] / 2, shape.rectangle[0] / 2, (shape.rectangle[1] / 2) * fraction);
  if (!("cross" in shape)) return [];
  const [arm, side] = [Math.max(...shape.cross) / 2, (Math.min(...shape.cross) / 2) * fraction];
  /** @type {Place[]} */
  const quarter = [
    [arm, -side],
    [arm, side],
    [side, side],
  ];
  return [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ].flatMap(([cos, sin]) => quarter.map(([x, y]) => /** @type {Place} */ ([x * cos - y * sin, x * sin + y * cos])));
}

/**
 * The canvas path of an area. A `fraction` below 1 gives only the part that a filling telegraph has reached.
 * @param {Camera} camera
 * @param {Ground} ground
 */
export function areaPath(camera, { shape, at, facing }, fraction = 1) {
  const [origin, angle, scale, arc] = [camera.toScreen(at), radians(facing), camera.scale, asArc(shape)];
  if (!arc) {
    const toPixel = (/** @type {Place} */ [ahead, left]) =>
      offsetPoint(offsetPoint(origin, angle, ahead * scale), angle + TAU / 4, left * scale);
    return polyline(corners(shape, fraction).map(toPixel), true);
  }
  const [inner, outer, half] = [
    arc[0] * scale,
    Math.max(0, arc[0] + (arc[1] - arc[0]) * fraction) * scale,
    radians(arc[2] / 2),
  ];
  if (arc[2] === 360) {
    const path = circle(origin, outer);
    if (inner) path.addPath(circle(origin, inner));
    return path;
  }
  const path = new Path2D();
  path.arc(...origin, outer, -angle - half, -angle + half);
  path.arc(...origin, inner, -angle + half, -angle - half, true);
  path.closePath();
  return path;
}

/** How far an area extends from its origin, in metres. @param {Ground} ground */
export function areaExtent({ shape }) {
  return asArc(shape)?.[1] ?? Math.max(...corners(shape, 1).map(([ahead]) => ahead));
}

/** Whether an area starts at its origin and points somewhere, as a cone does. @param {Ground} ground */
export function isFrontal({ shape }) {
  return "cone" in shape || "line" in shape || "arc" in shape;
}

/**
 * How far a point is inside an area, in metres, or a negative number if it is outside. This is used only for drawing:
 * who is hit is decided by the engine.
 * @param {Ground} ground
 * @param {Place} place
 */
export function depthInside({ shape, at, facing }, [east, north]) {
  const [x, y, angle, arc] = [east - at[0], north - at[1], radians(facing), asArc(shape)];
  const [range, along, across] = [
    Math.hypot(x, y),
    x * Math.cos(angle) + y * Math.sin(angle),
    Math.abs(y * Math.cos(angle) - x * Math.sin(angle)),
  ];
  const inBox = (/** @type {number[]} */ [length, width]) => Math.min(length / 2 - Math.abs(along), width / 2 - across);
  if ("line" in shape) return Math.min(along, shape.line[0] - along, shape.line[1] / 2 - across);
  if ("rectangle" in shape) return inBox(shape.rectangle);
  if ("cross" in shape) return Math.max(inBox(shape.cross), inBox([shape.cross[1], shape.cross[0]]));
  const [inner, outer, degrees] = arc ?? [0, 0, 0];
  const angleToEdge = Math.max(-TAU / 4, Math.min(TAU / 4, radians(degrees / 2) - Math.atan2(across, along)));
  return Math.min(
    outer - range,
    inner ? range - inner : Infinity,
    degrees < 360 ? range * Math.sin(angleToEdge) : Infinity,
  );
}
