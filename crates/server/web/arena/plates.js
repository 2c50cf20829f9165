// What hangs on a unit: its health, its cast and its name.

import { INK } from "./palette.js";
import { isInView } from "./shot.js";
import { box, font, paint, write } from "./strokes.js";

/** @import { Place } from "../shared/types.js" */
/** @import { Shot, Token } from "./shot.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Patch */

/** Stances that are worth a word under a name. */
const NOTABLE = ["searching", "ambushing", "fleeing", "returning"];

/**
 * Draws every bar, and each word that finds room. Those who matter most choose first.
 * @param {Shot} shot
 * @param {boolean} named
 */
export function drawPlates(shot, named) {
  const { pen, camera, picture, selected } = shot;
  const weight = (/** @type {Token} */ { unit, ours }) =>
    (unit.name === selected ? 16 : 0) +
    (unit.rank === "boss" ? 8 : 0) +
    (unit.role === "tank" ? 4 : 0) +
    (ours ? 2 : 0) +
    (unit.owner ? 0 : 1);
  const tokens = [...shot.tokens.values()].filter((token) => token.unit.health > 0 && isInView(camera, token.at));
  tokens.sort((a, b) => weight(b) - weight(a));
  /** @type {Patch[]} */
  const taken = tokens.map(({ at: [x, y], radius }) => [x - radius, y - radius, x + radius, y + radius + 13]);

  /**
   * @param {string} text
   * @param {Token} token
   * @param {{ colour: string, size: number, below?: boolean }} style
   */
  const place = (text, { unit, at: [x, y], radius }, style) => {
    pen.font = font(style.size);
    const [half, under] = [pen.measureText(text).width / 2 + 1, y + radius * 1.15 + (unit.cast ? 26 : 21)];
    /** @type {Place[]} */
    const sides = [
      [x + radius * 1.15 + half + 7, y],
      [x - radius * 1.15 - half - 7, y],
    ];
    /** @type {Place[]} */
    const spots = style.below ? [[x, under], sides[0]] : [[x, y - radius * 1.15 - 13], ...sides, [x, under]];
    const around = (/** @type {Place} */ [x, y]) => /** @type {Patch} */ ([x - half, y - 6, x + half, y + 6]);
    const spot = spots.find((spot) => !taken.some((patch) => overlap(patch, around(spot))));
    if (!spot && unit.name !== selected && unit.rank !== "boss") return;
    taken.push(around(spot ?? spots[0]));
    write(pen, text, spot ?? spots[0], style);
  };

  for (const token of tokens) drawBars(pen, token, picture.ms);
  for (const token of tokens.slice(0, 120)) {
    const { unit, ours, radius } = token;
    const angry = !ours && unit.foes.some((foe) => shot.tokens.get(foe)?.ours);
    const size = radius > 14 ? 13 : radius > 8 ? 12 : 11;
    if (named || unit.name === selected)
      place(angry ? `! ${unit.name}` : unit.name, token, { colour: angry ? INK.hostile : INK.text, size });
    if (unit.cast && radius > 8) place(unit.cast.ability, token, { colour: INK.cast, size: 11, below: true });
    else if (unit.stance && NOTABLE.includes(unit.stance))
      place(unit.stance, token, { colour: INK.faint, size: 11, below: true });
  }
}

/** @param {Patch} a @param {Patch} b */
function overlap(a, b) {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** @param {CanvasRenderingContext2D} pen @param {Token} token @param {number} ms */
function drawBars(pen, { unit, at: [x, y], radius }, ms) {
  const [width, top, health] = [radius * 2.5, y + radius * 1.15 + (radius > 8 ? 8 : 4), unit.health / unit.max_health];
  /** @param {number} down @param {number} height @param {number} share @param {string} colour */
  const bar = (down, height, share, colour) => {
    paint(pen, box(x - width / 2 - 1, top + down - 1, width + 2, height + 2, 2), INK.shadow);
    paint(pen, box(x - width / 2, top + down, width, height, 1), "#39424f");
    paint(pen, box(x - width / 2, top + down, width * Math.max(0, Math.min(1, share)), height, 1), colour);
  };
  const thick = radius > 8 ? 4 : 3;
  bar(0, thick, health, health < 0.35 ? INK.danger : INK.heal);
  if (unit.cast)
    bar(thick + 2, thick - 1, (ms - unit.cast.started_ms) / (unit.cast.ends_ms - unit.cast.started_ms), INK.cast);
}
