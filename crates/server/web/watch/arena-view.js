// The viewer's arena: adds overlay checkboxes, a legend, and a camera that follows the action.

import { Arena } from "../arena/arena.js";
import { enablePanAndZoom } from "../arena/camera.js";
import { unitIcon } from "../panels/unit-icon.js";
import { byId, createElement, onChange } from "../shared/dom.js";
import { distance } from "../client/history.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { History, Snapshot } from "../client/history.js" */

/** While the party is out of combat, the camera also keeps in view any unit this close to one of its members. */
const NEARBY_METRES = 32;
/** A fight that is further than this from every member of the party is not kept in view. */
const DISTANT_METRES = 100;
/** The time constant of the camera's easing: it covers about two thirds of the way in this time. */
const CAMERA_EASE_MS = 700;

/**
 * The positions to keep in view: the party, the fights around it, and nearby units while the party is out of combat.
 * @param {Snapshot} snapshot
 * @param {string} party
 */
function positionsToFollow({ units }, party) {
  const living = [...units.values()].filter((unit) => unit.health > 0);
  const heroes = living.filter((unit) => unit.team === party);
  const isNear = (/** @type {typeof living[0]} */ unit, /** @type {number} */ metres) =>
    heroes.some((hero) => distance(hero.at, unit.at) < metres);
  const fighting = heroes.some((hero) => hero.foes.length);
  const shown = living.filter(
    (unit) =>
      unit.team === party ||
      (unit.foes.length && (!heroes.length || isNear(unit, DISTANT_METRES))) ||
      (!fighting && isNear(unit, NEARBY_METRES)),
  );
  return (shown.length ? shown : living).map((unit) => unit.at);
}

/** The legend's entries: an icon for each role, and for up to eight factions. @param {DrawState} drawState */
function legend({ sprites }) {
  const all = [...sprites.values()];
  const entry = (/** @type {HTMLElement} */ icon, /** @type {string} */ name) => createElement("span", {}, icon, name);
  const roles = [...new Set(all.flatMap(({ unit }) => unit.role ?? []))];
  const sides = [...new Map(all.toReversed().map((sprite) => [sprite.unit.faction, sprite])).values()]
    .reverse()
    .slice(0, 8);
  return [
    ...roles.map((role) => entry(unitIcon({ role, rank: "normal", faction: null }, "#b9c3d1", true), role)),
    ...sides.map(({ unit: { faction }, factionColour, inParty }) =>
      entry(unitIcon({ role: null, rank: "normal", faction }, factionColour, inParty), faction ?? "no faction"),
    ),
  ];
}

/** @param {(name: string | null) => void} select */
export function arenaView(select) {
  const arena = new Arena(byId("arena", HTMLCanvasElement));
  const [follow, boxes] = [byId("follow", HTMLInputElement), [...byId("overlays").querySelectorAll("input")]];
  enablePanAndZoom(arena.canvas, arena.camera, (pixel) => select(arena.unitAt(pixel)));
  follow.onchange = () => (arena.camera.following = follow.checked);
  byId("zoom-in").onclick = () => arena.camera.zoom(1.3);
  byId("zoom-out").onclick = () => arena.camera.zoom(1 / 1.3);

  /** Hides the checkbox of each overlay that would draw nothing in this fight. */
  const showUsefulOverlays = onChange((/** @type {History} */ history) => {
    const units = [...history.snapshot(0).units.values()];
    const has = new Map([
      ["ranges", units.some((unit) => unit.social !== null)],
      ["routes", history.stage.routes.length > 0],
      ["territories", units.some((unit) => unit.territory)],
      [
        "alliances",
        units.some((unit) => unit.patron) ||
          history.events.some(({ event, ms }) => ms > 0 && /^(spawned|allied)$/.test(event)),
      ],
    ]);
    for (const box of boxes) /** @type {HTMLElement} */ (box.parentElement).hidden = has.get(box.value) === false;
  });

  let [lastMs, lastHistory] = [Infinity, /** @type {History | undefined} */ (undefined)];
  return {
    camera: arena.camera,
    /** @param {History} history @param {Snapshot} snapshot @param {string | null} selected @param {number} elapsed */
    draw(history, snapshot, selected, elapsed) {
      showUsefulOverlays(history);
      arena.overlays = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
      follow.checked = arena.camera.following;
      // Snap the camera, rather than ease it, after a seek or a change of fight.
      const fraction =
        history !== lastHistory || Math.abs(snapshot.ms - lastMs) > 1500 ? 1 : 1 - Math.exp(-elapsed / CAMERA_EASE_MS);
      const drawState = arena.draw(history, snapshot, selected, (camera) => {
        const chosen = snapshot.units.get(selected ?? "");
        if (camera.following)
          camera.fitTo([...positionsToFollow(snapshot, history.stage.party), ...(chosen ? [chosen.at] : [])], fraction);
      });
      if (history !== lastHistory) byId("legend").replaceChildren(...legend(drawState));
      [lastMs, lastHistory] = [snapshot.ms, history];
      return drawState;
    },
  };
}
