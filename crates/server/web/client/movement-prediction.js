// Client-side prediction of the player's own movement. The unit is drawn where the server will have it once every move
// in flight has arrived, so a key press moves it at once at any latency.

import { distance, lerp } from "./history.js";
import { slideAlongWalls } from "./wall-sliding.js";

/** @import { Place, Update } from "./types.js" */
/** @import { RoomState } from "./room-state.js" */
/** @import { Session } from "./session.js" */

/** While a key is held, a destination `aheadSeconds` of walking away is sent every `intervalMs`. */
const GOAL = { aheadSeconds: 0.7, intervalMs: 150 };
/** A prediction error fades with the time constant `fadeMs`. An error over `snapMetres` is corrected at once. */
const CORRECTION = { fadeMs: 120, snapMetres: 4 };

export class MovementPredictor {
  /**
   * The unit's position and destination in the server's last update.
   * @type {{ ms: number, at: Place, goal: Place | null }}
   */
  #confirmed = { ms: 0, at: [0, 0], goal: null };
  /**
   * The moves sent since that update, each with the time at which the server starts it. That time is an estimate until
   * the move is answered.
   * @type {{ ms: number, goal: Place, answered: boolean }[]}
   */
  #moves = [];
  /** The part of the prediction error that has not yet faded. It is added to the drawn position. @type {Place} */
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
   * Applies a server frame to the room state, and smooths over the jump that this causes in the predicted position.
   * @param {Update} frame
   */
  applyFrame(frame) {
    const [before, { roomState }] = [this.#predict(), this];
    roomState.add(frame);
    if (frame.reset) this.#moves = [];
    if (roomState.me && (frame.units || roomState.isSync(frame.ms))) {
      this.#confirmed = { ms: frame.ms, at: roomState.me.at, goal: roomState.own.destination };
    }
    this.#smoothCorrection(before);
  }

  /**
   * Sends a move if the input needs one, and returns where to draw the unit. Call it once for each rendered frame.
   * @param {number | null} angle The direction of the movement keys in radians, or `null` if none is held.
   * @param {number} elapsed The milliseconds since the last call.
   * @returns {{ at: Place, facing?: number }}
   */
  update(angle, elapsed) {
    const { own, welcome, isRunning } = this.roomState;
    const [here, wanted] = [this.#predict(), isRunning && own.speed > 0 ? angle : null];
    if (wanted !== null && (wanted !== this.#angle || performance.now() - this.#lastSentAt > GOAL.intervalMs)) {
      const openDoors = this.roomState.history.openDoors(Infinity);
      this.#sendMove(slideAlongWalls(welcome.stage, openDoors, here, wanted, own.speed * GOAL.aheadSeconds));
    } else if (wanted === null && this.#angle !== null && isRunning) {
      // A `stop` command would halt the unit wherever the server has it. A move ends where the player saw it stop.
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

  /** Replays the unconfirmed moves from the last confirmed position, up to one round trip from now. */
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

  /**
   * Adds the change in the prediction to the fading error, so that the drawn position does not jump.
   * @param {Place} before
   */
  #smoothCorrection(before) {
    const after = this.#predict();
    /** @type {Place} */
    const error = [this.#error[0] + before[0] - after[0], this.#error[1] + before[1] - after[1]];
    this.#error = Math.hypot(...error) > CORRECTION.snapMetres ? [0, 0] : error;
  }
}
