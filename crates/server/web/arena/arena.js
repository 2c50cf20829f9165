// The top-down view: its layers, in order.

import { blank } from "../shared/dom.js";
import { distance } from "../shared/history.js";
import { Camera } from "./camera.js";
import { drawDangerMap, drawDirections } from "./danger.js";
import { drawBlows, drawNumbers, drawSpeech } from "./effects.js";
import { drawGround, drawScale } from "./ground.js";
import { drawAlliances, drawRanges, drawRoutes, drawTerritories } from "./overlays.js";
import { Banners } from "./palette.js";
import { drawPlates } from "./plates.js";
import { placeTokens } from "./shot.js";
import { drawTargetLines, drawTokens } from "./tokens.js";
import { drawZones } from "./zones.js";

/** @import { History, Picture } from "../shared/history.js" */
/** @import { Place } from "../shared/types.js" */
/** @import { Shot } from "./shot.js" */

export class Arena {
  camera = new Camera();
  banners = new Banners("");
  /** The layers that can be switched, and are on. @type {Set<string>} */
  overlays = new Set(["names", "numbers"]);
  /** @type {Shot | undefined} */
  #shot;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /**
   * @param {History} history
   * @param {Picture} picture
   * @param {string | null} selected
   * @param {(camera: Camera) => void} aim Moves the camera, once its size is known.
   * @returns {Shot} For a page to draw more on.
   */
  draw(history, picture, selected, aim) {
    const { pen, width, height } = blank(this.canvas);
    if (this.#shot?.history !== history) this.banners = new Banners(history.stage.party);
    this.banners.meet([...picture.units.values()]);
    aim(Object.assign(this.camera, { width, height }));
    const tokens = placeTokens(picture, this.camera, this.banners);
    const shot = (this.#shot = { pen, camera: this.camera, history, picture, tokens, selected });
    const on = (/** @type {string} */ overlay) => this.overlays.has(overlay);

    drawGround(shot);
    if (on("ranges")) drawRanges(shot);
    if (on("territories")) drawTerritories(shot);
    if (on("routes")) drawRoutes(shot);
    if (on("danger")) drawDangerMap(shot);
    drawZones(shot);
    if (on("alliances")) drawAlliances(shot);
    drawTargetLines(shot);
    drawBlows(shot);
    drawTokens(shot);
    if (on("danger")) drawDirections(shot);
    if (on("numbers")) drawNumbers(shot);
    drawPlates(shot, on("names"));
    drawSpeech(shot);
    drawScale(shot);
    return shot;
  }

  /** The unit under a pixel, the living before the dead. @param {Place} pixel */
  unitAt(pixel) {
    const near = [...(this.#shot?.tokens.values() ?? [])].filter(
      (token) => distance(token.at, pixel) <= token.radius + 8,
    );
    const rank = (/** @type {typeof near[0]} */ token) => distance(token.at, pixel) + (token.unit.health ? 0 : 100);
    return near.sort((a, b) => rank(a) - rank(b))[0]?.unit.name ?? null;
  }
}
