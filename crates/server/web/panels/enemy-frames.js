// The frames of the bosses and of the selected unit: health, target, auras, and a cast bar that shows what can be interrupted.

import { createElement, keyedList, setBarFill, setText } from "../shared/dom.js";
import { auraRow } from "./auras.js";

/** @import { DrawState, Sprite } from "../arena/draw-state.js" */
/** @typedef {[Sprite, DrawState]} Shown */

const MOST_BOSSES = 3;

/**
 * Sets up the frames in `list`, and returns the function that updates them.
 * @param {HTMLElement} list
 * @param {(name: string) => void} select
 * @returns {(drawState: DrawState) => void}
 */
export function enemyFrames(list, select) {
  /** @param {Shown} shown @returns {[HTMLElement, (shown: Shown) => void]} */
  const frame = ([{ unit, inParty }]) => {
    const [health, progress] = [createElement("i"), createElement("i")];
    const [name, figure, spell, note] = ["name", "figure", "name", "figure"].map((className) =>
      createElement("span", { className }),
    );
    const [[auras, showAuras], cast] = [
      auraRow(inParty),
      createElement("span", { className: "cast spell" }, progress, spell, note),
    ];
    const bar = createElement("span", { className: inParty ? "cast" : "cast foe" }, health, name, figure);
    const button = createElement("button", { className: "enemy", onclick: () => select(unit.name) }, bar, cast, auras);
    return [
      button,
      ([{ unit }, drawState]) => {
        const { history, looks, snapshot, selected } = drawState;
        const canInterrupt = Boolean(history.abilities.get(unit.cast?.ability ?? "")?.interruptible);
        setText(name, looks.unit(unit.name) + (unit.target && unit.health ? ` ▸ ${looks.unit(unit.target)}` : ""));
        setText(figure, unit.health ? `${Math.ceil((100 * unit.health) / unit.max_health)}%` : "dead");
        setBarFill(health, unit.health / unit.max_health);
        setText(spell, unit.cast ? looks.ability(unit.cast.ability).label : "");
        setText(note, !unit.cast || inParty ? "" : canInterrupt ? "can be interrupted" : "cannot be interrupted");
        setBarFill(
          progress,
          unit.cast ? (snapshot.ms - unit.cast.started_ms) / (unit.cast.ends_ms - unit.cast.started_ms) : 0,
        );
        showAuras(unit.auras, drawState);
        cast.dataset.interruptible = String(canInterrupt);
        button.title = `${unit.health} of ${unit.max_health} health, level ${unit.level}`;
        button.ariaPressed = String(unit.name === selected);
      },
    ];
  };
  const update = keyedList(list, ([{ unit, inParty }]) => `${inParty} ${unit.name}`, frame);
  return (drawState) => {
    const { sprites, selected } = drawState;
    const isBoss = (/** @type {Sprite} */ { unit, inParty }) => unit.rank === "boss" && !inParty && unit.health > 0;
    // In an open world, a boss has a frame only once it fights the party.
    const fights = (/** @type {Sprite} */ { unit }) =>
      !unit.stance || unit.foes.some((foe) => sprites.get(foe)?.inParty);
    const bosses = [...sprites.values()].filter((sprite) => isBoss(sprite) && fights(sprite)).slice(0, MOST_BOSSES);
    const chosen = [sprites.get(selected ?? "") ?? []].flat();
    update([...new Set([...bosses, ...chosen])].map((sprite) => [sprite, drawState]));
  };
}
