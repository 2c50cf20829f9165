// Damage and healing meters: what each member of the party has done so far. A summon's part goes to its owner.

import { createElement, keyedList, setBarFill, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { History } from "../client/history.js" */
/** @import { Happening } from "../client/types.js" */
/** @typedef {{ name: string, amount: number, share: number, perSecond: number, drawState: DrawState }} Row */

export class Totals {
  /** @type {Map<string, number>} */
  damage = new Map();
  /** @type {Map<string, number>} */
  healing = new Map();
  /** When the party first did anything, and last did. @type {[number, number] | undefined} */
  span;

  /** @param {History} history @param {Happening} event */
  add(history, event) {
    if (event.event !== "damage" && event.event !== "healed") return;
    const source = history.unit(event.source, event.ms);
    if (source?.team !== history.stage.party || (event.event === "damage" && event.source === event.target)) return;
    const [totals, name] = [event.event === "damage" ? this.damage : this.healing, source.owner ?? event.source];
    totals.set(name, (totals.get(name) ?? 0) + event.amount);
    this.span = [this.span?.[0] ?? event.ms, event.ms];
  }
}

/** @param {number} amount */
const short = (amount) => (amount >= 10_000 ? `${(amount / 1000).toFixed(1)}k` : String(Math.round(amount)));

/** @param {Row} row @returns {[HTMLElement, (row: Row) => void]} */
function meterRow({ name, drawState }) {
  const [bar, figure] = [createElement("i"), createElement("span", { className: "figure" })];
  bar.style.background = drawState.sprites.get(name)?.colour ?? "";
  return [
    createElement(
      "li",
      { className: "cast" },
      bar,
      createElement("span", { className: "name" }, drawState.looks.unit(name)),
      figure,
    ),
    ({ amount, share, perSecond }) => {
      setBarFill(bar, share);
      setText(figure, `${short(amount)} · ${short(perSecond)}/s`);
    },
  ];
}

/**
 * Sets up both meters in `panel`, and returns the function that updates them.
 * @param {HTMLElement} panel
 * @param {number} most The most rows of each.
 * @returns {(totals: Totals, drawState: DrawState) => void}
 */
export function meters(panel, most) {
  const lists = ["Damage", "Healing"].map((title) => {
    const list = createElement("ul", { className: "meters" });
    panel.append(createElement("div", {}, createElement("h3", {}, title), list));
    return keyedList(list, (/** @type {Row} */ row) => row.name, meterRow);
  });
  return ({ damage, healing, span = [0, 0] }, drawState) =>
    [damage, healing].forEach((totals, index) => {
      const sorted = [...totals].filter(([, amount]) => amount).sort((one, other) => other[1] - one[1]);
      const seconds = Math.max(1, (span[1] - span[0]) / 1000);
      lists[index](
        sorted.slice(0, most).map(([name, amount]) => ({
          name,
          amount,
          share: amount / sorted[0][1],
          perSecond: amount / seconds,
          drawState,
        })),
      );
    });
}
