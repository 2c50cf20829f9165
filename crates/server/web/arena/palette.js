// The colours of the arena, spell schools and factions. Every colour is paired with a shape, a symbol or a word, so
// that no meaning depends on colour alone.

/** @import { NamedUnit } from "../client/history.js" */

export const COLOURS = {
  void: "#0a0d12",
  floor: "#151b24",
  grid: "#1e2632",
  wall: "#566274",
  rock: "#394455",
  pit: "#0c2438",
  door: "#c99a5b",
  text: "#e6ebf2",
  faint: "#8d99ab",
  shadow: "#0a0d12",
  danger: "#ff5c4d",
  hostile: "#ff8577",
  heal: "#62dd94",
  cast: "#ffc857",
  hit: "#fff3d1",
  soak: "#6fd3ff",
  marker: "#d99bff",
};

const PARTY = "#5eb0ff";
const NO_FACTION = "#b6b0a0";
const FACTIONS = ["#ff8f4d", "#c792ff", "#4fd6c4", "#ffd95e", "#ff86c0", "#a6e05a"];
const SCHOOLS = new Map([
  ["fire", "#ff9442"],
  ["frost", "#8fe0ff"],
  ["holy", "#fff0a0"],
  ["shadow", "#b88aff"],
  ["nature", "#94e06a"],
  ["arcane", "#ff9ff0"],
]);

/** @param {string | undefined} school */
export function schoolColour(school) {
  return SCHOOLS.get(school ?? "") ?? "#e8e2d0";
}

/** Gives each faction a lasting colour: blue for the party's, and the others in order of first appearance. */
export class FactionColours {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #nextColour = 0;

  /** @param {string} party The party's team. */
  constructor(party) {
    this.party = party;
  }

  /** Assigns a colour to each faction among `units` that has none yet. @param {NamedUnit[]} units */
  assign(units) {
    for (const { faction } of units.filter((unit) => unit.team === this.party)) {
      if (faction !== null && !this.#colours.size) this.#colours.set(faction, PARTY);
    }
    for (const { faction } of units) {
      if (faction !== null && !this.#colours.has(faction))
        this.#colours.set(faction, FACTIONS[this.#nextColour++ % FACTIONS.length]);
    }
  }

  /** @param {string | null} faction */
  colour(faction) {
    return (faction !== null && this.#colours.get(faction)) || NO_FACTION;
  }
}
