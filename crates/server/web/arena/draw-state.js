// One drawing of the arena: what every layer is given.

import { distance } from "../shared/history.js";

/** @import { History, NamedUnit, Snapshot } from "../shared/history.js" */
/** @import { Place } from "../shared/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { FactionColours } from "./palette.js" */

/**
 * A unit on the canvas.
 * @typedef {{ unit: NamedUnit, at: Place, radius: number, colour: string, inParty: boolean }} Sprite
 */

/**
 * @typedef {object} DrawState
 * @property {CanvasRenderingContext2D} ctx
 * @property {Camera} camera
 * @property {History} history
 * @property {Snapshot} snapshot
 * @property {Map<string, Sprite>} sprites
 * @property {string | null} selected
 */

/** Beyond this many on the canvas, units are drawn exactly where they are. */
const MAX_SEPARATED = 150;

/**
 * Places each unit. Units do not collide, so those on one spot are eased apart to be told apart.
 * @param {Snapshot} snapshot
 * @param {Camera} camera
 * @param {FactionColours} factionColours
 */
export function layOutSprites(snapshot, camera, factionColours) {
  const size = Math.max(6.5, Math.min(19, camera.scale * 0.58));
  /** @type {Sprite[]} */
  const sprites = [...snapshot.units.values()].map((unit) => ({
    unit,
    at: camera.toScreen(unit.at),
    radius: size * (unit.rank === "boss" ? 1.6 : unit.owner ? 0.8 : 1),
    colour: factionColours.colour(unit.faction),
    inParty: unit.team === factionColours.party,
  }));
  const living = sprites.filter((sprite) => sprite.unit.health > 0 && isInView(camera, sprite.at));
  for (let round = 0; round < 4 && living.length <= MAX_SEPARATED; round++) {
    living.forEach((one, index) => living.slice(0, index).forEach((other) => separate(one, other, index)));
  }
  return new Map(sprites.map((sprite) => [sprite.unit.name, sprite]));
}

/** @param {Camera} camera @param {Place} pixel */
export function isInView(camera, [x, y]) {
  return x > -60 && y > -60 && x < camera.width + 60 && y < camera.height + 60;
}

/** @param {Sprite} one @param {Sprite} other @param {number} index */
function separate(one, other, index) {
  const overlap = one.radius + other.radius + Math.min(10, one.radius * 0.7) - distance(one.at, other.at);
  if (overlap <= 0) return;
  // A small bias of its own settles which way each goes when they coincide.
  const [x, y] = [one.at[0] - other.at[0] + Math.cos(index * 2.4), one.at[1] - other.at[1] + Math.sin(index * 2.4)];
  const push = overlap / (Math.hypot(x, y) || 1) / (one.radius ** 2 + other.radius ** 2);
  one.at = [one.at[0] + x * push * other.radius ** 2, one.at[1] + y * push * other.radius ** 2];
  other.at = [other.at[0] - x * push * one.radius ** 2, other.at[1] - y * push * one.radius ** 2];
}
