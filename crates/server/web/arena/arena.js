// Renders the top-down view of a fight on a canvas, one layer after another. Both pages use it.

import { resetCanvas } from "../shared/dom.js";
import { distance } from "../client/history.js";
import { Camera } from "./camera.js";
import { drawDangerMap, drawSteering } from "./danger.js";
import { detailFilter, layOutSprites } from "./draw-state.js";
import { drawCombatText, drawHitEffects, drawSpeech } from "./effects.js";
import { drawGround, drawScaleBar } from "./ground.js";
import { Labels } from "./labels.js";
import { Looks } from "./looks.js";
import { drawMap } from "./map.js";
import { drawCalloutSpot, drawUnitMarkers } from "./mechanics.js";
import { drawNameplates } from "./nameplates.js";
import { drawAlliances, drawRanges, drawRoutes, drawTerritories } from "./overlays.js";
import { FactionColours } from "./palette.js";
import { drawBodies, drawSprites, drawTargetLines } from "./sprites.js";
import { drawZones } from "./zones.js";

/** @import { History, Snapshot } from "../client/history.js" */
/** @import { Place } from "../client/types.js" */
/** @import { DrawState } from "./draw-state.js" */

export class Arena {
  camera = new Camera();
  /** The name of the unit that this page plays, whose callout is shown in place of the selected unit's. @type {string | null} */
  player = null;
  factionColours = new FactionColours("");
  /** The names of the optional layers that are switched on. @type {Set<string>} */
  overlays = new Set(["names", "numbers"]);
  /** The state of the last frame drawn, kept for finding the unit under the pointer. @type {DrawState | undefined} */
  #lastDrawState;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /**
   * Draws one moment of a fight.
   * @param {History} history
   * @param {Snapshot} snapshot
   * @param {string | null} selected
   * @param {(camera: Camera) => void} moveCamera Moves the camera, once its size is known.
   * @returns {DrawState} The frame's state, with which a page can draw more on top.
   */
  draw(history, snapshot, selected, moveCamera) {
    const { ctx, width, height } = resetCanvas(this.canvas);
    if (this.#lastDrawState?.history !== history) this.factionColours = new FactionColours(history.stage.party);
    // In a zone, the player can change party.
    this.factionColours.party = history.stage.party;
    this.factionColours.assign([...snapshot.units.values()]);
    moveCamera(Object.assign(this.camera, { width, height }));
    const [{ camera }, looks, labels] = [this, Looks.of(history), new Labels()];
    const sprites = layOutSprites(snapshot, camera, this.factionColours, looks);
    const isDetailed = detailFilter({ camera, sprites }, [selected, this.player]);
    const drawState = (this.#lastDrawState = {
      ctx,
      camera,
      history,
      snapshot,
      sprites,
      selected,
      labels,
      looks,
      isDetailed,
    });
    const isOn = (/** @type {string} */ overlay) => this.overlays.has(overlay);

    drawGround(drawState);
    drawMap(drawState);
    if (isOn("ranges")) drawRanges(drawState);
    if (isOn("territories")) drawTerritories(drawState);
    if (isOn("routes")) drawRoutes(drawState);
    if (isOn("danger")) drawDangerMap(drawState);
    drawZones(drawState);
    drawBodies(drawState);
    drawUnitMarkers(drawState);
    if (isOn("alliances")) drawAlliances(drawState);
    drawTargetLines(drawState);
    drawHitEffects(drawState);
    drawSprites(drawState);
    if (isOn("danger")) drawSteering(drawState);
    if (isOn("numbers")) drawCombatText(drawState);
    drawNameplates(drawState, isOn("names"));
    drawSpeech(drawState);
    drawScaleBar(drawState);
    labels.draw(ctx);
    drawCalloutSpot(drawState, this.player ?? selected);
    return drawState;
  }

  /** The name of the unit under a pixel, or `null`. A living unit is preferred to a corpse. @param {Place} pixel */
  unitAt(pixel) {
    const near = [...(this.#lastDrawState?.sprites.values() ?? [])].filter(
      (sprite) => distance(sprite.at, pixel) <= sprite.radius + 8,
    );
    const rank = (/** @type {typeof near[0]} */ sprite) => distance(sprite.at, pixel) + (sprite.unit.health ? 0 : 100);
    return near.sort((a, b) => rank(a) - rank(b))[0]?.unit.name ?? null;
  }
}
