// The WebSocket connection to a server. It resumes after a drop, and follows a character to another server.

import { WORDS } from "./words.js";

/** @import { Answer, Join, Request, ServerMessage, Update, Welcome } from "./types.js" */

/**
 * What to join. `token` can be a function, which is then asked for a fresh token at every connection.
 * @typedef {Omit<Join, "protocol" | "token"> & { token?: string | null | (() => string | Promise<string>) }} JoinOptions
 */

/**
 * The state of the connection. While it is `stalled` nothing has come for 2 s, and only `closed` is final.
 * @typedef {object} Status
 * @property {"connecting" | "connected" | "stalled" | "reconnecting" | "closed"} state
 * @property {string} reason The name of a refusal or a close code, or else `lost`, `left` or empty.
 * @property {string} message The same in words, to show to the player.
 */

/**
 * @typedef {object} Listener
 * @property {(welcome: Welcome) => void} welcome
 * @property {(frame: Update) => void} frame
 * @property {(status: Status) => void} status
 */

const PROTOCOL = 1;
const RETRY = { intervalMs: 1000, giveUpMs: 90_000 };
/** A running fight sends a frame every second, so a longer silence is a stall, and in the end a lost connection. */
const SILENCE = { stalledMs: 2000, lostMs: 8000, checkMs: 500 };
/** After these the server keeps a seat. */
const TEMPORARY = ["lost", "too_fast", "stalled", "full"];
/** A stored character outlasts these too, as it does the server itself. */
const TEMPORARY_IN_ZONE = [
  "stopping",
  "draining",
  "room_failed",
  "unknown_room",
  "storage_lost",
  "storage_down",
  "character_in_use",
];
/** Closing with any code but 1000 keeps the seat. */
const [LEAVE, ABANDON] = [1000, 4999];

export class Session {
  /** The smoothed time from sending a command to receiving its answer, in milliseconds. */
  roundTrip = 0;
  /** @type {Status} */
  status = { state: "connecting", reason: "", message: "" };
  /** @type {WebSocket | undefined} */
  #socket;
  #seq = 0;
  /** @type {Listener} */
  #listener;
  /** When the server last sent anything, and whether it must keep doing so. */
  #heard = { at: 0, isExpected: false };
  /** When the session gives up reconnecting. It is undefined until the first welcome. @type {number | undefined} */
  #giveUpAt;
  /** The zone that the character last arrived in. @type {{ url: string, room: string } | undefined} */
  #home;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #watchdog;
  /**
   * The requests that await an answer, by sequence number.
   * @type {Map<number, { sent: number, onAnswer?: (answer: Answer, ms: number) => void }>}
   */
  #pending = new Map();

  /** @param {string} url @param {JoinOptions} join @param {Listener} listener */
  constructor(url, join, listener) {
    this.url = url;
    this.join = { ...join };
    this.#listener = listener;
  }

  open() {
    this.#watchdog = setInterval(() => this.#checkSilence(), SILENCE.checkMs);
    this.#connect();
  }

  /**
   * @param {Request} request
   * @param {(answer: Answer, ms: number) => void} [onAnswer] Called with the answer and the time of its frame. If the
   *   connection ends first, the refusal is `disconnected`, though the server may have carried the request out.
   * @returns {boolean} Whether the request was sent, which needs the player to be in a room.
   */
  send(request, onAnswer) {
    return ["connected", "stalled"].includes(this.status.state) && this.#write(request, onAnswer);
  }

  /** Gives up the seat, or logs the character out. */
  leave() {
    if (this.status.state === "closed") return;
    this.#drop(LEAVE);
    this.#setStatus("closed", "left", "");
  }

