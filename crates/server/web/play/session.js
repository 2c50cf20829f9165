// The WebSocket connection to a room. After a dropped connection it reconnects and resumes the seat.

import { WORDS } from "../shared/words.js";

/** @import { Answer, Join, Request, ServerMessage, Update, Welcome } from "../shared/types.js" */

/**
 * @typedef {object} Listener
 * @property {(welcome: Welcome) => void} welcome
 * @property {(frame: Update) => void} frame
 * @property {(why: string, final: boolean) => void} closed `final` is false if the session will try to reconnect.
 */

const PROTOCOL = 1;
/** When to reconnect. The server holds the seat after these close codes: connection lost, `too_fast` and `stalled`. */
const RETRY = { codes: [1006, 4002, 4003], intervalMs: 1000, maxTries: 60 };

export class Session {
  /** The smoothed time from sending a command to receiving its answer, in milliseconds. */
  roundTrip = 0;
  /** @type {WebSocket | undefined} */
  #socket;
  #seq = 0;
  #seated = false;
  #tries = 0;
  /**
   * The requests that await an answer, by sequence number.
   * @type {Map<number, { sent: number, onAnswer?: (answer: Answer, ms: number) => void }>}
   */
  #pending = new Map();

  /** @param {Omit<Join, "protocol">} join @param {Listener} listener */
  constructor(join, listener) {
    this.join = join;
    this.listener = listener;
    this.#connect();
  }

  /** The token that resumes this tab's seat in a room, or `null` if it has no seat there. @param {string} room */
  static resumeToken(room) {
    return sessionStorage.getItem(`seat ${room}`);
  }

  /**
   * @param {Request} request
   * @param {(answer: Answer, ms: number) => void} [onAnswer] Called with the answer and the time of its frame.
   * @returns {boolean} Whether the request was sent, which needs an open socket.
   */
  send(request, onAnswer) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#pending.set(++this.#seq, { sent: performance.now(), onAnswer });
    this.#socket.send(JSON.stringify({ seq: this.#seq, ...request }));
    return true;
  }

  /** Gives up the seat. */
  leave() {
    this.#tries = RETRY.maxTries;
    this.#socket?.close(1000);
    sessionStorage.removeItem(`seat ${this.join.room}`);
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws")));
    let refusal = "";
    socket.onopen = () => this.send({ do: "join", protocol: PROTOCOL, ...this.join });
    socket.onmessage = ({ data }) => {
      /** @type {ServerMessage} */
      const message = JSON.parse(data);
      if (message.type === "refused") refusal = message.message ?? "the join was refused";
      else if (message.type === "welcome") this.#handleWelcome(message);
      else if (message.type === "frame") {
        for (const answer of message.answers ?? []) this.#handleAnswer(answer, message.ms);
        this.listener.frame(message);
      }
    };
    socket.onclose = ({ code, reason }) => {
      const willRetry = this.#seated && RETRY.codes.includes(code) && this.#tries++ < RETRY.maxTries;
      this.#pending.clear();
      if (willRetry) setTimeout(() => this.#tries <= RETRY.maxTries && this.#connect(), RETRY.intervalMs);
      else sessionStorage.removeItem(`seat ${this.join.room}`);
      this.listener.closed(
        refusal || WORDS.closing[reason] || (code === 1000 ? "" : "the connection was lost"),
        !willRetry,
      );
    };
  }

  /** @param {Welcome} welcome */
  #handleWelcome(welcome) {
    [this.#seated, this.#tries, this.join.resume] = [true, 0, welcome.resume];
    sessionStorage.setItem(`seat ${this.join.room}`, welcome.resume);
    this.#handleAnswer({ seq: welcome.seq }, 0);
    this.listener.welcome(welcome);
  }

  /** @param {Answer} answer @param {number} ms */
  #handleAnswer(answer, ms) {
    const pending = this.#pending.get(answer.seq);
    if (!pending) return;
    this.#pending.delete(answer.seq);
    this.roundTrip += (performance.now() - pending.sent - this.roundTrip) * (this.roundTrip ? 0.1 : 1);
    pending.onAnswer?.(answer, ms);
  }
}
