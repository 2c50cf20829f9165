// Keyboard and mouse input on the play page. It has an effect only while the player has a seat.

import { isTyping } from "../shared/dom.js";

/** @import { Arena } from "../arena/arena.js" */
/** @import { Place } from "../client/types.js" */
/** @import { PlayerActions } from "./player-actions.js" */

/**
 * The direction of each movement key. These are physical key codes, so WASD stays together on any keyboard layout.
 * @type {Map<string, Place>}
 */
const MOVE_KEYS = new Map([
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
  /** The pointer's position in canvas pixels, while it is over the arena. @type {Place | undefined} */
  pointer;
  /** The camera's zoom, as a multiple of the default. */
  zoom = 1;
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {Arena} arena @param {() => PlayerActions | undefined} currentActions */
  constructor(arena, currentActions) {
    this.arena = arena;
    const { canvas, camera } = arena;
    addEventListener("keydown", (event) => {
      const actions = currentActions();
      if (actions && !isTyping(event) && !document.querySelector("dialog[open]") && this.#handleKey(event, actions))
        event.preventDefault();
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    canvas.onpointermove = (event) => (this.pointer = [event.offsetX, event.offsetY]);
    canvas.onpointerleave = () => (this.pointer = undefined);
    canvas.onclick = (event) => {
      /** @type {[PlayerActions | undefined, Place]} */
      const [actions, pixel] = [currentActions(), [event.offsetX, event.offsetY]];
      if (actions?.aiming) actions.use(actions.aiming, camera.toWorld(pixel));
      else if (arena.unitAt(pixel) !== null) actions?.select(arena.unitAt(pixel));
    };
    canvas.addEventListener(
      "wheel",
      (event) => (this.zoom = Math.max(0.35, Math.min(2.5, this.zoom * Math.exp(-event.deltaY / 800)))),
      { passive: true },
    );
  }

  /** The direction of the held movement keys, in radians anticlockwise from east, or `null` for none. */
  get angle() {
    const [x, y] = [0, 1].map((axis) =>
      Math.sign([...this.#held].reduce((sum, key) => sum + (MOVE_KEYS.get(key)?.[axis] ?? 0), 0)),
    );
    return x || y ? Math.atan2(y, x) : null;
  }

  /**
   * The world position to aim at: under the pointer, or failing that at the target, or failing that at the player.
   * @param {PlayerActions} actions
   */
  aimPoint(actions) {
    const { history, me } = actions.roomState;
    return this.pointer
      ? this.arena.camera.toWorld(this.pointer)
      : (history.unit(actions.target ?? "", Infinity) ?? me)?.at;
  }

  /**
   * Handles a key press, and returns whether the key is one of the game's.
   * @param {KeyboardEvent} event
   * @param {PlayerActions} actions
   */
  #handleKey({ code, repeat, shiftKey, target }, actions) {
    const [digit, isInArena] = [
      /^Digit(\d)$/.exec(code)?.[1],
      target === document.body || target === this.arena.canvas,
    ];
    if (MOVE_KEYS.has(code)) this.#held.add(code);
    else if (digit !== undefined) {
      // Keys 1 to 9 are the first nine slots, and 0 is the tenth.
      const ability = actions.slots[(Number(digit) + 9) % 10];
      if (!repeat) actions.use(ability, ability && actions.aiming === ability ? this.aimPoint(actions) : undefined);
    } else if (code === "Tab" && !shiftKey && isInArena && actions.roomState.isRunning) {
      if (!repeat) actions.selectNext();
    } else if (code === "Escape") {
      actions.escape();
      this.arena.canvas.focus();
    } else return false;
    return true;
  }
}
