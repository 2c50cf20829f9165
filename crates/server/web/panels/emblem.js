// A unit's mark, small enough for a line of text.

import { drawEmblem } from "../arena/tokens.js";
import { make } from "../shared/dom.js";

/** @import { Unit } from "../shared/types.js" */

/**
 * @param {Pick<Unit, "role" | "rank" | "faction">} unit
 * @param {string} colour
 * @param {boolean} ours
 */
export function emblem(unit, colour, ours) {
  const canvas = make("canvas", {
    className: "emblem",
    width: 48,
    height: 48,
    role: "img",
    ariaLabel: unit.role ?? "",
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(3, 3);
  drawEmblem(pen, { unit, at: [8, 8], radius: 6.2, colour, ours });
  return canvas;
}
