// The client's copy of the room and its fight, and its estimate of the server's clock.

import { History } from "./history.js";

/** @import { Listing, LoadoutAbility, Own, Party, Sheet, Update, Welcome } from "./types.js" */

/** How much history is kept: enough for the longest visual effect. */
const HISTORY_MS = 12_000;

export class RoomState {
  /** The state that only this player is sent, such as cooldowns and the queued spell. @type {Own} */
  own = { speed: 0, destination: null, attacking: false, queued: null, global_ms: null, cooldowns: [] };
  /** The room and its seats. @type {Listing | undefined} */
  room;
  /** The level, gear and experience of the player's unit. @type {Sheet | undefined} */
  sheet;
  /** In a zone, the player's party and invitations. @type {Party | undefined} */
  party;
  /** Local time minus fight time: the `performance.now()` at which a frame for time 0 would have arrived. */
  #clockOffset = 0;
  /** The time of the first frame since the last reset. */
  #firstFrameMs = 0;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    /** The abilities of the player's unit, with its own numbers. @type {LoadoutAbility[]} */
    this.loadout = welcome.loadout;
    this.history = this.#newHistory();
  }

  get isRunning() {
    return this.room?.state === "running";
  }

  /** The player's unit, as of the latest frame. */
  get me() {
    return this.history.unit(this.welcome.seat, Infinity);
  }

  /** Every unit in sight by name, as of the latest frame. */
  get units() {
    return this.history.snapshot(Infinity).units;
  }

  /** @param {Update} frame */
  add(frame) {
    const clockOffset = performance.now() - frame.ms;
    this.own = frame.own ?? this.own;
    this.room = frame.room ?? this.room;
    this.sheet = frame.sheet ?? this.sheet;
    this.welcome.seat = this.sheet?.unit ?? this.welcome.seat;
    this.party = frame.party ?? this.party;
    this.loadout = frame.loadout ?? this.loadout;
    if (frame.reset)
      [this.history, this.#clockOffset, this.#firstFrameMs] = [this.#newHistory(), clockOffset, frame.ms];
    // Network delay only ever makes a frame late, so follow an early frame quickly and a late one slowly.
    if (this.isRunning)
      this.#clockOffset += (clockOffset - this.#clockOffset) * (clockOffset < this.#clockOffset ? 0.5 : 0.02);
    this.history.add(frame);
    // The party is the player's own team, which in a duel or a zone is not the encounter's.
    this.history.stage.party = this.me?.team ?? this.history.stage.party;
    this.history.forgetBefore(frame.ms - HISTORY_MS);
  }

  /** Whether the units in a frame of this time are up to date. Resets come only at such times. @param {number} ms */
  isSync(ms) {
    return (ms - this.#firstFrameMs) % this.welcome.sync_ms === 0;
  }

  /** The estimated fight time, in milliseconds: that of a frame which arrived at this instant. */
  now() {
    return this.room?.state === "waiting" ? 0 : performance.now() - this.#clockOffset;
  }

  /** The fight time to draw. It lags `now()` by enough that each unit has a later update to interpolate towards. */
  renderTime() {
    return Math.max(this.#firstFrameMs, this.now() - this.welcome.sync_ms - this.welcome.stage.step_ms);
  }

  #newHistory() {
    return new History({ ...this.welcome.stage }, this.welcome.sync_ms);
  }
}
