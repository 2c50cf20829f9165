// The page's copy of its room, and its guess at the server's clock.

import { History } from "../shared/history.js";

/** @import { Listing, Own, Update, Welcome } from "../shared/types.js" */

/** How much of the past is kept: enough for the longest effect that is drawn. */
const MEMORY = 12_000;

export class Mirror {
  /** @type {Own} */
  own = { speed: 0, destination: null, attacking: false, queued: null, global_ms: null, cooldowns: [] };
  /** @type {Listing | undefined} */
  room;
  /** The local time at which the fight's time 0 would have arrived. */
  #origin = 0;
  /** The time of the first frame of this history. */
  #first = 0;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.history = this.#blank();
  }

  get isRunning() {
    return this.room?.state === "running";
  }

  /** The player's unit, as of the latest frame. */
  get me() {
    return this.history.unit(this.welcome.seat, Infinity);
  }

  /** @param {Update} frame */
  add(frame) {
    const origin = performance.now() - frame.ms;
    this.own = frame.own ?? this.own;
    this.room = frame.room ?? this.room;
    if (frame.reset) [this.history, this.#origin, this.#first] = [this.#blank(), origin, frame.ms];
    // A late frame says little about the clock, and an early one much.
    if (this.isRunning) this.#origin += (origin - this.#origin) * (origin < this.#origin ? 0.5 : 0.02);
    this.history.add(frame);
    this.history.forgetBefore(frame.ms - MEMORY);
  }

  /** The time in the fight, as the newest frame could have it. */
  now() {
    return this.room?.state === "waiting" ? 0 : performance.now() - this.#origin;
  }

  /** The time that is drawn: so far back that the next report of each unit has come. */
  shown() {
    return Math.max(this.#first, this.now() - this.welcome.sync_ms - this.welcome.stage.step_ms);
  }

  /** In a duel, the party is whichever side the player is on. */
  #blank() {
    const { stage, sync_ms, seat } = this.welcome;
    const team = this.room?.seats.find(({ unit }) => unit === seat)?.team;
    return new History({ ...stage, party: team ?? stage.party }, sync_ms);
  }
}
