// The viewer's keyboard shortcuts. The "Keys" dialog in watch.html lists them.

import { byId, isTyping } from "../shared/dom.js";

/** @import { Camera } from "../arena/camera.js" */
/** @import { Clock } from "./clock.js" */

/**
 * @param {Clock} clock
 * @param {Camera} camera
 * @param {(direction: number) => void} cycle Selects the next unit for 1, the previous for -1, and none for 0.
 */
export function bindShortcuts(clock, camera, cycle) {
  const help = byId("help", HTMLDialogElement);
  byId("help-open").onclick = () => help.showModal();
  byId("help-close").onclick = () => help.close();
  /** @type {Map<string, () => unknown>} */
  const keys = new Map(
    Object.entries({
      " ": () => clock.toggle(),
      k: () => clock.toggle(),
      ",": () => clock.stepBy(-1),
      ".": () => clock.stepBy(1),
      arrowleft: () => clock.seek(clock.ms - 1000),
      arrowright: () => clock.seek(clock.ms + 1000),
      "[": () => cycle(-1),
      "]": () => cycle(1),
      escape: () => cycle(0),
      w: () => camera.pan(0, 60),
      a: () => camera.pan(60, 0),
      s: () => camera.pan(0, -60),
      d: () => camera.pan(-60, 0),
      "+": () => camera.zoom(1.3),
      "=": () => camera.zoom(1.3),
      "-": () => camera.zoom(1 / 1.3),
      f: () => (camera.following = !camera.following),
      "?": () => help.showModal(),
    }),
  );
  addEventListener("keydown", (event) => {
    const [act, target] = [keys.get(event.key.toLowerCase()), /** @type {Element} */ (event.target)];
    const activatesControl = event.key === " " && target.matches("button, [type=checkbox]");
    if (!act || activatesControl || isTyping(event) || target.closest("dialog")) return;
    event.preventDefault();
    act();
  });
}
