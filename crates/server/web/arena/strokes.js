// The few strokes that everything in the arena is drawn with. All are in pixels.

import { INK } from "./palette.js";

/** @import { Place } from "../shared/types.js" */
/** @typedef {{ colour: string, width?: number, dash?: number[], alpha?: number }} Style */

export const TURN = 2 * Math.PI;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {Style} style
 */
export function stroke(pen, path, { colour, width = 1, dash = [], alpha = 1 }) {
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: width,
    globalAlpha: alpha,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.setLineDash(dash);
  pen.stroke(path);
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {string} colour */
export function paint(pen, path, colour, alpha = 1) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
  pen.fill(path, "evenodd");
  pen.globalAlpha = 1;
}

/** @param {Place} centre @param {number} radius */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, Math.max(0, radius), 0, TURN);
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
export function box(x, y, width, height, corner = 0) {
  const path = new Path2D();
  path.roundRect(x, y, width, height, corner);
  return path;
}

/**
 * The pixel that lies `length` from another, at an angle anticlockwise from east.
 * @param {Place} from @param {number} angle @param {number} length @returns {Place}
 */
export function ahead([x, y], angle, length) {
  return [x + Math.cos(angle) * length, y - Math.sin(angle) * length];
}

/** @param {Place} from @param {Place} to */
export function bearing(from, to) {
  return Math.atan2(from[1] - to[1], to[0] - from[0]);
}

/** @param {number} degrees */
export function radians(degrees) {
  return (degrees * TURN) / 360;
}

/** @param {CanvasRenderingContext2D} pen @param {Place} from @param {Place} to @param {Style} style */
export function arrow(pen, from, to, style) {
  const back = bearing(to, from);
  stroke(pen, polyline([from, to]), style);
  stroke(pen, polyline([ahead(to, back + 0.45, 7), to, ahead(to, back - 0.45, 7)]), { ...style, dash: [] });
}

/** @param {number} size */
export function font(size, weight = 600) {
  return `${weight} ${size}px system-ui, sans-serif`;
}

/**
 * Centred text with a dark rim, so that it reads on anything.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Place} at
 * @param {{ colour?: string, size?: number, weight?: number, alpha?: number }} [style]
 */
export function write(pen, text, [x, y], { colour = INK.text, size = 12, weight = 600, alpha = 1 } = {}) {
  Object.assign(pen, { font: font(size, weight), textAlign: "center", textBaseline: "middle", globalAlpha: alpha });
  Object.assign(pen, { fillStyle: colour, strokeStyle: INK.shadow, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.globalAlpha = 1;
}
