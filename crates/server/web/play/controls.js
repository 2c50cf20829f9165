// The keyboard and the pointer, while a seat is taken.

import { isTyping } from "../shared/dom.js";

/** @import { Arena } from "../arena/arena.js" */
/** @import { Place } from "../shared/types.js" */
/** @import { Hands } from "./hands.js" */

/** By the place of a key, not its letter, so that any layout has them in a cluster. @type {Map<string, Place>} */
const WAYS = new Map([
  ["KeyW", [0, 1]],
  ["KeyA", [-1, 0]],
  ["KeyS", [0, -1]],
  ["KeyD", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowLeft", [-1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowRight", [1, 0]],
]);

export class Controls {
  /** Where the pointer is on the arena. @type {Place | undefined} */
  pointer;
  /** How much nearer than usual the camera is. */
  zoom = 1;
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {Arena} arena @param {() => Hands | undefined} current */
  constructor(arena, current) {
    this.arena = arena;
    const { canvas, camera } = arena;
    addEventListener("keydown", (event) => {
      const hands = current();
      if (hands && !isTyping(event) && !document.querySelector("dialog[open]") && this.#press(event, hands))
        event.preventDefault();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    canvas.onpointermove = (event) => (this.pointer = [event.offsetX, event.offsetY]);
    canvas.onpointerleave = () => (this.pointer = undefined);
    canvas.onclick = (event) => {
      /** @type {[Hands | undefined, Place]} */
      const [hands, pixel] = [current(), [event.offsetX, event.offsetY]];
      if (hands?.aiming) hands.use(hands.aiming, camera.toGround(pixel));
      else if (arena.unitAt(pixel) !== null) hands?.select(arena.unitAt(pixel));
    };
    canvas.addEventListener(
      "wheel",
      (event) => (this.zoom = Math.max(0.35, Math.min(2.5, this.zoom * Math.exp(-event.deltaY / 800)))),
      { passive: true },
    );
  }

  /** Where the held keys point, if anywhere. */
  get angle() {
    const [x, y] = [0, 1].map((axis) =>
      Math.sign([...this.#held].reduce((sum, key) => sum + (WAYS.get(key)?.[axis] ?? 0), 0)),
    );
    return x || y ? Math.atan2(y, x) : null;
  }

  /** The ground under the pointer, or without one, under the target. @param {Hands} hands */
  aim(hands) {
    const { history, me } = hands.mirror;
    return this.pointer
      ? this.arena.camera.toGround(this.pointer)
      : (history.unit(hands.target ?? "", Infinity) ?? me)?.at;
  }

  /** Acts on a key, and says whether it was ours. @param {KeyboardEvent} event @param {Hands} hands */
  #press({ code, repeat, shiftKey, target }, hands) {
    const [digit, isInArena] = [
      /^Digit(\d)$/.exec(code)?.[1],
      target === document.body || target === this.arena.canvas,
    ];
    if (WAYS.has(code)) this.#held.add(code);
    else if (digit !== undefined) {
      const ability = hands.slots[(Number(digit) + 9) % 10];
      if (!repeat) hands.use(ability, ability && hands.aiming === ability ? this.aim(hands) : undefined);
    } else if (code === "Tab" && !shiftKey && isInArena && hands.mirror.isRunning) {
      if (!repeat) hands.selectNext();
    } else if (code === "Escape") {
      hands.escape();
      this.arena.canvas.focus();
    } else return false;
    return true;
  }
}
