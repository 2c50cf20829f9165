// The history of a fight: stores the frames received, and gives an interpolated snapshot of any moment.

/** @import { Frame, Happening, Mind, Place, Stage, Unit, Zone } from "./types.js" */

/**
 * A unit at one moment, with its name. Its position and facing are interpolated between steps.
 * @typedef {Unit & { name: string }} NamedUnit
 */

/**
 * All units and zones at one moment.
 * @typedef {object} Snapshot
 * @property {number} ms
 * @property {Map<string, NamedUnit>} units By name, in order of first appearance.
 * @property {Zone[]} zones
 * @property {string[]} openDoors
 */

/**
 * Counts the items at or before `ms`, by binary search. They must be sorted by time.
 * @param {{ ms: number }[]} items
 * @param {number} ms
 */
export function countUpTo(items, ms) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].ms <= ms) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A value that changes over time, stored as keyframes in time order.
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
   * The value at `ms`, blended towards the next keyframe during the last `window` milliseconds before that keyframe.
   * @param {number} ms
   * @param {number} window
   * @param {(from: T, to: T, fraction: number) => T} blend
   */
  interpolateAt(ms, window, blend) {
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

/** The tracks of one unit. Its state is `null` while it is despawned or out of the player's sight. */
class UnitTracks {
  /** @type {Track<Unit | null>} */
  state = new Track();
  /** @type {Track<Place>} */
  position = new Track();
  /** @type {Track<number>} */
  facing = new Track();
  /** @type {Track<Mind>} */
  mind = new Track();
}

/** Defaults for any field that a unit's first patch leaves out. @type {Unit} */
const DEFAULT_UNIT = {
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
  callout: null,
  level: 1,
  order: null,
};

/** Defaults for a unit's `Mind`, which holds the AI's explanations of its decisions. @type {Mind} */
const DEFAULT_MIND = {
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
  /** @type {Map<string, UnitTracks>} */
  #units = new Map();
  /** @type {Track<Zone[]>} */
  #zones = new Track();
  /** @type {Track<string[]>} */
  #openDoors = new Track();
  /** Every event, in order. @type {Happening[]} */
  events = [];
  /** The time of the last frame, in milliseconds. */
  end = 0;

  /**
   * @param {Stage} stage
   * @param {number} [syncMs] The time between two updates of a moving unit's position.
   */
  constructor(stage, syncMs = stage.step_ms) {
    this.stage = stage;
    this.syncMs = syncMs;
    this.abilities = new Map(stage.abilities.map((ability) => [ability.name, ability]));
    /** The radius of each kind of unit that has one. */
    this.radii = new Map(stage.radii);
  }

  /**
   * Appends a frame, which holds only what changed. Frames must be added in time order.
   * @param {Omit<Frame, "check">} frame
   */
  add({ ms, events, units, gone, zones, open_doors, minds }) {
    this.end = ms;
    for (const event of events ?? []) this.events.push(event);
    for (const [name, patch] of units ?? []) {
      const tracks = this.#units.get(name) ?? new UnitTracks();
      this.#units.set(name, tracks);
      tracks.state.set(ms, { ...(tracks.state.at(ms) ?? DEFAULT_UNIT), ...patch });
      if (patch.at) tracks.position.set(ms, patch.at);
      if (patch.facing !== undefined) tracks.facing.set(ms, patch.facing);
    }
    for (const [name, patch] of minds ?? []) {
      const mind = this.#units.get(name)?.mind;
      mind?.set(ms, { ...(mind.at(ms) ?? DEFAULT_MIND), ...patch });
    }
    for (const name of gone ?? []) this.#units.get(name)?.state.set(ms, null);
    if (zones) this.#zones.set(ms, zones);
    if (open_doors) this.#openDoors.set(ms, open_doors);
  }

  /**
   * The units and zones at `ms`. `Infinity` gives the latest.
   * @param {number} ms
   * @returns {Snapshot}
   */
  snapshot(ms) {
    /** @type {Map<string, NamedUnit>} */
    const units = new Map();
    for (const [name, tracks] of this.#units) {
      const unit = tracks.state.at(ms);
      if (!unit) continue;
      const at = tracks.position.interpolateAt(ms, this.syncMs, lerp) ?? unit.at;
      const facing = tracks.facing.interpolateAt(ms, 4 * this.stage.step_ms, lerpAngle) ?? unit.facing;
      units.set(name, { ...unit, name, at, facing });
    }
    return { ms, units, zones: this.zones(ms), openDoors: this.openDoors(ms) };
  }

  /**
   * A unit's state at `ms`, without interpolation.
   * @param {string} name
   * @param {number} ms
   */
  unit(name, ms) {
    return this.#units.get(name)?.state.at(ms) ?? undefined;
  }

  /**
   * The AI's explanations for a unit at `ms`, if the recording has them.
   * @param {string} name
   * @param {number} ms
   */
  mind(name, ms) {
    return this.#units.get(name)?.mind.at(ms);
  }

  /** @param {number} ms */
  zones(ms) {
    return this.#zones.at(ms) ?? [];
  }

  /** The names of the doors that are open at `ms`. @param {number} ms */
  openDoors(ms) {
    return this.#openDoors.at(ms) ?? [];
  }

  /** The events after `from`, up to and including `to`. @param {number} from @param {number} to */
  eventsBetween(from, to) {
    return this.events.slice(countUpTo(this.events, from), countUpTo(this.events, to));
  }

  /** Frees the events and keyframes that are needed only for times before `ms`. @param {number} ms */
  forgetBefore(ms) {
    this.events.splice(0, countUpTo(this.events, ms));
    this.#zones.forgetBefore(ms);
    this.#openDoors.forgetBefore(ms);
    for (const [name, tracks] of this.#units) {
      for (const track of [tracks.state, tracks.position, tracks.facing]) track.forgetBefore(ms);
      if (tracks.state.keys.every((key) => !key.value)) this.#units.delete(name);
    }
  }
}

/** @param {Place} from @param {Place} to @param {number} fraction @returns {Place} */
export function lerp(from, to, fraction) {
  return [from[0] + (to[0] - from[0]) * fraction, from[1] + (to[1] - from[1]) * fraction];
}

/** @param {Place} from @param {Place} to */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/**
 * Interpolates between two angles in degrees, the short way round.
 * @param {number} from
 * @param {number} to
 * @param {number} fraction
 */
function lerpAngle(from, to, fraction) {
  return from + (((to - from + 540) % 360) - 180) * fraction;
}
