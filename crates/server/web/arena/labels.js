// Lays out all the text in the arena so that none covers another. What matters most is placed first, and what finds no
// room is left out.

import { drawText, font } from "./drawing.js";

/** @import { Place } from "../client/types.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Rect */
/** @typedef {{ colour?: string, size?: number, weight?: number, alpha?: number }} TextStyle */

/** The order in which texts are placed. Those up to `mechanic` may cover a unit, as they must be seen. */
export const PRIORITY = { timer: 0, mechanic: 1, speech: 2, keyName: 3, name: 4, number: 5, scenery: 6 };

/** `at`, and then places above and below it, for a text that may move to find room. @param {Place} at @returns {Place[]} */
export function around([x, y]) {
  return [0, 1, -1, 2, -2, 3, -3].map((rows) => [x, y + 16 * rows]);
}

export class Labels {
  /** @type {{ text: string, priority: number, style: TextStyle, spots: (halfWidth: number) => Place[] }[]} */
  #wanted = [];
  /** What no text but the most important may cover. @type {Rect[]} */
  #units = [];

  /**
   * Asks for a text to be drawn at the first of `spots` that is free.
   * @param {string} text
   * @param {number} priority
   * @param {TextStyle} style
   * @param {Place[] | ((halfWidth: number) => Place[])} spots Where its middle can be, best first.
   */
  add(text, priority, style, spots) {
    this.#wanted.push({ text, priority, style, spots: Array.isArray(spots) ? () => spots : spots });
  }

  /** @param {Rect} area */
  keepClear(area) {
    this.#units.push(area);
  }

  /** @param {CanvasRenderingContext2D} ctx */
  draw(ctx) {
    /** @type {Rect[]} */
    const texts = [];
    for (const { text, priority, style, spots } of this.#wanted.sort((one, other) => one.priority - other.priority)) {
      ctx.font = font(style.size ?? 12, style.weight);
      const [across, up] = [ctx.measureText(text).width / 2 + 2, (style.size ?? 12) / 2 + 1];
      const boundsAt = (/** @type {Place} */ [x, y]) => /** @type {Rect} */ ([x - across, y - up, x + across, y + up]);
      const isClearOf = (/** @type {Rect[]} */ taken) => (/** @type {Place} */ spot) =>
        !taken.some((other) => overlap(other, boundsAt(spot)));
      const free = spots(across).filter(isClearOf(texts));
      const spot = free.find(isClearOf(this.#units)) ?? (priority <= PRIORITY.mechanic ? free[0] : undefined);
      if (!spot) continue;
      texts.push(boundsAt(spot));
      drawText(ctx, text, spot, style);
    }
  }
}

/** @param {Rect} a @param {Rect} b */
function overlap(a, b) {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}
