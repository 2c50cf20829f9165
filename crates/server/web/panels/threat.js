// The threat meter.

import { fill, keyedList, make, onChange, say } from "../shared/dom.js";

/** @import { Actor, Picture } from "../shared/history.js" */
/** @typedef {{ name: string, threat: number, share: number, top: number, held: boolean }} Row */

const ROWS = 5;

/**
 * Whose table to show: the selected unit's, or its target's, or the greatest monster's.
 * @param {Picture} picture
 * @param {string | null} selected
 */
export function holderOf({ units }, selected) {
  const chosen = units.get(selected ?? "");
  const greatest = [...units.values()].sort(
    (a, b) => Number(b.rank === "boss") - Number(a.rank === "boss") || b.max_health - a.max_health,
  );
  return [chosen, units.get(chosen?.target ?? ""), ...greatest].find((unit) => unit?.threat.length);
}

/**
 * Bars are shares of the target's threat, so the marks show where a challenger takes over.
 * @param {HTMLElement} panel
 * @param {(name: string) => void} select
 * @returns {(holder: Actor | undefined, selected: string | null) => void}
 */
export function threatMeter(panel, select) {
  const [title, rows, marks] = [make("h2"), make("div", { className: "rows" }), make("div", { className: "marks" })];
  const empty = make("p", { className: "hint" }, "No monster is fighting by threat.");
  panel.append(title, make("div", { className: "meter" }, marks, rows, empty));

  const update = keyedList(
    rows,
    (/** @type {Row} */ row) => row.name,
    ({ name }) => {
      const [bar, label, figure] = [
        make("i"),
        make("span", { className: "name" }),
        make("span", { className: "figure" }),
      ];
      const button = make(
        "button",
        { onclick: () => select(name) },
        label,
        make("span", { className: "track" }, bar),
        figure,
      );
      return [
        button,
        ({ threat, share, top, held }) => {
          fill(bar, share / top);
          say(label, held ? `▸ ${name}` : name);
          say(figure, `${Math.min(999, Math.round(share))}%`);
          button.title = `${name}: ${threat} threat${held ? ", the target" : ""}`;
          button.dataset.state = held ? "held" : share > 100 ? "over" : "under";
        },
      ];
    },
  );

  const mark = onChange((/** @type {number} */ melee, /** @type {number} */ ranged, /** @type {number} */ top) => {
    const at = (/** @type {number} */ percent, /** @type {string} */ where, /** @type {string} */ className) => {
      const line = make(
        "span",
        { className, title: "A challenger must pass this to pull" },
        make("b", {}, `${percent}% ${where}`),
      );
      line.style.left = `${(100 * percent) / top}%`;
      return line;
    };
    const lines = melee === ranged ? [at(melee, "", "far")] : [at(melee, "melee", "near"), at(ranged, "ranged", "far")];
    marks.replaceChildren(...(melee ? lines : []));
  });

  return (holder, selected) => {
    const entries = [...(holder?.threat ?? [])].sort((a, b) => b[1] - a[1]);
    const [melee, ranged] = holder?.margins ?? [0, 0];
    const whole = (melee && entries.find(([name]) => name === holder?.target)?.[1]) || entries[0]?.[1] || 1;
    const top = Math.max(melee, ranged, 130) + 35;
    const needed = (/** @type {typeof entries[0]} */ [name]) => name === selected || name === holder?.target;
    const spare = entries.filter((entry) => !needed(entry)).slice(0, ROWS - entries.filter(needed).length);
    const shown = entries.filter((entry) => needed(entry) || spare.includes(entry));
    say(title, holder ? `Threat on ${holder.name}${melee ? "" : " (it picks by another rule)"}` : "Threat");
    empty.hidden = Boolean(holder);
    mark(melee, ranged, top);
    update(
      shown.map(([name, threat]) => ({
        name,
        threat,
        share: (100 * threat) / whole,
        top,
        held: name === holder?.target,
      })),
    );
  };
}
