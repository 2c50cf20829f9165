// `DrawState`, which every layer of the arena is given to draw one frame, and the layout of its unit sprites.

import { distance } from "../client/history.js";

/** @import { History, NamedUnit, Snapshot } from "../client/history.js" */
/** @import { Place } from "../client/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Labels } from "./labels.js" */
/** @import { Looks } from "./looks.js" */
/** @import { FactionColours } from "./palette.js" */

/**
 * A unit as it appears on the canvas. `at` and `radius` are in pixels.
 * @typedef {{ unit: NamedUnit, at: Place, radius: number, colour: string, factionColour: string, inParty: boolean, glyph?: string | null }} Sprite
 */

/**
 * Everything that is needed to draw one frame.
 * @typedef {object} DrawState
 * @property {CanvasRenderingContext2D} ctx
 * @property {Camera} camera
 * @property {History} history
 * @property {Snapshot} snapshot
 * @property {Map<string, Sprite>} sprites By unit name.
 * @property {string | null} selected The name of the selected unit.
 * @property {Labels} labels All the text, which is laid out and drawn last.
 * @property {Looks} looks
 * @property {(sprite: Sprite) => boolean} isDetailed Whether a unit gets its name, numbers and lines. In a crowd few do.
 */

/** With more fighting units than this in view, only bosses and the chosen units are shown in detail. */
const CROWD = 14;
/** With more living units than this in view, overlapping sprites are not separated, as that compares every pair. */
const MAX_SEPARATED = 150;
/** With more units than this in view, all but the party and the bosses are drawn as dots, with no ranges. */
export const MOST_ICONS = 300;

/**
 * Makes a sprite for each unit. Units do not collide, so sprites that overlap are pushed apart to keep each visible.
 * @param {Snapshot} snapshot
 * @param {Camera} camera
 * @param {FactionColours} factionColours
 * @param {Looks} looks
 */
export function layOutSprites(snapshot, camera, factionColours, looks) {
  const size = Math.max(6.5, Math.min(19, camera.scale * 0.58));
  /** @type {Sprite[]} */
  const sprites = [...snapshot.units.values()].map((unit) => ({
    unit,
    at: camera.toScreen(unit.at),
    radius: size * (unit.rank === "boss" ? 1.6 : unit.owner ? 0.8 : 1),
    // Outside the party, a colour tells the side.
    colour:
      (unit.team === factionColours.party && looks.kind(unit.kind)?.colour) || factionColours.colour(unit.faction),
    factionColour: factionColours.colour(unit.faction),
    glyph: looks.kind(unit.kind)?.glyph,
    inParty: unit.team === factionColours.party,
  }));
  const living = sprites.filter((sprite) => sprite.unit.health > 0 && isInView(camera, sprite.at));
  for (let round = 0; round < 4 && living.length <= MAX_SEPARATED; round++) {
    living.forEach((one, index) => living.slice(0, index).forEach((other) => separate(one, other, index)));
  }
  return new Map(sprites.map((sprite) => [sprite.unit.name, sprite]));
}

/**
 * Makes the test for `DrawState.isDetailed`.
 * @param {Pick<DrawState, "camera" | "sprites">} drawState
 * @param {(string | null)[]} chosen The selected unit and the player's.
 * @returns {DrawState["isDetailed"]}
 */
export function detailFilter({ camera, sprites }, chosen) {
  const busy = [...sprites.values()].filter(
    ({ unit, at }) => unit.health > 0 && unit.foes.length && isInView(camera, at),
  );
  return ({ unit }) => busy.length <= CROWD || unit.rank === "boss" || chosen.includes(unit.name);
}

/**
 * Whether a pixel is on the canvas, or near enough that a unit there may be partly visible.
 * @param {Camera} camera
 * @param {Place} pixel
 * @param {number} margin The pixels beyond the canvas that still count.
 */
export function isInView(camera, [x, y], margin = 60) {
  return x > -margin && y > -margin && x < camera.width + margin && y < camera.height + margin;
}

/**
 * The sprites in view that are drawn as icons, and those that a crowd has no room for.
 * @param {Pick<DrawState, "camera" | "sprites" | "selected">} drawState
 */
export function iconsAndDots({ camera, sprites, selected }) {
  const shown = [...sprites.values()].filter((sprite) => isInView(camera, sprite.at));
  if (shown.length <= MOST_ICONS) return { icons: shown, dots: [] };
  const icons = shown.filter(({ unit, inParty }) => inParty || unit.rank === "boss" || unit.name === selected);
  return { icons: icons.slice(0, MOST_ICONS), dots: shown };
}

/**
 * Pushes two overlapping sprites apart. The smaller one moves further.
 * @param {Sprite} one
 * @param {Sprite} other
 * @param {number} index
 */
function separate(one, other, index) {
  const overlap = one.radius + other.radius + Math.min(10, one.radius * 0.7) - distance(one.at, other.at);
  if (overlap <= 0) return;
  // An offset taken from the index gives two sprites on the very same pixel a direction to separate in.
  const [x, y] = [one.at[0] - other.at[0] + Math.cos(index * 2.4), one.at[1] - other.at[1] + Math.sin(index * 2.4)];
  const push = overlap / (Math.hypot(x, y) || 1) / (one.radius ** 2 + other.radius ** 2);
  one.at = [one.at[0] + x * push * other.radius ** 2, one.at[1] + y * push * other.radius ** 2];
  other.at = [other.at[0] - x * push * one.radius ** 2, other.at[1] - y * push * one.radius ** 2];
}
