// Every frame so far, arranged so that any moment can be looked up at once.

/** @import { Frame, Happening, Mind, Place, Stage, Unit, Zone } from "./types.js" */

/**
 * A unit at one moment, with its place and facing smoothed between steps.
 * @typedef {Unit & { name: string }} Actor
 */

/**
 * @typedef {object} Picture
 * @property {number} ms
 * @property {Map<string, Actor>} units In order of arrival.
 * @property {Zone[]} zones
 */

/**
 * How many of some things, which are in order of time, are at or before `ms`.
 * @param {{ ms: number }[]} things
 * @param {number} ms
 */
export function countUpTo(things, ms) {
  let [low, high] = [0, things.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (things[middle].ms <= ms) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A value over time.
 * @template T
 */
class Track {
  /** @type {{ ms: number, value: T }[]} */
  keys = [];

  /** @param {number} ms @param {T} value */
  set(ms, value) {
    this.keys.push({ ms, value });
  }

  /** @param {number} ms @returns {T | undefined} */
  at(ms) {
    return this.keys[countUpTo(this.keys, ms) - 1]?.value;
  }

  /**
   * The value at `ms`, gliding into each new one over the `window` before it.
   * @param {number} ms
   * @param {number} window
   * @param {(from: T, to: T, share: number) => T} blend
   */
  smoothAt(ms, window, blend) {
    const next = countUpTo(this.keys, ms);
    const [from, to] = [this.keys[next - 1], this.keys[next]];
    if (!from || !to) return from?.value;
    const start = Math.max(from.ms, to.ms - window);
    return ms <= start ? from.value : blend(from.value, to.value, (ms - start) / (to.ms - start));
  }

  /** @param {number} ms */
  forgetBefore(ms) {
    this.keys.splice(0, Math.max(0, countUpTo(this.keys, ms) - 1));
  }
}

/** What is known of one unit. Its state is `null` while it is away. */
class Life {
  /** @type {Track<Unit | null>} */
  state = new Track();
  /** @type {Track<Place>} */
  place = new Track();
  /** @type {Track<number>} */
  facing = new Track();
  /** @type {Track<Mind>} */
  mind = new Track();
}

/** Stands in for any field that a first patch lacks. @type {Unit} */
const NOBODY = {
  kind: "",
  team: "",
  faction: null,
  role: null,
  rank: "normal",
  owner: null,
  patron: null,
  at: [0, 0],
  facing: 0,
  health: 0,
  max_health: 1,
  resources: [],
  target: null,
  cast: null,
  auras: [],
  stance: null,
  phase: null,
  foes: [],
  threat: [],
  margins: null,
  social: null,
  territory: null,
};

/** @type {Mind} */
const BLANK = {
  death: null,
  target: null,
  ran: null,
  idle: null,
  movement: null,
  hostility: null,
  gambits: [],
  triage: null,
  steering: null,
};

export class History {
  /** @type {Map<string, Life>} */
  #lives = new Map();
  /** @type {Track<Zone[]>} */
  #zones = new Track();
  /** Every event, in order. @type {Happening[]} */
  events = [];
  /** The time of the last frame. */
  end = 0;

  /**
   * @param {Stage} stage
   * @param {number} [stride] The time between two reports of a moving unit's place.
   */
  constructor(stage, stride = stage.step_ms) {
    this.stage = stage;
    this.stride = stride;
    this.abilities = new Map(stage.abilities.map((ability) => [ability.name, ability]));
  }

  /** @param {Omit<Frame, "check">} frame */
  add({ ms, events, units, gone, zones, minds }) {
    this.end = ms;
    for (const event of events ?? []) this.events.push(event);
    for (const [name, patch] of units ?? []) {
      const life = this.#lives.get(name) ?? new Life();
      this.#lives.set(name, life);
      life.state.set(ms, { ...(life.state.at(ms) ?? NOBODY), ...patch });
      if (patch.at) life.place.set(ms, patch.at);
      if (patch.facing !== undefined) life.facing.set(ms, patch.facing);
    }
    for (const [name, patch] of minds ?? []) {
      const mind = this.#lives.get(name)?.mind;
      mind?.set(ms, { ...(mind.at(ms) ?? BLANK), ...patch });
    }
    for (const name of gone ?? []) this.#lives.get(name)?.state.set(ms, null);
    if (zones) this.#zones.set(ms, zones);
  }

  /** @param {number} ms @returns {Picture} */
  picture(ms) {
    /** @type {Map<string, Actor>} */
    const units = new Map();
    for (const [name, life] of this.#lives) {
      const unit = life.state.at(ms);
      if (!unit) continue;
      const at = life.place.smoothAt(ms, this.stride, between) ?? unit.at;
      const facing = life.facing.smoothAt(ms, 4 * this.stage.step_ms, turning) ?? unit.facing;
      units.set(name, { ...unit, name, at, facing });
    }
    return { ms, units, zones: this.zones(ms) };
  }

  /** @param {string} name @param {number} ms */
  unit(name, ms) {
    return this.#lives.get(name)?.state.at(ms) ?? undefined;
  }

  /** @param {string} name @param {number} ms */
  mind(name, ms) {
    return this.#lives.get(name)?.mind.at(ms);
  }

  /** @param {number} ms */
  zones(ms) {
    return this.#zones.at(ms) ?? [];
  }

  /** The events after `from`, up to and with `to`. @param {number} from @param {number} to */
  during(from, to) {
    return this.events.slice(countUpTo(this.events, from), countUpTo(this.events, to));
  }

  /** Frees what no look at `ms` or later needs. @param {number} ms */
  forgetBefore(ms) {
    this.events.splice(0, countUpTo(this.events, ms));
    this.#zones.forgetBefore(ms);
    for (const [name, life] of this.#lives) {
      for (const track of [life.state, life.place, life.facing]) track.forgetBefore(ms);
      if (life.state.keys.every((key) => !key.value)) this.#lives.delete(name);
    }
  }
}

/** @param {Place} from @param {Place} to @param {number} share @returns {Place} */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** @param {Place} from @param {Place} to */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** Turns the short way round. @param {number} from @param {number} to @param {number} share */
function turning(from, to, share) {
  return from + (((to - from + 540) % 360) - 180) * share;
}
