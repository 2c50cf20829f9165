// A row of icons for a unit's buffs and debuffs, with their stacks and the time that they have left.

import { createElement, formatSeconds, keyedList, setText } from "../shared/dom.js";

/** @import { DrawState } from "../arena/draw-state.js" */
/** @import { Aura } from "../client/types.js" */
/** @typedef {{ aura: Aura, copies: number, isDebuff: boolean, drawState: DrawState }} Icon */

/** @param {number} ms */
function timeLeft(ms) {
  return ms >= 99_000 ? `${Math.ceil(ms / 60_000)}m` : String(Math.max(0, Math.ceil(ms / 1000)));
}

/** @param {Icon} icon @returns {[HTMLElement, (icon: Icon) => void]} */
function auraIcon({ aura, isDebuff, drawState }) {
  const { label, colour, glyph } = drawState.looks.aura(aura.name);
  const [stacks, time] = [createElement("b"), createElement("small")];
  const icon = createElement("span", { className: isDebuff ? "aura debuff" : "aura" }, glyph, stacks, time);
  icon.style.setProperty("--colour", colour);
  return [
    icon,
    ({ aura, copies, drawState }) => {
      const left = aura.ends_ms === null ? "" : timeLeft(aura.ends_ms - drawState.snapshot.ms);
      setText(stacks, aura.stacks > 1 ? `×${aura.stacks}` : "");
      setText(time, left);
      icon.title = [
        label,
        aura.stacks > 1 && `${aura.stacks} stacks`,
        copies > 1 && `from ${copies} casters`,
        aura.ends_ms !== null && `${formatSeconds(Math.max(0, aura.ends_ms - drawState.snapshot.ms))} left`,
      ]
        .filter(Boolean)
        .join(", ");
    },
  ];
}

/**
 * Makes the row, and the function that updates it. The row is cut off where it has no room, so what matters most comes
 * first: debuffs on a friend or buffs on a foe, those that stack before the rest, and last those that never end.
 * @param {boolean} isFriend
 * @returns {[HTMLElement, (auras: Aura[], drawState: DrawState) => void]}
 */
export function auraRow(isFriend) {
  const row = createElement("span", { className: "auras" });
  const update = keyedList(row, (/** @type {Icon} */ icon) => icon.aura.name, auraIcon);
  const rank = (/** @type {Icon} */ { aura, isDebuff }) =>
    (isDebuff === isFriend ? 4 : 0) + (aura.stacks > 1 ? 2 : 0) + (aura.ends_ms === null ? 0 : 1);
  return [
    row,
    (auras, drawState) => {
      /** @type {Map<string, Icon>} */
      const icons = new Map();
      for (const aura of auras) {
        const copies = 1 + (icons.get(aura.name)?.copies ?? 0);
        icons.set(aura.name, {
          aura,
          copies,
          isDebuff: drawState.history.stage.debuffs.includes(aura.name),
          drawState,
        });
      }
      update([...icons.values()].sort((one, other) => rank(other) - rank(one)));
    },
  ];
}
