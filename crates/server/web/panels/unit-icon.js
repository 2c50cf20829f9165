// A unit's icon as a small canvas element, for use in a line of text.

import { drawUnitIcon } from "../arena/sprites.js";
import { createElement } from "../shared/dom.js";

/** @import { Unit } from "../client/types.js" */

/**
 * @param {Pick<Unit, "role" | "rank" | "faction">} unit
 * @param {string} colour
 * @param {boolean} inParty
 * @param {string | null} [glyph]
 */
export function unitIcon(unit, colour, inParty, glyph) {
  const canvas = createElement("canvas", {
    className: "unit-icon",
    width: 48,
    height: 48,
    role: "img",
    ariaLabel: unit.role ?? "",
  });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.scale(3, 3);
  drawUnitIcon(ctx, { unit, at: [8, 8], radius: 6.2, colour, inParty, glyph });
  return canvas;
}
