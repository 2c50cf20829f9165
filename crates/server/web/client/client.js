// A player's client: the connection, the mirrored state of the room, and the prediction of the player's movement.

import { MovementPredictor } from "./movement-prediction.js";
import { RoomState } from "./room-state.js";
import { Session } from "./session.js";

/** @import { Snapshot } from "./history.js" */
/** @import { JoinOptions, Status } from "./session.js" */
/** @import { Answer, Happening, Message, Request, Update, Welcome } from "./types.js" */

/**
 * What a client tells its listeners of.
 * @typedef {object} ClientEvents
 * @property {Welcome} welcome The player has entered a room, or has resumed in it. `state` is a new one.
 * @property {Update} frame A frame has been applied to `state`.
 * @property {Happening} event Something happened in the fight.
 * @property {Message} message One of the game's own messages has come.
 * @property {Status} status The state of the connection has changed.
 */

/** The error of a join that failed. */
export class JoinError extends Error {
  /** @param {Status} status */
  constructor({ reason, message }) {
    super(message || reason);
    /** The name of the refusal, such as `room_full`, or `lost` if the server could not be reached. */
    this.reason = reason;
  }
}

export class Client {
  /** The direction to walk in, in radians anticlockwise from east, or `null` to stand. `view` acts on it. @type {number | null} */
  heading = null;
  /** @type {Session} */
  #session;
  /** @type {{ state: RoomState, predictor: MovementPredictor } | undefined} */
  #room;
  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();
  #viewedAt = 0;

  /**
   * Creates a client that is not yet connected, so that listeners can be added first.
   * @param {string} url The server's WebSocket URL, such as `ws://127.0.0.1:7878/ws`.
   * @param {JoinOptions} join
   */
  constructor(url, join) {
    this.#session = new Session(url, join, {
      welcome: (welcome) => {
        const state = new RoomState(welcome);
        this.#room = { state, predictor: new MovementPredictor(state, this.#session) };
        this.#emit("welcome", welcome);
      },
      frame: (frame) => {
        this.#room?.predictor.applyFrame(frame);
        this.#emit("frame", frame);
        for (const event of frame.events ?? []) this.#emit("event", event);
        for (const message of frame.messages ?? []) this.#emit("message", message);
      },
      status: (status) => this.#emit("status", status),
    });
  }

  /**
   * Joins, and resolves once the first frame has come. From then on the client reconnects by itself.
   * @returns {Promise<this>} It is rejected with a `JoinError`.
   */
  connect() {
    return new Promise((resolve, reject) => {
      const stop = this.on("frame", () => (stop(), resolve(this)));
      this.on("status", (status) => status.state === "closed" && reject(new JoinError(status)));
      this.#session.open();
    });
  }

  /** The mirror of the room that the player is in. */
  get state() {
    if (!this.#room) throw new Error("the client has not joined yet: await connect() first");
    return this.#room.state;
  }

  get status() {
    return this.#session.status;
  }

  /** The smoothed time from sending a command to receiving its answer, in milliseconds. */
  get roundTrip() {
    return this.#session.roundTrip;
  }

  /**
   * What a new client needs to take this one's place, as after a page is reloaded. It can be stored as JSON, and has
   * no login token: add that to `join`.
   * @returns {{ url: string, join: JoinOptions }}
   */
  get ticket() {
    return { url: this.#session.url, join: { ...this.#session.join, token: undefined } };
  }

  /**
   * Adds a listener, and returns the function that removes it.
   * @template {keyof ClientEvents} Name
   * @param {Name} name
   * @param {(value: ClientEvents[Name]) => void} listener
   * @returns {() => void}
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * Sends a command or a request. The answer has a `refusal` and a `message` if it was refused, and the refusal is
   * `disconnected` if no answer can come.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  send(request) {
    return new Promise((resolve) => {
      if (!this.#session.send(request, resolve)) resolve({ seq: 0, refusal: "disconnected", message: "not connected" });
    });
  }

  /**
   * The units and ground areas to draw now. Others are interpolated a moment in the past, and the player's own unit is
   * predicted. Call it once for each rendered frame, as it also sends the moves that `heading` needs.
   * @returns {Snapshot}
   */
  view() {
    const { state } = this;
    const [snapshot, name, now] = [state.history.snapshot(state.renderTime()), state.welcome.seat, performance.now()];
    const predicted = !state.welcome.spectator && this.#room?.predictor.update(this.heading, now - this.#viewedAt);
    this.#viewedAt = now;
    if (state.me && predicted) snapshot.units.set(name, { ...state.me, name, ...predicted });
    return snapshot;
  }

  /** Gives up the seat, or logs the character out. */
  leave() {
    this.#session.leave();
  }

  /** @template {keyof ClientEvents} Name @param {Name} name @param {ClientEvents[Name]} value */
  #emit(name, value) {
    for (const listener of this.#listeners.get(name) ?? []) listener(value);
  }
}
