// The arena as the viewer uses it: overlays to switch, a key, and a camera that follows the action.

import { Arena } from "../arena/arena.js";
import { panAndZoom } from "../arena/camera.js";
import { emblem } from "../panels/emblem.js";
import { find, make, onChange } from "../shared/dom.js";
import { distance } from "../shared/history.js";

/** @import { Shot } from "../arena/shot.js" */
/** @import { History, Picture } from "../shared/history.js" */

/** How near to the party a bystander must be to be kept in view, in metres. */
const NEARBY = 32;
/** The time in which the camera covers most of the way to where it should be. */
const GLIDE = 700;

/** The party, whoever is fighting, and whoever is near the party. @param {Picture} picture @param {string} party */
function action({ units }, party) {
  const living = [...units.values()].filter((unit) => unit.health > 0);
  const ours = living.filter((unit) => unit.team === party);
  const near = (/** @type {typeof living[0]} */ unit) => ours.some((hero) => distance(hero.at, unit.at) < NEARBY);
  const fighting = ours.some((hero) => hero.foes.length);
  const shown = living.filter((unit) => unit.team === party || unit.foes.length || (!fighting && near(unit)));
  return (shown.length ? shown : living).map((unit) => unit.at);
}

/** @param {Shot} shot */
function key({ tokens }) {
  const all = [...tokens.values()];
  const entry = (/** @type {HTMLElement} */ mark, /** @type {string} */ name) => make("span", {}, mark, name);
  const roles = [...new Set(all.flatMap(({ unit }) => unit.role ?? []))];
  const sides = [...new Map(all.toReversed().map((token) => [token.unit.faction, token])).values()]
    .reverse()
    .slice(0, 8);
  return [
    ...roles.map((role) => entry(emblem({ role, rank: "normal", faction: null }, "#b9c3d1", true), role)),
    ...sides.map(({ unit: { faction }, colour, ours }) =>
      entry(emblem({ role: null, rank: "normal", faction }, colour, ours), faction ?? "no faction"),
    ),
  ];
}

/** @param {(name: string | null) => void} select */
export function stage(select) {
  const arena = new Arena(find("arena", HTMLCanvasElement));
  const [follow, boxes] = [find("follow", HTMLInputElement), [...find("overlays").querySelectorAll("input")]];
  panAndZoom(arena.canvas, arena.camera, (pixel) => select(arena.unitAt(pixel)));
  follow.onchange = () => (arena.camera.follows = follow.checked);
  find("zoom-in").onclick = () => arena.camera.zoom(1.3);
  find("zoom-out").onclick = () => arena.camera.zoom(1 / 1.3);

  /** Offers only the overlays that a fight has anything for. */
  const offer = onChange((/** @type {History} */ history) => {
    const units = [...history.picture(0).units.values()];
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

  let [lastMs, lastKey] = [Infinity, /** @type {History | undefined} */ (undefined)];
  return {
    camera: arena.camera,
    /** @param {History} history @param {Picture} picture @param {string | null} selected @param {number} elapsed */
    draw(history, picture, selected, elapsed) {
      offer(history);
      arena.overlays = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
      follow.checked = arena.camera.follows;
      // After a jump in time there is nothing to glide from.
      const share = history !== lastKey || Math.abs(picture.ms - lastMs) > 1500 ? 1 : 1 - Math.exp(-elapsed / GLIDE);
      const shot = arena.draw(history, picture, selected, (camera) => {
        const chosen = picture.units.get(selected ?? "");
        if (camera.follows)
          camera.frame([...action(picture, history.stage.party), ...(chosen ? [chosen.at] : [])], share);
      });
      if (history !== lastKey) find("key").replaceChildren(...key(shot));
      [lastMs, lastKey] = [picture.ms, history];
      return shot;
    },
  };
}
