// Canvas drawing helpers: paths, strokes, fills, arrows and text. Lengths are in pixels, and angles in radians.

import { COLOURS } from "./palette.js";

/** @import { Place } from "../client/types.js" */
/** @typedef {{ colour: string, width?: number, dash?: number[], alpha?: number }} Style */

export const TAU = 2 * Math.PI;

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Path2D} path
 * @param {Style} style
 */
export function stroke(ctx, path, { colour, width = 1, dash = [], alpha = 1 }) {
  Object.assign(ctx, {
    strokeStyle: colour,
    lineWidth: width,
    globalAlpha: alpha,
    lineCap: "round",
    lineJoin: "round",
  });
  ctx.setLineDash(dash);
  ctx.stroke(path);
  ctx.setLineDash([]);
  ctx.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} ctx @param {Path2D} path @param {string} colour */
export function fill(ctx, path, colour, alpha = 1) {
  Object.assign(ctx, { fillStyle: colour, globalAlpha: alpha });
  ctx.fill(path, "evenodd");
  ctx.globalAlpha = 1;
}

/** @param {Place} centre @param {number} radius */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, Math.max(0, radius), 0, TAU);
  return path;
}

/** @param {Place[]} points */
export function polyline(points, closed = false) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  if (closed) path.closePath();
  return path;
}

/** @param {number} x @param {number} y @param {number} width @param {number} height */
export function rect(x, y, width, height, corner = 0) {
  const path = new Path2D();
  path.roundRect(x, y, width, height, corner);
  return path;
}

/**
 * The pixel at a distance of `length` from `from`, at an angle measured anticlockwise from east.
 * @param {Place} from @param {number} angle @param {number} length @returns {Place}
 */
export function offsetPoint([x, y], angle, length) {
  return [x + Math.cos(angle) * length, y - Math.sin(angle) * length];
}

/**
 * The angle from one pixel to another, anticlockwise from east.
 * @param {Place} from
 * @param {Place} to
 */
export function angleTo(from, to) {
  return Math.atan2(from[1] - to[1], to[0] - from[0]);
}

/** @param {number} degrees */
export function radians(degrees) {
  return (degrees * TAU) / 360;
}

/** @param {CanvasRenderingContext2D} ctx @param {Place} from @param {Place} to @param {Style} style */
export function drawArrow(ctx, from, to, style) {
  const back = angleTo(to, from);
  stroke(ctx, polyline([from, to]), style);
  stroke(ctx, polyline([offsetPoint(to, back + 0.45, 7), to, offsetPoint(to, back - 0.45, 7)]), { ...style, dash: [] });
}

/** @param {number} size */
export function font(size, weight = 600) {
  return `${weight} ${size}px system-ui, sans-serif`;
}

/**
 * Draws centred text with a dark outline, so that it is legible on any background.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} text
 * @param {Place} at
 * @param {{ colour?: string, size?: number, weight?: number, alpha?: number }} [style]
 */
export function drawText(ctx, text, [x, y], { colour = COLOURS.text, size = 12, weight = 600, alpha = 1 } = {}) {
  Object.assign(ctx, { font: font(size, weight), textAlign: "center", textBaseline: "middle", globalAlpha: alpha });
  Object.assign(ctx, { fillStyle: colour, strokeStyle: COLOURS.shadow, lineWidth: 3, lineJoin: "round" });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
  ctx.globalAlpha = 1;
}
