// The player's own movement. The page shows where the server will have the unit once it has heard
// every move that is on its way, so a key moves the unit at once at any latency.

import { distance, lerp } from "../shared/history.js";
import { slideAlongWalls } from "./wall-sliding.js";

/** @import { Place, Update } from "../shared/types.js" */
/** @import { RoomState } from "./room-state.js" */
/** @import { Session } from "./session.js" */

/** While a key is held, a goal this many seconds ahead is sent this many milliseconds apart. */
const GOAL = { aheadSeconds: 0.7, intervalMs: 150 };
/** A wrong guess fades over this time, unless it is wrong by this many metres. */
const CORRECTION = { fadeMs: 120, snapMetres: 4 };

export class MovementPredictor {
  /** The unit at the last sync. @type {{ ms: number, at: Place, goal: Place | null }} */
  #confirmed = { ms: 0, at: [0, 0], goal: null };
  /** The moves since, each with the time at which the server starts it. @type {{ ms: number, goal: Place, answered: boolean }[]} */
  #moves = [];
  /** What is left of the last wrong guess. @type {Place} */
  #error = [0, 0];
  /** @type {number | null} */
  #angle = null;
  #lastSentAt = 0;

  /** @param {RoomState} roomState @param {Session} session */
  constructor(roomState, session) {
    this.roomState = roomState;
    this.session = session;
  }

  /**
   * Lets the mirror take a frame, and hides the jump that this makes in the guess.
   * @param {Update} frame
   */
  applyFrame(frame) {
    const [before, { roomState }] = [this.#predict(), this];
    roomState.add(frame);
    if (frame.reset) this.#moves = [];
    if (roomState.me && (frame.units || frame.ms % roomState.welcome.sync_ms === 0)) {
      this.#confirmed = { ms: frame.ms, at: roomState.me.at, goal: roomState.own.destination };
    }
    this.#smoothCorrection(before);
  }

  /**
   * Where the unit is to be drawn.
   * @param {number | null} angle Where the keys point, if any is down.
   * @param {number} elapsed
   * @returns {{ at: Place, facing?: number }}
   */
  update(angle, elapsed) {
    const { own, welcome, isRunning } = this.roomState;
    const [here, wanted] = [this.#predict(), isRunning && own.speed > 0 ? angle : null];
    if (wanted !== null && (wanted !== this.#angle || performance.now() - this.#lastSentAt > GOAL.intervalMs)) {
      this.#sendMove(slideAlongWalls(welcome.stage, here, wanted, own.speed * GOAL.aheadSeconds));
    } else if (wanted === null && this.#angle !== null && isRunning) {
      // A stop would end wherever the server had got to. This ends where the player saw it end.
      this.#sendMove(here);
    }
    this.#angle = wanted;
    this.#error = lerp([0, 0], this.#error, Math.exp(-elapsed / CORRECTION.fadeMs));
    /** @type {Place} */
    const at = [here[0] + this.#error[0], here[1] + this.#error[1]];
    return wanted === null ? { at } : { at, facing: (wanted * 180) / Math.PI };
  }

  /** @param {Place} goal */
  #sendMove(goal) {
    const move = { ms: this.roomState.now() + this.session.roundTrip, goal, answered: false };
    const sent = this.session.send({ do: "move", to: goal }, (answer, ms) => {
      const before = this.#predict();
      if (answer.refusal) this.#moves = this.#moves.filter((other) => other !== move);
      Object.assign(move, { ms: ms - this.roomState.welcome.stage.step_ms, answered: true });
      this.#smoothCorrection(before);
    });
    if (sent) this.#moves.push(move);
    this.#lastSentAt = performance.now();
  }

  #predict() {
    const { own, isRunning } = this.roomState;
    let { ms, at, goal } = this.#confirmed;
    this.#moves = this.#moves.filter((move) => !move.answered || move.ms >= this.#confirmed.ms);
    const end = isRunning ? this.roomState.now() + this.session.roundTrip : ms;
    for (const next of [...this.#moves, { ms: end, goal: null }]) {
      const until = Math.max(ms, Math.min(next.ms, end));
      if (goal) at = lerp(at, goal, Math.min(1, (own.speed * (until - ms)) / 1000 / (distance(at, goal) || 1)));
      [ms, goal] = [until, next.goal];
    }
    return at;
  }

  /** @param {Place} before */
  #smoothCorrection(before) {
    const after = this.#predict();
    /** @type {Place} */
    const error = [this.#error[0] + before[0] - after[0], this.#error[1] + before[1] - after[1]];
    this.#error = Math.hypot(...error) > CORRECTION.snapMetres ? [0, 0] : error;
  }
}
