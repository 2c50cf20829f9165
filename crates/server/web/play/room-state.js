// The page's copy of its room, and its guess at the server's clock.

import { History } from "../shared/history.js";

/** @import { Listing, Own, Update, Welcome } from "../shared/types.js" */

/** How much of the past is kept: enough for the longest effect that is drawn. */
const HISTORY_MS = 12_000;

export class RoomState {
  /** @type {Own} */
  own = { speed: 0, destination: null, attacking: false, queued: null, global_ms: null, cooldowns: [] };
  /** @type {Listing | undefined} */
  room;
  /** The local time at which the fight's time 0 would have arrived. */
  #clockOffset = 0;
  /** The time of the first frame of this history. */
  #firstFrameMs = 0;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.history = this.#newHistory();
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
    const clockOffset = performance.now() - frame.ms;
    this.own = frame.own ?? this.own;
    this.room = frame.room ?? this.room;
    if (frame.reset)
      [this.history, this.#clockOffset, this.#firstFrameMs] = [this.#newHistory(), clockOffset, frame.ms];
    // A late frame says little about the clock, and an early one much.
    if (this.isRunning)
      this.#clockOffset += (clockOffset - this.#clockOffset) * (clockOffset < this.#clockOffset ? 0.5 : 0.02);
    this.history.add(frame);
    this.history.forgetBefore(frame.ms - HISTORY_MS);
  }

  /** The time in the fight, as the newest frame could have it. */
  now() {
    return this.room?.state === "waiting" ? 0 : performance.now() - this.#clockOffset;
  }

  /** The time that is drawn: so far back that the next report of each unit has come. */
  renderTime() {
    return Math.max(this.#firstFrameMs, this.now() - this.welcome.sync_ms - this.welcome.stage.step_ms);
  }

  /** In a duel, the party is whichever side the player is on. */
  #newHistory() {
    const { stage, sync_ms, seat } = this.welcome;
    const team = this.room?.seats.find(({ unit }) => unit === seat)?.team;
    return new History({ ...stage, party: team ?? stage.party }, sync_ms);
  }
}
