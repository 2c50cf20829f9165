// What has happened to the party in one fight: its meters, deaths and mistakes, and how near it came to winning.

import { depthInside } from "../arena/shapes.js";
import { formatSeconds } from "../shared/dom.js";
import { Totals } from "./meters.js";

/** @import { Looks } from "../arena/looks.js" */
/** @import { History } from "../client/history.js" */
/** @import { Happening } from "../client/types.js" */

/** The time between two looks at who was told to soak. */
const LOOK_BACK_MS = 250;

/**
 * The values of `items` in lists by their key, in the order in which each key first comes.
 * @template T @param {T[]} items @param {(item: T) => string} key
 */
function grouped(items, key) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return [...groups.values()];
}

/**
 * The names of those who were last told to soak a tower of `ability`, and are in none at `ms`. The plan gives up on one
 * who can no longer get there, so this looks back over the towers' whole time.
 * @param {History} history @param {string} ability @param {number} ms
 */
function absentFromTowers(history, ability, ms) {
  const { units, zones } = history.snapshot(ms);
  const towers = zones.filter((zone) => zone.ability === ability);
  const outside = [...units.values()].filter(({ at }) => towers.every(({ ground }) => depthInside(ground, at) < 0));
  for (let then = ms; towers.some((tower) => then >= tower.since_ms); then -= LOOK_BACK_MS) {
    const told = outside.filter(({ name }) => history.unit(name, then)?.callout?.advice === "soak");
    if (told.length) return told.map(({ name }) => name);
  }
  return [];
}

export class FightRecord {
  totals = new Totals();
  /** The deaths of heroes. `after` names a tower whose failure did it. @type {{ unit: string, by: string, ms: number, after?: string }[]} */
  deaths = [];
  /** Each failed mechanic, with the hero who failed it if that is known. @type {{ mechanic: string, unit?: string, tower?: boolean, ms: number }[]} */
  #failures = [];
  /** Each boss's health in percent: when last seen in the fight, and at its lowest. @type {Map<string, { last: number, lowest: number }>} */
  #bosses = new Map();

  /** @param {History} history @param {Happening} event */
  add(history, event) {
    this.totals.add(history, event);
    // A boss resets, and a callout ends, in the very step of the event. So units are read a step earlier.
    const [{ ms }, before] = [event, event.ms - history.stage.step_ms];
    const unit = "unit" in event ? history.unit(event.unit, before) : undefined;
    const isHero = unit?.team === history.stage.party && !unit.owner;
    if (event.event === "damage" || event.event === "healed")
      for (const name of [event.source, event.target]) this.#noteBoss(history, name, before);
    else if (event.event === "died" && isHero) {
      const after = this.#failures.findLast((it) => it.tower && it.ms === ms)?.mechanic;
      this.deaths.push({ unit: event.unit, by: event.by, ms, after });
    } else if (event.event === "died") this.#bosses.delete(event.unit);
    else if (event.event === "caught" && isHero) this.#failures.push({ mechanic: event.ability, unit: event.unit, ms });
    else if (event.event === "fell" && isHero) this.#failures.push({ mechanic: event.by, unit: event.unit, ms });
    else if (event.event === "unmet" && !this.#failures.some((it) => it.tower && it.ms === ms)) {
      const absent = absentFromTowers(history, event.ability, before);
      for (const unit of absent.length ? absent : [undefined])
        this.#failures.push({ mechanic: event.ability, unit, tower: true, ms });
    }
  }

  /** @param {History} history @param {string} name @param {number} ms */
  #noteBoss(history, name, ms) {
    const unit = history.unit(name, ms);
    if (unit?.rank !== "boss" || unit.team === history.stage.party || !unit.health) return;
    const last = Math.ceil((100 * unit.health) / unit.max_health);
    this.#bosses.set(name, { last, lowest: Math.min(last, this.#bosses.get(name)?.lowest ?? 100) });
  }

  /** A line for each cause of death, with whom it killed and when. @param {Looks} looks */
  deathLines(looks) {
    return grouped(this.deaths, ({ by, after }) => `${by} ${after}`).map((deaths) => {
      const [{ by, after, ms }, last] = [deaths[0], deaths[deaths.length - 1].ms];
      const when = last > ms ? `from ${formatSeconds(ms)}` : `at ${formatSeconds(ms)}`;
      const why = after ? `, as ${looks.spell(after)} was not soaked` : "";
      return `${deaths.map(({ unit }) => looks.unit(unit)).join(", ")}, to ${looks.spell(by)} ${when}${why}`;
    });
  }

  /** A line for each failed mechanic, with who failed it and how often. @param {Looks} looks */
  failureLines(looks) {
    return grouped(this.#failures, ({ mechanic, tower }) => `${mechanic} ${tower}`).map((failures) => {
      const who = grouped(failures, ({ unit }) => unit ?? "").map(
        ([{ unit }, ...again]) => (unit ? looks.unit(unit) : "too few") + (again.length ? ` ×${again.length + 1}` : ""),
      );
      return `${looks.spell(failures[0].mechanic)}${failures[0].tower ? " not soaked" : ""}: ${who.join(", ")}`;
    });
  }

  /** Why a fight was lost, in a sentence or two: what killed most, and the health of the bosses. @param {Looks} looks */
  explainLoss(looks) {
    const [worst] = grouped(this.deaths, ({ by }) => by).filter((deaths) => 2 * deaths.length > this.deaths.length);
    const enrageMs = worst && looks.history.abilities.get(worst[0].by)?.enrage_ms;
    const enrage = enrageMs && enrageMs <= worst[0].ms && worst[0].ms <= 2 * enrageMs ? ", the enrage" : "";
    const bosses = [...this.#bosses].map(
      ([name, { last, lowest }]) =>
        `${looks.unit(name)} had ${last}% left${lowest < last - 1 ? `, having healed from ${lowest}%` : ""}.`,
    );
    const cause = worst
      ? [`${worst.length} of ${this.deaths.length} died to ${looks.spell(worst[0].by)}${enrage}.`]
      : [];
    return [...cause, ...bosses].join(" ");
  }
}
