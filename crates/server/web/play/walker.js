// The player's own movement. The page shows where the server will have the unit once it has heard
// every move that is on its way, so a key moves the unit at once at any latency.

import { between, distance } from "../shared/history.js";
import { stride } from "./walls.js";

/** @import { Place, Update } from "../shared/types.js" */
/** @import { Mirror } from "./mirror.js" */
/** @import { Session } from "./session.js" */

/** While a key is held, a goal this many seconds ahead is sent this many milliseconds apart. */
const GOAL = { ahead: 0.7, every: 150 };
/** A wrong guess fades over this time, unless it is wrong by this many metres. */
const MEND = { time: 120, jump: 4 };

export class Walker {
  /** The unit at the last sync. @type {{ ms: number, at: Place, goal: Place | null }} */
  #known = { ms: 0, at: [0, 0], goal: null };
  /** The moves since, each with the time at which the server starts it. @type {{ ms: number, goal: Place, answered: boolean }[]} */
  #moves = [];
  /** What is left of the last wrong guess. @type {Place} */
  #error = [0, 0];
  /** @type {number | null} */
  #angle = null;
  #sent = 0;

  /** @param {Mirror} mirror @param {Session} session */
  constructor(mirror, session) {
    this.mirror = mirror;
    this.session = session;
  }

  /**
   * Lets the mirror take a frame, and hides the jump that this makes in the guess.
   * @param {Update} frame
   */
  hear(frame) {
    const [before, { mirror }] = [this.#guess(), this];
    mirror.add(frame);
    if (frame.reset) this.#moves = [];
    if (mirror.me && (frame.units || frame.ms % mirror.welcome.sync_ms === 0)) {
      this.#known = { ms: frame.ms, at: mirror.me.at, goal: mirror.own.destination };
    }
    this.#mend(before);
  }

  /**
   * Where the unit is to be drawn.
   * @param {number | null} angle Where the keys point, if any is down.
   * @param {number} elapsed
   * @returns {{ at: Place, facing?: number }}
   */
  steer(angle, elapsed) {
    const { own, welcome, isRunning } = this.mirror;
    const [here, wanted] = [this.#guess(), isRunning && own.speed > 0 ? angle : null];
    if (wanted !== null && (wanted !== this.#angle || performance.now() - this.#sent > GOAL.every)) {
      this.#move(stride(welcome.stage, here, wanted, own.speed * GOAL.ahead));
    } else if (wanted === null && this.#angle !== null && isRunning) {
      // A stop would end wherever the server had got to. This ends where the player saw it end.
      this.#move(here);
    }
    this.#angle = wanted;
    this.#error = between([0, 0], this.#error, Math.exp(-elapsed / MEND.time));
    /** @type {Place} */
    const at = [here[0] + this.#error[0], here[1] + this.#error[1]];
    return wanted === null ? { at } : { at, facing: (wanted * 180) / Math.PI };
  }

  /** @param {Place} goal */
  #move(goal) {
    const move = { ms: this.mirror.now() + this.session.roundTrip, goal, answered: false };
    const sent = this.session.send({ do: "move", to: goal }, (answer, ms) => {
      const before = this.#guess();
      if (answer.refusal) this.#moves = this.#moves.filter((other) => other !== move);
      Object.assign(move, { ms: ms - this.mirror.welcome.stage.step_ms, answered: true });
      this.#mend(before);
    });
    if (sent) this.#moves.push(move);
    this.#sent = performance.now();
  }

  #guess() {
    const { own, isRunning } = this.mirror;
    let { ms, at, goal } = this.#known;
    this.#moves = this.#moves.filter((move) => !move.answered || move.ms >= this.#known.ms);
    const end = isRunning ? this.mirror.now() + this.session.roundTrip : ms;
    for (const next of [...this.#moves, { ms: end, goal: null }]) {
      const until = Math.max(ms, Math.min(next.ms, end));
      if (goal) at = between(at, goal, Math.min(1, (own.speed * (until - ms)) / 1000 / (distance(at, goal) || 1)));
      [ms, goal] = [until, next.goal];
    }
    return at;
  }

  /** @param {Place} before */
  #mend(before) {
    const after = this.#guess();
    /** @type {Place} */
    const error = [this.#error[0] + before[0] - after[0], this.#error[1] + before[1] - after[1]];
    this.#error = Math.hypot(...error) > MEND.jump ? [0, 0] : error;
  }
}
