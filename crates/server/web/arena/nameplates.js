// Nameplates: each unit's health bar, cast bar, name and stance.

import { iconsAndDots } from "./draw-state.js";
import { drawText, fill, font, rect } from "./drawing.js";
import { COLOURS } from "./palette.js";

/** @import { Place } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Rect */

/** The stances that are shown as a label under the unit. */
const LABELLED_STANCES = ["searching", "ambushing", "fleeing", "returning"];

/**
 * Draws the bars of every living unit that has an icon, and each label for which there is room. Labels are placed in order of
 * priority, so the least important units lose theirs in a crowd.
 * @param {DrawState} drawState
 * @param {boolean} showNames
 */
export function drawNameplates(drawState, showNames) {
  const { ctx, snapshot, selected } = drawState;
  const priority = (/** @type {Sprite} */ { unit, inParty }) =>
    (unit.name === selected ? 16 : 0) +
    (unit.rank === "boss" ? 8 : 0) +
    (unit.role === "tank" ? 4 : 0) +
    (inParty ? 2 : 0) +
    (unit.owner ? 0 : 1);
  const sprites = iconsAndDots(drawState).icons.filter((sprite) => sprite.unit.health > 0);
  sprites.sort((a, b) => priority(b) - priority(a));
  /** The parts of the screen that units and labels already cover. @type {Rect[]} */
  const taken = sprites.map(({ at: [x, y], radius }) => [x - radius, y - radius, x + radius, y + radius + 13]);

  /**
   * Draws a label in the first free spot around a unit. A boss or the selected unit gets one even if none is free.
   * @param {string} text
   * @param {Sprite} sprite
   * @param {{ colour: string, size: number, below?: boolean }} style
   */
  const placeLabel = (text, { unit, at: [x, y], radius }, style) => {
    ctx.font = font(style.size);
    const [half, under] = [ctx.measureText(text).width / 2 + 1, y + radius * 1.15 + (unit.cast ? 26 : 21)];
    /** @type {Place[]} */
    const sides = [
      [x + radius * 1.15 + half + 7, y],
      [x - radius * 1.15 - half - 7, y],
    ];
    /** @type {Place[]} */
    const spots = style.below ? [[x, under], sides[0]] : [[x, y - radius * 1.15 - 13], ...sides, [x, under]];
    const boundsAt = (/** @type {Place} */ [x, y]) => /** @type {Rect} */ ([x - half, y - 6, x + half, y + 6]);
    const spot = spots.find((spot) => !taken.some((other) => overlap(other, boundsAt(spot))));
    if (!spot && unit.name !== selected && unit.rank !== "boss") return;
    taken.push(boundsAt(spot ?? spots[0]));
    drawText(ctx, text, spot ?? spots[0], style);
  };

  for (const sprite of sprites) drawBars(ctx, sprite, snapshot.ms);
  for (const sprite of sprites.slice(0, 120)) {
    const { unit, inParty, radius } = sprite;
    const hostile = !inParty && unit.foes.some((foe) => drawState.sprites.get(foe)?.inParty);
    const size = radius > 14 ? 13 : radius > 8 ? 12 : 11;
    if (showNames || unit.name === selected)
      placeLabel(hostile ? `! ${unit.name}` : unit.name, sprite, {
        colour: hostile ? COLOURS.hostile : COLOURS.text,
        size,
      });
    if (unit.cast && radius > 8) placeLabel(unit.cast.ability, sprite, { colour: COLOURS.cast, size: 11, below: true });
    else if (unit.stance && LABELLED_STANCES.includes(unit.stance))
      placeLabel(unit.stance, sprite, { colour: COLOURS.faint, size: 11, below: true });
  }
}

/** @param {Rect} a @param {Rect} b */
function overlap(a, b) {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

/** @param {CanvasRenderingContext2D} ctx @param {Sprite} sprite @param {number} ms */
function drawBars(ctx, { unit, at: [x, y], radius }, ms) {
  const [width, top, health] = [radius * 2.5, y + radius * 1.15 + (radius > 8 ? 8 : 4), unit.health / unit.max_health];
  /** @param {number} offsetY @param {number} height @param {number} fraction @param {string} colour */
  const bar = (offsetY, height, fraction, colour) => {
    fill(ctx, rect(x - width / 2 - 1, top + offsetY - 1, width + 2, height + 2, 2), COLOURS.shadow);
    fill(ctx, rect(x - width / 2, top + offsetY, width, height, 1), "#39424f");
    fill(ctx, rect(x - width / 2, top + offsetY, width * Math.max(0, Math.min(1, fraction)), height, 1), colour);
  };
  const thickness = radius > 8 ? 4 : 3;
  bar(0, thickness, health, health < 0.35 ? COLOURS.danger : COLOURS.heal);
  if (unit.cast)
    bar(
      thickness + 2,
      thickness - 1,
      (ms - unit.cast.started_ms) / (unit.cast.ends_ms - unit.cast.started_ms),
      COLOURS.cast,
    );
}
