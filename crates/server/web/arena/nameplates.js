// Nameplates: each unit's health bar, cast bar, name and stance.

import { iconsAndDots } from "./draw-state.js";
import { fill, rect } from "./drawing.js";
import { PRIORITY } from "./labels.js";
import { COLOURS } from "./palette.js";

/** @import { Place } from "../client/types.js" */
/** @import { DrawState, Sprite } from "./draw-state.js" */

/** Only this many units are given labels. */
const MOST_LABELLED = 120;
/** The stances that are shown as a label under the unit. */
const LABELLED_STANCES = ["searching", "ambushing", "fleeing", "returning"];

/**
 * Draws the bars of the living units, and asks for their labels. In a crowd, most lose those, and keep a bar only while hurt.
 * @param {DrawState} drawState
 * @param {boolean} showNames
 */
export function drawNameplates(drawState, showNames) {
  const { ctx, snapshot, selected, labels, looks, isDetailed } = drawState;
  const rank = (/** @type {Sprite} */ { unit, inParty }) =>
    (unit.name === selected ? 16 : 0) +
    (unit.rank === "boss" ? 8 : 0) +
    (unit.role === "tank" ? 4 : 0) +
    (inParty ? 2 : 0) +
    (unit.owner ? 0 : 1);
  const sprites = iconsAndDots(drawState).icons.filter((sprite) => sprite.unit.health > 0);
  sprites.sort((a, b) => rank(b) - rank(a));
  for (const sprite of sprites) {
    const [{ unit, radius }, [x, y]] = [sprite, sprite.at];
    const hasBars = isDetailed(sprite) || unit.health < 0.7 * unit.max_health;
    if (hasBars) drawBars(ctx, sprite, snapshot.ms, isDetailed(sprite));
    labels.keepClear([x - radius, y - radius, x + radius, y + radius + (hasBars ? 13 : 0)]);
  }
  for (const sprite of sprites.filter((it) => isDetailed(it) || it.unit.role === "tank").slice(0, MOST_LABELLED)) {
    const [{ unit, inParty, radius }, [x, y]] = [sprite, sprite.at];
    const isHostile = !inParty && unit.foes.some((foe) => drawState.sprites.get(foe)?.inParty);
    const [edge, under] = [radius * 1.15, y + radius * 1.15 + (unit.cast ? 26 : 21)];
    /** @type {(half: number) => Place[]} */
    const sides = (half) => [1, -1].map((side) => [x + side * (edge + half + 7), y]);
    const priority =
      unit.name === selected ? PRIORITY.mechanic : unit.rank === "boss" ? PRIORITY.keyName : PRIORITY.name;
    const style = { colour: isHostile ? COLOURS.hostile : COLOURS.text, size: radius > 14 ? 13 : radius > 8 ? 12 : 11 };
    if (showNames || unit.name === selected)
      labels.add((isHostile ? "! " : "") + looks.unit(unit.name), priority, style, (half) => [
        [x, y - edge - 13],
        ...sides(half),
        [x, under],
      ]);
    // The party's own casts are many, and ask nothing of anyone.
    const cast = unit.cast && (!inParty || unit.name === selected) && looks.ability(unit.cast.ability).label;
    const note = cast || (LABELLED_STANCES.includes(unit.stance ?? "") && unit.stance);
    if (note)
      labels.add(note, PRIORITY.name, { colour: cast ? COLOURS.cast : COLOURS.faint, size: 11 }, (half) => [
        [x, under],
        ...sides(half),
      ]);
  }
}

/** @param {CanvasRenderingContext2D} ctx @param {Sprite} sprite @param {number} ms @param {boolean} showsCast */
function drawBars(ctx, { unit, at: [x, y], radius }, ms, showsCast) {
  const [width, top, health] = [radius * 2.5, y + radius * 1.15 + (radius > 8 ? 8 : 4), unit.health / unit.max_health];
  /** @param {number} offsetY @param {number} height @param {number} fraction @param {string} colour */
  const bar = (offsetY, height, fraction, colour) => {
    fill(ctx, rect(x - width / 2 - 1, top + offsetY - 1, width + 2, height + 2, 2), COLOURS.shadow);
    fill(ctx, rect(x - width / 2, top + offsetY, width, height, 1), "#39424f");
    fill(ctx, rect(x - width / 2, top + offsetY, width * Math.max(0, Math.min(1, fraction)), height, 1), colour);
  };
  const thickness = radius > 8 ? 4 : 3;
  bar(0, thickness, health, health < 0.35 ? COLOURS.danger : COLOURS.heal);
  if (unit.cast && showsCast)
    bar(
      thickness + 2,
      thickness - 1,
      (ms - unit.cast.started_ms) / (unit.cast.ends_ms - unit.cast.started_ms),
      COLOURS.cast,
    );
}
