// The readable name, colour and glyph of each unit, ability and aura. The content's `look` decides, where it has one.

import { COLOURS, schoolColour } from "./palette.js";

/** @import { History } from "../client/history.js" */
/** @import { Happening } from "../client/types.js" */
/** @typedef {{ label: string, colour: string, glyph: string }} Look */

/** The fields of events that name a unit, and those that name an ability or an aura. */
const FIELDS = {
  unit: ["unit", "source", "target", "owner", "charmer", "from", "killer"],
  spell: ["ability", "by", "aura"],
};

/** Turns `flame_strike` into "Flame Strike", and `archer#2` into "Archer 2". @param {string} name */
export function readable(name) {
  return name.replace(/(^|[_#])(\p{Ll}|\d)/gu, (_, gap, first) => (gap ? " " : "") + first.toUpperCase());
}

/** @param {string} label */
function initials(label) {
  const words = label.split(" ").map((word) => [...word]);
  return (words.length > 1 ? words.slice(0, 2).map((word) => word[0]) : words[0].slice(0, 2)).join("");
}

export class Looks {
  /** @type {WeakMap<History, Looks>} */
  static #known = new WeakMap();

  /** @param {History} history */
  static of(history) {
    const looks = Looks.#known.get(history) ?? new Looks(history);
    Looks.#known.set(history, looks);
    return looks;
  }

  /** @param {History} history */
  constructor(history) {
    this.history = history;
    this.given = new Map(history.stage.looks?.map((look) => [`${look.of} ${look.name}`, look]));
  }

  /** @param {string} name @returns {Look} */
  ability(name) {
    const ability = this.history.abilities.get(name);
    const isHelp = ability?.harmful === false && ability.school === "physical";
    return this.#look("ability", name, isHelp ? COLOURS.soak : schoolColour(ability?.school));
  }

  /** @param {string} name @returns {Look} */
  aura(name) {
    return this.#look("aura", name, this.history.stage.debuffs.includes(name) ? COLOURS.hostile : COLOURS.heal);
  }

  /** What the content says of a kind of unit, if anything. @param {string} kind */
  kind(kind) {
    return this.given.get(`unit ${kind}`);
  }

  /** The readable name of a unit. One that is named after its kind has that kind's name. @param {string} name */
  unit(name) {
    const [, kind, number] = /^(.*?)(#\d+)?$/s.exec(name) ?? [];
    const label = this.kind(kind)?.label;
    return label ? label + readable(number ?? "") : readable(name);
  }

  /** The readable name of the ability or the aura behind an event. @param {string} name */
  spell(name) {
    return (this.history.abilities.has(name) ? this.ability(name) : this.aura(name)).label;
  }

  /** A cast in words, such as "Smite on Warchief". @param {{ ability: string, target?: string | null }} cast */
  cast({ ability, target }) {
    return this.ability(ability).label + (target ? ` on ${this.unit(target)}` : "");
  }

  /** A copy of an event with readable names. @param {Happening} event @returns {Happening} */
  event(event) {
    const named = Object.entries(event).map(([field, value]) => {
      if (typeof value !== "string") return [field, value];
      return [
        field,
        FIELDS.unit.includes(field) ? this.unit(value) : FIELDS.spell.includes(field) ? this.spell(value) : value,
      ];
    });
    return Object.fromEntries(named);
  }

  /** @param {string} of @param {string} name @param {string} usualColour @returns {Look} */
  #look(of, name, usualColour) {
    const given = this.given.get(`${of} ${name}`);
    const label = given?.label ?? readable(name);
    return { label, colour: given?.colour ?? usualColour, glyph: given?.glyph ?? initials(label) };
  }
}
