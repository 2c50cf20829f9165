// One drawing of the arena: what every layer is given.

import { distance } from "../shared/history.js";

/** @import { Actor, History, Picture } from "../shared/history.js" */
/** @import { Place } from "../shared/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Banners } from "./palette.js" */

/**
 * A unit on the canvas.
 * @typedef {{ unit: Actor, at: Place, radius: number, colour: string, ours: boolean }} Token
 */

/**
 * @typedef {object} Shot
 * @property {CanvasRenderingContext2D} pen
 * @property {Camera} camera
 * @property {History} history
 * @property {Picture} picture
 * @property {Map<string, Token>} tokens
 * @property {string | null} selected
 */

/** Beyond this many on the canvas, units are drawn exactly where they are. */
const CROWD = 150;

/**
 * Places each unit. Units do not collide, so those on one spot are eased apart to be told apart.
 * @param {Picture} picture
 * @param {Camera} camera
 * @param {Banners} banners
 */
export function placeTokens(picture, camera, banners) {
  const size = Math.max(6.5, Math.min(19, camera.scale * 0.58));
  /** @type {Token[]} */
  const tokens = [...picture.units.values()].map((unit) => ({
    unit,
    at: camera.toScreen(unit.at),
    radius: size * (unit.rank === "boss" ? 1.6 : unit.owner ? 0.8 : 1),
    colour: banners.colour(unit.faction),
    ours: unit.team === banners.party,
  }));
  const living = tokens.filter((token) => token.unit.health > 0 && isInView(camera, token.at));
  for (let round = 0; round < 4 && living.length <= CROWD; round++) {
    living.forEach((one, place) => living.slice(0, place).forEach((other) => easeApart(one, other, place)));
  }
  return new Map(tokens.map((token) => [token.unit.name, token]));
}

/** @param {Camera} camera @param {Place} pixel */
export function isInView(camera, [x, y]) {
  return x > -60 && y > -60 && x < camera.width + 60 && y < camera.height + 60;
}

/** @param {Token} one @param {Token} other @param {number} place */
function easeApart(one, other, place) {
  const overlap = one.radius + other.radius + Math.min(10, one.radius * 0.7) - distance(one.at, other.at);
  if (overlap <= 0) return;
  // A small bias of its own settles which way each goes when they coincide.
  const [x, y] = [one.at[0] - other.at[0] + Math.cos(place * 2.4), one.at[1] - other.at[1] + Math.sin(place * 2.4)];
  const push = overlap / (Math.hypot(x, y) || 1) / (one.radius ** 2 + other.radius ** 2);
  one.at = [one.at[0] + x * push * other.radius ** 2, one.at[1] + y * push * other.radius ** 2];
  other.at = [other.at[0] - x * push * one.radius ** 2, other.at[1] - y * push * one.radius ** 2];
}