  /** @param {Request} request @param {(answer: Answer, ms: number) => void} [onAnswer] */
  #write(request, onAnswer) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#pending.set(++this.#seq, { sent: performance.now(), onAnswer });
    this.#socket.send(JSON.stringify({ ...request, seq: this.#seq }));
    return true;
  }

  async #connect() {
    try {
      const token = typeof this.join.token === "function" ? await this.join.token() : this.join.token;
      if (this.status.state === "closed") return;
      const socket = (this.#socket = new WebSocket(this.url));
      this.#heard = { at: performance.now(), isExpected: true };
      socket.onopen = () => this.#write({ do: "join", protocol: PROTOCOL, ...this.join, token });
      socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
      socket.onerror = () => this.#end("lost", "the connection was lost");
      socket.onclose = ({ reason }) => this.#end(reason || "lost", WORDS.closing[reason] ?? "the connection was lost");
    } catch (error) {
      this.#end("lost", String(error));
    }
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#heard.at = performance.now();
    if (message.type === "refused") this.#end(message.refusal ?? "refused", message.message ?? "");
    else if (message.type === "kicked") this.#end("kicked", message.message);
    else if (message.type === "welcome") this.#arrive(message);
    else if (message.type === "redirect") this.#moveTo(message.url, message.room);
    else if (message.type === "frame") {
      if (this.status.state === "stalled") this.#setStatus("connected", "", "");
      if (message.room) this.#heard.isExpected = message.room.state === "running";
      for (const answer of message.answers ?? []) this.#answer(answer, message.ms);
      this.#listener.frame(message);
    }
  }

  /** @param {Welcome} welcome */
  #arrive(welcome) {
    // A character in its party's room is found again through its zone.
    if (welcome.zone) this.#home = { url: this.url, room: welcome.room };
    const resume = welcome.spectator ? null : welcome.resume;
    Object.assign(this.join, {
      room: this.#home?.room ?? this.join.room,
      encounter: null,
      character: welcome.character,
      resume,
    });
    this.#giveUpAt = Infinity;
    this.#answer({ seq: welcome.seq }, 0);
    this.#setStatus("connected", "", "");
    this.#listener.welcome(welcome);
  }

  /** @param {string} url @param {string} room */
  #moveTo(url, room) {
    this.#drop(ABANDON);
    [this.url, this.join.room] = [url, room];
    if (this.#giveUpAt) this.#setStatus("reconnecting", "moved", WORDS.closing.moved);
    this.#connect();
  }

  /** Handles the end of a connection: tries again, goes back to the last zone, or closes. @param {string} reason @param {string} message */
  #end(reason, message) {
    if (this.status.state === "closed") return;
    this.#drop(ABANDON);
    const isTemporary = TEMPORARY.includes(reason) || (this.join.character && TEMPORARY_IN_ZONE.includes(reason));
    this.#giveUpAt &&= Math.min(this.#giveUpAt, performance.now() + RETRY.giveUpMs);
    if (isTemporary && performance.now() < (this.#giveUpAt ?? 0)) {
      this.#setStatus("reconnecting", reason, message);
      // The delay is random, so that all the players of a server do not come back in the same instant.
      setTimeout(() => this.#connect(), RETRY.intervalMs * (0.5 + Math.random()));
    } else if (this.#home && this.#home.room !== this.join.room) this.#moveTo(this.#home.url, this.#home.room);
    else this.#setStatus("closed", reason, message);
  }

  /** Closes the socket without waiting for the server, and answers the requests that it never will. @param {number} code */
  #drop(code) {
    const [socket, unanswered] = [this.#socket, [...this.#pending]];
    this.#socket = undefined;
    this.#pending.clear();
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onerror: null, onclose: null }).close(code);
    for (const [seq, { onAnswer }] of unanswered)
      onAnswer?.({ seq, refusal: "disconnected", message: "not connected" }, 0);
  }

  #checkSilence() {
    const silence = this.#socket && this.#heard.isExpected ? performance.now() - this.#heard.at : 0;
    // A login can take the server a while, so a connection that is not yet in a room gets longer.
    if (silence > SILENCE.lostMs * (this.status.state === "stalled" ? 1 : 3))
      this.#end("lost", "the server does not answer");
    else if (silence > SILENCE.stalledMs && this.status.state === "connected")
      this.#setStatus("stalled", "lost", "the server does not answer");
  }

  /** @param {Status["state"]} state @param {string} reason @param {string} message */
  #setStatus(state, reason, message) {
    if (state === "closed") clearInterval(this.#watchdog);
    this.#listener.status((this.status = { state, reason, message }));
  }

  /** @param {Answer} answer @param {number} ms */
  #answer(answer, ms) {
    const pending = this.#pending.get(answer.seq);
    if (!pending) return;
    this.#pending.delete(answer.seq);
    this.roundTrip += (performance.now() - pending.sent - this.roundTrip) * (this.roundTrip ? 0.1 : 1);
    pending.onAnswer?.(answer, ms);
  }
}
