// The threat meter: one bar for each of the top attackers on a monster's threat table.

import { createElement, keyedList, onChange, setBarFill, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Looks } from "../arena/looks.js" */
/** @import { NamedUnit } from "../client/history.js" */
/** @typedef {{ name: string, shownName: string, threat: number, percent: number, maxPercent: number, isTarget: boolean }} Row */

const MAX_ROWS = 5;

/**
 * The unit whose threat table to show. It is the first of these that has one: the selected unit, that unit's target, a
 * boss, or the unit with the most maximum health. Those that fight the party come before the others.
 * @param {Pick<DrawState, "snapshot" | "sprites" | "selected">} drawState
 */
export function threatTableOwner({ snapshot: { units }, sprites, selected }) {
  const chosen = units.get(selected ?? "");
  const biggestFirst = [...units.values()].sort(
    (a, b) => Number(b.rank === "boss") - Number(a.rank === "boss") || b.max_health - a.max_health,
  );
  const partyFoes = biggestFirst.filter(({ threat }) => threat.some(([name]) => sprites.get(name)?.inParty));
  return [chosen, units.get(chosen?.target ?? ""), ...partyFoes, ...biggestFirst].find((unit) => unit?.threat.length);
}

/**
 * Sets up the threat meter, and returns the function that updates it. Each bar is a percentage of the current target's
 * threat, so that fixed lines can mark the thresholds at which another attacker pulls aggro.
 * @param {HTMLElement} panel
 * @param {(name: string) => void} select
 * @returns {(tableOwner: NamedUnit | undefined, selected: string | null, looks: Looks) => void}
 */
export function threatMeter(panel, select) {
  const [title, rows, marks] = [
    createElement("h2"),
    createElement("div", { className: "rows" }),
    createElement("div", { className: "thresholds" }),
  ];
  const empty = createElement("p", { className: "hint" }, "No monster is fighting by threat.");
  panel.append(title, createElement("div", { className: "meter" }, marks, rows, empty));

  const update = keyedList(
    rows,
    (/** @type {Row} */ row) => row.name,
    ({ name }) => {
      const [bar, label, figure] = [
        createElement("i"),
        createElement("span", { className: "name" }),
        createElement("span", { className: "figure" }),
      ];
      const button = createElement(
        "button",
        { onclick: () => select(name) },
        label,
        createElement("span", { className: "track" }, bar),
        figure,
      );
      return [
        button,
        ({ shownName, threat, percent, maxPercent, isTarget }) => {
          setBarFill(bar, percent / maxPercent);
          setText(label, isTarget ? `▸ ${shownName}` : shownName);
          setText(figure, `${Math.min(999, Math.round(percent))}%`);
          button.title = `${name}: ${threat} threat${isTarget ? ", the target" : ""}`;
          button.dataset.state = isTarget ? "target" : percent > 100 ? "over" : "under";
        },
      ];
    },
  );

  const showThresholds = onChange(
    (/** @type {number} */ melee, /** @type {number} */ ranged, /** @type {number} */ maxPercent) => {
      const thresholdLine = (
        /** @type {number} */ percent,
        /** @type {string} */ where,
        /** @type {string} */ className,
      ) => {
        const line = createElement(
          "span",
          { className, title: "A challenger must pass this to pull" },
          createElement("b", {}, `${percent}% ${where}`),
        );
        line.style.left = `${(100 * percent) / maxPercent}%`;
        return line;
      };
      const lines =
        melee === ranged
          ? [thresholdLine(melee, "", "far")]
          : [thresholdLine(melee, "melee", "near"), thresholdLine(ranged, "ranged", "far")];
      marks.replaceChildren(...(melee ? lines : []));
    },
  );

  return (tableOwner, selected, looks) => {
    const entries = [...(tableOwner?.threat ?? [])].sort((a, b) => b[1] - a[1]);
    const [melee, ranged] = tableOwner?.margins ?? [0, 0];
    // 100% is the target's threat. If the monster picks targets by another rule, it is the highest threat instead.
    const referenceThreat =
      (melee && entries.find(([name]) => name === tableOwner?.target)?.[1]) || entries[0]?.[1] || 1;
    const maxPercent = Math.max(melee, ranged, 130) + 35;
    // The selected unit and the target always get a row, however low their threat.
    const needed = (/** @type {typeof entries[0]} */ [name]) => name === selected || name === tableOwner?.target;
    const others = entries.filter((entry) => !needed(entry)).slice(0, MAX_ROWS - entries.filter(needed).length);
    const shown = entries.filter((entry) => needed(entry) || others.includes(entry));
    setText(
      title,
      tableOwner ? `Threat on ${looks.unit(tableOwner.name)}${melee ? "" : " (it picks by another rule)"}` : "Threat",
    );
    empty.hidden = Boolean(tableOwner);
    showThresholds(melee, ranged, maxPercent);
    update(
      shown.map(([name, threat]) => ({
        name,
        shownName: looks.unit(name),
        threat,
        percent: (100 * threat) / referenceThreat,
        maxPercent,
        isTarget: name === tableOwner?.target,
      })),
    );
  };
}
